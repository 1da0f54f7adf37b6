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
use stackchan_protocol::ConversationId;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::{ApiError, ApiErrorCode, Asker, Command, Page, Query, Request, SeatAction, SeatCommand, SeatReply};
use crate::{
    data::Data,
    engine::{self, Engine, Message},
    idle::Activity,
    pairing::{same_secret, token_hash},
    transcript::Transcript,
};

/// A charter's file may have half of this.
const BODY_BYTES: usize = 2 * 1024 * 1024;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
struct Api {
    engine: mpsc::Sender<Message>,
    data: Arc<Data>,
    token: Arc<str>,
    activity: Activity,
}

pub(crate) fn routes(engine: mpsc::Sender<Message>, data: Arc<Data>, token: &str, activity: Activity) -> Router {
    Router::new()
        .route("/command", post(command))
        .route("/query", post(query))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .with_state(Api { engine, data, token: token.into(), activity })
}

async fn command(State(api): State<Api>, asker: Asker, body: Bytes) -> Result<Response, ApiError> {
    let _busy = api.activity.begin();
    let request = match (parse(&body)?, asker) {
        (Command::Seat(command), asker) => {
            return Ok(Json(api.for_seat(confine(command, asker)?).await?).into_response());
        }
        (body, asker) => Request { asker, body },
    };
    let (outcome, carried_out) = oneshot::channel();
    let _ = api.engine.send(Message::Command(request, outcome)).await;
    carried_out.await.map_err(|_| stopping())??;
    Ok(Json(json!({})).into_response())
}

async fn query(State(api): State<Api>, asker: Asker, body: Bytes) -> Result<Response, ApiError> {
    let _busy = api.activity.begin();
    let query = match (parse(&body)?, asker) {
        (query, Asker::Operator) => query,
        (Query::Log { after, wait_ms, .. }, Asker::Seat { conversation, seat }) => {
            Query::Log { conversation: Some(conversation), after, wait_ms, seat: Some(seat) }
        }
        _ => return Err(ApiError::for_the_operator()),
    };
    match query {
        Query::Status => api.look(Engine::status).await,
        Query::Requests { conversation, all } => api.look(move |engine| engine.requests(conversation, None, all)).await,
        Query::Trace { conversation, request } => {
            api.look(|engine| engine.requests(conversation, Some(request), true)).await
        }
        Query::Log { conversation, after, wait_ms, seat } => {
            Ok(Json(api.log(conversation, after, deadline(wait_ms), seat).await?).into_response())
        }
    }
}

fn confine(command: SeatCommand, asker: Asker) -> Result<SeatCommand, ApiError> {
    let Asker::Seat { conversation, seat } = asker else { return Ok(command) };
    let is_its_own = command.seat == seat && command.conversation.as_ref().is_none_or(|asked| *asked == conversation);
    if !is_its_own || command.action == SeatAction::Token {
        return Err(ApiError::new(
            ApiErrorCode::Unauthorized,
            format!("this token only holds the seat {seat} in {conversation}"),
        ));
    }
    Ok(SeatCommand { conversation: Some(conversation), ..command })
}

fn deadline(wait_ms: u64) -> Instant {
    Instant::now() + LONGEST_WAIT.min(Duration::from_millis(wait_ms))
}

impl Api {
    /// A read that has nothing yet is made again each time that the conversation moves.
    async fn for_seat(&self, command: SeatCommand) -> Result<SeatReply, ApiError> {
        let deadline = deadline(if let SeatAction::Read { wait_ms, .. } = command.action { wait_ms } else { 0 });
        loop {
            let (reply, replied) = oneshot::channel();
            let _ = self.engine.send(Message::Seat(Box::new(command.clone()), reply)).await;
            let (reply, news) = replied.await.map_err(|_| stopping())??;
            let Some(mut news) = news.filter(|_| Instant::now() < deadline) else { return Ok(reply) };
            let _ = timeout_at(deadline, news.changed()).await;
        }
    }

    async fn log(
        &self,
        conversation: Option<ConversationId>,
        mut after: u64,
        deadline: Instant,
        seat: Option<String>,
    ) -> Result<Page, ApiError> {
        let transcript = Transcript::find(&self.data, conversation.as_ref())?;
        loop {
            tokio::select! {
                _ = timeout_at(deadline, transcript.wait_past(after)) => {}
                () = self.engine.closed() => {}
            }
            let mut page = transcript.page(after)?;
            let last = page.records.last().map(|record| record.number);
            page.records.retain(|record| seat.as_ref().is_none_or(|seat| record.is_open_to(seat)));
            match last.filter(|_| page.records.is_empty()) {
                Some(last) => after = last,
                None => return Ok(self.data.store.sync().await.map(|()| page)?),
            }
        }
    }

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
        let token = header.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
        if same_secret(token, &api.token) {
            return Ok(Self::Operator);
        }
        if let Some((conversation, seat)) = api.data.seat_tokens.get(&token_hash(token))? {
            return Ok(Self::Seat { conversation, seat });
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
