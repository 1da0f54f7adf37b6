//! The socket to the device under test.

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use stackchan_adapters::proof_for;
use stackchan_protocol::{DeviceFrame, limits};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{
        Message,
        protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode},
    },
};
use url::Url;

use crate::words::words;

const HANDSHAKE: Duration = Duration::from_secs(10);
const REDIAL_AFTER: Duration = Duration::from_secs(1);

pub(super) enum Source {
    Listen(TcpListener),
    /// With the robot's dial code, if it has one.
    Dial(Url, Option<String>),
}

pub(super) struct Wire {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    code: Option<String>,
    pub(super) is_open: bool,
}

pub(super) enum Arrival {
    Frame(DeviceFrame),
    Invalid(String),
    Pong,
}

impl Source {
    pub(super) async fn open(&self) -> Result<Wire> {
        let config = Some(WebSocketConfig::default().max_message_size(Some(4 * limits::FRAME_BYTES)));
        let socket = match self {
            Self::Dial(url, _) => {
                let dialled =
                    timeout(HANDSHAKE, tokio_tungstenite::connect_async_with_config(url.as_str(), config, true));
                dialled
                    .await
                    .with_context(|| words!("cli-check-no-answer", url))?
                    .with_context(|| words!("cli-check-unreachable", url))?
                    .0
            }
            Self::Listen(listener) => loop {
                let (stream, from) = listener.accept().await?;
                stream.set_nodelay(true)?;
                match timeout(
                    HANDSHAKE,
                    tokio_tungstenite::accept_async_with_config(MaybeTlsStream::Plain(stream), config),
                )
                .await
                {
                    Ok(Ok(socket)) => break socket,
                    _ => eprintln!("{}", words!("cli-check-no-websocket", from)),
                }
            },
        };
        let code = if let Self::Dial(_, code) = self { code.clone() } else { None };
        Ok(Wire { socket, code, is_open: true })
    }

    pub(super) async fn reopen(&self, patience: Duration) -> Option<Wire> {
        let open = async {
            loop {
                match self.open().await {
                    Ok(wire) => return wire,
                    Err(_) => sleep(REDIAL_AFTER).await,
                }
            }
        };
        timeout(patience, open).await.ok()
    }
}

impl Wire {
    pub(super) async fn send(&mut self, frame: &Value) {
        self.write(Message::text(frame.to_string())).await;
    }

    pub(super) async fn ping(&mut self) {
        self.write(Message::Ping(Vec::new().into())).await;
    }

    /// As a gateway does when it stops.
    pub(super) async fn go_away(&mut self) {
        self.write(Message::Close(Some(CloseFrame {
            code: CloseCode::Away,
            reason: "the gateway is stopping".into(),
        })))
        .await;
        let _ = timeout(REDIAL_AFTER / 10, self.socket.next()).await;
        let _ = tokio::io::AsyncWriteExt::shutdown(self.socket.get_mut()).await;
        self.is_open = false;
    }

    /// `None` at the deadline, or once the socket has closed.
    pub(super) async fn receive(&mut self, deadline: Instant) -> Option<Arrival> {
        while self.is_open {
            let message = timeout_at(deadline, self.socket.next()).await.ok()?;
            if let Some(Ok(message)) = &message {
                match proof_for(message, self.code.as_deref()) {
                    Ok(None) => {}
                    Ok(Some(proof)) => {
                        self.write(proof).await;
                        continue;
                    }
                    Err(why) => return Some(Arrival::Invalid(why)),
                }
            }
            match message {
                Some(Ok(Message::Text(text))) => match DeviceFrame::parse(&text) {
                    Ok(DeviceFrame::Ping) => self.send(&serde_json::json!({"type": "pong"})).await,
                    parsed => return Some(parsed.map_or_else(|error| Arrival::Invalid(error.message), Arrival::Frame)),
                },
                Some(Ok(Message::Binary(_))) => return Some(Arrival::Invalid(words!("cli-breach-binary"))),
                Some(Ok(Message::Pong(_))) => return Some(Arrival::Pong),
                Some(Ok(Message::Close(_)) | Err(_)) | None => self.is_open = false,
                Some(Ok(_)) => {}
            }
        }
        None
    }

    async fn write(&mut self, message: Message) {
        self.is_open &= matches!(timeout(HANDSHAKE, self.socket.send(message)).await, Ok(Ok(())));
    }
}
