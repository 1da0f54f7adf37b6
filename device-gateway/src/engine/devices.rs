//! Connected devices: who they are, and what is remembered of them between connections.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    net::IpAddr,
};

use stackchan_conversation::Millis;
use stackchan_protocol::{AgentId, ErrorCode, GatewayFrame, Hello, ProtocolError, StackChanAgentCard, text};

use super::pending::Pending;
use crate::{connection::ConnectionId, outlet::Outlet, pairing::Pairing, throttle::Throttle};
/// What needs no floor reaches everyone else and the room, so it has a tighter limit than frames do.
const ACT_BURST: u32 = 30;
const HELLO_BURST: u32 = 60;
const ACTS_PER_SECOND: f64 = 2.0;

const MOST_PENDING: usize = 32;
/// So that one machine cannot keep the others from asking.
const MOST_PENDING_FROM_ONE: usize = 16;

#[derive(Default)]
pub(super) struct Devices {
    by_agent: BTreeMap<AgentId, Device>,
    agent_of: HashMap<ConnectionId, AgentId>,
    /// Those that wait for the operator.
    waiting: BTreeSet<AgentId>,
    /// Those that want to know whether anything is sounding, and what they were last told.
    listeners: BTreeSet<AgentId>,
    is_sounding: bool,
    memories: HashMap<AgentId, Memory>,
    /// What their adapters have found wrong.
    problems: HashMap<AgentId, String>,
}

pub(super) struct Device {
    pub(super) connection: ConnectionId,
    pub(super) outlet: Outlet,
    pub(super) card: StackChanAgentCard,
    pub(super) session_nonce: String,
    /// An adapter in this process, which needs no pairing.
    pub(super) is_local: bool,
    /// `None` for one that did not dial.
    pub(super) address: Option<IpAddr>,
    /// The binding that it will get, while it waits for the operator.
    pub(super) pending: Option<Pairing>,
}

/// What outlives an agent's connection, so that reconnecting refills no limit.
struct Memory {
    hellos: Throttle,
    acts: Throttle,
    session_nonce: String,
    dropped_out_at: Option<Millis>,
    /// Its last hello had another secret than the one that it is bound to.
    has_lost_its_secret: bool,
}

impl Devices {
    pub(super) fn get(&self, agent: &AgentId) -> Option<&Device> {
        self.by_agent.get(agent)
    }

