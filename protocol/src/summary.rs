use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ParticipantRef;

/// What an agent needs to catch up, in place of a transcript.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ConversationStateSummary {
    /// Null when there is none.
    pub current_topic: Option<String>,
    /// Null before the first line.
    pub last_speaker: Option<ParticipantRef>,
    /// Up to 120 characters of a line that waits for an answer. Null when none does.
    pub unresolved_question: Option<String>,
    /// Who is there. At most 12 are listed.
    pub active_participants: Vec<ParticipantRef>,
    /// The charter's notes for every agent, and who was last stopped by a safety rule.
    pub safety_notes: Vec<String>,
}
