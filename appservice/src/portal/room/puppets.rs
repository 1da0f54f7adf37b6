//! The venue's agents that hold a place in the room. They are stored before the room hears of them, so that entering
//! the room again comes to the same.

use std::collections::BTreeMap;

use stackchan_protocol::AgentId;
use stackchan_store::{Batch, Result, Store, Table};

use crate::mapping::Puppet;

pub(in crate::portal) struct Puppets {
    store: Store,
    stored: Table<Puppet>,
    by_agent: BTreeMap<AgentId, Puppet>,
}

impl Puppets {
    pub(super) fn open(store: &Store, key: &str) -> Result<Self> {
        let stored: Table<Puppet> = Table::new(store, &format!("puppets {key}"));
        let by_agent = stored.all()?.into_iter().map(|(_, puppet)| (puppet.card.agent_id.clone(), puppet)).collect();
        Ok(Self { store: store.clone(), stored, by_agent })
    }

    pub(in crate::portal) fn get(&self, agent: &AgentId) -> Option<&Puppet> {
        self.by_agent.get(agent)
    }

    pub(in crate::portal) fn iter(&self) -> impl Iterator<Item = &Puppet> {
        self.by_agent.values()
    }

    pub(in crate::portal) fn agents(&self) -> Vec<AgentId> {
        self.by_agent.keys().cloned().collect()
    }

    pub(in crate::portal) fn put(&mut self, puppet: Puppet) -> Result<()> {
        let mut batch = Batch::default();
        self.stored.put(&mut batch, puppet.card.agent_id.as_str(), &puppet);
        self.by_agent.insert(puppet.card.agent_id.clone(), puppet);
        self.store.apply(batch)
    }

    pub(in crate::portal) fn remove(&mut self, agent: &AgentId) -> Result<()> {
        let mut batch = Batch::default();
        self.stored.remove(&mut batch, agent.as_str());
        self.by_agent.remove(agent);
        self.store.apply(batch)
    }
}
