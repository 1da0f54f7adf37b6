//! The robots that their owner has published, for directories: an OASF record and an ActivityPub actor of each.

mod documents;

use std::{collections::HashMap, sync::Arc};

use axum::{
    Router,
    extract::{Path, Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use stackchan_protocol::VenueName;
use tokio::sync::watch;

use self::documents::{ACTIVITY_JSON, Published};
use crate::{Fittings, caller::host_in, data::Data};

#[derive(Clone)]
struct Directory {
    data: Arc<Data>,
    venue: watch::Receiver<VenueName>,
    fittings: watch::Receiver<Fittings>,
}

type Reply = Result<Response, StatusCode>;

pub(crate) fn routes(
    data: Arc<Data>,
    venue: watch::Receiver<VenueName>,
    fittings: watch::Receiver<Fittings>,
) -> Router {
    Router::new()
        .route("/directory/{agent}/{document}", get(document))
        .route("/.well-known/webfinger", get(webfinger))
        .with_state(Directory { data, venue, fittings })
}

async fn document(
    directory: State<Directory>,
    Path((agent, name)): Path<(String, String)>,
    headers: HeaderMap,
) -> Reply {
    let robot = directory.find(&agent, &headers)?;
    match name.as_str() {
        "oasf.json" => Ok(respond("application/json", &robot.oasf_record().ok_or(StatusCode::NOT_FOUND)?)),
        "actor" => Ok(respond(ACTIVITY_JSON, &robot.actor())),
        "inbox" | "outbox" => Ok(respond(ACTIVITY_JSON, &robot.empty_collection(&name))),
        _ => Err(StatusCode::NOT_FOUND),
    }
}

async fn webfinger(directory: State<Directory>, query: Query<HashMap<String, String>>, headers: HeaderMap) -> Reply {
    let resource = query.get("resource").ok_or(StatusCode::BAD_REQUEST)?;
    let account = resource.strip_prefix("acct:").and_then(|account| account.rsplit_once('@'));
    let (user, _) =
        account.filter(|(_, host)| host.eq_ignore_ascii_case(&host_in(&headers))).ok_or(StatusCode::NOT_FOUND)?;
    let robot = directory.find(&percent_decode_str(user).decode_utf8_lossy(), &headers)?;
    Ok(respond("application/jrd+json", &robot.webfinger()))
}

fn respond(kind: &'static str, document: &Value) -> Response {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, document.to_string()).into_response()
}

impl Directory {
    fn find(&self, agent: &str, headers: &HeaderMap) -> Result<Published, StatusCode> {
        let listing = self.data.directory.get(agent).map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
        Ok(Published {
            listing: listing.ok_or(StatusCode::NOT_FOUND)?,
            venue: self.venue.borrow().to_string(),
            host: host_in(headers),
            is_secure: self.fittings.borrow().https.is_some()
                || headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https"),
        })
    }
}
