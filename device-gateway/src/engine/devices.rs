//! Connected devices: who they are, and where their frames go.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
};

use stackchan_conversation::{Input, Millis};
use stackchan_protocol::{
    Act, AgentId, ConversationId, DeviceFrame, Draft, ErrorCode, GatewayFrame, Heard, Join, Phase, ProtocolError,
    StackChanAgentCard,
};
use stackchan_store::Result;

use super::{ConnectionId, Engine, ghosts::Ghost, visitors::is_visitor};
use crate::{outlet::Outlet, pairing::Pairing, throttle::Throttle};

/// What needs no floor reaches everyone else and the room, so it has a tighter limit than frames do.
const ACT_BURST: u32 = 30;
const HELLO_BURST: u32 = 60;
const ACTS_PER_SECOND: f64 = 2.0;

#[derive(Default)]
pub(super) struct Devices {
    pub(super) by_agent: BTreeMap<AgentId, Device>,
    pub(super) agent_of: HashMap<ConnectionId, AgentId>,
    /// By the agent id of the shell that each thinks for.
    pub(super) ghosts: BTreeMap<AgentId, Ghost>,
    memories: HashMap<AgentId, Memory>,
    /// What their adapters have found wrong.
    pub(super) problems: HashMap<AgentId, String>,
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
    /// When each of its invitations lapses.
    pub(super) invitations: BTreeMap<ConversationId, Millis>,
}

/// What outlives an agent's connection, so that reconnecting refills no limit.
pub(super) struct Memory {
    hellos: Throttle,
    acts: Throttle,
    pub(super) session_nonce: String,
    dropped_out_at: Option<Millis>,
    /// Its last hello had another secret than the one that it is bound to.
    pub(super) has_lost_its_secret: bool,
}

impl Devices {
    pub(super) fn paired(&self, agent: &AgentId) -> Option<&Device> {
        self.by_agent.get(agent).filter(|device| device.pending.is_none())
    }

    pub(super) fn memory(&mut self, agent: &AgentId) -> &mut Memory {
        self.memories.entry(agent.clone()).or_insert_with(|| Memory {
            hellos: Throttle::new(HELLO_BURST, ACTS_PER_SECOND),
            acts: Throttle::new(ACT_BURST, ACTS_PER_SECOND),
            session_nonce: String::new(),
            dropped_out_at: None,
            has_lost_its_secret: false,
        })
    }

    pub(super) fn dropped_out_at(&self, agent: &AgentId) -> Option<Millis> {
        self.memories.get(agent)?.dropped_out_at.filter(|_| !self.by_agent.contains_key(agent))
    }

    /// Returns what was remembered of it.
    pub(super) fn forget(&mut self, agent: &AgentId) -> Option<Memory> {
        self.problems.remove(agent);
        self.memories.remove(agent)
    }

    pub(super) fn count_hello(&mut self, agent: &AgentId) -> Refusable<()> {
        let flood = || ProtocolError::new(ErrorCode::Flood, "this agent reconnects too often; back off between tries");
        self.memory(agent).hellos.allows(1).then_some(()).ok_or_else(flood)
    }
}

pub(super) type Refusable<T> = std::result::Result<T, ProtocolError>;

impl Engine {
    pub(super) fn is_a_device(&self, agent: &AgentId) -> Result<bool> {
        Ok(self.devices.by_agent.contains_key(agent) || self.data.pairings.contains(agent.as_str())?)
    }

    pub(crate) fn has_devices(&self) -> bool {
        self.devices.by_agent.values().any(|device| !device.is_local) || self.stage.is_watched()
    }

    pub(super) fn disconnect(&mut self, connection: ConnectionId) {
        self.detach_ghost(connection);
        let Some(agent) = self.devices.agent_of.remove(&connection) else { return };
        if self.devices.by_agent.remove(&agent).is_some_and(|device| device.pending.is_none()) {
            tracing::info!("{agent} has dropped out");
            self.feed_talks_of(&agent, &Input::Disconnected { agent: agent.clone() });
            self.devices.memory(&agent).dropped_out_at = Some(self.now());
            if is_visitor(&agent) {
                self.await_visitor(&agent);
            }
        }
    }

    /// Closes the agent's socket, if it has one, and leaves its places as they are.
    pub(super) fn hang_up(&mut self, agent: &AgentId, why: ProtocolError) {
        if let Some(device) = self.devices.by_agent.remove(agent) {
            self.devices.agent_of.remove(&device.connection);
            self.send(&device.outlet, GatewayFrame::Error(why));
        }
    }

    pub(super) fn send_to_agent(&mut self, agent: &AgentId, frame: GatewayFrame) {
        if self.send_to_ghost(agent, &frame)
            && let Some(outlet) = self.devices.by_agent.get(agent).map(|device| device.outlet.clone())
        {
            self.send(&outlet, frame);
        }
    }

