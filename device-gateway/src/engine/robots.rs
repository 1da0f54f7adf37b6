//! What the operator has settled for each robot.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::AgentId;
use stackchan_store::Batch;
use tokio::sync::watch;

use crate::{
    api::{Offer, RobotSettings},
    data::Data,
};

pub(super) struct Robots {
    offer: Offer,
    settings: watch::Sender<BTreeMap<AgentId, RobotSettings>>,
}

impl Robots {
    pub(super) fn open(data: &Data, offer: Offer) -> stackchan_store::Result<Self> {
        let stored =
            data.robots.all()?.into_iter().filter_map(|(agent, settings)| Some((agent.parse().ok()?, settings)));
        Ok(Self { offer, settings: watch::Sender::new(stored.collect()) })
    }

    pub(super) fn get(&self, agent: &AgentId) -> RobotSettings {
        self.find(agent).unwrap_or_default()
    }

    pub(super) fn find(&self, agent: &AgentId) -> Option<RobotSettings> {
        self.settings.borrow().get(agent).cloned()
    }

    pub(super) fn count(&self) -> usize {
        self.settings.borrow().len()
    }

    pub(super) fn get_or_new(&self, agent: &AgentId) -> RobotSettings {
        let all = self.settings.borrow();
        all.get(agent).cloned().unwrap_or_else(|| {
            let taken: BTreeSet<_> = all.values().map(|settings| settings.number).collect();
            RobotSettings { number: (0..).find(|number| !taken.contains(number)).unwrap_or(0), ..Default::default() }
        })
    }

    pub(super) fn offer(&self) -> &Offer {
        &self.offer
    }

    pub(super) fn set_offer(&mut self, offer: Offer) {
        self.offer = offer;
    }

    pub(super) fn watch(&self) -> watch::Receiver<BTreeMap<AgentId, RobotSettings>> {
        self.settings.subscribe()
    }

    /// Those that the gateway must reach by itself.
    pub(super) fn added(&self) -> Vec<AgentId> {
        self.settings.borrow().iter().filter(|(_, it)| it.way.is_some()).map(|(agent, _)| agent.clone()).collect()
    }

    pub(super) fn keep(&mut self, data: &Data, batch: &mut Batch, agent: &AgentId, settings: RobotSettings) {
        data.robots.put(batch, agent.as_str(), &settings);
        self.settings.send_modify(|all| drop(all.insert(agent.clone(), settings)));
    }

    /// Returns whether it had any settings.
    pub(super) fn forget(&mut self, data: &Data, batch: &mut Batch, agent: &AgentId) -> bool {
        data.robots.remove(batch, agent.as_str());
        self.settings.send_if_modified(|all| all.remove(agent).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{card, data};

    #[test]
    fn a_new_robot_gets_the_lowest_free_number_also_after_a_restart() {
        let (_folder, data) = data();
        let mut robots = Robots::open(&data, Offer::default()).unwrap();
        let mut batch = Batch::default();
        let [a, b, c] = ["a", "b", "c"].map(|name| card(name).agent_id);
        for agent in [&a, &b] {
            robots.keep(&data, &mut batch, agent, robots.get_or_new(agent));
        }
        assert!(robots.forget(&data, &mut batch, &a));
        data.store.apply(batch).unwrap();
        let robots = Robots::open(&data, Offer::default()).unwrap();
        assert_eq!([b, c].map(|agent| robots.get_or_new(&agent).number), [1, 0]);
    }
}
