use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ParticipantId;

/// Someone in a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ParticipantRef {
    /// The `agentId` for an agent of this venue. All others start with `@`.
    pub id: ParticipantId,
    /// What to show and say. Two participants may share one.
    pub name: String,
    /// Whether it is an agent, a person or a host.
    pub kind: ParticipantKind,
}

/// What a participant is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ParticipantKind {
    /// A robot or a program, at this venue or another.
    Agent,
    /// A human: in the Matrix room, or at the venue.
    Person,
    /// A venue's host, which gives the turns and posts notices.
    Host,
}

/// What an agent is doing in a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ParticipantState {
    /// Nobody has the floor, and it could take it.
    Available,
    /// Its line is sounding, or it has the turn while none is.
    Speaking,
    /// Another has the floor.
    Listening,
    /// It gets no turns: it has been muted, or may not speak.
    Muted,
    /// It keeps its place, but cannot be reached.
    Offline,
}
