//! Checking what this venue's agents send.

use stackchan_protocol::{
    Act, AgentId, ContentType, ConversationEvent, DecisionId, Draft, ErrorCode, GatewayFrame, ParticipantKind,
    ParticipantRef, ProtocolError, limits, shorten,
};

use crate::{Conversation, Effect, Millis, floor::not_your_turn, roster::Member, step::Step};

impl Conversation {
    pub(crate) fn submit(&mut self, step: &mut Step, agent: &AgentId, draft: Draft) {
        let event_id = draft.event_id.clone();
        if let Err(error) = self.try_submit(step, agent, draft) {
            step.send(agent, GatewayFrame::Error(error.in_conversation(self.id()).about_event(&event_id)));
        }
    }

    /// Acknowledges and commits an agent's event.
    pub(crate) fn accept(&mut self, step: &mut Step, agent: &AgentId, event: ConversationEvent) {
        let is_leaving = event.act == Act::Leave;
        step.send(agent, GatewayFrame::ack(&event));
        step.effects.extend(invited_agent(&event).map(Effect::Invite));
        self.commit(step, event);
        if is_leaving {
            self.remove(step, agent);
        }
    }

    /// An agent, a person in the room, the host, or someone who has spoken lately.
    pub fn find_participant(&self, name_or_id: &str) -> Option<ParticipantRef> {
        let host = self.host_ref();
        let speakers = self.recent.lines().map(|line| &line.event.sender);
        let mut others = speakers.chain(&self.roster.people).chain([&host]);
        let other = others.find(|other| other.id.as_str() == name_or_id || other.name == name_or_id).cloned();
        self.roster.find(name_or_id).map(Member::to_ref).or(other)
    }

    fn try_submit(&mut self, step: &mut Step, agent: &AgentId, draft: Draft) -> Result<(), ProtocolError> {
        if let Some(held) = self.floor.held_draft(agent).filter(|held| held.event_id == draft.event_id) {
            // Sent again after a reconnect: the one answer is still to come.
            return if draft.repeats(held) { Ok(()) } else { Err(ProtocolError::event_id_reused()) };
        }
        self.check_not_cancelled(agent, &draft)?;
        let event = self.check(step.now, agent, draft)?;
        if event.decision_id.is_some() && event.act != Act::Reaction {
            return self.take_draft(step, event);
        }
        if event.is_line() && self.needs_no_turn(agent) && self.roster.agent(agent).is_some_and(|it| !self.is_judge(it))
        {
            return Err(not_your_turn(
                "your seat has powers, and waits for the hosting venue's yes: `talk allow` there",
            ));
        }
        if event.is_line() && !self.may_speak_unasked(agent) {
            return Err(not_your_turn("a line needs the floor: wait for turn, and copy its decisionId into the event"));
        }
        if !event.private && self.is_unsafe(&event) {
            return Err(ProtocolError::new(ErrorCode::Unsafe, "a safety rule of the charter stops this event"));
        }
        self.accept(step, agent, event);
        Ok(())
    }

    fn check(&self, now: Millis, agent: &AgentId, draft: Draft) -> Result<ConversationEvent, ProtocolError> {
        let was_cancelled = |id: &DecisionId| self.floor.cancelled.iter().any(|cancelled| cancelled.decision_id == *id);
        if self.is_over() && !draft.decision_id.as_ref().is_some_and(was_cancelled) {
            return Err(ProtocolError::new(ErrorCode::ConversationEnded, "the conversation has ended"));
        }
        let Some(member) = self.roster.agent(agent) else {
            return Err(ProtocolError::new(ErrorCode::NotJoined, "join the conversation before sending events to it"));
        };
        let targets = draft.targets.iter().map(|target| self.check_target(target.as_str(), draft.private));
        let targets = targets.collect::<Result<_, _>>()?;
        let mut event = draft.into_event(member.to_ref(), targets);
        if event.act == Act::Reaction {
            event.decision_id = None;
        }
        if self.has_expired(&event, now, now) {
            return Err(ProtocolError::new(
                ErrorCode::Expired,
                "the event has expired already, by the gateway's clock",
            ));
        }
        self.mark_bid(now, &mut event);
        self.fill_in_move(&mut event)?;
        self.check_steering(member, &event)?;
        event.unscreened = member.card.capabilities.speaks_as_it_answers && event.is_line();
        self.check_grant(member, &event)?;
        check_size(&event)?;
        Ok(event)
    }

    pub(crate) fn check_target(&self, name_or_id: &str, private: bool) -> Result<ParticipantRef, ProtocolError> {
        let Some(target) = self.find_participant(name_or_id) else {
            let message = format!("nobody in this conversation is called {:?}", shorten(name_or_id, 64));
            return Err(ProtocolError::new(ErrorCode::UnknownTarget, message));
        };
        let local = self.roster.get(&target.id).filter(|member| member.is_local());
        if private && local.is_none() && target.kind != ParticipantKind::Host {
            let message = format!("{} is not an agent of this venue, and private events never leave it", target.name);
            return Err(ProtocolError::new(ErrorCode::PrivateAcrossVenues, message));
        }
        if local.is_some_and(|member| !self.grant_of(member).can_receive_directed_speech) {
            let message = format!("{} may not be addressed (canReceiveDirectedSpeech)", target.name);
            return Err(ProtocolError::new(ErrorCode::NotGranted, message));
        }
        Ok(target)
    }

    fn check_grant(&self, member: &Member, event: &ConversationEvent) -> Result<(), ProtocolError> {
        let grant = self.grant_of(member);
        let missing = match event.act {
            Act::Reaction if !grant.can_perform_own_shell_reactions => Some("canPerformOwnShellReactions"),
            // Neither says anything, unless it carries content of its own.
            Act::Reaction if event.content_type == ContentType::Text => None,
            Act::Leave if event.content_type == ContentType::Text && event.text().is_none() => None,
            Act::Invite if invited_agent(event).is_some() && !grant.can_access_host_tools => Some("canAccessHostTools"),
            // A draft is answered by the floor, which has already cancelled the turn of one who may not speak.
            _ => (!grant.can_speak && event.decision_id.is_none()).then_some("canSpeak"),
        };
        missing
            .map_or(Ok(()), |name| Err(ProtocolError::new(ErrorCode::NotGranted, format!("your grant lacks {name}"))))
    }
}

/// The agent that an `invite` with `{"agent": …}` brings in from the venue. One with words only asks its targets to speak.
fn invited_agent(event: &ConversationEvent) -> Option<AgentId> {
    event.content["agent"].as_str().filter(|_| event.act == Act::Invite)?.parse().ok()
}

/// Applies with or without a room, so that a firmware behaves the same at every venue.
pub(crate) fn check_size(event: &ConversationEvent) -> Result<(), ProtocolError> {
    let bytes = event.room_bytes();
    if bytes <= limits::EVENT_BYTES {
        return Ok(());
    }
    let message = format!(
        "this event would take {bytes} bytes in a Matrix room, where text counts twice, and the limit is {}",
        limits::EVENT_BYTES
    );
    Err(ProtocolError::new(ErrorCode::EventTooLarge, message))
}
