//! One screen's WebSocket. It can watch, and say that it has voiced a line.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{
        ConnectInfo, State,
        ws::{Message as Ws, WebSocket, WebSocketUpgrade},
    },
    http::{HeaderMap, Uri, header},
    response::Response,
    routing::get,
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use stackchan_conversation::{Cue, Millis};
use stackchan_protocol::text;
use tokio::{
    sync::{Semaphore, mpsc},
    time::{Instant, interval_at, timeout},
};

use super::{links::Site, speech::Studio};
use crate::{
    Speak, Speech,
    api::{ApiErrorCode, Asker},
    caller::language_of,
    connection::ConnectionId,
    credentials::Credentials,
    denial::Denial,
    doorway::Doorway,
    engine::{self, Message},
    screen::{FromScreen, Scene, ToScreen, Viewer},
    throttle::Throttle,
};

/// With those that have yet to say hello.
const MOST_SOCKETS: usize = 256;
/// With all the screens and phones, still fewer than that.
const MOST_UNGREETED: usize = 80;
const FRAME_BYTES: usize = 1024;
/// A screen that falls further behind is dropped, and starts afresh.
const QUEUE: usize = 128;
const FRAME_BURST: u32 = 50;
const FRAMES_PER_SECOND: f64 = 10.0;
const PATIENCE: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);

#[derive(Clone)]
struct Door {
    engine: mpsc::Sender<Message>,
    credentials: Credentials,
    bound: SocketAddr,
    speak: Option<Speak>,
    sockets: Arc<Semaphore>,
    doorway: Doorway,
}

struct Feed {
    socket: WebSocket,
    id: ConnectionId,
    engine: mpsc::Sender<Message>,
    site: Site,
    studio: Studio,
    throttle: Throttle,
    /// The pass, and the link that was made from it.
    join: (Option<String>, Value),
}

pub(crate) fn routes(
    engine: mpsc::Sender<Message>,
    credentials: Credentials,
    bound: SocketAddr,
    speak: Option<Speak>,
) -> Router {
    let sockets = Arc::new(Semaphore::new(MOST_SOCKETS));
    Router::new().route("/stage", get(upgrade)).with_state(Door {
        engine,
        credentials,
        bound,
        speak,
        sockets,
        doorway: Doorway::new(MOST_UNGREETED),
    })
}

