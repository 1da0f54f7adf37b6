//! Requests to the homeserver, as the appservice or as one of its users.

use std::{borrow::Cow, collections::HashSet, error::Error as _, sync::Mutex, time::Duration};

use reqwest::StatusCode;
use ruma::{
    OwnedUserId, UserId,
    api::{
        AppserviceUserIdentity, IncomingResponse, MatrixVersion, OutgoingRequest, OutgoingRequestAppserviceExt,
        SupportedVersions,
        auth_scheme::{AuthScheme, SendAccessToken},
        client::{account::register, device::update_device, profile::set_display_name},
        path_builder::VersionHistory,
    },
};
use serde::Deserialize;
use url::Url;

use crate::lock;

/// Every user has this device. With one, the homeserver remembers transaction ids across its own restarts.
const DEVICE: &str = "STACKCHAN";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Joining a room on another server can be slow.
const TIMEOUT: Duration = Duration::from_secs(45);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);

pub(crate) struct Homeserver {
    pub(crate) url: Url,
    http: reqwest::Client,
    token: String,
    /// Assumed rather than asked for: what a server lists says little about what it can do.
    versions: SupportedVersions,
    ready_users: Mutex<HashSet<OwnedUserId>>,
}

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("the homeserver cannot be reached: {0}")]
    Unreachable(String),
    #[error("the homeserver answered {status} {code}: {message}")]
    Refused { status: StatusCode, code: String, message: String },
    #[error("the answer ({0}) is not a homeserver's")]
    NotMatrix(StatusCode),
    #[error("the request cannot be made: {0}")]
    Unsendable(String),
}

#[derive(Deserialize)]
struct ErrorBody {
    errcode: String,
    #[serde(default)]
    error: String,
    retry_after_ms: Option<u64>,
    /// What the appservice answered, for a ping.
    status: Option<u16>,
}

/// An endpoint that an appservice can call.
pub(crate) trait Endpoint:
    OutgoingRequest<PathBuilder = VersionHistory, Authentication: for<'a> AuthScheme<Input<'a> = SendAccessToken<'a>>>
{
}

impl<R> Endpoint for R where
    R: OutgoingRequest<
            PathBuilder = VersionHistory,
            Authentication: for<'a> AuthScheme<Input<'a> = SendAccessToken<'a>>,
        >
{
}

impl Homeserver {
    pub(crate) fn new(url: Url, token: String) -> reqwest::Result<Self> {
        let builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT);
        // Reading the system's certificates costs memory that plain HTTP has no use for.
        let builder = if url.scheme() == "http" { builder.tls_certs_only([]).no_proxy() } else { builder };
        let versions = SupportedVersions { versions: [MatrixVersion::V1_7].into(), features: Default::default() };
        Ok(Self { url, http: builder.build()?, token, versions, ready_users: Mutex::default() })
    }

    pub(crate) async fn as_appservice<R: Endpoint>(&self, request: R) -> Result<R::IncomingResponse, RequestError> {
        self.send(AppserviceUserIdentity::default(), request).await
    }

    /// The user must have been made ready.
    pub(crate) async fn as_user<R: Endpoint>(
        &self,
        user: &UserId,
        request: R,
    ) -> Result<R::IncomingResponse, RequestError> {
        let mut identity = AppserviceUserIdentity::new(user);
        identity.device_id = Some(DEVICE.into());
        self.send(identity, request).await
    }

    pub(crate) fn is_ready(&self, user: &UserId) -> bool {
        lock(&self.ready_users).contains(user)
    }

    /// Has every user checked again before its next use, as after a homeserver's restore from a backup.
    pub(crate) fn forget_users(&self) {
        lock(&self.ready_users).clear();
    }

    /// Makes sure that the user and its device exist. `name` is set only on a new user, since a change of profile
    /// is echoed into every room.
    pub(crate) async fn make_ready(&self, user: &UserId, name: &str) -> Result<(), RequestError> {
        if self.is_ready(user) {
            return Ok(());
        }
        let mut register = register::v3::Request::new();
        register.username = Some(user.localpart().to_owned());
        register.login_type = Some(register::LoginType::ApplicationService);
        register.inhibit_login = true;
        let identity = AppserviceUserIdentity::new(user);
        match self.as_appservice(register).await {
            Ok(_) => {
                #[expect(deprecated, reason = "its successor is missing from all but the newest servers")]
                let rename = set_display_name::v3::Request::new(user.to_owned(), Some(name.to_owned()));
                // A server may forbid it, and each room gets the name anyway.
                let _ = self.send(identity, rename).await;
            }
            Err(error) if error.is("M_USER_IN_USE") => {}
            Err(error) => return Err(error),
        }
        self.send(identity, update_device::v3::Request::new(DEVICE.into())).await?;
        lock(&self.ready_users).insert(user.to_owned());
        Ok(())
    }

    async fn send<R: Endpoint>(
        &self,
        identity: AppserviceUserIdentity<'_>,
        request: R,
    ) -> Result<R::IncomingResponse, RequestError> {
        let unsendable = |why: &dyn std::fmt::Display| RequestError::Unsendable(why.to_string());
        let (token, versions) = (SendAccessToken::Appservice(&self.token), Cow::Borrowed(&self.versions));
        let request =
            request.try_into_http_request_with_identity::<Vec<u8>>(self.url.as_str(), token, identity, versions);
        let request = request.map_err(|why| unsendable(&why))?;
        let response = self.http.execute(request.try_into().map_err(|why| unsendable(&why))?).await?;
        let status = response.status();
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.bytes().await?;
        if status.is_success() {
            let response = axum::http::Response::new(body);
            return R::IncomingResponse::try_from_http_response(response).map_err(|_| RequestError::NotMatrix(status));
        }
        let body = serde_json::from_slice::<ErrorBody>(&body).ok();
        if status == StatusCode::TOO_MANY_REQUESTS {
            // Waited out here, and retried by the caller, so that the event's age is brought up to date.
            let in_body = body.as_ref().and_then(|body| body.retry_after_ms).map(Duration::from_millis);
            let wait = retry_after.map(Duration::from_secs).or(in_body).unwrap_or(Duration::from_secs(1));
            tokio::time::sleep(wait.min(LONGEST_RETRY_AFTER)).await;
        }
        let body = body.ok_or(RequestError::NotMatrix(status))?;
        let message = body.status.map_or(body.error, |status| format!("HTTP {status}"));
        Err(RequestError::Refused { status, code: body.errcode, message })
    }
}

impl RequestError {
    pub(crate) fn is(&self, errcode: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == errcode)
    }

    pub(crate) fn has_status(&self, wanted: StatusCode) -> bool {
        matches!(self, Self::Refused { status, .. } | Self::NotMatrix(status) if *status == wanted)
    }

    /// Whether the request itself is at fault, so that no retry would help. A wrong token or address is not that.
    pub(crate) fn is_final(&self) -> bool {
        match self {
            Self::Refused { status, code, .. } => {
                matches!(status.as_u16(), 400 | 403 | 404 | 413)
                    && !matches!(code.as_str(), "M_UNRECOGNIZED" | "M_EXCLUSIVE" | "M_RESOURCE_LIMIT_EXCEEDED")
            }
            Self::Unsendable(_) => true,
            Self::Unreachable(_) | Self::NotMatrix(_) => false,
        }
    }
}

impl From<reqwest::Error> for RequestError {
    fn from(error: reqwest::Error) -> Self {
        let root_cause =
            std::iter::successors(error.source(), |cause| (*cause).source()).last().map(ToString::to_string);
        Self::Unreachable(root_cause.unwrap_or_else(|| error.without_url().to_string()))
    }
}
