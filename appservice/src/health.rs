//! Checks each hop between bridge and homeserver, and names the cause and the fix of what is wrong.

use std::{convert::Infallible, time::Duration};

use reqwest::StatusCode;
use ruma::{
    DeviceId, UserId,
    api::client::{account::whoami, appservice::request_ping, keys::get_keys},
};
use serde_json::Value;
use stackchan_link::Backoff;
use stackchan_protocol::text;

use crate::{
    Registration,
    homeserver::{Homeserver, RequestError, Role},
    hub::Hub,
    names::PREFIX,
};

const WHEN_WELL: Duration = Duration::from_secs(30);
const WHEN_UNWELL: Duration = Duration::from_secs(3);
const LARGEST_CLOCK_ERROR: Duration = Duration::from_secs(5);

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
    let finding = |hop: String, outcome| Finding { hop, outcome };
    let mut findings =
        vec![finding(text!("health-way-there").in_process_language(), check_way_there(homeserver).await)];
    if findings[0].outcome.is_err() {
        return findings;
    }
    if let Some(error) = homeserver.clock_error() {
        findings.push(finding(text!("health-clock").in_process_language(), check_clock(error)));
    }
    match &homeserver.role {
        Role::Appservice(registration) => {
            findings.push(finding(
                text!("health-way-back").in_process_language(),
                check_way_back(homeserver, registration).await,
            ));
            findings.push(finding(text!("health-devices").in_process_language(), check_devices(homeserver).await));
        }
        Role::Account { user, device, .. } => {
            findings.push(finding(
                text!("health-encryption").in_process_language(),
                check_signature(homeserver, user, device).await,
            ));
        }
    }
    findings
}

/// Words for an error that may mean that the set-up is wrong.
pub(crate) fn explain(homeserver: &Homeserver, error: &RequestError) -> String {
    let url = &homeserver.url;
    let is_account = matches!(homeserver.role, Role::Account { .. });
    match error {
        RequestError::Unreachable(why) if is_account => text!("health-no-network", url, why).in_process_language(),
        RequestError::Unreachable(why) => text!("health-unreachable", url, why).in_process_language(),
        RequestError::NotMatrix(status) if status.is_server_error() => {
            text!("health-proxy", url, status).in_process_language()
        }
        _ if error.is("M_CONSENT_NOT_GIVEN") => text!("health-terms", error).in_process_language(),
        _ if error.is_about_the_account() => text!("health-barred", error).in_process_language(),
        _ if is_account && error.is("M_UNKNOWN_TOKEN") => text!("health-signed-out").in_process_language(),
        _ if is_account => error.to_string(),
        _ if matches!(error, RequestError::NotMatrix(_)) || error.is("M_UNRECOGNIZED") => {
            text!("health-not-matrix", url).in_process_language()
        }
        _ if error.has_status(StatusCode::UNAUTHORIZED) => {
            text!("health-unknown-token", reload = text!("health-reload")).in_process_language()
        }
        _ if error.is("M_EXCLUSIVE") => {
            text!("health-no-namespace", prefix = PREFIX, server = homeserver.name, reload = text!("health-reload"))
                .in_process_language()
        }
        _ => error.to_string(),
    }
}

async fn check_way_there(homeserver: &Homeserver) -> Result<String, String> {
    let me = homeserver.as_itself(whoami::v3::Request::new()).await.map_err(|error| explain(homeserver, &error))?;
    if me.user_id.server_name() != homeserver.name {
        return Err(text!("health-other-name", actual = me.user_id.server_name(), configured = homeserver.name)
            .in_process_language());
    }
    Ok(text!("health-known-as", url = homeserver.url, user = me.user_id).in_process_language())
}

async fn check_way_back(homeserver: &Homeserver, registration: &Registration) -> Result<String, String> {
    let url = registration.url.as_deref().unwrap_or_default();
    let Err(error) = homeserver.as_itself(request_ping::v1::Request::new(registration.id.clone())).await else {
        return Ok(text!("health-ping-arrives", url).in_process_language());
    };
    let RequestError::Refused { code, message, .. } = &error else { return Err(explain(homeserver, &error)) };
    Err(match code.as_str() {
        "M_UNRECOGNIZED" => return Ok(text!("health-no-pings").in_process_language()),
        "M_BAD_STATUS" if message == "HTTP 403" => {
            text!("health-other-token", reload = text!("health-reload")).in_process_language()
        }
        "M_BAD_STATUS" => {
            text!("health-other-answers", message, url, reload = text!("health-reload")).in_process_language()
        }
        // Continuwuity answers M_UNKNOWN whatever went wrong.
        "M_CONNECTION_FAILED" | "M_CONNECTION_TIMEOUT" | "M_URL_NOT_SET" | "M_UNKNOWN" => {
            text!("health-no-way-back", url, reload = text!("health-reload")).in_process_language()
        }
        "M_FORBIDDEN" => {
            text!("health-other-id", id = registration.id, reload = text!("health-reload")).in_process_language()
        }
        _ => explain(homeserver, &error),
    })
}

/// A homeserver that lets an appservice act as a device refuses one that is not there. An older one ignores the name.
async fn check_devices(homeserver: &Homeserver) -> Result<String, String> {
    let me = homeserver.as_itself(whoami::v3::Request::new()).await.map_err(|error| explain(homeserver, &error))?;
    match homeserver.as_device(&me.user_id, "NO_SUCH_DEVICE".into(), whoami::v3::Request::new()).await {
        Ok(_) => Err(text!("health-no-devices").in_process_language()),
        Err(error) if error.is_final() => Ok(text!("health-devices-allowed").in_process_language()),
        Err(error) => Err(explain(homeserver, &error)),
    }
}

fn check_clock(error: Duration) -> Result<String, String> {
    if error <= LARGEST_CLOCK_ERROR {
        return Ok(text!("health-clock-agrees").in_process_language());
    }
    let seconds = error.as_secs();
    Err(text!("health-clock-off", seconds).in_process_language())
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
        return Ok(text!("health-signed", device).in_process_language());
    }
    Err(text!("health-unsigned").in_process_language())
}

/// Why an account's device could not be signed.
pub(crate) fn explain_signing(homeserver: &Homeserver, error: RequestError) -> String {
    match error {
        RequestError::Keys(why) => why,
        other => explain(homeserver, &other),
    }
}
