//! Answering a hello: who gets in, who waits for the operator, and who is turned away.

use std::{collections::BTreeMap, net::IpAddr};

use stackchan_conversation::Input;
use stackchan_protocol::{
    AgentId, ErrorCode, GatewayFrame, Hello, ParticipantKind, ParticipantRef, ProtocolError, StackChanAgentCard,
};
use stackchan_store::Result;
use tokio::sync::watch;

use super::{
    ConnectionId, Engine,
    devices::{Device, Devices, Refusable},
    ghosts::Ghost,
    visitors::is_visitor,
};
use crate::{Standing, outlet::Outlet, pairing::Pairing};

const MOST_PENDING: usize = 32;
/// So that one machine cannot keep the others from asking.
const MOST_PENDING_FROM_ONE: usize = 16;

impl Engine {
    pub(super) fn greet(
        &mut self,
        connection: ConnectionId,
        standing: Standing,
        outlet: Outlet,
        mut hello: Hello,
    ) -> Result<()> {
        let agent = hello.card.agent_id.clone();
        let known = self.data.pairings.get(agent.as_str())?;
        let connected = self.devices.by_agent.get(&agent);
        let is_added = self.robots.get(&agent).way.is_some();
        let is_taken = connected.is_some_and(|device| device.is_local) || self.is_a_seat(&agent);
        let checked = match &standing {
            Standing::GhostOf(shell) => {
                self.attach_ghost(shell.clone(), Ghost { connection, outlet, card: hello.card });
                return Ok(());
            }
            Standing::Device(_) if is_visitor(&agent) && !is_taken => self.admit_visitor(&mut hello).map(|()| true),
            _ if is_visitor(&agent) => Err(id_taken(&agent)),
            // An added robot's adapter is started anew when its settings change, and may outrun the old one's end.
            Standing::Own if is_added && known.is_none() => Ok(true),
            Standing::Own if is_taken || known.is_some() || connected.is_some() => Err(id_taken(&agent)),
            Standing::Own => Ok(true),
            Standing::Added(added) if *added != agent || !is_added => {
                let message = format!("the robot that was added at this address is {added}, and this is {agent}");
                Err(ProtocolError::new(ErrorCode::WrongSecret, message))
            }
            Standing::Added(_) => self.check_device(&hello, None, known.as_ref())?,
            // A robot that listens shows its secret to any caller, so that secret opens no other door.
            Standing::Device(_) if is_taken || is_added => Err(id_taken(&agent)),
            Standing::Device(from) => self.check_device(&hello, Some(*from), known.as_ref())?,
        };
        let is_paired = match checked {
            Ok(is_paired) => is_paired,
            Err(error) => {
                tracing::debug!("refused {agent} ({standing:?}): {error}");
                self.send(&outlet, GatewayFrame::Error(error));
                return Ok(());
            }
        };
        self.hang_up(&agent, ProtocolError::new(ErrorCode::Replaced, "another connection has taken over this agentId"));
        let is_local = matches!(standing, Standing::Own);
        let address = if let Standing::Device(from) = standing { Some(from) } else { None };
        let is_new =
            !is_local && !is_visitor(&agent) && known.is_none_or(|known| known.name != hello.card.display_name);
        let pending = is_new.then(|| Pairing::new(&hello));
        let Hello { card, session_nonce, .. } = hello;
        let device = Device {
            connection,
            outlet,
            card,
            session_nonce,
            is_local,
            address,
            pending,
            invitations: BTreeMap::new(),
        };
        if !is_paired {
            tracing::info!("{agent} waits for: stackchan-bridge robots approve {agent}");
            self.send(&device.outlet, GatewayFrame::Pending);
        }
        self.devices.agent_of.insert(connection, agent.clone());
        self.devices.by_agent.insert(agent.clone(), device);
        if is_paired {
            self.welcome(&agent)?;
        }
        Ok(())
    }

