//! What the conversations of one venue must know of each other's sound.

use std::collections::BTreeMap;

use stackchan_protocol::{AgentId, ConversationId};

/// Which shells of a venue are sounding. A shell sounds in one conversation at a time.
#[derive(Debug, Default)]
pub struct Shells {
    pub(crate) sounding: BTreeMap<AgentId, ConversationId>,
    /// The conversation whose line the stage is voicing.
    pub(crate) on_stage: Option<ConversationId>,
    /// The operator is trying this shell out, so its conversations start no line.
    pub on_trial: Option<AgentId>,
}

impl Shells {
    /// The conversations in which one, or the stage, is sounding.
    pub fn conversations(&self) -> impl Iterator<Item = &ConversationId> {
        self.sounding.values().chain(&self.on_stage)
    }
}
