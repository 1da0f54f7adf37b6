//! Connected devices: who they are, and where their frames go.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
};

use stackchan_conversation::{Input, Millis};
use stackchan_protocol::{
    Act, AgentId, ConversationId, DeviceFrame, Draft, ErrorCode, GatewayFrame, Hello, Join, ParticipantKind,
    ParticipantRef, ProtocolError, StackChanAgentCard,
};
use stackchan_store::Result;

use super::{ConnectionId, Engine, ghosts::Ghost};
use crate::{
    outlet::Outlet,
    pairing::{JoinCode, Pairing},
    throttle::Throttle,
};

const MOST_PENDING: usize = 32;
/// What needs no floor reaches everyone else and the room, so it has a tighter limit than frames do.
const ACT_BURST: u32 = 30;
const HELLO_BURST: u32 = 60;
const ACTS_PER_SECOND: f64 = 2.0;

pub(super) struct Devices {
    pub(super) by_agent: BTreeMap<AgentId, Device>,
    agent_of: HashMap<ConnectionId, AgentId>,
    /// By the agent id of the shell that each thinks for.
    pub(super) ghosts: BTreeMap<AgentId, Ghost>,
    memories: HashMap<AgentId, Memory>,
    join_code: JoinCode,
}

pub(super) struct Device {
    connection: ConnectionId,
    pub(super) outlet: Outlet,
    pub(super) card: StackChanAgentCard,
    session_nonce: String,
    /// An adapter in this process, which needs no pairing.
    pub(super) is_local: bool,
    /// The binding that it will get, while it waits for the operator.
    pub(super) pending: Option<Pairing>,
    /// When each of its invitations lapses.
    pub(super) invitations: BTreeMap<ConversationId, Millis>,
}

/// What outlives an agent's connection, so that reconnecting refills no limit.
struct Memory {
    hellos: Throttle,
    acts: Throttle,
    session_nonce: String,
}

impl Devices {
    pub(super) fn new(join_code: &str) -> Self {
        let join_code = JoinCode::new(join_code);
        Self {
            by_agent: BTreeMap::new(),
            agent_of: HashMap::new(),
            ghosts: BTreeMap::new(),
            memories: HashMap::new(),
            join_code,
        }
    }

    pub(super) fn paired(&self, agent: &AgentId) -> Option<&Device> {
        self.by_agent.get(agent).filter(|device| device.pending.is_none())
    }

    fn memory(&mut self, agent: &AgentId) -> &mut Memory {
        self.memories.entry(agent.clone()).or_insert_with(|| Memory {
            hellos: Throttle::new(HELLO_BURST, ACTS_PER_SECOND),
            acts: Throttle::new(ACT_BURST, ACTS_PER_SECOND),
            session_nonce: String::new(),
        })
    }

    /// Whether the device is paired now, or must wait for the operator.
    fn check(&mut self, hello: &Hello, from: IpAddr, known: Option<&Pairing>) -> Refusable<bool> {
        let agent = &hello.card.agent_id;
        if let Some(pairing) = known {
            pairing.check(hello)?;
            let flood =
                || ProtocolError::new(ErrorCode::Flood, "this agent reconnects too often; back off between tries");
            return self.memory(agent).hellos.allows(1).then_some(true).ok_or_else(flood);
        }
        if let Some(code) = hello.join_code.as_deref().filter(|code| !code.is_empty()) {
            return self.join_code.check(code, from).map(|()| true);
        }
        // The operator approves the device that they saw waiting, so no other may take its place.
        if let Some(waiting) = self.by_agent.get(agent).and_then(|device| device.pending.as_ref()) {
            return waiting.check(hello).map(|()| false);
        }
        if self.by_agent.values().filter(|device| device.pending.is_some()).count() >= MOST_PENDING {
            let message = format!("{MOST_PENDING} devices are already waiting for the operator");
            return Err(ProtocolError::new(ErrorCode::GatewayFull, message));
        }
        Ok(false)
    }
}

type Refusable<T> = std::result::Result<T, ProtocolError>;

