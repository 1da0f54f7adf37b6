//! The way in for adapters in this process: the device protocol over channels, with no socket.

use std::{collections::BTreeMap, net::IpAddr};

use stackchan_protocol::{AgentId, DeviceFrame, GatewayFrame};
use tokio::sync::{mpsc, watch};

use crate::{
    api::RobotSettings,
    engine::Message,
    intake::Intake,
    outlet::{self, Drain},
};

const QUEUE: usize = 64;

#[derive(Clone)]
pub struct LocalDoor {
    pub(crate) engine: mpsc::Sender<Message>,
    /// The gateway's own address, for the voice messages that it serves.
    pub(crate) host: String,
    pub(crate) robots: watch::Receiver<BTreeMap<AgentId, RobotSettings>>,
}

/// Who is behind a connection, and so what its hello must show.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Standing {
    /// Anyone at this address. It must be paired.
    Device(IpAddr),
    /// This robot, which the operator has added. It needs no join code, and is bound to its first secret.
    Added(AgentId),
    /// An agent that the gateway itself runs.
    Own,
    /// No agent of its own, but this device's ghost.
    GhostOf(AgentId),
}

impl LocalDoor {
    /// The first frame must be a hello.
    pub fn connect(&self, standing: Standing) -> (mpsc::Sender<DeviceFrame>, mpsc::Receiver<GatewayFrame>) {
        let ((to_gateway, frames), (to_adapter, from_gateway)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let (outlet, drain) = outlet::channel(&self.host);
        let is_limited = matches!(standing, Standing::Device(_) | Standing::Added(_));
        let (mut intake, engine) = (Intake::new(standing, self.engine.clone(), outlet), self.engine.clone());
        tokio::spawn(async move {
            tokio::select! {
                _ = relay(&mut intake, is_limited, frames, drain, &to_adapter) => {}
                () = engine.closed() => {}
            }
            intake.close().await;
        });
        (to_gateway, from_gateway)
    }

    /// Shows the operator what an adapter has found wrong with its robot, or that nothing is.
    pub async fn report(&self, agent: AgentId, problem: Option<String>) {
        crate::engine::act(&self.engine, move |engine| engine.note_problem(agent, problem)).await;
    }

    /// What the operator has settled for each robot, as it changes.
    pub fn robots(&self) -> watch::Receiver<BTreeMap<AgentId, RobotSettings>> {
        self.robots.clone()
    }
}

/// It goes on reading while the adapter's queue is full, so that the two never wait for each other.
async fn relay(
    intake: &mut Intake,
    is_limited: bool,
    mut frames: mpsc::Receiver<DeviceFrame>,
    mut drain: Drain,
    to_adapter: &mpsc::Sender<GatewayFrame>,
) -> Option<()> {
    loop {
        let outgoing = tokio::select! {
            outgoing = async { to_adapter.reserve().await.ok()?; drain.next().await } => outgoing?,
            frame = frames.recv() => {
                let frame = frame?;
                match if is_limited { intake.count(frame.to_json().len()) } else { Ok(()) } {
                    Ok(()) => match intake.take(frame).await {
                        Some(answer) => answer,
                        None => continue,
                    },
                    Err(flood) => flood.into(),
                }
            }
        };
        intake.note_sent(&outgoing);
        to_adapter.try_send(serde_json::from_str(&outgoing.json).ok()?).ok().filter(|()| !outgoing.is_last)?;
    }
}
