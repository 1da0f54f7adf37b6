//! The operator's list of robots: admitting them, what is settled for each, and putting them out.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ErrorCode, ProtocolError, StackChanAgentCard};
use tokio::sync::watch;

use super::{Engine, visitors::is_visitor};
use crate::{
    api::{
        ApiError, ApiErrorCode, DEFAULT_GHOST, DeviceState, DeviceStatus, OWN_GHOST, Offer, RobotChange, RobotSettings,
        Way,
    },
    data::Data,
};

/// Each is a task that dials, or a ghost.
const MOST_ADDED: usize = 256;

pub(super) struct Robots {
    pub(super) offer: Offer,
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

    fn get_or_new(&self, agent: &AgentId) -> RobotSettings {
        let all = self.settings.borrow();
        all.get(agent).cloned().unwrap_or_else(|| {
            let taken: BTreeSet<_> = all.values().map(|settings| settings.number).collect();
            RobotSettings { number: (0..).find(|number| !taken.contains(number)).unwrap_or(0), ..Default::default() }
        })
    }
}

impl Engine {
    pub(crate) fn watch_robots(&self) -> watch::Receiver<BTreeMap<AgentId, RobotSettings>> {
        self.robots.settings.subscribe()
    }

    pub(super) fn approve(&mut self, agent: &AgentId, mut change: RobotChange) -> Result<(), ApiError> {
        if self.devices.by_agent.get(agent).is_none_or(|device| device.pending.is_none()) {
            return Err(ApiError::new(ApiErrorCode::NotFound, format!("no device {agent} is waiting to be approved")));
        }
        if !self.card_of(agent).capabilities.has_ghost() {
            change.ghost.get_or_insert_with(|| DEFAULT_GHOST.to_owned());
        }
        self.admission.check_room_for_one_more()?;
        self.settle(agent, self.robots.get_or_new(agent), change)?;
        Ok(self.welcome(agent)?)
    }

