//! Checks each hop between bridge and homeserver, and names the cause and the fix of what is wrong.

use std::{convert::Infallible, time::Duration};

use reqwest::StatusCode;
use ruma::{
    DeviceId, UserId,
    api::client::{account::whoami, appservice::request_ping, keys::get_keys},
};
use serde_json::Value;
use stackchan_link::Backoff;

use crate::{
    Registration,
    homeserver::{Homeserver, RequestError, Role},
    hub::Hub,
    names::PREFIX,
};

const WHEN_WELL: Duration = Duration::from_secs(30);
const WHEN_UNWELL: Duration = Duration::from_secs(3);
const LARGEST_CLOCK_ERROR: Duration = Duration::from_secs(5);
const RELOAD: &str = "give the homeserver this folder's registration.yaml, and restart it or register it anew";

/// How one hop stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// What was checked, such as `bridge → homeserver`.
    pub hop: String,
    /// What was seen, or else what is wrong and its fix.
    pub outcome: Result<String, String>,
}

/// A ping also makes Synapse retry at once what it could not deliver.
pub(crate) async fn watch(hub: &Hub, report: impl Fn(Option<String>)) -> Infallible {
    let homeserver = &*hub.homeserver;
    let mut backoff = Backoff::up_to(WHEN_UNWELL);
    let mut last = None;
    loop {
        let checked = match (check_way_there(homeserver).await, &homeserver.role) {
            (Ok(_), Role::Appservice(registration)) => check_way_back(homeserver, registration).await,
            (checked, _) => checked,
        };
        let problem = checked.err();
        if last.as_ref() != Some(&problem) {
            match (&problem, &homeserver.role) {
                (Some(problem), _) => tracing::error!("{problem}"),
                (None, Role::Account { user, .. }) => tracing::info!("signed in as {user} at {}", homeserver.url),
                (None, _) => tracing::info!("the homeserver at {} and the appservice reach each other", homeserver.url),
            }
            report(problem.clone());
        }
        if last.insert(problem).is_some() {
            backoff.wait().await;
        } else {
            backoff.reset();
            let _ = tokio::time::timeout(WHEN_WELL, hub.doubt_homeserver.notified()).await;
        }
    }
}

/// Stops at the first hop that the later ones depend on.
pub(crate) async fn examine(homeserver: &Homeserver) -> Vec<Finding> {
    let finding = |hop: &str, outcome| Finding { hop: hop.to_owned(), outcome };
    let mut findings = vec![finding("bridge → homeserver", check_way_there(homeserver).await)];
    if findings[0].outcome.is_err() {
        return findings;
    }
    if let Some(error) = homeserver.clock_error() {
        findings.push(finding("clock", check_clock(error)));
    }
    match &homeserver.role {
        Role::Appservice(registration) => {
            findings.push(finding("homeserver → appservice", check_way_back(homeserver, registration).await));
            findings.push(finding("puppets' devices", check_devices(homeserver).await));
        }
        Role::Account { user, device, .. } => {
            findings.push(finding("encryption", check_signature(homeserver, user, device).await));
        }
    }
    findings
}

/// Words for an error that may mean that the set-up is wrong.
pub(crate) fn explain(homeserver: &Homeserver, error: &RequestError) -> String {
    let url = &homeserver.url;
    let is_account = matches!(homeserver.role, Role::Account { .. });
    match error {
        RequestError::Unreachable(why) if is_account => {
            format!("cannot reach the homeserver at {url} ({why}); check this machine's network")
        }
        RequestError::Unreachable(why) => {
            format!(
                "cannot reach the homeserver at {url} ({why}); start it, or correct matrix.homeserver in config.toml"
            )
        }
        RequestError::NotMatrix(status) if status.is_server_error() => {
            format!("the proxy at {url} answers {status}; start the homeserver behind it")
        }
        _ if error.is("M_CONSENT_NOT_GIVEN") => {
            format!("lines wait until the homeserver's terms are accepted, which Element offers too; {error}")
        }
        _ if error.is_about_the_account() => {
            format!("lines wait until the homeserver lets this account write again; ask its admin; {error}")
        }
        _ if is_account && error.is("M_UNKNOWN_TOKEN") => {
            "the account has been signed out; stop the venue, and run `logout` and `login`".to_owned()
        }
        _ if is_account => error.to_string(),
        _ if matches!(error, RequestError::NotMatrix(_)) || error.is("M_UNRECOGNIZED") => format!(
            "{url} does not answer as a Matrix homeserver; set matrix.homeserver in config.toml to its client API"
        ),
        _ if error.has_status(StatusCode::UNAUTHORIZED) => {
            format!("the homeserver does not know the as_token, so it has not loaded the registration; {RELOAD}")
        }
        _ if error.is("M_EXCLUSIVE") => {
            format!("the homeserver's registration has no namespace for {PREFIX}… on {}; {RELOAD}", homeserver.name)
        }
        _ => error.to_string(),
    }
}

