//! In which conversations each agent holds a place. Most frames ask, and a hall has too many rosters to search.

use std::collections::{BTreeSet, HashMap};

use stackchan_protocol::{AgentId, ConversationId};

#[derive(Default)]
pub(super) struct Places {
    by_agent: HashMap<AgentId, BTreeSet<ConversationId>>,
    by_conversation: HashMap<ConversationId, Vec<AgentId>>,
}

impl Places {
    pub(super) fn of(&self, agent: &AgentId) -> impl Iterator<Item = &ConversationId> {
        self.by_agent.get(agent).into_iter().flatten()
    }

    pub(super) fn set<'a>(&mut self, id: &ConversationId, members: impl Iterator<Item = &'a AgentId> + Clone) {
        if self.by_conversation.get(id).is_some_and(|known| known.iter().eq(members.clone())) {
            return;
        }
        self.forget(id);
        for agent in members.clone() {
            self.by_agent.entry(agent.clone()).or_default().insert(id.clone());
        }
        self.by_conversation.insert(id.clone(), members.cloned().collect());
    }

    pub(super) fn forget(&mut self, id: &ConversationId) {
        for agent in self.by_conversation.remove(id).into_iter().flatten() {
            if self.by_agent.get_mut(&agent).is_some_and(|places| places.remove(id) && places.is_empty()) {
                self.by_agent.remove(&agent);
            }
        }
    }
}