    pub(super) fn add_robot(&mut self, agent: &AgentId, way: Way, change: RobotChange) -> Result<(), ApiError> {
        let settings = self.robots.get_or_new(agent);
        let is_same_kind = settings.way.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(&way));
        if !is_same_kind && (settings.way.is_some() || self.is_a_device(agent)? || self.is_a_seat(agent)) {
            let why = format!("another agent of this venue has the id {agent}; `robots revoke {agent}` frees it");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        // Its id comes from its card, which another robot may have too.
        let is_moved = matches!(way, Way::Websocket { .. }) && settings.way.as_ref() != Some(&way);
        if is_moved && self.devices.paired(agent).is_some() {
            let why = format!(
                "a robot with the id {agent} is connected at another address; `robots revoke {agent}` frees it"
            );
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        let added = self.robots.settings.borrow().values().filter(|settings| settings.way.is_some()).count();
        if !is_same_kind && added >= MOST_ADDED {
            return Err(ApiError::new(ApiErrorCode::Refused, format!("a venue has at most {MOST_ADDED} added robots")));
        }
        self.settle(agent, RobotSettings { way: Some(way), ..settings }, change)
    }

    pub(super) fn set_robot(&mut self, agent: &AgentId, change: RobotChange) -> Result<(), ApiError> {
        let is_known = self.data.pairings.contains(agent.as_str())? || self.robots.get(agent).way.is_some();
        if !is_known && self.devices.paired(agent).is_none() {
            return Err(ApiError::new(ApiErrorCode::NotFound, format!("this venue has approved no device {agent}")));
        }
        self.settle(agent, self.robots.get_or_new(agent), change)?;
        self.show_new_card(agent);
        Ok(())
    }

    pub(super) fn revoke(&mut self, agent: &AgentId) -> Result<(), ApiError> {
        let was_a_seat = self.revoke_seat(agent)?;
        let had_settings = self.robots.settings.send_if_modified(|all| all.remove(agent).is_some());
        if !was_a_seat && !had_settings && !self.visitors.free(agent) && !self.is_a_device(agent)? {
            return Err(ApiError::new(ApiErrorCode::NotFound, format!("this venue has no device {agent}")));
        }
        let was_paired = self.admission.unpair(&mut self.batch, agent)?;
        // Revoking is also how a device that has lost its secret pairs anew.
        let has_lost_its_secret = self.devices.forget(agent).is_some_and(|memory| memory.has_lost_its_secret);
        if was_paired && (!has_lost_its_secret || self.devices.paired(agent).is_some()) {
            self.admission.keep_out(&mut self.batch, agent);
        }
        self.data.robots.remove(&mut self.batch, agent.as_str());
        self.talks.ids().iter().for_each(|id| self.feed(id, Input::Removed { agent: agent.clone() }));
        self.hang_up(agent, ProtocolError::new(ErrorCode::Revoked, "the operator has removed this device"));
        Ok(())
    }

    pub(super) fn forget_offline(&mut self) -> Result<(), ApiError> {
        for agent in self.data.pairings.all()?.into_iter().filter_map(|(agent, _)| agent.parse().ok()) {
            if !self.devices.by_agent.contains_key(&agent) && self.robots.find(&agent).is_none() {
                self.admission.unpair(&mut self.batch, &agent)?;
                self.devices.forget(&agent);
                self.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
            }
        }
        Ok(())
    }

    pub(crate) fn note_problem(&mut self, agent: AgentId, problem: Option<String>) {
        match problem {
            Some(problem) => self.devices.problems.insert(agent, problem),
            None => self.devices.problems.remove(&agent),
        };
    }

    pub(super) fn device_statuses(&self) -> Result<Vec<DeviceStatus>, ApiError> {
        let mut names = BTreeMap::<AgentId, String>::new();
        let settings = self.robots.settings.borrow().clone();
        names.extend(
            settings.iter().filter(|(_, it)| it.way.is_some()).map(|(agent, _)| (agent.clone(), agent.to_string())),
        );
        let pairings = BTreeMap::from_iter(self.data.pairings.all()?);
        names.extend(pairings.iter().filter_map(|(agent, pairing)| Some((agent.parse().ok()?, pairing.name.clone()))));
        names.extend(
            self.devices.by_agent.iter().map(|(agent, device)| (agent.clone(), device.card.display_name.clone())),
        );
        let status = |(agent, name): (AgentId, String)| {
            let (device, settings) = (self.devices.by_agent.get(&agent), self.robots.get(&agent));
            let state = match device {
                None => DeviceState::Offline,
                Some(device) if device.pending.is_some() => DeviceState::Pending,
                Some(_) => DeviceState::Connected,
            };
            // The card of a ghost with no body is the ghost's own.
            let is_bodiless = settings.way == Some(Way::GhostAlone);
            let own = || {
                let card = device.map(|device| &device.card).filter(|card| card.capabilities.has_ghost())?;
                Some(if is_bodiless { card.display_name.clone() } else { OWN_GHOST.to_owned() })
            };
            let ghost = self.devices.ghosts.get(&agent).map(|ghost| ghost.card.display_name.clone()).or_else(own);
            let (card, pairing) = (device.map(|device| &device.card), pairings.get(agent.as_str()));
            DeviceStatus {
                name: settings.name.clone().unwrap_or(name),
                kind: card.map(|card| card.endpoint_kind).or_else(|| pairing?.kind),
                has_shell: card.map_or(pairing.is_some_and(|it| it.has_shell), |card| card.capabilities.shell),
                is_factory: is_factory(&agent),
                is_visitor: is_visitor(&agent),
                gone_ms: self.devices.dropped_out_at(&agent).map(|at| self.now() - at),
                problem: self.devices.problems.get(&agent).cloned(),
                agent,
                state,
                ghost,
                settings,
            }
        };
        Ok(names.into_iter().map(status).collect())
    }

    /// What anyone on the network may know of the agents that are here.
    pub(crate) fn public_cards(&self) -> Vec<StackChanAgentCard> {
        let paired = self.devices.by_agent.keys().filter(|agent| self.devices.paired(agent).is_some());
        paired.map(|agent| self.card_of(agent).public()).collect()
    }

    fn settle(&mut self, agent: &AgentId, settings: RobotSettings, change: RobotChange) -> Result<(), ApiError> {
        if is_visitor(agent) {
            let why = format!("{agent} goes to whichever visitor comes next, so nothing can be set for it");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        for (setting, is_on) in [("listening", change.listening), ("mirrored", change.mirrored)] {
            if is_on == Some(true) && !is_factory(agent) {
                let why = format!("{setting} is only for a robot with the factory firmware, which {agent} is not");
                return Err(ApiError::new(ApiErrorCode::BadRequest, why));
            }
        }
        if let Some(name) = change.name.as_deref().map(str::trim)
            && let Some(other) =
                self.device_statuses()?.iter().find(|it| it.name == name && it.agent != *agent && !it.is_visitor)
        {
            return Err(ApiError::new(ApiErrorCode::Refused, format!("{} has the name {name} already", other.agent)));
        }
        let changed = settings.changed(change, &self.robots.offer);
        self.keep(agent, changed.map_err(|why| ApiError::new(ApiErrorCode::BadRequest, why))?);
        Ok(())
    }

    fn keep(&mut self, agent: &AgentId, settings: RobotSettings) {
        self.data.robots.put(&mut self.batch, agent.as_str(), &settings);
        self.robots.settings.send_modify(|all| drop(all.insert(agent.clone(), settings)));
    }
}

fn is_factory(agent: &AgentId) -> bool {
    agent.as_str().strip_prefix("m5-").is_some_and(|serial| hex::decode(serial).is_ok())
}
