//! The operator API over HTTP.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{ConnectInfo, DefaultBodyLimit, FromRequestParts, State, rejection::BytesRejection},
    http::{HeaderMap, Uri, header, request::Parts},
    response::{IntoResponse, Response},
    routing::post,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use stackchan_conversation::Question;
use stackchan_link::{Answer, Favour};
use stackchan_protocol::{ConversationId, Text, limits, text};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use crate::{
    SetUp,
    api::{
        ApiErrorCode, Asker, Command, Deleted, Deletion, ExampleCharter, LINK_VALID_MS, Links, MadeLink, Page, Query,
        Request, SeatAction, SeatCommand, SeatReply,
    },
    caller::language_of,
    credentials::Credentials,
    data::Data,
    deletion,
    denial::Denial,
    engine::{self, Engine, Message},
    idle::Activity,
    pages::{Site, with_qr},
    room_link::RoomLink,
    spoken_questions::SpokenQuestions,
    transcript::Transcript,
    widget,
};

/// A charter's file, and notes, may have half of this.
const BODY_BYTES: usize = 2 * 1024 * 1024;
const KEY_BYTES: usize = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// Agents are told to forget only the newest so many. More would overflow a device's queue, and no ghost keeps as many.
const DELETED_AT_ONCE: usize = 200;

#[derive(Clone)]
struct Api {
    engine: mpsc::Sender<Message>,
    data: Arc<Data>,
    credentials: Credentials,
    bound: SocketAddr,
    examples: Arc<[ExampleCharter]>,
    activity: Activity,
    spoken: Arc<SpokenQuestions>,
    set_up: Option<SetUp>,
}

pub(crate) fn routes(
    engine: mpsc::Sender<Message>,
    credentials: Credentials,
    bound: SocketAddr,
    examples: Vec<ExampleCharter>,
    activity: Activity,
    spoken: SpokenQuestions,
    set_up: Option<SetUp>,
) -> Router {
    let data = credentials.data.clone();
    Router::new()
        .route("/command", post(command))
        .route("/query", post(query))
        .route("/setup", post(setup))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .with_state(Api {
            engine,
            data,
            credentials,
            bound,
            examples: examples.into(),
            activity,
            spoken: spoken.into(),
            set_up,
        })
}

