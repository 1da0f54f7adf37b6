//! What one of the gateway's own ghosts is given of the past.

use stackchan_protocol::{AgentId, ConversationEvent, ConversationId, TranscriptVisibility};

/// What an agent may see of the end of a record, with its summary of what came before.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Recalled {
    /// Of what came before `events`.
    pub summary: Option<String>,
    /// Lines, the results of its own tools, and notices of interruptions, oldest first, each with its number.
    pub events: Vec<(u64, ConversationEvent)>,
    /// The names of those among their senders who have been here before.
    pub acquaintances: Vec<String>,
    /// A summary of this is stored with it.
    pub ticket: Ticket,
}

/// Shows what a summary was made from, so that one is refused if some of that has been deleted meanwhile.
#[derive(Debug, Clone)]
pub struct Ticket {
    pub(crate) agent: AgentId,
    pub(crate) conversation: ConversationId,
    pub(crate) deletions: u64,
    pub(crate) since_unix_ms: u64,
    pub(crate) visibility: TranscriptVisibility,
}
