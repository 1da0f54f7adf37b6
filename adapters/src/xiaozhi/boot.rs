//! The check that a robot makes as it starts, which tells it where to talk.

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use axum::{
    Json,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode, header, uri::Authority},
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::{identity::Identity, paths::SOCKET_PATH, venue::Shared};

/// The answer has no `mqtt`, `activation` or `firmware`, which would take the robot elsewhere, or reflash it.
/// The body is read, since the robot would take an early close for a failure.
pub(super) async fn check(State(shared): State<Arc<Shared>>, headers: HeaderMap, _body: Bytes) -> Response {
    let Some(host) = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
        return (StatusCode::BAD_REQUEST, "the request names no host\n").into_response();
    };
    // The robot's parser needs the port spelt out.
    let url = format!("ws://{}:{}{SOCKET_PATH}", host.host(), host.port_u16().unwrap_or(shared.venue.port));
    if let Some(robot) = Identity::in_headers(&headers) {
        tracing::info!("the robot {} has started; if it does not connect by itself, tap its face", robot.agent);
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    // The token and the version are always given, or the robot keeps those of its last server.
    let websocket = json!({"url": url, "token": "", "version": 1});
    Json(json!({"websocket": websocket, "server_time": {"timestamp": now}})).into_response()
}