async fn command(
    State(api): State<Api>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    asker: Asker,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Denial> {
    let _busy = api.activity.begin();
    let request = match (parse(body)?, asker) {
        (Command::Seat(command), asker) => {
            return Ok(Json(api.for_seat(confine(command, asker)?).await?).into_response());
        }
        (Command::Ask(question), asker @ (Asker::Visitor | Asker::Operator)) => {
            return api.ask(&asker, from, None, None, question).await;
        }
        (Command::AskAs { key, id, question }, asker @ (Asker::Visitor | Asker::Operator)) => {
            return api.ask(&asker, from, Some(key), id, question).await;
        }
        (Command::Transcribe { wav }, Asker::Visitor | Asker::Operator) => {
            return Ok(Json(json!({ "text": api.spoken.transcribe(from.ip(), &wav).await? })).into_response());
        }
        (Command::Control { conversation, control }, Asker::Operator) => {
            let key = idempotency_key(&headers)?;
            let steered = engine::act(&api.engine, move |engine| engine.steer(conversation, control, key)).await;
            return Ok(Json(steered.ok_or_else(Denial::stopping)??).into_response());
        }
        (Command::Delete(deletion), Asker::Operator) => return Ok(Json(api.delete(deletion).await?).into_response()),
        (Command::ImportRecord(record), Asker::Operator) => {
            let added = engine::act(&api.engine, move |engine| engine.import(*record)).await;
            return Ok(Json(json!({ "added": added.ok_or_else(Denial::stopping)?? })).into_response());
        }
        (Command::MakeLink { conversation, valid_ms }, Asker::Operator) => {
            return Ok(Json(api.make_link(conversation, valid_ms.unwrap_or(LINK_VALID_MS)).await?).into_response());
        }
        (Command::AddWidget { address }, Asker::Operator) => {
            let site = address.map_or_else(|| Site::of(&headers, api.bound), |address| Site::at(&address))?;
            return Ok(Json(widget::add(&api.engine, &site).await?).into_response());
        }
        (Command::RevokeWidget, Asker::Operator) => {
            return widget::revoke(&api.engine).await.map(|()| Json(json!({})).into_response());
        }
        (body, asker) => Request { asker, body },
    };
    let (outcome, carried_out) = oneshot::channel();
    let _ = api.engine.send(Message::Command(request, outcome)).await;
    carried_out.await.map_err(|_| Denial::stopping())??;
    Ok(Json(json!({})).into_response())
}

async fn query(
    State(api): State<Api>,
    asker: Asker,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Denial> {
    let _busy = api.activity.begin();
    let query = match (parse(body)?, asker) {
        (query, Asker::Operator) => query,
        (Query::Log { after, wait_ms, last, .. }, Asker::Seat { conversation, seat }) => {
            Query::Log { conversation: Some(conversation), after, wait_ms, seat: Some(seat), last }
        }
        (query @ (Query::Visit | Query::Hearing | Query::Answer { .. }), Asker::Visitor) => query,
        _ => return Err(Denial::for_the_operator()),
    };
    match query {
        Query::Status => api.look(Engine::status).await,
        Query::Requests { conversation, all } => api.look(move |engine| engine.requests(conversation, None, all)).await,
        Query::Trace { conversation, request } => {
            api.look(|engine| engine.requests(conversation, Some(request), true)).await
        }
        Query::Log { conversation, after, wait_ms, seat, last } => {
            let transcript = api.data.transcript(conversation.as_ref())?;
            let after = after.max(last.map_or(0, |last| transcript.last().saturating_sub(last)));
            Ok(Json(api.log(&transcript, after, deadline(wait_ms), seat).await?).into_response())
        }
        Query::Links => Ok(Json(api.links(&Site::of(&headers, api.bound)?)?).into_response()),
        Query::JoinCode => api.look(|engine| Ok(engine.watch_join_code().borrow().clone())).await,
        Query::ExampleCharters => Ok(Json(&*api.examples).into_response()),
        Query::Visit => api.look(|engine| Ok(engine.visit())).await,
        Query::Hearing => Ok(Json(api.spoken.hearing(&Site::of(&headers, api.bound)?)).into_response()),
        Query::Charter { conversation } => api.look(|engine| engine.charter_of(conversation)).await,
        Query::Answer { key, id } => api.look(move |engine| engine.exchange(&key, &id)).await,
        Query::Notes(owner) => Ok(Json(api.data.notes.text(&owner)?).into_response()),
        Query::Memory { agent } => api.look(move |engine| engine.memory_of(&agent)).await,
    }
}

async fn setup(
    State(api): State<Api>,
    asker: Asker,
    uri: Uri,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Denial> {
    if asker != Asker::Operator {
        return Err(Denial::for_the_operator());
    }
    let set_up = api.set_up.ok_or_else(|| Denial::not_found(text!("refusal-no-set-up")))?;
    Ok(Json(set_up(parse(body)?, language_of(&uri, &headers)).await.map_err(Denial::refused)?).into_response())
}

fn confine(command: SeatCommand, asker: Asker) -> Result<SeatCommand, Denial> {
    let (conversation, seat) = match asker {
        Asker::Operator => return Ok(command),
        Asker::Seat { conversation, seat } => (conversation, seat),
        Asker::Stage | Asker::Visitor => return Err(Denial::for_the_operator()),
    };
    let is_its_own = command.seat == seat && command.conversation.as_ref().is_none_or(|asked| *asked == conversation);
    if !is_its_own || command.action == SeatAction::Token {
        return Err(Denial::new(ApiErrorCode::Unauthorized, text!("refusal-other-seat", seat, conversation)));
    }
    Ok(SeatCommand { conversation: Some(conversation), ..command })
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Denial> {
    let Some(given) = headers.get("idempotency-key") else { return Ok(None) };
    let key = given.to_str().ok().filter(|key| (1..=KEY_BYTES).contains(&key.len()));
    let why = || Denial::bad_request(text!("refusal-idempotency-key", most = KEY_BYTES));
    Ok(Some(key.ok_or_else(why)?.to_owned()))
}

fn deadline(wait_ms: u64) -> Instant {
    Instant::now() + LONGEST_WAIT.min(Duration::from_millis(wait_ms))
}

impl Api {
    async fn ask(
        &self,
        asker: &Asker,
        from: SocketAddr,
        key: Option<String>,
        id: Option<String>,
        question: Question,
    ) -> Result<Response, Denial> {
        let from = (*asker == Asker::Visitor).then_some(from.ip());
        let asked = engine::act(&self.engine, move |engine| {
            let asker = key.as_deref().map(|key| stackchan_conversation::Asker { key, question_id: id.as_deref() });
            engine.ask(from, asker, question)
        })
        .await;
        Ok(Json(json!({ "eventId": asked.ok_or_else(Denial::stopping)?? })).into_response())
    }

    /// A read that has nothing yet is made again each time that the conversation moves.
    async fn for_seat(&self, command: SeatCommand) -> Result<SeatReply, Denial> {
        let deadline = deadline(if let SeatAction::Read { wait_ms, .. } = command.action { wait_ms } else { 0 });
        loop {
            let (reply, replied) = oneshot::channel();
            let _ = self.engine.send(Message::Seat(Box::new(command.clone()), reply)).await;
            let (reply, news) = replied.await.map_err(|_| Denial::stopping())??;
            let Some(mut news) = news else { return Ok(reply) };
            if Instant::now() >= deadline {
                return Ok(reply);
            }
            let _ = timeout_at(deadline, news.changed()).await;
        }
    }

    async fn log(
        &self,
        transcript: &Transcript,
        mut after: u64,
        deadline: Instant,
        seat: Option<String>,
    ) -> Result<Page, Denial> {
        loop {
            tokio::select! {
                _ = timeout_at(deadline, transcript.wait_past(after)) => {}
                () = self.engine.closed() => {}
            }
            let mut page = transcript.page(after)?;
            let last = page.records.last().map(|record| record.number);
            if let Some(seat) = seat.clone() {
                let shown = engine::look(&self.engine, move |engine| engine.as_seen_from(&seat, page)).await;
                page = shown.ok_or_else(Denial::stopping)??;
            }
            match last {
                Some(last) if page.records.is_empty() => after = last,
                _ => return Ok(self.data.store.sync().await.map(|()| page)?),
            }
        }
    }

    /// The engine gets them a few at a time, so that the talk goes on.
    async fn delete(&self, deletion: Deletion) -> Result<Deleted, Denial> {
        let data = self.data.clone();
        let found = tokio::task::spawn_blocking(move || deletion::find(&data, &deletion)).await;
        let found = found.map_err(|_| Denial::stopping())??;
        for (id, keys) in &found.keys {
            for (chunk, keys) in keys.rchunks(DELETED_AT_ONCE).enumerate() {
                let id = id.clone();
                let keys = keys.to_vec();
                let deleted = engine::act(&self.engine, move |engine| engine.delete(&id, keys, chunk == 0)).await;
                deleted.ok_or_else(Denial::stopping)?;
            }
        }
        Ok(found.outcome(&self.data, engine::look(&self.engine, Engine::has_matrix).await.unwrap_or(false))?)
    }

    async fn make_link(&self, id: Option<ConversationId>, valid_ms: u64) -> Result<MadeLink, Denial> {
        if !(1..=limits::LONGEST_MS).contains(&valid_ms) {
            return Err(Denial::bad_request(text!("refusal-link-time")));
        }
        let found = engine::look(&self.engine, |engine| Ok::<_, Denial>((engine.line()?, engine.running(id)?))).await;
        let (line, id) = found.ok_or_else(Denial::stopping)??;
        let Answer::Joined { room, .. } =
            Denial::unless_done(line.ask(Favour::OpenDoor { conversation: id.clone() }).await)?
        else {
            return Err(Denial::refused(text!("link-unknown-favour")));
        };
        let link = RoomLink::new(room);
        let url = link.to_string();
        let added = engine::act(&self.engine, move |engine| engine.add_link(id, link.secret, valid_ms)).await;
        Ok(MadeLink { link: with_qr(url), status: added.ok_or_else(Denial::stopping)?? })
    }

    fn links(&self, site: &Site) -> Result<Links, Denial> {
        let stage = self.data.stage()?;
        Ok(Links {
            stage: site.stage(&stage.key),
            console: site.console(&self.credentials.operator_token),
            robot: stage.open_pass().map(|pass| site.robot(pass)),
            is_local: site.is_local,
        })
    }

    async fn look<T: Serialize + Send + 'static>(
        &self,
        look: impl FnOnce(&Engine) -> Result<T, Denial> + Send + 'static,
    ) -> Result<Response, Denial> {
        Ok(Json(engine::look(&self.engine, look).await.ok_or_else(Denial::stopping)??).into_response())
    }
}

/// A header, and never a cookie, so that another site's page cannot borrow it.
impl FromRequestParts<Api> for Asker {
    type Rejection = Denial;

    async fn from_request_parts(parts: &mut Parts, api: &Api) -> Result<Self, Denial> {
        Site::check_origin(&parts.headers)?;
        let header = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let token = header.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
        match api.credentials.asker(token)? {
            Some(asker) => Ok(asker),
            None if api.credentials.is_shut_out(token)? => Err(Denial::closed_to_visitors()),
            None => Err(Denial::new(ApiErrorCode::Unauthorized, text!("refusal-wrong-token"))),
        }
    }
}

fn parse<T: DeserializeOwned>(body: Result<Bytes, BytesRejection>) -> Result<T, Denial> {
    let unread = |_| Denial::new(ApiErrorCode::BadRequest, text!("refusal-body", most = BODY_BYTES));
    serde_json::from_slice(&body.map_err(unread)?).map_err(|why| Denial::bad_request(Text::verbatim(why)))
}