    /// Lets a connected device in: it resumes the places that it holds, or else is invited.
    pub(super) fn welcome(&mut self, agent: &AgentId) -> Result<()> {
        let Some(device) = self.devices.by_agent.get_mut(agent) else { return Ok(()) };
        if let Some(pairing) = device.pending.take() {
            self.admission.pair(&mut self.batch, agent, &pairing)?;
        }
        let session_nonce = device.session_nonce.clone();
        let card = self.card_of(agent);
        let has_rebooted =
            std::mem::replace(&mut self.devices.memory(agent).session_nonce, session_nonce.clone()) != session_nonce;
        let welcome = GatewayFrame::Welcome { session_nonce, you: you(&card) };
        tracing::info!("{} ({agent}) has connected", card.display_name);
        self.send_to_agent(agent, welcome);
        if card.capabilities.listens {
            self.send_to_agent(agent, self.sound.frame());
        }
        self.feed_talks_of(agent, &Input::Connected { card, has_rebooted });
        self.invite_guest(agent);
        self.invite_if_idle(agent);
        if self.devices.by_agent[agent].invitations.is_empty() && self.talks.of_agent(agent).is_empty() {
            tracing::info!(
                "no open conversation or seat is there for {agent}; `robots invite {agent} --seat SEAT` gives it one"
            );
        }
        Ok(())
    }

    pub(crate) fn watch_join_code(&self) -> watch::Receiver<String> {
        self.admission.watch_code()
    }

    /// Whether the device is paired now, or must wait for the operator. One that was added is `from` nowhere.
    fn check_device(
        &mut self,
        hello: &Hello,
        from: Option<IpAddr>,
        known: Option<&Pairing>,
    ) -> Result<Refusable<bool>> {
        let agent = &hello.card.agent_id;
        if let Some(pairing) = known {
            let checked = pairing.check(hello);
            self.devices.memory(agent).has_lost_its_secret = checked.is_err();
            return Ok(checked.and_then(|()| self.devices.count_hello(agent)).map(|()| true));
        }
        let Some(from) = from else { return Ok(Ok(true)) };
        if let Some(code) = hello.join_code.as_deref().filter(|code| !code.is_empty()) {
            let admitted =
                self.admission.check_code(code, from).and_then(|()| self.admission.check_room_for_one_more());
            if admitted.is_err() || !self.admission.is_kept_out(agent)? {
                return Ok(admitted.map(|()| true));
            }
        }
        Ok(self.devices.let_wait(hello, from).map(|()| false))
    }
}

impl Devices {
    fn let_wait(&self, hello: &Hello, from: IpAddr) -> Refusable<()> {
        // The operator approves the device that they saw waiting, so no other may take its place.
        if let Some(waiting) = self.by_agent.get(&hello.card.agent_id).and_then(|device| device.pending.as_ref()) {
            return waiting.check(hello);
        }
        let waiting = self.by_agent.values().filter(|device| device.pending.is_some());
        let neighbours = waiting.clone().filter(|device| device.address == Some(from));
        let message = if waiting.count() >= MOST_PENDING {
            format!("{MOST_PENDING} devices are already waiting for the operator")
        } else if neighbours.count() >= MOST_PENDING_FROM_ONE {
            format!("{MOST_PENDING_FROM_ONE} devices at this address are already waiting for the operator")
        } else {
            return Ok(());
        };
        Err(ProtocolError::new(ErrorCode::GatewayFull, message))
    }
}

pub(super) fn you(card: &StackChanAgentCard) -> ParticipantRef {
    ParticipantRef { id: (&card.agent_id).into(), name: card.display_name.clone(), kind: ParticipantKind::Agent }
}

fn id_taken(agent: &AgentId) -> ProtocolError {
    ProtocolError::new(
        ErrorCode::WrongSecret,
        format!("another agent of this venue has the id {agent}; choose another"),
    )
}