    /// It is connected, and does not wait for the operator.
    pub(super) fn paired(&self, agent: &AgentId) -> Option<&Device> {
        self.by_agent.get(agent).filter(|device| device.pending.is_none())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Device> {
        self.by_agent.values()
    }

    pub(super) fn agent_of(&self, connection: ConnectionId) -> Option<&AgentId> {
        self.agent_of.get(&connection)
    }

    pub(super) fn problem_of(&self, agent: &AgentId) -> Option<&String> {
        self.problems.get(agent)
    }

    /// `None` while it is connected.
    pub(super) fn dropped_out_at(&self, agent: &AgentId) -> Option<Millis> {
        if self.by_agent.contains_key(agent) {
            return None;
        }
        self.memories.get(agent)?.dropped_out_at
    }

    /// Any earlier connection of its agent must have been removed.
    pub(super) fn add(&mut self, device: Device) {
        let agent = device.card.agent_id.clone();
        if device.pending.is_some() {
            self.waiting.insert(agent.clone());
        }
        self.agent_of.insert(device.connection, agent.clone());
        self.by_agent.insert(agent, device);
    }

    /// Ends its waiting. Returns the binding that it is to get, if that is new.
    pub(super) fn admit(&mut self, agent: &AgentId) -> Option<Pairing> {
        let device = self.by_agent.get_mut(agent)?;
        self.waiting.remove(agent);
        if device.card.capabilities.listens {
            self.listeners.insert(agent.clone());
        }
        device.pending.take()
    }

    pub(super) fn remove(&mut self, agent: &AgentId) -> Option<Device> {
        let device = self.by_agent.remove(agent)?;
        self.agent_of.remove(&device.connection);
        self.waiting.remove(agent);
        self.listeners.remove(agent);
        Some(device)
    }

    pub(super) fn note_dropped_out(&mut self, agent: &AgentId, now: Millis) {
        self.memory(agent).dropped_out_at = Some(now);
    }

    /// Returns whether it is another than last time, which means that the device has started anew.
    pub(super) fn note_nonce(&mut self, agent: &AgentId, nonce: &str) -> bool {
        std::mem::replace(&mut self.memory(agent).session_nonce, nonce.to_owned()) != nonce
    }

    pub(super) fn note_problem(&mut self, agent: AgentId, problem: Option<String>) {
        match problem {
            Some(problem) => self.problems.insert(agent, problem),
            None => self.problems.remove(&agent),
        };
    }

    /// Returns whether its last hello had another secret than the one that it is bound to.
    pub(super) fn forget(&mut self, agent: &AgentId) -> bool {
        self.problems.remove(agent);
        self.memories.remove(agent).is_some_and(|memory| memory.has_lost_its_secret)
    }

    /// For the hello of an agent that is paired.
    pub(super) fn check_return(&mut self, hello: &Hello, pairing: &Pairing) -> Result<(), ProtocolError> {
        let checked = pairing.check(hello);
        self.memory(&hello.card.agent_id).has_lost_its_secret = checked.is_err();
        checked.and_then(|()| self.count_hello(&hello.card.agent_id))
    }

    pub(super) fn count_hello(&mut self, agent: &AgentId) -> Result<(), ProtocolError> {
        if self.memory(agent).hellos.allows(1) {
            return Ok(());
        }
        Err(ProtocolError::because(ErrorCode::Flood, text!("refusal-reconnects")))
    }

    pub(super) fn count_act(&mut self, agent: &AgentId) -> Result<(), ProtocolError> {
        if self.memory(agent).acts.allows(1) {
            return Ok(());
        }
        Err(ProtocolError::because(
            ErrorCode::RateLimited,
            text!("refusal-too-many-acts", rate = ACTS_PER_SECOND, burst = ACT_BURST),
        ))
    }

    pub(super) fn check_room_to_wait(&self, hello: &Hello, from: IpAddr) -> Result<(), ProtocolError> {
        // The operator approves the device that they saw waiting, so no other may take its place.
        if let Some(waiting) = self.get(&hello.card.agent_id).and_then(|device| device.pending.as_ref()) {
            return waiting.check(hello);
        }
        let neighbours = self.waiting.iter().filter(|agent| self.by_agent[*agent].address == Some(from));
        let why = if self.waiting.len() >= MOST_PENDING {
            text!("refusal-many-waiting", most = MOST_PENDING)
        } else if neighbours.count() >= MOST_PENDING_FROM_ONE {
            text!("refusal-many-waiting-here", most = MOST_PENDING_FROM_ONE)
        } else {
            return Ok(());
        };
        Err(ProtocolError::because(ErrorCode::GatewayFull, why))
    }

    pub(super) fn sounding_frame(&self) -> GatewayFrame {
        GatewayFrame::Sounding { sounding: self.is_sounding }
    }

    pub(super) fn tell_listeners(&mut self, pending: &mut Pending, is_sounding: bool) {
        if std::mem::replace(&mut self.is_sounding, is_sounding) != is_sounding {
            self.listeners.iter().for_each(|agent| pending.send(&self.by_agent[agent].outlet, self.sounding_frame()));
        }
    }

    fn memory(&mut self, agent: &AgentId) -> &mut Memory {
        self.memories.entry(agent.clone()).or_insert_with(|| Memory {
            hellos: Throttle::new(HELLO_BURST, ACTS_PER_SECOND),
            acts: Throttle::new(ACT_BURST, ACTS_PER_SECOND),
            session_nonce: String::new(),
            dropped_out_at: None,
            has_lost_its_secret: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::hello;

    #[test]
    fn one_address_cannot_fill_the_waiting_list_and_nobody_takes_a_waiting_device_s_place() {
        let mut devices = Devices::default();
        let [crowded, other]: [IpAddr; 2] = [[192, 0, 2, 1].into(), [192, 0, 2, 2].into()];
        for number in 0..MOST_PENDING_FROM_ONE {
            let hello = hello(&format!("d{number}"));
            devices.check_room_to_wait(&hello, crowded).unwrap();
            devices.add(Device {
                connection: ConnectionId::next(),
                outlet: crate::outlet::channel("localhost", stackchan_protocol::Language::En).0,
                pending: Some(Pairing::new(&hello)),
                card: hello.card,
                session_nonce: String::new(),
                is_local: false,
                address: Some(crowded),
            });
        }
        assert_eq!(devices.check_room_to_wait(&hello("late"), crowded).unwrap_err().code, ErrorCode::GatewayFull);
        devices.check_room_to_wait(&hello("late"), other).unwrap();
        let mut impostor = hello("d0");
        impostor.secret = "another-secret-altogether".into();
        assert_eq!(devices.check_room_to_wait(&impostor, other).unwrap_err().code, ErrorCode::WrongSecret);
        assert!(devices.admit(&impostor.card.agent_id).is_some());
        devices.check_room_to_wait(&hello("late"), crowded).unwrap();
    }
}