    pub(super) fn take_frame(&mut self, connection: ConnectionId, frame: DeviceFrame) -> Result<()> {
        let of_a_ghost = || self.devices.shell_of(connection).filter(|_| matches!(frame, DeviceFrame::Event { .. }));
        let Some(agent) = self.devices.agent_of.get(&connection).or_else(of_a_ghost).cloned() else { return Ok(()) };
        if let Some(refusal) = is_visitor(&agent).then(|| self.check_visitor(&frame).err()).flatten() {
            self.send_to_agent(&agent, GatewayFrame::Error(refusal));
            return Ok(());
        }
        let result = match frame {
            _ if self.devices.paired(&agent).is_none() => {
                Err(ProtocolError::new(ErrorCode::NotPaired, "wait for welcome: the operator has not admitted you yet"))
            }
            DeviceFrame::Join(join) => self.join(&agent, join),
            DeviceFrame::Event { event } => {
                let (conversation, id) = (event.conversation_id.clone(), event.event_id.clone());
                self.take_draft(&agent, event)?.map_err(|error| error.in_conversation(&conversation).about_event(&id))
            }
            DeviceFrame::Played(played) => {
                if let Some(why) = &played.error {
                    tracing::debug!("{agent} could not play a line: {why:?}");
                }
                self.note_trial_played(&agent, &played);
                self.feed_talks_of(&agent, &Input::Played { agent: agent.clone(), play_id: played.play_id });
                Ok(())
            }
            DeviceFrame::Prepared { prepare_id } => {
                self.feed_talks_of(&agent, &Input::Prepared { agent: agent.clone(), prepare_id });
                Ok(())
            }
            DeviceFrame::Hearing => {
                self.spend_act(&agent).map(|()| self.feed_talks_of(&agent, &Input::Hearing { agent: agent.clone() }))
            }
            DeviceFrame::Heard(heard) => self.take_heard(&agent, heard),
            DeviceFrame::RaiseHand { conversation_id } => {
                self.spend_act(&agent).map(|()| self.feed(&conversation_id, Input::RaiseHand { agent: agent.clone() }))
            }
            _ => Ok(()),
        };
        if let Err(error) = result {
            self.send_to_agent(&agent, GatewayFrame::Error(error));
        }
        Ok(())
    }

    fn join(&mut self, agent: &AgentId, join: Join) -> Refusable<()> {
        let id = &join.conversation_id;
        let talk = self.talks.get(id).ok_or_else(|| unknown_conversation(id))?;
        if !talk.conversation.has_member(agent) {
            self.spend_act(agent).and_then(|()| self.check_invitation(agent, id)).map_err(|e| e.in_conversation(id))?;
        }
        let card = self.card_of(agent);
        self.feed(id, Input::Join { card, seat: join.seat });
        Ok(())
    }

    fn take_heard(&mut self, agent: &AgentId, heard: Heard) -> Refusable<()> {
        self.spend_act(agent)?;
        let places = self.talks.of_agent(agent);
        let is_running =
            |id: &&ConversationId| self.talks.get(id).is_some_and(|talk| talk.conversation.phase() != Phase::Ended);
        let Some(id) = heard.conversation_id.as_ref().or(places.iter().find(is_running)).or(places.first()).cloned()
        else {
            return Err(ProtocolError::new(
                ErrorCode::NotJoined,
                "join a conversation before passing on what you hear",
            ));
        };
        self.talks.get(&id).ok_or_else(|| unknown_conversation(&id))?;
        self.feed(&id, Input::Heard { agent: agent.clone(), heard });
        // Its other conversations have been waiting for the same sentence.
        for other in places.iter().filter(|other| **other != id) {
            let heard = Heard { conversation_id: None, text: String::new(), age_ms: None };
            self.feed(other, Input::Heard { agent: agent.clone(), heard });
        }
        Ok(())
    }

    fn take_draft(&mut self, agent: &AgentId, draft: Box<Draft>) -> Result<Refusable<()>> {
        let id = draft.conversation_id.clone();
        let Some(talk) = self.talks.get(&id) else { return Ok(Err(unknown_conversation(&id))) };
        if let Some(recorded) = talk.transcript.event(&agent.into(), &draft.event_id)? {
            if !recorded.redacted && !draft.repeats(&recorded) {
                return Ok(Err(ProtocolError::event_id_reused()));
            }
            self.send_to_agent(agent, GatewayFrame::ack(&recorded));
            return Ok(Ok(()));
        }
        let answers_turn = draft.decision_id.is_some() && draft.act != Act::Reaction;
        let allowed = if answers_turn { Ok(()) } else { self.spend_act(agent) };
        Ok(allowed.map(|()| self.feed(&id, Input::Draft { agent: agent.clone(), draft })))
    }

    pub(super) fn spend_act(&mut self, agent: &AgentId) -> Refusable<()> {
        if self.devices.memory(agent).acts.allows(1) {
            return Ok(());
        }
        let message = format!(
            "joins and events outside a turn are limited to {ACTS_PER_SECOND} a second, after {ACT_BURST} at once"
        );
        Err(ProtocolError::new(ErrorCode::RateLimited, message))
    }
}

fn unknown_conversation(id: &ConversationId) -> ProtocolError {
    let message = format!("this venue has no conversation {id}; use the conversationId of an invite");
    ProtocolError::new(ErrorCode::UnknownConversation, message).in_conversation(id)
}