impl Engine {
    pub(super) fn greet(&mut self, connection: ConnectionId, from: IpAddr, outlet: Outlet, hello: Hello) -> Result<()> {
        let agent = hello.card.agent_id.clone();
        let known = self.data.pairings.get(agent.as_str())?;
        let is_taken =
            self.devices.by_agent.get(&agent).is_some_and(|device| device.is_local) || self.is_a_seat(&agent);
        let checked = if is_taken { Err(id_taken(&agent)) } else { self.devices.check(&hello, from, known.as_ref()) };
        let is_paired = match checked {
            Ok(is_paired) => is_paired,
            Err(error) => {
                tracing::debug!("refused the device {agent} at {from}: {error}");
                self.send(&outlet, GatewayFrame::Error(error));
                return Ok(());
            }
        };
        self.hang_up(&agent, ProtocolError::new(ErrorCode::Replaced, "another connection has taken over this agentId"));
        let pending = known.is_none_or(|known| known.name != hello.card.display_name).then(|| Pairing::new(&hello));
        let Hello { card, session_nonce, .. } = hello;
        let device =
            Device { connection, outlet, card, session_nonce, is_local: false, pending, invitations: BTreeMap::new() };
        if !is_paired {
            tracing::info!(
                "{agent} at {from} has no join code, and waits for: stackchan-bridge robots approve {agent}"
            );
            self.send(&device.outlet, GatewayFrame::Pending);
        }
        self.devices.agent_of.insert(connection, agent.clone());
        self.devices.by_agent.insert(agent.clone(), device);
        if is_paired {
            self.welcome(&agent);
        }
        Ok(())
    }

    pub(super) fn greet_local(
        &mut self,
        connection: ConnectionId,
        outlet: Outlet,
        Hello { card, session_nonce, .. }: Hello,
        shell: Option<AgentId>,
    ) -> Result<()> {
        if let Some(shell) = shell {
            self.attach_ghost(shell, Ghost { connection, outlet, card });
            return Ok(());
        }
        let agent = card.agent_id.clone();
        if self.is_a_device(&agent)? || self.is_a_seat(&agent) {
            self.send(&outlet, GatewayFrame::Error(id_taken(&agent)));
            return Ok(());
        }
        let device = Device {
            connection,
            outlet,
            card,
            session_nonce,
            is_local: true,
            pending: None,
            invitations: BTreeMap::new(),
        };
        self.devices.agent_of.insert(connection, agent.clone());
        self.devices.by_agent.insert(agent.clone(), device);
        self.welcome(&agent);
        Ok(())
    }

    pub(super) fn is_a_device(&self, agent: &AgentId) -> Result<bool> {
        Ok(self.devices.by_agent.contains_key(agent) || self.data.pairings.contains(agent.as_str())?)
    }

    pub(crate) fn has_devices(&self) -> bool {
        self.devices.by_agent.values().any(|device| !device.is_local)
    }

    /// Lets a connected device in: it resumes the places that it holds, or else is invited.
    pub(super) fn welcome(&mut self, agent: &AgentId) {
        let Some(device) = self.devices.by_agent.get_mut(agent) else { return };
        if let Some(pairing) = device.pending.take() {
            self.data.pairings.put(&mut self.batch, agent.as_str(), &pairing);
        }
        let session_nonce = device.session_nonce.clone();
        let card = self.devices.card_of(agent);
        let you = ParticipantRef { id: agent.into(), name: card.display_name.clone(), kind: ParticipantKind::Agent };
        let has_rebooted =
            std::mem::replace(&mut self.devices.memory(agent).session_nonce, session_nonce.clone()) != session_nonce;
        let welcome = GatewayFrame::Welcome { session_nonce, you };
        tracing::info!("{} ({agent}) has connected", card.display_name);
        self.send_to_agent(agent, welcome);
        self.feed_talks_of(agent, &Input::Connected { card, has_rebooted });
        self.invite_guest(agent);
        self.invite_if_idle(agent);
        if self.devices.by_agent[agent].invitations.is_empty() && self.talks.of_agent(agent).is_empty() {
            tracing::info!(
                "no open conversation or seat is there for {agent}; `robots invite {agent} --seat SEAT` gives it one"
            );
        }
    }

    pub(super) fn disconnect(&mut self, connection: ConnectionId) {
        self.detach_ghost(connection);
        let Some(agent) = self.devices.agent_of.remove(&connection) else { return };
        if self.devices.by_agent.remove(&agent).is_some_and(|device| device.pending.is_none()) {
            tracing::info!("{agent} has dropped out");
            self.feed_talks_of(&agent, &Input::Disconnected { agent: agent.clone() });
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
                if let Some(why) = played.error {
                    tracing::debug!("{agent} could not play a line: {why:?}");
                }
                self.feed_talks_of(&agent, &Input::Played { agent: agent.clone(), play_id: played.play_id });
                Ok(())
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
        let card = self.devices.card_of(agent);
        self.feed(id, Input::Join { card, seat: join.seat });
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

fn id_taken(agent: &AgentId) -> ProtocolError {
    ProtocolError::new(
        ErrorCode::WrongSecret,
        format!("another agent of this venue has the id {agent}; choose another"),
    )
}

fn unknown_conversation(id: &ConversationId) -> ProtocolError {
    let message = format!("this venue has no conversation {id}; use the conversationId of an invite");
    ProtocolError::new(ErrorCode::UnknownConversation, message).in_conversation(id)
}