async fn upgrade(
    State(door): State<Door>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Denial> {
    let site = Site::of(&headers, door.bound)?;
    let language = language_of(&uri, &headers);
    let full = |_| Denial::new(ApiErrorCode::Unavailable, text!("refusal-stage-sockets", most = MOST_SOCKETS));
    let place = door.sockets.clone().try_acquire_owned().map_err(full)?;
    let upgrade = upgrade.max_message_size(FRAME_BYTES).max_frame_size(FRAME_BYTES);
    Ok(upgrade.read_buffer_size(FRAME_BYTES).write_buffer_size(0).on_upgrade(async move |socket| {
        let id = ConnectionId::next();
        let studio = Studio::new(door.speak);
        let throttle = Throttle::new(FRAME_BURST, FRAMES_PER_SECOND);
        let mut feed = Feed { socket, id, engine: door.engine, site, studio, throttle, join: (None, Value::Null) };
        let ticket = door.doorway.enter(address.ip());
        let Some(hello) = ticket.pushed_out.run_until_cancelled(feed.await_hello()).await else { return };
        drop(ticket);
        let refusal = match feed.greet(hello, &door.credentials).await {
            Ok(frames) => feed.serve(frames).await,
            Err(why) => Some(why),
        };
        engine::act(&feed.engine, move |engine| engine.drop_screen(id)).await;
        if let Some(why) = refusal {
            let mut frame = why.to_json(language, headers.contains_key(header::ORIGIN));
            frame["type"] = "error".into();
            feed.write(frame).await;
            let _ = timeout(PATIENCE, feed.socket.send(Ws::Close(None))).await;
        }
        drop(place);
    }))
}

impl Feed {
    async fn await_hello(&mut self) -> Option<FromScreen> {
        parse(&timeout(PATIENCE, self.socket.recv()).await.ok()??.ok()?)
    }

    async fn greet(
        &mut self,
        first: Option<FromScreen>,
        credentials: &Credentials,
    ) -> Result<mpsc::Receiver<ToScreen>, Denial> {
        let Some(FromScreen::Hello { token }) = first else {
            return Err(Denial::new(ApiErrorCode::Unavailable, text!("refusal-stage-hello")));
        };
        let viewer = match credentials.asker(&token)? {
            Some(Asker::Operator) => Viewer::Operator,
            Some(Asker::Stage) => Viewer::Stage,
            Some(Asker::Visitor) => Viewer::Visitor,
            None if credentials.is_the_widget_s(&token)? => Viewer::Watcher,
            None if credentials.is_shut_out(&token)? => return Err(Denial::closed_to_visitors()),
            _ => return Err(Denial::old_link()),
        };
        let id = self.id;
        let (sender, frames) = mpsc::channel(QUEUE);
        let added = engine::act(&self.engine, move |engine| engine.add_screen(id, viewer, sender)).await;
        added.ok_or_else(Denial::stopping)?.map(|()| frames)
    }

    /// Returns why the gateway hangs up, if there is something to say.
    async fn serve(&mut self, mut frames: mpsc::Receiver<ToScreen>) -> Option<Denial> {
        let mut heartbeat = interval_at(Instant::now() + PATIENCE, PATIENCE);
        let mut last_heard = Instant::now();
        loop {
            let outgoing = tokio::select! {
                frame = frames.recv() => match frame? {
                    ToScreen::Scene { scene, is_voicing } => Some(self.scene(&scene, is_voicing)),
                    ToScreen::Cue { cue, is_voicing, speech } => self.cue(&cue, is_voicing, speech),
                    ToScreen::Recap(cues) => Some(recap(&cues)),
                    ToScreen::ShutOut(why) => return Some(why),
                },
                (key, wav) = self.studio.made() => {
                    Some(json!({"type": "speech", "key": key, "wav": wav.map(|wav| BASE64_STANDARD.encode(wav))}))
                }
                incoming = self.socket.recv() => {
                    last_heard = Instant::now();
                    if !self.throttle.allows(1) {
                        let why = text!("refusal-stage-flood", rate = FRAMES_PER_SECOND);
                        return Some(Denial::new(ApiErrorCode::Unavailable, why));
                    }
                    self.take(parse(&incoming?.ok()?)).await
                }
                // A hidden tab's timers are slowed, but its browser still answers this.
                _ = heartbeat.tick() => {
                    let ping = timeout(PATIENCE, self.socket.send(Ws::Ping(Vec::new().into()))).await;
                    ping.ok()?.ok()?;
                    if last_heard.elapsed() >= DEAD_AFTER {
                        return None;
                    }
                    None
                }
            };
            if let Some(frame) = outgoing {
                self.write(frame).await?;
            }
        }
    }

    async fn take(&mut self, frame: Option<FromScreen>) -> Option<Value> {
        let id = self.id;
        let frame = frame?;
        let is_a_ping = matches!(frame, FromScreen::Ping);
        engine::act(&self.engine, move |engine| engine.hear_screen(id, frame)).await;
        is_a_ping.then(|| json!({"type": "pong"}))
    }

    fn scene(&mut self, scene: &Scene, is_voicing: bool) -> Value {
        if self.join.0 != scene.pass {
            let link = scene.pass.as_ref().map(|pass| self.site.robot(pass));
            let join = link.map(|link| json!({"url": link.url, "qr": link.qr, "isLocal": self.site.is_local}));
            self.join = (scene.pass.clone(), join.unwrap_or_default());
        }
        let mut frame = json!(scene);
        frame["type"] = "scene".into();
        frame["join"] = self.join.1.clone();
        frame["voicing"] = is_voicing.into();
        frame
    }

    fn cue(&mut self, cue: &Cue, is_voicing: bool, speech: Option<Speech>) -> Option<Value> {
        match (cue, &speech) {
            (Cue::Prepare(_), Some(speech)) => self.studio.prepare(speech.clone()),
            (Cue::Begin { line, .. }, Some(speech)) => self.studio.begin(&line.key, speech),
            (Cue::Done { .. }, _) => self.studio.cut(),
            _ => {}
        }
        frame_of(cue, is_voicing, speech.is_some())
    }

    async fn write(&mut self, frame: Value) -> Option<()> {
        timeout(PATIENCE, self.socket.send(frame.to_string().into())).await.ok()?.ok()
    }
}

fn parse(message: &Ws) -> Option<FromScreen> {
    if let Ws::Text(text) = message { serde_json::from_str(text).ok() } else { None }
}

fn frame_of(cue: &Cue, is_voicing: bool, has_speech: bool) -> Option<Value> {
    Some(match cue {
        Cue::Begin { line, play_id, is_voiced, expected_ms, reactions } => {
            let reactions = reactions.iter().map(|(id, reaction)| json!({"id": id, "reaction": reaction}));
            json!({
                "type": "line", "line": line, "playId": play_id, "voice": *is_voiced && is_voicing,
                "gatewaySpeech": has_speech, "expectedMs": expected_ms, "reactions": Vec::from_iter(reactions),
            })
        }
        Cue::Done { play_id, is_cut } => json!({"type": "done", "playId": play_id, "isCut": is_cut}),
        Cue::Show { line, is_notice } => json!({"type": "caption", "line": line, "isNotice": is_notice}),
        Cue::React(id, reaction) => json!({"type": "react", "id": id, "reaction": reaction}),
        Cue::Retract(key) => json!({"type": "retract", "key": key}),
        Cue::Prepare(_) | Cue::GivenUp => return None,
    })
}

fn recap(cues: &[(Millis, Arc<Cue>)]) -> Value {
    let aged = |(age, cue): &(Millis, Arc<Cue>)| {
        let mut frame = frame_of(cue, false, false)?;
        frame["ageMs"] = (*age).into();
        Some(frame)
    };
    json!({"type": "recap", "frames": Vec::from_iter(cues.iter().filter_map(aged))})
}
