//! The operator API over HTTP.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, FromRequestParts, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::post,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use super::{ApiError, ApiErrorCode, Asker, Command, Query, Request};
use crate::{
    data::Data,
    engine::{self, Engine, Message},
    pairing::same_secret,
    transcript::Transcript,
};

const BODY_BYTES: usize = 128 * 1024;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
struct Api {
    engine: mpsc::Sender<Message>,
    data: Arc<Data>,
    token: Arc<str>,
}

pub(crate) fn routes(engine: mpsc::Sender<Message>, data: Arc<Data>, token: &str) -> Router {
    Router::new()
        .route("/command", post(command))
        .route("/query", post(query))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .with_state(Api { engine, data, token: token.into() })
}

async fn command(State(api): State<Api>, asker: Asker, body: Bytes) -> Result<Response, ApiError> {
    let request = Request { asker, body: parse::<Command>(&body)? };
    let (outcome, carried_out) = oneshot::channel();
    let _ = api.engine.send(Message::Command(request, outcome)).await;
    carried_out.await.map_err(|_| stopping())??;
    Ok(Json(json!({})).into_response())
}

async fn query(State(api): State<Api>, asker: Asker, body: Bytes) -> Result<Response, ApiError> {
    let Request { asker: Asker::Operator, body } = Request { asker, body: parse(&body)? };
    match body {
        Query::Status => api.look(Engine::status).await,
        Query::Requests { conversation, all } => api.look(move |engine| engine.requests(conversation, None, all)).await,
        Query::Trace { conversation, request } => {
            api.look(|engine| engine.requests(conversation, Some(request), true)).await
        }
        Query::Log { conversation, after, wait_ms } => {
            let transcript = Transcript::find(&api.data, conversation.as_ref())?;
            let wait = LONGEST_WAIT.min(Duration::from_millis(wait_ms));
            tokio::select! {
                _ = tokio::time::timeout(wait, transcript.wait_past(after)) => {}
                () = api.engine.closed() => {}
            }
            let page = transcript.page(after)?;
            api.data.store.sync().await?;
            Ok(Json(page).into_response())
        }
    }
}

impl Api {
    async fn look<T: Serialize + Send + 'static>(
        &self,
        look: impl FnOnce(&Engine) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<Response, ApiError> {
        Ok(Json(engine::look(&self.engine, look).await.ok_or_else(stopping)??).into_response())
    }
}

/// A header, and never a cookie, so that another site's page cannot borrow it.
impl FromRequestParts<Api> for Asker {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, api: &Api) -> Result<Self, ApiError> {
        let header = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        if header.and_then(|value| value.strip_prefix("Bearer ")).is_some_and(|token| same_secret(token, &api.token)) {
            return Ok(Self::Operator);
        }
        let why = "the operator's token is missing or wrong; it is in gateway.json in the gateway's folder";
        Err(ApiError::new(ApiErrorCode::Unauthorized, why))
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.code {
            ApiErrorCode::BadRequest => StatusCode::BAD_REQUEST,
            ApiErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ApiErrorCode::NotFound => StatusCode::NOT_FOUND,
            ApiErrorCode::Refused => StatusCode::CONFLICT,
            ApiErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, Json(self)).into_response()
    }
}

fn stopping() -> ApiError {
    ApiError::new(ApiErrorCode::Unavailable, "the gateway is stopping")
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    serde_json::from_slice(body).map_err(|why| ApiError::new(ApiErrorCode::BadRequest, why))
}
