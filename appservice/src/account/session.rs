//! Signing in and out, with matrix-sdk.

use std::{path::Path, pin::Pin, time::Duration};

use matrix_sdk::{Client, config::RequestConfig};
use ruma::{
    OwnedDeviceId, OwnedUserId,
    api::{
        client::session::{login, logout},
        error::{ErrorBody, ErrorKind},
    },
};
use serde::{Deserialize, Serialize};
use stackchan_protocol::text;
use url::Url;

use crate::{
    Error, crypto,
    homeserver::{Homeserver, Role, http_client},
    rate_limit::RateLimit,
};

const FORMAT: u32 = 1;
const DEVICE_NAME: &str = "stackchan-bridge";

/// A signed-in device. It is a secret.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    format: u32,
    homeserver: String,
    user_id: OwnedUserId,
    device_id: OwnedDeviceId,
    access_token: String,
}

/// How the account's owner proves who they are.
pub enum Credential {
    /// Matrix's `m.login.password`.
    Password {
        /// A full user ID, or its name alone.
        user: String,
        /// Used for this sign-in, and not kept.
        password: String,
    },
    /// `show` gets the address to open in a browser. That browser comes back to this machine, or else `pasted` gives
    /// the address at which it got stuck.
    SingleSignOn {
        /// Called with the address of the sign-on page.
        show: fn(&str),
        /// Resolves to an address with a `loginToken`, if the owner pastes one.
        pasted: Pin<Box<dyn Future<Output = String> + Send>>,
    },
}

/// Whether the account's owner has vouched for this device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signing {
    /// The device is cross-signed.
    Signed,
    /// It is not, so clients that accept only signed devices shut it out.
    Unsigned,
}

impl Session {
    /// `server` is a homeserver's address, or a name to look one up by.
    pub async fn sign_in(server: &str, credential: Credential) -> Result<Self, Error> {
        Self::try_sign_in(server, credential).await?.map_err(Error::Config)
    }

    /// The same, but a refusal after which another try may work comes apart, with the homeserver's reason.
    pub async fn try_sign_in(server: &str, credential: Credential) -> Result<Result<Self, String>, Error> {
        let http = http_client(server.starts_with("http://")).map_err(|why| Error::Config(why.to_string()))?;
        let builder = Client::builder().http_client(http).request_config(RequestConfig::new().disable_retry());
        let builder = if server.contains("://") {
            builder.homeserver_url(server).respect_login_well_known(false)
        } else {
            builder.server_name_or_homeserver_url(server)
        };
        let not_found = |why: String| text!("account-no-homeserver", server, why).in_process_language();
        let client = Box::pin(builder.build()).await.map_err(|why| Error::Config(not_found(why.to_string())))?;
        let answer = Box::pin(log_in(&client, credential)).await.map_err(Error::Config)?;
        Ok(answer.map(|answer| Self {
            format: FORMAT,
            homeserver: client.homeserver().to_string(),
            user_id: answer.user_id,
            device_id: answer.device_id,
            access_token: answer.access_token,
        }))
    }

    /// Ends the session at the homeserver, and deletes its keys under `keys`.
    pub async fn sign_out(&self, keys: &Path) -> Result<(), Error> {
        let homeserver = self.homeserver(Duration::ZERO, 1)?;
        match homeserver.as_itself(logout::v3::Request::new()).await {
            Err(error) if !error.is("M_UNKNOWN_TOKEN") => return Err(Error::Config(error.to_string())),
            _ => drop(std::fs::remove_dir_all(crypto::folder_of(keys, &homeserver.role, &self.user_id))),
        }
        Ok(())
    }

    /// The account's full Matrix user ID.
    pub fn user(&self) -> &str {
        self.user_id.as_str()
    }

    pub(super) fn homeserver(&self, interval: Duration, burst: u32) -> Result<Homeserver, Error> {
        if self.format > FORMAT {
            return Err(Error::Config(text!("account-newer-session").in_process_language()));
        }
        let url = self
            .homeserver
            .parse::<Url>()
            .map_err(|why| Error::Config(text!("account-bad-homeserver", why).in_process_language()))?;
        let user = self.user_id.clone();
        let device = self.device_id.clone();
        let token = self.access_token.clone();
        let role = Role::Account { user, device, token, limit: RateLimit::new(interval, burst).into() };
        Homeserver::new(url, self.user_id.server_name().to_owned(), role)
    }
}

async fn log_in(client: &Client, credential: Credential) -> Result<Result<login::v3::Response, String>, String> {
    let auth = client.matrix_auth();
    let url = client.homeserver();
    let offered = auth.get_login_types().await;
    let offered = offered.map_err(|why| text!("account-not-a-homeserver", url, why).in_process_language())?;
    let offers = |kind: &str| offered.flows.iter().any(|flow| flow.login_type() == kind);
    let hint = match credential {
        Credential::Password { .. } => text!("account-hint-password").in_process_language(),
        Credential::SingleSignOn { .. } => text!("account-hint-sso").in_process_language(),
    };
    let answer = match credential {
        Credential::Password { .. } if !offers("m.login.password") => {
            return Err(text!("account-no-passwords", url).in_process_language());
        }
        Credential::SingleSignOn { .. } if !offers("m.login.sso") => {
            return Err(text!("account-no-sso", url).in_process_language());
        }
        Credential::Password { user, password } => {
            auth.login_username(user, &password).initial_device_display_name(DEVICE_NAME).await
        }
        Credential::SingleSignOn { show, pasted } => {
            let in_browser = auth.login_sso(async move |address| {
                show(&address);
                Ok(())
            });
            tokio::select! {
                answer = in_browser.initial_device_display_name(DEVICE_NAME).into_future() => answer,
                address = pasted => {
                    let Some(token) = login_token(&address) else {
                        return Ok(Err(text!("account-no-login-token").in_process_language()));
                    };
                    auth.login_token(&token).initial_device_display_name(DEVICE_NAME).await
                }
            }
        }
    };
    let error = match answer {
        Ok(answer) => return Ok(Ok(answer)),
        Err(error) => error,
    };
    match error.as_client_api_error().map(|error| &error.body) {
        // This one code also stands for an expired sign-on, a limit on devices and an account with no password.
        Some(ErrorBody::Standard(body)) if body.kind == ErrorKind::Forbidden => {
            Ok(Err(
                text!("account-not-accepted", url, message = format!("{:?}", body.message), hint).in_process_language()
            ))
        }
        Some(ErrorBody::Standard(body)) if matches!(body.kind, ErrorKind::LimitExceeded(_)) => {
            Err(text!("account-too-many-tries", url).in_process_language())
        }
        _ => Err(text!("account-cannot-sign-in", url, error).in_process_language()),
    }
}

fn login_token(address: &str) -> Option<String> {
    Url::parse(address.trim()).ok()?.query_pairs().find(|(key, _)| key == "loginToken").map(|(_, token)| token.into())
}
