//! A robot that listens for the device protocol, and so is dialled. It may ask for proof, and then says hello as ever.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use stackchan_protocol::{
    DeviceFrame, DialFrame, ErrorCode, GatewayFrame, Hello, ProtocolError, StackChanAgentCard, limits, text,
};
use tokio::{
    net::TcpStream,
    time::{Instant, interval_at, timeout},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};
use url::Url;

use crate::{
    channel::Channel,
    http::{self, Endpoint},
};

const PATIENCE: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);
/// Dialling again at once would take the robot back from whoever has just proved themselves to it.
const AWAY_WHEN_REPLACED: Duration = Duration::from_secs(300);

/// An open socket to a robot that has said hello.
pub struct Dialled {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    hello: Box<Hello>,
}

/// Fetches the Agent Card at exactly this address, and checks it.
pub async fn read_card(address: &Endpoint) -> Result<StackChanAgentCard, String> {
    let json = http::fetch(address.request(Method::GET, "", &[]).timeout(PATIENCE), 4 * limits::CARD_BYTES).await?;
    let card: StackChanAgentCard =
        serde_json::from_slice(&json).map_err(|why| text!("reach-no-card", why).in_process_language())?;
    card.validate().map(|()| card)
}

impl Dialled {
    /// Connects, and waits for the hello. Each may take 10 s.
    pub async fn dial(url: &Url) -> Result<Self, String> {
        Self::dial_with(url, None).await
    }

    /// The same, for a robot that may ask for proof of its dial code.
    pub async fn dial_with(url: &Url, code: Option<&str>) -> Result<Self, String> {
        let most = Some(4 * limits::FRAME_BYTES);
        let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most).read_buffer_size(2048);
        let connected = timeout(PATIENCE, connect_async_with_config(url.as_str(), Some(config), true)).await;
        let (mut socket, _) = connected
            .map_err(|_| text!("reach-no-answer").in_process_language())?
            .map_err(|why| text!("service-unreachable", why).in_process_language())?;
        let hello = async {
            while let Some(Ok(message)) = socket.next().await {
                if let Some(proof) = proof_for(&message, code)? {
                    let _ = socket.send(proof).await;
                    continue;
                }
                match frame_in(&message) {
                    Some(Ok(DeviceFrame::Hello(hello))) => return Ok(hello),
                    Some(Err(why)) => return Err(text!("reach-bad-hello", why = why.message).in_process_language()),
                    _ => {}
                }
            }
            Err(text!("reach-hung-up").in_process_language())
        };
        let hello = timeout(PATIENCE, hello).await.map_err(|_| text!("reach-no-hello").in_process_language())??;
        Ok(Self { socket, hello })
    }

    /// As its hello gave it.
    pub fn card(&self) -> &StackChanAgentCard {
        &self.hello.card
    }

    /// Closes the socket in good order, without having joined a gateway.
    pub async fn hang_up(mut self) {
        let _ = timeout(PATIENCE, self.socket.close(None)).await;
    }

    /// Carries frames until either side has gone, and returns why.
    pub async fn run(mut self, mut channel: Channel) -> String {
        let _ = channel.to_gateway.send(DeviceFrame::Hello(self.hello.clone())).await;
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        let mut last_heard = Instant::now();
        let mut why = text!("running-hung-up").in_process_language();
        loop {
            let outgoing = tokio::select! {
                frame = channel.from_gateway.recv() => match frame {
                    Some(frame) => {
                        if let GatewayFrame::Error(error) = &frame && error.code.closes_socket() {
                            why = error.message.clone();
                        }
                        Message::text(frame.to_json_within(limits::FRAME_BYTES))
                    }
                    None => break,
                },
                message = self.socket.next() => {
                    let Some(Ok(message)) = message else { break };
                    last_heard = Instant::now();
                    if dial_frame_in(&message) == Some(DialFrame::Replaced) {
                        let why = text!("running-taken-over").in_process_language();
                        tracing::warn!("the robot {}: {why}", self.hello.card.agent_id);
                        drop(channel);
                        tokio::time::sleep(AWAY_WHEN_REPLACED).await;
                        return why;
                    }
                    match frame_in(&message) {
                        Some(Ok(frame)) => {
                            let _ = channel.to_gateway.send(frame).await;
                            continue;
                        }
                        Some(Err(why)) => Message::text(GatewayFrame::Error(why).to_json_within(limits::SMALLEST_FRAME_BYTES)),
                        None => continue,
                    }
                }
                _ = heartbeat.tick() => {
                    if last_heard.elapsed() >= DEAD_AFTER {
                        return text!("running-silent").in_process_language();
                    }
                    Message::Ping(Vec::new().into())
                }
            };
            if !matches!(timeout(PATIENCE, self.socket.send(outgoing)).await, Ok(Ok(()))) {
                return why;
            }
        }
        self.hang_up().await;
        why
    }
}

/// What to send back, if the message is a listening robot's challenge.
pub fn proof_for(message: &Message, code: Option<&str>) -> Result<Option<Message>, String> {
    match (dial_frame_in(message), code) {
        (Some(DialFrame::Challenge { nonce }), Some(code)) => Ok(Some(DialFrame::proof(code, &nonce).to_json().into())),
        (Some(DialFrame::Challenge { .. }), None) => Err(text!("reach-needs-code").in_process_language()),
        (Some(DialFrame::WrongProof), _) => Err(text!("reach-wrong-code").in_process_language()),
        _ => Ok(None),
    }
}

fn dial_frame_in(message: &Message) -> Option<DialFrame> {
    DialFrame::parse(message.to_text().ok()?)
}

fn frame_in(message: &Message) -> Option<Result<DeviceFrame, ProtocolError>> {
    match message {
        Message::Text(text) => Some(DeviceFrame::parse(text)),
        Message::Binary(_) => Some(Err(ProtocolError::new(ErrorCode::BadFrame, "frames must be text, not binary"))),
        _ => None,
    }
}
