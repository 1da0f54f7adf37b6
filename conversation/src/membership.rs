//! This venue's agents joining, dropping out, resuming and leaving. A place is a lease, not a socket.

use stackchan_protocol::{
    AgentId, CancelReason, ErrorCode, GatewayFrame, Joined, ProtocolError, Seat, StackChanAgentCard, ToRoom, limits,
};

use crate::{Conversation, Entry, Millis, Movement, moderation::removed, roster::Member, step::Step};

/// How long an agent that has dropped out keeps its place.
const LEASE: Millis = 10 * 60 * 1000;

impl Conversation {
    /// Whether the agent holds a place here, connected or not.
    pub fn has_member(&self, agent: &AgentId) -> bool {
        self.roster.agent(agent).is_some()
    }

    /// This venue's agents that hold a place.
    pub fn members(&self) -> impl Iterator<Item = &AgentId> + Clone {
        self.roster.local().map(|member| &member.card.agent_id)
    }

    /// Whether it holds a place, and is connected.
    pub fn is_present(&self, agent: &AgentId) -> bool {
        self.roster.agent(agent).is_some_and(|member| member.online)
    }

    /// The free seat that bears the agent's id or name.
    pub fn seat_meant_for(&self, card: &StackChanAgentCard) -> Option<&Seat> {
        let is_its_name = |name: &String| name == card.agent_id.as_str() || *name == card.display_name;
        self.free_seats().find(|seat| is_its_name(&seat.name) || seat.aliases.iter().any(is_its_name))
    }

    /// This venue's agents as a room should show them.
    pub fn public_members(&self) -> impl Iterator<Item = ToRoom> {
        self.roster.local().map(joined_room)
    }

    pub fn free_seats(&self) -> impl Iterator<Item = &Seat> {
        self.charter.members.iter().filter(|seat| self.roster.in_seat(&seat.name).is_none())
    }

    pub(crate) fn seat_of(&self, member: &Member) -> Option<&Seat> {
        self.charter.seat(member.seat.as_deref()?)
    }

    pub(crate) fn join(&mut self, step: &mut Step, card: StackChanAgentCard, seat: Option<String>) {
        let agent = card.agent_id.clone();
        if self.has_member(&agent) && !self.has_ended() {
            return self.send_joined(step, &agent);
        }
        match self.admit(&card, seat) {
            Ok(seat) => {
                let member = Member::local(card, seat, self.roster.invited_at.remove(&agent).unwrap_or(step.now));
                step.record(Entry::Presence { participant: member.to_ref(), movement: Movement::Joined });
                self.publish(step, joined_room(&member));
                self.roster.add(member.clone());
                self.venues.note_newcomer(step.now);
                self.send_joined(step, &agent);
                self.share_transcript(step, &member);
            }
            Err(error) => step.send(&agent, GatewayFrame::Error(error.in_conversation(self.id()))),
        }
    }

    pub(crate) fn resume(&mut self, step: &mut Step, card: StackChanAgentCard, has_rebooted: bool) {
        let agent = card.agent_id.clone();
        if has_rebooted {
            self.give_up_on_shell(step, &agent);
        }
        let Some(member) = self.roster.agent_mut(&agent) else { return };
        let card_changed = member.card.public() != card.public();
        member.card = card;
        (member.record.passed, member.record.misses, member.record.retry_at) = (false, 0, 0);
        member.told_grant = None;
        if !std::mem::replace(&mut member.online, true) {
            step.record(Entry::Presence { participant: member.to_ref(), movement: Movement::Resumed });
        }
        if card_changed {
            let item = joined_room(member);
            self.publish(step, item);
            self.roster.note_change();
        }
        self.venues.note_newcomer(step.now);
        self.send_joined(step, &agent);
        self.tell_missed_deletions(step, &agent);
        self.repeat_turn(step, &agent);
    }

    pub(crate) fn drop_out(&mut self, step: &mut Step, agent: &AgentId) {
        if let Some(member) = self.roster.agent_mut(agent).filter(|member| member.online) {
            member.online = false;
            member.dropped_out_at = step.now;
            step.record(Entry::Presence { participant: member.to_ref(), movement: Movement::DroppedOut });
            if member.is_a_page() {
                self.playout.expect_end_soon(step.now, agent);
            }
        }
    }

    pub(crate) fn remove(&mut self, step: &mut Step, agent: &AgentId) {
        self.fail_turn_of(step, agent, CancelReason::Left);
        self.silence_shell(step, agent, CancelReason::Left);
        if let Some(member) = self.roster.remove(&agent.into()) {
            step.record(Entry::Presence { participant: member.to_ref(), movement: Movement::Left });
            self.publish(step, ToRoom::Left { agent: agent.clone() });
        }
    }

    pub(crate) fn expire_leases(&mut self, step: &mut Step) -> bool {
        let lapsed = self.roster.local().find(|member| !member.online && step.reached(member.dropped_out_at + LEASE));
        let Some(agent) = lapsed.map(|member| member.card.agent_id.clone()) else { return false };
        self.remove(step, &agent);
        true
    }

    pub(crate) fn send_joined(&mut self, step: &mut Step, agent: &AgentId) {
        let Some(member) = self.roster.agent(agent) else { return };
        let joined = Joined {
            conversation_id: self.id().clone(),
            seat: member.seat.clone(),
            capability_grant: self.grant_of(member),
            briefing: self.briefing_of(agent).unwrap_or_default(),
            phase: self.host.phase,
            summary: self.summary_for(member),
        };
        step.send(agent, GatewayFrame::Joined(joined));
    }

    /// The seat that a newcomer takes, if the conversation has seats.
    pub fn admit(&self, card: &StackChanAgentCard, seat: Option<String>) -> Result<Option<String>, ProtocolError> {
        let refuse = |code, message: String| Err(ProtocolError::new(code, message));
        if self.is_over() {
            return refuse(ErrorCode::ConversationEnded, "the conversation has ended".into());
        }
        if self.is_barred(&card.agent_id) {
            return Err(removed());
        }
        if self.roster.local().count() >= limits::AGENTS_PER_CONVERSATION {
            let most = limits::AGENTS_PER_CONVERSATION;
            return refuse(ErrorCode::ConversationFull, format!("a venue brings at most {most} agents to one talk"));
        }
        let free = self.free_seats().map(|seat| seat.name.as_str()).collect::<Vec<_>>().join(", ");
        let free = if free.is_empty() { "there is no free seat".to_owned() } else { format!("free seats: {free}") };
        match seat.or_else(|| self.seat_meant_for(card).map(|seat| seat.name.clone())) {
            None if self.charter.members.is_empty() => Ok(None),
            None => refuse(ErrorCode::SeatRequired, format!("name a seat in join; {free}")),
            Some(seat) if self.charter.seat(&seat).is_none() => {
                refuse(ErrorCode::UnknownSeat, format!("the charter has no such seat; {free}"))
            }
            Some(seat) if self.roster.in_seat(&seat).is_some() => {
                refuse(ErrorCode::SeatTaken, format!("the seat {seat} is taken; {free}"))
            }
            seat => Ok(seat),
        }
    }
}

fn joined_room(member: &Member) -> ToRoom {
    ToRoom::Joined { card: Box::new(member.card.public()), seat: member.seat.clone() }
}