async fn check_way_there(homeserver: &Homeserver) -> Result<String, String> {
    let me = homeserver.as_itself(whoami::v3::Request::new()).await.map_err(|error| explain(homeserver, &error))?;
    if me.user_id.server_name() != homeserver.name {
        return Err(format!(
            "the homeserver's name is {}, not {}; correct matrix.server_name in config.toml and the namespaces in \
             registration.yaml",
            me.user_id.server_name(),
            homeserver.name
        ));
    }
    Ok(format!("{} knows the bridge as {}", homeserver.url, me.user_id))
}

async fn check_way_back(homeserver: &Homeserver, registration: &Registration) -> Result<String, String> {
    let url = registration.url.as_deref().unwrap_or_default();
    let Err(error) = homeserver.as_itself(request_ping::v1::Request::new(registration.id.clone())).await else {
        return Ok(format!("its ping arrives at {url}"));
    };
    let RequestError::Refused { code, message, .. } = &error else { return Err(explain(homeserver, &error)) };
    Err(match code.as_str() {
        "M_UNRECOGNIZED" => return Ok("not checked, since the homeserver is older than pings".to_owned()),
        "M_BAD_STATUS" if message == "HTTP 403" => {
            format!("the homeserver's hs_token is not the one in registration.yaml; {RELOAD}")
        }
        "M_BAD_STATUS" => format!(
            "something other than this appservice answers the homeserver ({message}); correct url ({url}) in \
             registration.yaml, {RELOAD}"
        ),
        // Continuwuity answers M_UNKNOWN whatever went wrong.
        "M_CONNECTION_FAILED" | "M_CONNECTION_TIMEOUT" | "M_URL_NOT_SET" | "M_UNKNOWN" => format!(
            "the homeserver cannot reach the appservice; make url ({url}) in registration.yaml lead from there to \
             appservice.listen in config.toml, {RELOAD}"
        ),
        "M_FORBIDDEN" => {
            format!("the homeserver knows the as_token under an id other than {}; {RELOAD}", registration.id)
        }
        _ => explain(homeserver, &error),
    })
}

/// A homeserver that lets an appservice act as a device refuses one that is not there. An older one ignores the name.
async fn check_devices(homeserver: &Homeserver) -> Result<String, String> {
    let me = homeserver.as_itself(whoami::v3::Request::new()).await.map_err(|error| explain(homeserver, &error))?;
    match homeserver.as_device(&me.user_id, "NO_SUCH_DEVICE".into(), whoami::v3::Request::new()).await {
        Ok(_) => {
            Err("the homeserver does not let the bridge act as a device, so encrypted rooms will not work, and a \
                      restart may repeat a line; update it (Synapse 1.141 or later)"
                .to_owned())
        }
        Err(error) if error.is_final() => Ok("the homeserver lets the bridge act as a device".to_owned()),
        Err(error) => Err(explain(homeserver, &error)),
    }
}

fn check_clock(error: Duration) -> Result<String, String> {
    if error <= LARGEST_CLOCK_ERROR {
        return Ok("it agrees with the homeserver's".to_owned());
    }
    let seconds = error.as_secs();
    Err(format!(
        "it is {seconds} s from the homeserver's, so deadlines and the record's times will be off; turn on NTP"
    ))
}

/// Looks for a signature by the owner's present key. Checking it is the business of those who rely on it.
async fn check_signature(homeserver: &Homeserver, user: &UserId, device: &DeviceId) -> Result<String, String> {
    let mut request = get_keys::v3::Request::new();
    request.device_keys.insert(user.to_owned(), vec![device.to_owned()]);
    let keys = homeserver.as_itself(request).await.map_err(|error| explain(homeserver, &error))?;
    let signer = keys.self_signing_keys.get(user).and_then(|key| key.deserialize().ok()?.keys.into_keys().next());
    let own =
        keys.device_keys.get(user).and_then(|devices| devices.get(device)?.deserialize_as_unchecked::<Value>().ok());
    if own.zip(signer).is_some_and(|(own, signer)| own["signatures"][user.as_str()][signer.as_str()].is_string()) {
        return Ok(format!("the device {device} is cross-signed"));
    }
    Err("this device is not verified, so people in encrypted rooms see a warning or nothing; stop the venue, and run \
         `login --recovery-key`"
        .to_owned())
}
