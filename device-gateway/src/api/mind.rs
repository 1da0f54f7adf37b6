//! What the gateway keeps for its own ghosts: notes, memory, and what they have used.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stackchan_protocol::{AgentId, ConversationId};

/// Whose notes they are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum NotesOwner {
    /// They go to its model alone.
    Robot(AgentId),
    /// They go to the models of this venue's robots in it.
    Conversation(ConversationId),
}

/// What a robot's ghost remembers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct RobotMemory {
    /// Of each conversation that it remembers anything of, beside the last lines.
    pub conversations: Vec<TalkMemory>,
    /// The messages that its model was last sent, if that was within the hour and nothing has been deleted since.
    pub last_prompt: Vec<Value>,
}

/// What it remembers of one conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TalkMemory {
    /// Where it was.
    pub conversation: ConversationId,
    /// Of what is older than the lines that its model is given.
    pub summary: Option<String>,
    /// The names of those whom it has met there.
    pub met: Vec<String>,
}

/// What one of the configured ghosts has used in a day.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct GhostUse {
    /// Its name.
    pub ghost: String,
    /// The date at the venue, such as `2027-01-09`.
    pub day: String,
    /// Read and written together.
    pub tokens: u64,
    /// Those that warm it or make a summary too.
    pub requests: u64,
    /// Turns for which it gave no line.
    pub lost_turns: u64,
    /// Its cap, if it has one.
    pub daily_tokens: Option<u64>,
}

impl GhostUse {
    /// Whether it has reached its cap.
    pub fn is_spent(&self) -> bool {
        self.daily_tokens.is_some_and(|cap| self.tokens >= cap)
    }
}
