//! What the gateway keeps for a seat between its commands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, ConversationId, DecisionId, EndpointKind, EventId, StackChanAgentCard};
use stackchan_store::{Batch, Result, Store, Table};

use super::Reply;

/// Those of one conversation.
pub(in crate::engine) struct Desks {
    stored: Table<Desk>,
    by_agent: BTreeMap<AgentId, Desk>,
    /// Sends that wait for their answer.
    pub(super) sending: Vec<(AgentId, EventId, Reply)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Desk {
    pub(super) agent: AgentId,
    pub(super) name: String,
    /// False once it has left. Its cursor is kept for its return.
    pub(super) is_held: bool,
    /// The number of the last entry of the record that it has received.
    pub(super) cursor: u64,
    pub(super) turn_received: Option<DecisionId>,
    pub(super) briefing_received: Option<String>,
    /// A hash of its last letter and that letter's id, until it next receives something.
    pub(super) last_letter: Option<(String, EventId)>,
}

impl Desks {
    pub(in crate::engine) fn open(store: &Store, id: &ConversationId) -> Result<Self> {
        let stored: Table<Desk> = Table::new(store, &format!("desks {id}"));
        let by_agent = stored.all()?.into_iter().map(|(_, desk)| (desk.agent.clone(), desk)).collect();
        Ok(Self { stored, by_agent, sending: Vec::new() })
    }

    pub(in crate::engine) fn has(&self, agent: &AgentId) -> bool {
        self.get(agent).is_some_and(|desk| desk.is_held)
    }

    pub(super) fn get(&self, agent: &AgentId) -> Option<&Desk> {
        self.by_agent.get(agent)
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &Desk> {
        self.by_agent.values().filter(|desk| desk.is_held)
    }

    pub(super) fn put(&mut self, batch: &mut Batch, desk: Desk) {
        if self.get(&desk.agent) != Some(&desk) {
            self.stored.put(batch, desk.agent.as_str(), &desk);
            self.by_agent.insert(desk.agent.clone(), desk);
        }
    }
}

impl Desk {
    pub(super) fn new(agent: AgentId, name: String, cursor: u64) -> Self {
        Self { agent, name, is_held: true, cursor, turn_received: None, briefing_received: None, last_letter: None }
    }

    pub(super) fn card(&self) -> Box<StackChanAgentCard> {
        let mut card = StackChanAgentCard::new(self.agent.clone(), &self.name);
        (card.endpoint_kind, card.capabilities.slow) = (EndpointKind::CloudProxy, true);
        Box::new(card)
    }
}
