//! One device's WebSocket: sizes and heartbeats.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    extract::{
        ConnectInfo, State,
        ws::{CloseFrame, Message as Ws, WebSocket, WebSocketUpgrade, close_code},
    },
    http::{HeaderMap, Uri},
    response::Response,
};
use stackchan_protocol::{DeviceFrame, ErrorCode, ProtocolError, limits, text};
use tokio::{
    sync::{Semaphore, mpsc},
    time::{Instant, interval_at, sleep, timeout},
};
use tokio_tungstenite::tungstenite;

use crate::{
    Standing,
    caller::{host_in, language_of},
    doorway::{Doorway, Ticket},
    engine::Message,
    intake::Intake,
    outlet::{self, Outgoing},
};

const MOST_SOCKETS: usize = 4096;
/// Of those, the ones that have yet to say hello.
const MOST_UNGREETED: usize = 1024;
/// Sockets that are being told why they are closed. More are closed without a word.
const MOST_GOODBYES: usize = 256;
/// A frame up to this size is read and refused. A larger one cannot be skipped, so it closes the socket.
const MOST_READ_BYTES: usize = 4 * limits::FRAME_BYTES;
const READ_BUFFER_BYTES: usize = 2048;
const HEARTBEAT: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// Closing with data unread resets the connection, and the device would never see why.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Door {
    engine: mpsc::Sender<Message>,
    sockets: Arc<Semaphore>,
    doorway: Doorway,
    goodbyes: Arc<Semaphore>,
}

struct Connection {
    socket: WebSocket,
    engine: mpsc::Sender<Message>,
    intake: Intake,
    /// Until its hello.
    ticket: Option<Ticket>,
}

impl Door {
    pub(crate) fn new(engine: mpsc::Sender<Message>) -> Self {
        Self {
            engine,
            sockets: Arc::new(Semaphore::new(MOST_SOCKETS)),
            doorway: Doorway::new(MOST_UNGREETED),
            goodbyes: Arc::new(Semaphore::new(MOST_GOODBYES)),
        }
    }

    pub(crate) async fn all_gone(&self) {
        let _ = self.sockets.acquire_many(MOST_SOCKETS as u32).await;
    }
}

pub(crate) async fn upgrade(
    State(door): State<Door>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let host = host_in(&headers);
    let language = language_of(&uri, &headers);
    let upgrade = upgrade.max_message_size(MOST_READ_BYTES).max_frame_size(MOST_READ_BYTES);
    upgrade.read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0).on_upgrade(move |socket| async move {
        let (outlet, drain) = outlet::channel(&host, language);
        let intake = Intake::new(Standing::Device(address.ip()), door.engine.clone(), outlet);
        let ticket = door.doorway.enter(address.ip());
        let pushed_out = ticket.pushed_out.clone();
        let full = |why| Some(Outgoing::error(ProtocolError::because(ErrorCode::GatewayFull, why), language));
        let crowded = || full(text!("refusal-crowded"));
        let mut connection = Connection { socket, engine: door.engine, intake, ticket: Some(ticket) };
        let last_words = match door.sockets.try_acquire() {
            Ok(_place) => pushed_out.run_until_cancelled(connection.serve(drain)).await.unwrap_or_else(crowded),
            Err(_) => full(text!("refusal-most-sockets", most = MOST_SOCKETS)),
        };
        connection.ticket = None;
        connection.intake.close().await;
        if let Some((frame, _place)) = last_words.zip(door.goodbyes.try_acquire().ok()) {
            let _ = timeout(LINGER, connection.say_goodbye(frame)).await;
        }
    })
}

impl Connection {
    /// Returns the frame that says why the gateway hangs up, if it is the gateway that does.
    async fn serve(&mut self, mut drain: outlet::Drain) -> Option<Outgoing> {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        let mut last_heard = Instant::now();
        let engine = self.engine.clone();
        loop {
            let outgoing = tokio::select! {
                outgoing = drain.next() => outgoing?,
                incoming = self.socket.recv() => {
                    last_heard = Instant::now();
                    match incoming? {
                        Ok(message) => match self.take(message).await {
                            Some(answer) => answer,
                            None => continue,
                        },
                        Err(why) => return unreadable(why).map(|why| self.intake.error(why).last()),
                    }
                }
                _ = heartbeat.tick() => {
                    if !self.intake.has_greeted {
                        return Some(self.intake.refusal(ErrorCode::HelloTimeout, text!("refusal-hello-timeout")));
                    }
                    if last_heard.elapsed() >= DEAD_AFTER {
                        return Some(self.intake.refusal(ErrorCode::TooSlow, text!("refusal-dead")));
                    }
                    self.write(Ws::Ping(Vec::new().into())).await?;
                    continue;
                }
                () = engine.closed() => {
                    let reason = "the gateway is stopping".into();
                    self.write(Ws::Close(Some(CloseFrame { code: close_code::AWAY, reason }))).await;
                    return None;
                }
            };
            if outgoing.is_last {
                return Some(outgoing);
            }
            self.intake.note_sent(&outgoing);
            self.write(outgoing.json.into()).await?;
        }
    }

    /// Returns the answer, if it needs no engine.
    async fn take(&mut self, message: Ws) -> Option<Outgoing> {
        if let Err(flood) = self.intake.count(if let Ws::Text(text) = &message { text.len() } else { 0 }) {
            return Some(flood);
        }
        let frame = match message {
            Ws::Text(text) => DeviceFrame::parse(&text),
            Ws::Binary(_) => Err(ProtocolError::because(ErrorCode::BadFrame, text!("refusal-binary"))),
            _ => return None,
        };
        if matches!(frame, Ok(DeviceFrame::Hello(_))) {
            self.ticket = None;
        }
        match frame {
            Ok(frame) => self.intake.take(frame).await,
            Err(why) => Some(self.intake.error(why)),
        }
    }

    async fn write(&mut self, message: Ws) -> Option<()> {
        timeout(WRITE_TIMEOUT, self.socket.send(message)).await.ok()?.ok()
    }

    async fn say_goodbye(&mut self, frame: Outgoing) -> Option<()> {
        self.write(frame.json.into()).await?;
        self.write(Ws::Close(Some(CloseFrame { code: close_code::POLICY, reason: "see the error frame".into() })))
            .await?;
        while let Some(Ok(message)) = self.socket.recv().await {
            if matches!(message, Ws::Close(_)) {
                return None;
            }
        }
        sleep(LINGER).await;
        None
    }
}

fn unreadable(why: axum::Error) -> Option<ProtocolError> {
    match *why.into_inner().downcast::<tungstenite::Error>().ok()? {
        tungstenite::Error::Capacity(_) => Some(ProtocolError::because(
            ErrorCode::FrameTooLarge,
            text!("refusal-frame-bytes", most = limits::FRAME_BYTES),
        )),
        tungstenite::Error::Utf8(_) => Some(ProtocolError::because(ErrorCode::BadJson, text!("refusal-utf-8"))),
        _ => None,
    }
}
