use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ParticipantRef;

/// What an agent needs to catch up, in place of a transcript.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ConversationStateSummary {
    pub current_topic: Option<String>,
    pub last_speaker: Option<ParticipantRef>,
    pub unresolved_question: Option<String>,
    pub active_participants: Vec<ParticipantRef>,
    pub safety_notes: Vec<String>,
}
