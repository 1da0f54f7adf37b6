use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ParticipantId;

/// Someone in a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ParticipantRef {
    pub id: ParticipantId,
    pub name: String,
    pub kind: ParticipantKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ParticipantKind {
    Agent,
    Person,
    Host,
}

/// What an agent is doing in a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ParticipantState {
    Available,
    Speaking,
    Listening,
    Muted,
    Offline,
}
