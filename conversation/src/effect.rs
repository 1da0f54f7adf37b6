//! What comes out of a conversation.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    AgentId, Alive, ConversationEvent, EventKey, GatewayFrame, HostDecision, ParticipantRef, ToRoom,
};

use crate::{Cue, Request};

/// Something that the caller must do.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Append to the record.
    Record(Entry),
    /// Append to the outbox for the room.
    Publish(ToRoom),
    /// Tell the room, if it can be reached now.
    Alive(Alive),
    /// Show in the room which agent of this venue has the turn, if any has.
    Thinking(Option<AgentId>),
    /// Take this event's content out of the record, if it is there.
    Redact(EventKey),
    /// Send to the agent, if it is connected.
    Send {
        /// An agent of this venue.
        agent: AgentId,
        /// A frame of the device protocol.
        frame: GatewayFrame,
    },
    /// Keep it, and give it back to [`Conversation::restore`](crate::Conversation::restore).
    StoreRequest(Request),
    /// Invite this agent of the venue, if it is connected.
    Invite(AgentId),
    /// Tick the agent's other conversations, which may be waiting for its shell.
    ShellFreed(AgentId),
    /// Tell the stage.
    Stage(Box<Cue>),
}

/// One item of a conversation's record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Entry {
    /// A line, or any other event that a participant or the host has sent.
    Event {
        /// Its key is what [`Effect::Redact`] finds it by.
        event: Box<ConversationEvent>,
        /// The name of the sender's venue, if that is another.
        venue: Option<String>,
    },
    /// The host has given a turn, or said why it gives none.
    Decision {
        /// Made at this venue, or heard from the one that hosts.
        decision: Box<HostDecision>,
    },
    /// An agent has come or gone.
    Presence {
        /// The agent, which may be of another venue.
        participant: ParticipantRef,
        /// Which way it went.
        movement: Movement,
    },
}

/// How an agent's presence in a conversation has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Movement {
    /// It has taken a place.
    Joined,
    /// It has lost its connection, and keeps its place for a while.
    DroppedOut,
    /// It has connected again while it still held its place.
    Resumed,
    /// It has given up its place, or lost it.
    Left,
}
