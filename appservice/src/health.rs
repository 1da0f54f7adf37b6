//! Checks both directions between appservice and homeserver, and names the cause and the fix of what is wrong.

use std::{convert::Infallible, time::Duration};

use reqwest::StatusCode;
use ruma::api::client::{account::whoami, appservice::request_ping};
use stackchan_link::Backoff;

use crate::{homeserver::RequestError, hub::Hub, names::PREFIX};

const WHEN_WELL: Duration = Duration::from_secs(30);
const WHEN_UNWELL: Duration = Duration::from_secs(3);
const RELOAD: &str = "give the homeserver this folder's registration.yaml, and restart it";

/// A ping also makes Synapse retry at once what it could not deliver.
pub(crate) async fn watch(hub: &Hub) -> Infallible {
    let mut backoff = Backoff::up_to(WHEN_UNWELL);
    let mut last = None;
    loop {
        let problem = check(hub).await.err();
        if last.as_ref() != Some(&problem) {
            match &problem {
                Some(problem) => tracing::error!("{problem}"),
                None => tracing::info!("the homeserver at {} and the appservice reach each other", hub.homeserver.url),
            }
            hub.report_homeserver(problem.clone());
        }
        if last.insert(problem).is_some() {
            backoff.wait().await;
        } else {
            backoff.reset();
            let _ = tokio::time::timeout(WHEN_WELL, hub.doubt_homeserver.notified()).await;
        }
    }
}

/// Words for an error that may mean that the set-up is wrong.
pub(crate) fn explain(hub: &Hub, error: &RequestError) -> String {
    let url = &hub.homeserver.url;
    match error {
        RequestError::Unreachable(why) => {
            format!(
                "cannot reach the homeserver at {url} ({why}); start it, or correct matrix.homeserver in config.toml"
            )
        }
        RequestError::NotMatrix(status) if status.is_server_error() => {
            format!("the proxy at {url} answers {status}; start the homeserver behind it")
        }
        _ if matches!(error, RequestError::NotMatrix(_)) || error.is("M_UNRECOGNIZED") => format!(
            "{url} does not answer as a Matrix homeserver; set matrix.homeserver in config.toml to its client API"
        ),
        _ if error.has_status(StatusCode::UNAUTHORIZED) => {
            format!("the homeserver does not know the as_token, so it has not loaded the registration; {RELOAD}")
        }
        _ if error.is("M_EXCLUSIVE") => {
            format!("the homeserver's registration has no namespace for {PREFIX}… on {}; {RELOAD}", hub.server_name)
        }
        _ => error.to_string(),
    }
}

async fn check(hub: &Hub) -> Result<(), String> {
    let me = hub.homeserver.as_appservice(whoami::v3::Request::new()).await.map_err(|error| explain(hub, &error))?;
    if me.user_id.server_name() != hub.server_name {
        return Err(format!(
            "the homeserver's name is {}, not {}; correct matrix.server_name in config.toml and the namespaces in \
             registration.yaml",
            me.user_id.server_name(),
            hub.server_name
        ));
    }
    let Err(error) = hub.homeserver.as_appservice(request_ping::v1::Request::new(hub.registration.id.clone())).await
    else {
        return Ok(());
    };
    let url = hub.registration.url.as_deref().unwrap_or_default();
    let RequestError::Refused { code, message, .. } = &error else { return Err(explain(hub, &error)) };
    Err(match code.as_str() {
        // The server is older than pings.
        "M_UNRECOGNIZED" => return Ok(()),
        "M_BAD_STATUS" if message == "HTTP 403" => {
            format!("the homeserver's hs_token is not the one in registration.yaml; {RELOAD}")
        }
        "M_BAD_STATUS" => format!(
            "something other than this appservice answers the homeserver ({message}); correct url ({url}) in \
             registration.yaml, {RELOAD}"
        ),
        "M_CONNECTION_FAILED" | "M_CONNECTION_TIMEOUT" | "M_URL_NOT_SET" => format!(
            "the homeserver cannot reach the appservice; make url ({url}) in registration.yaml lead from there to \
             appservice.listen in config.toml, {RELOAD}"
        ),
        "M_FORBIDDEN" => {
            format!("the homeserver knows the as_token under an id other than {}; {RELOAD}", hub.registration.id)
        }
        _ => explain(hub, &error),
    })
}
