//! What the conversations of one venue must know of each other's sound.

use std::collections::BTreeMap;

use stackchan_protocol::{AgentId, ConversationId};

/// Which shells of a venue are sounding. A shell sounds in one conversation at a time.
#[derive(Debug, Default)]
pub struct Shells {
    sounding: BTreeMap<AgentId, ConversationId>,
    /// The conversation whose line the stage is voicing.
    on_stage: Option<ConversationId>,
    /// The operator is trying this shell out, so its conversations start no line.
    pub on_trial: Option<AgentId>,
}

impl Shells {
    /// The conversations in which one, or the stage, is sounding.
    pub fn conversations(&self) -> impl Iterator<Item = &ConversationId> {
        self.sounding.values().chain(&self.on_stage)
    }

    pub(crate) fn is_sounding(&self, shell: &AgentId) -> bool {
        self.sounding.contains_key(shell)
    }

    pub(crate) fn occupy(&mut self, shell: &AgentId, conversation: ConversationId) {
        self.sounding.insert(shell.clone(), conversation);
    }

    pub(crate) fn free(&mut self, shell: &AgentId) {
        self.sounding.remove(shell);
    }

    pub(crate) fn set_on_stage(&mut self, conversation: Option<ConversationId>) {
        self.on_stage = conversation;
    }
}
