//! The way in for adapters in this process: the device protocol over channels, with no socket and no pairing.

use stackchan_protocol::{AgentId, DeviceFrame, GatewayFrame};
use tokio::sync::mpsc;

use crate::{
    engine::{ConnectionId, Message},
    outlet,
};

const QUEUE: usize = 64;

#[derive(Clone)]
pub struct LocalDoor {
    pub(crate) engine: mpsc::Sender<Message>,
    /// The gateway's own address, for the voice messages that it serves.
    pub(crate) host: String,
}

impl LocalDoor {
    /// The first frame must be a hello. With `shell` the adapter is no agent of its own, but that device's ghost.
    pub fn connect(&self, shell: Option<AgentId>) -> (mpsc::Sender<DeviceFrame>, mpsc::Receiver<GatewayFrame>) {
        let ((to_gateway, mut frames), (to_adapter, from_gateway)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let (engine, connection) = (self.engine.clone(), ConnectionId::next());
        let (outlet, mut drain) = outlet::channel(&self.host);
        let inward = async move {
            let Some(DeviceFrame::Hello(hello)) = frames.recv().await else { return None };
            engine.send(Message::LocalHello { connection, outlet, hello, shell }).await.ok()?;
            loop {
                engine.send(Message::Frame(connection, frames.recv().await?)).await.ok()?;
            }
        };
        let outward = async move {
            loop {
                let outgoing = drain.next().await?;
                to_adapter
                    .send(serde_json::from_str(&outgoing.json).ok()?)
                    .await
                    .ok()
                    .filter(|()| !outgoing.is_last)?;
            }
        };
        let engine = self.engine.clone();
        tokio::spawn(async move {
            let _: Option<()> = tokio::select! { end = inward => end, end = outward => end };
            let _ = engine.send(Message::Closed(connection)).await;
        });
        (to_gateway, from_gateway)
    }
}
