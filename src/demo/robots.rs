//! Puts a simulated robot on a real WebSocket, as firmware would be.

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use stackchan_adapters::{Channel, SimulatedRobot};
use stackchan_protocol::Play;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;

use crate::words::words;

const QUEUE: usize = 64;

pub(super) async fn run(robot: SimulatedRobot, url: String, on_played: impl FnMut(&Play)) -> Result<()> {
    let name = robot.card.display_name.clone();
    let (socket, _) = tokio_tungstenite::connect_async_with_config(&url, None, true).await?;
    let (mut sink, mut stream) = socket.split();
    let (to_gateway, mut outgoing) = mpsc::channel(QUEUE);
    let (incoming, from_gateway) = mpsc::channel(QUEUE);
    let channel = Channel { to_gateway, from_gateway };
    let write = async {
        while let Some(frame) = outgoing.recv().await {
            sink.send(frame.to_json().into()).await?;
        }
        anyhow::Ok(())
    };
    let read = async move {
        while let Some(message) = stream.next().await {
            // Unknown frames are ignored, as the protocol asks.
            if let Message::Text(text) = message?
                && let Ok(frame) = serde_json::from_str(&text)
            {
                incoming.send(frame).await?;
            }
        }
        Ok(())
    };
    let ran = tokio::try_join!(async { Ok(robot.run(channel, on_played).await?) }, write, read);
    ran.map(drop).with_context(|| words!("cli-demo-robot", name))
}
