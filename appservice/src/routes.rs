//! The Application Service API, which the homeserver calls.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{Path, Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post, put},
};
use ruma::UserId;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use crate::{Registration, bridge::Bridge, metrics, venue_tokens::hash};

/// A transaction of a hundred large events can pass 6.5 MB.
const TRANSACTION_BYTES: usize = 32 * 1024 * 1024;

struct MatrixError(StatusCode, &'static str, String);

type Answer = Result<Json<Value>, MatrixError>;

#[derive(Deserialize)]
struct Transaction<'a> {
    /// Left unparsed, so that one malformed event cannot fail the others.
    #[serde(default, borrow)]
    events: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct LegacyToken {
    access_token: Option<String>,
}

pub(crate) fn all(bridge: Arc<Bridge>, registration: &Registration) -> Router {
    let guarded = |route: MethodRouter<Arc<Bridge>>| {
        route.route_layer(from_fn_with_state(hash(&registration.hs_token), authenticate))
    };
    let with_legacy_path = Router::new()
        .route("/transactions/{id}", guarded(put(transaction)))
        .route("/users/{user}", guarded(get(user)))
        .route("/rooms/{alias}", guarded(get(room)));
    let unrecognized = |status| async move || MatrixError(status, "M_UNRECOGNIZED", "unrecognized request".to_owned());
    Router::new()
        .nest("/_matrix/app/v1", with_legacy_path.clone())
        .merge(with_legacy_path)
        .with_state(bridge)
        .merge(ping_only(registration))
        .route("/health/live", get(async || "live\n"))
        // It is ready without its homeserver too, or a load balancer would keep the two apart for good.
        .route("/health/ready", get(async || "ready\n"))
        .route("/metrics", get(async || ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], metrics::as_text())))
        .method_not_allowed_fallback(unrecognized(StatusCode::METHOD_NOT_ALLOWED))
        .fallback(unrecognized(StatusCode::NOT_FOUND))
}

/// A transaction gets 404 from this, so the homeserver keeps it for later.
pub(crate) fn ping_only(registration: &Registration) -> Router {
    let guard = from_fn_with_state(hash(&registration.hs_token), authenticate);
    Router::new().route("/_matrix/app/v1/ping", post(async || Json(json!({}))).route_layer(guard))
}

pub(crate) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

async fn authenticate(State(token_hash): State<String>, request: Request, next: Next) -> Result<Response, MatrixError> {
    let legacy = Query::<LegacyToken>::try_from_uri(request.uri()).ok().and_then(|query| query.0.access_token);
    // Compared as hashes, so that the time taken tells nothing of the token.
    let given: Vec<_> = bearer_token(request.headers()).into_iter().chain(legacy.as_deref()).map(hash).collect();
    if given.is_empty() {
        return Err(MatrixError(StatusCode::UNAUTHORIZED, "M_UNAUTHORIZED", "the hs_token is missing".to_owned()));
    }
    if given.iter().any(|given| *given != token_hash) {
        return Err(MatrixError(StatusCode::FORBIDDEN, "M_FORBIDDEN", "the hs_token is wrong".to_owned()));
    }
    Ok(next.run(request).await)
}

/// The transaction's id is not looked at, since servers reuse them. Repeats are dropped later, by event id.
async fn transaction(State(bridge): State<Arc<Bridge>>, body: Body) -> Answer {
    let body = to_bytes(body, TRANSACTION_BYTES).await.map_err(|why| {
        MatrixError(StatusCode::PAYLOAD_TOO_LARGE, "M_TOO_LARGE", format!("at most {TRANSACTION_BYTES} bytes: {why}"))
    })?;
    let transaction: Transaction = serde_json::from_slice(&body).map_err(|why| {
        MatrixError(StatusCode::BAD_REQUEST, if why.is_data() { "M_BAD_JSON" } else { "M_NOT_JSON" }, why.to_string())
    })?;
    bridge
        .take_in(&Vec::from_iter(transaction.events.into_iter().map(RawValue::get)))
        .await
        .map_err(|why| MatrixError(StatusCode::INTERNAL_SERVER_ERROR, "M_UNKNOWN", why.to_string()))?;
    Ok(Json(json!({})))
}

/// A venue's host can be invited before the venue has ever connected.
async fn user(State(bridge): State<Arc<Bridge>>, Path(user): Path<String>) -> Answer {
    let user = <&UserId>::try_from(user.as_str()).map_err(|_| not_found("user"))?;
    let hub = &bridge.hub;
    let added = hub.settings.tokens.iter().flat_map(|tokens| tokens.names().unwrap_or_default());
    if added.chain(hub.settings.own_venue.clone()).any(|venue| hub.names_of(&venue).host == user) {
        let _ = hub.homeserver.make_ready(user).await;
    }
    if hub.homeserver.is_ready(user) { Ok(Json(json!({}))) } else { Err(not_found("user")) }
}

/// Rooms are made by their venues, never on request.
async fn room(State(bridge): State<Arc<Bridge>>, Path(alias): Path<String>) -> Answer {
    let exists = bridge.routes.portals().iter().any(|portal| portal.summary().info.alias.as_ref() == Some(&alias));
    if exists { Ok(Json(json!({}))) } else { Err(not_found("room")) }
}

fn not_found(what: &str) -> MatrixError {
    MatrixError(StatusCode::NOT_FOUND, "M_NOT_FOUND", format!("this appservice has no such {what}"))
}

impl IntoResponse for MatrixError {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "errcode": self.1, "error": self.2 }))).into_response()
    }
}
