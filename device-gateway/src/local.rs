//! The way in for adapters in this process: the device protocol over channels, with no socket.

use std::collections::BTreeMap;

use stackchan_protocol::{AgentId, DeviceFrame, GatewayFrame, Language};
use tokio::sync::{mpsc, watch};

use crate::{
    Standing,
    api::RobotSettings,
    engine::Message,
    intake::Intake,
    outlet::{self, Drain},
};

const QUEUE: usize = 64;

/// An adapter's handle on the gateway, from [`Gateway::local_door`](crate::Gateway::local_door).
#[derive(Clone)]
pub struct LocalDoor {
    pub(crate) engine: mpsc::Sender<Message>,
    /// The gateway's own address, for the voice messages that it serves.
    pub(crate) host: String,
    pub(crate) robots: watch::Receiver<BTreeMap<AgentId, RobotSettings>>,
}

impl LocalDoor {
    /// The first frame must be a hello.
    pub fn connect(&self, standing: Standing) -> (mpsc::Sender<DeviceFrame>, mpsc::Receiver<GatewayFrame>) {
        let (to_gateway, frames) = mpsc::channel(QUEUE);
        let (to_adapter, from_gateway) = mpsc::channel(QUEUE);
        let (outlet, drain) = outlet::channel(&self.host, Language::En);
        let is_limited = matches!(standing, Standing::Device(_) | Standing::Added(_));
        let mut intake = Intake::new(standing, self.engine.clone(), outlet);
        let engine = self.engine.clone();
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
                    Err(flood) => flood,
                }
            }
        };
        intake.note_sent(&outgoing);
        to_adapter.try_send(serde_json::from_str(&outgoing.json).ok()?).ok()?;
        if outgoing.is_last {
            return None;
        }
    }
}
