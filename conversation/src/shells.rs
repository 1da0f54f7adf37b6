//! What the conversations of one venue must know of each other's sound.

use std::collections::{BTreeMap, VecDeque};

use stackchan_protocol::{AgentId, ConversationId};

/// Which shells of a venue are sounding. A shell sounds in one conversation at a time.
#[derive(Debug, Default)]
pub struct Shells {
    sounding: BTreeMap<AgentId, ConversationId>,
    /// The conversation whose line the stage is voicing.
    on_stage: Option<ConversationId>,
    /// The operator is trying this shell out, so its conversations start no line.
    pub on_trial: Option<AgentId>,
    has_one_voice: bool,
    /// Those that have a line to sound, in the order in which they came.
    waiting: VecDeque<ConversationId>,
}

impl Shells {
    /// The conversations in which one, or the stage, is sounding.
    pub fn conversations(&self) -> impl Iterator<Item = &ConversationId> {
        self.sounding.values().chain(&self.on_stage)
    }

    /// With `true` only one conversation sounds at a time. The caller must then tick [`Shells::next_to_sound`].
    pub fn set_one_voice(&mut self, on: bool) {
        self.has_one_voice = on;
    }

    /// Whether only one conversation sounds at a time.
    pub fn has_one_voice(&self) -> bool {
        self.has_one_voice
    }

    /// The conversation that has waited longest for the others, once it need wait no more.
    pub fn next_to_sound(&self) -> Option<&ConversationId> {
        self.waiting.front().filter(|first| self.is_free_for(first))
    }

    pub(crate) fn is_free_for(&self, conversation: &ConversationId) -> bool {
        let is_quiet = self.on_trial.is_none() && self.conversations().all(|sounding| sounding == conversation);
        !self.has_one_voice || (is_quiet && self.waiting.front().is_none_or(|first| first == conversation))
    }

    /// One that waits already keeps its place.
    pub(crate) fn set_waiting(&mut self, conversation: &ConversationId, waits: bool) {
        if !waits {
            self.waiting.retain(|other| other != conversation);
        } else if !self.waiting.contains(conversation) {
            self.waiting.push_back(conversation.clone());
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::agent;

    #[test]
    fn with_one_voice_a_conversation_that_has_waited_goes_before_the_one_that_has_just_sounded() {
        let [first, second] = ["first", "second"].map(|id| id.parse::<ConversationId>().unwrap());
        let mut shells = Shells::default();
        shells.occupy(&agent("a"), first.clone());
        assert!(shells.is_free_for(&second));
        shells.set_one_voice(true);
        shells.set_waiting(&second, true);
        assert_eq!(shells.next_to_sound(), None);
        shells.free(&agent("a"));
        assert_eq!((shells.next_to_sound(), shells.is_free_for(&first)), (Some(&second), false));
    }
}
