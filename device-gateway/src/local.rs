//! The way in for adapters in this process: the device protocol over channels, with no socket.

use std::{collections::BTreeMap, sync::Weak};

use serde_json::Value;
use stackchan_link::picture_id;
use stackchan_protocol::{AgentId, ConversationId, DeviceFrame, EventKey, GatewayFrame, Language};
use tokio::sync::{mpsc, watch};

use crate::{
    Standing,
    api::{GhostUse, NotesOwner, RobotSettings},
    data::Data,
    denial::Denial,
    engine::{Message, act},
    intake::Intake,
    outlet::{self, Drain},
    recollection::{Recalled, Ticket},
    room_file::{self, RoomFile},
};

const QUEUE: usize = 64;

/// An adapter's handle on the gateway, from [`Gateway::local_door`](crate::Gateway::local_door).
#[derive(Clone)]
pub struct LocalDoor {
    pub(crate) engine: mpsc::Sender<Message>,
    /// The gateway's own address, for the voice messages that it serves.
    pub(crate) host: String,
    pub(crate) robots: watch::Receiver<BTreeMap<AgentId, RobotSettings>>,
    /// A door that is still held must not keep the store open.
    pub(crate) data: Weak<Data>,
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
        act(&self.engine, move |engine| engine.note_problem(agent, problem)).await;
    }

    /// What an agent may see of the end of a conversation. `None` unless it has a place there.
    pub async fn recall(&self, agent: AgentId, conversation: ConversationId) -> Option<Recalled> {
        logged(act(&self.engine, move |engine| engine.recall(&agent, &conversation)).await?)?
    }

    /// The picture that came with a person's line, if the agent may read that.
    pub async fn picture(
        &self,
        agent: AgentId,
        conversation: ConversationId,
        line: EventKey,
    ) -> Result<RoomFile, String> {
        let id = picture_id(&line.event_id);
        let way = act(&self.engine, move |engine| engine.way_to_picture(&agent, &conversation, &line)).await;
        room_file::fetch(
            &way.unwrap_or_else(|| Err(Denial::stopping())).map_err(|why| why.in_language(Language::En).message)?,
            &id,
        )
        .await
    }

    /// It covers the entries up to the number `through`.
    pub async fn keep_summary(&self, ticket: Ticket, text: String, through: u64) {
        act(&self.engine, move |engine| logged(engine.keep_summary(&ticket, text, through))).await;
    }

    /// Adds to a ghost's use on that day, and returns the sum.
    pub async fn count_use(&self, more: GhostUse) -> Option<GhostUse> {
        logged(act(&self.engine, move |engine| engine.count_use(more)).await?)
    }

    /// For the owner to read.
    pub async fn note_prompt(&self, agent: AgentId, messages: Vec<Value>) {
        act(&self.engine, move |engine| engine.note_prompt(agent, messages)).await;
    }

    /// It changes whenever these notes do, and is `None` while there are none.
    pub fn mark_of_notes(&self, owner: &NotesOwner) -> Option<u64> {
        logged(self.data.upgrade()?.notes.mark(owner))?
    }

    /// Those that the operator has typed in.
    pub fn notes(&self, owner: &NotesOwner) -> Option<String> {
        logged(self.data.upgrade()?.notes.text(owner))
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

/// A ghost can go on without, so the failure is only told.
fn logged<T>(read: stackchan_store::Result<T>) -> Option<T> {
    read.inspect_err(|why| tracing::warn!("what is kept for a ghost cannot be read: {why}")).ok()
}
