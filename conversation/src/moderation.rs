//! What a room's moderators do to the talk: putting agents out, deleting lines, and moving the host.

use stackchan_protocol::{
    AgentId, CancelReason, ConversationId, ErrorCode, EventKey, GatewayFrame, ParticipantId, ProtocolError, ToRoom,
};

use crate::{
    Conversation, Cue, Effect, Millis, host::Cause, recent::push_bounded, requests::id_of_quote, stage::caption_key,
    status::Announced, step::Step, wording,
};

/// How long a venue that was asked to host waits for the room to say that it does.
const HANDOVER_WAIT: Millis = 10_000;
/// Deletions that are kept for an agent that is away.
const MOST_TO_FORGET: usize = 200;

impl Conversation {
    /// Whether a moderator has put the agent, or this whole venue, out of the room.
    pub fn is_barred(&self, agent: &AgentId) -> bool {
        self.roster.is_shut_out || self.roster.barred.contains(agent)
    }

    /// This venue's agents that people in the room have invited.
    pub fn guests(&self) -> impl Iterator<Item = &AgentId> {
        self.roster.guests.iter()
    }

    /// Takes every agent of this venue out, for a venue that leaves the room.
    pub(crate) fn close(&mut self, step: &mut Step) {
        self.roster.guests.clear();
        self.put_out(step, Vec::new(), true);
        self.roster.is_shut_out = false;
        self.stop_sounding(step, CancelReason::Ended);
        self.playout.drop_waiting();
    }

    pub(crate) fn put_out(&mut self, step: &mut Step, agents: Vec<AgentId>, whole_venue: bool) {
        self.roster.guests.retain(|guest| !agents.contains(guest));
        self.roster.barred.extend(agents);
        self.roster.is_shut_out = whole_venue;
        let members = self.roster.local().map(|member| member.card.agent_id.clone());
        for agent in members.filter(|agent| self.is_barred(agent)).collect::<Vec<_>>() {
            self.remove(step, &agent);
            step.send(&agent, self.removal());
        }
    }

    pub(crate) fn removal(&self) -> GatewayFrame {
        GatewayFrame::Error(removed().in_conversation(self.id()))
    }

    pub(crate) fn readmit(&mut self, step: &mut Step, agent: AgentId) {
        self.roster.barred.remove(&agent);
        self.roster.guests.insert(agent.clone());
        if !self.has_member(&agent) && !self.has_ended() {
            self.roster.invited_at.insert(agent.clone(), step.now);
            step.effects.push(Effect::Invite(agent));
        }
    }

    pub(crate) fn redact(&mut self, step: &mut Step, key: &EventKey) {
        step.effects.push(Effect::Redact(key.clone()));
        // A person's line shares its id, and so its quote, with the request that the host opened for it.
        if key.event_id.as_str().starts_with('$') || !self.requests.has_its_quote_already(key) {
            let copies = self.venues.home.iter().flat_map(|home| copies_of(key, home));
            step.effects.extend(copies.map(Effect::Redact));
        }
        self.playout.drop_line(key);
        self.cue(step, || Some(Cue::Retract(caption_key(key))));
        if self.playout.sounding().is_some_and(|line| line.key() == *key) {
            self.stop_sounding(step, CancelReason::Redacted);
        }
        self.people.answered(std::slice::from_ref(&key.event_id));
        self.recent.redact(key);
        // A summary may quote it, so each agent gets a new one.
        self.announced = Announced::default();
        // A ghost that the gateway runs is there even while its shell is away.
        self.roster.local().for_each(|member| step.send(&member.card.agent_id, forget_frame(&self.setup.id, key)));
        self.owe_a_deletion(key);
        // An answer in the making could repeat what was deleted.
        let open = self.host.open.as_ref().map(|open| &open.id);
        let open = self.recent.decisions().find(|decision| Some(&decision.decision_id) == open);
        if open.is_some_and(|decision| decision.follows(key) || decision.answers.contains(&key.event_id)) {
            self.cancel_turn(step, CancelReason::Redacted);
            self.host.open = None;
            self.host.due.get_or_insert(Cause::TurnEnded);
        }
    }

    /// To each agent here that is away.
    pub(crate) fn owe_a_deletion(&mut self, key: &EventKey) {
        for member in self.roster.iter_mut().filter(|member| member.is_local() && !member.online) {
            push_bounded(&mut member.to_forget, key.clone(), MOST_TO_FORGET);
        }
    }

    pub(crate) fn tell_missed_deletions(&mut self, step: &mut Step, agent: &AgentId) {
        let missed = self.roster.agent_mut(agent).map(|member| std::mem::take(&mut member.to_forget));
        missed.into_iter().flatten().for_each(|key| step.send(agent, forget_frame(self.id(), &key)));
    }

    /// Every venue passes the wish on, since any of them may be the one that has the power to write it down.
    pub(crate) fn move_host(&mut self, step: &mut Step, venue: ParticipantId) {
        self.venues.asked_to_host_at = (venue == ParticipantId::host()).then_some(step.now);
        self.publish(step, ToRoom::MoveHost { venue });
    }

    pub(crate) fn watch_handover(&mut self, step: &mut Step) -> bool {
        let Some(asked_at) = self.venues.asked_to_host_at else { return false };
        let is_home = self.venues.is_home();
        if !is_home && !step.reached(asked_at + HANDOVER_WAIT + self.slack_of_home()) {
            return false;
        }
        self.venues.asked_to_host_at = None;
        let text = wording::handover_outcome(self.language(), self.venue_name(&ParticipantId::host()), is_home);
        self.commit_reply(step, &text);
        true
    }

    pub(crate) fn venue_name(&self, host: &ParticipantId) -> &str {
        self.pace.venues.iter().find(|venue| venue.host == *host).map_or("?", |venue| &venue.name)
    }
}

pub(crate) fn removed() -> ProtocolError {
    ProtocolError::new(ErrorCode::Removed, "you have been removed from this room; wait for a new invite")
}

/// The events in which the host may have repeated this one's words. They go when it is deleted.
pub fn copies_of(key: &EventKey, home: &ParticipantId) -> Vec<EventKey> {
    let of_home = |event_id| EventKey { sender: home.clone(), event_id };
    // The request that `!sc ask` opened has the id of the person's message.
    let request = key.event_id.as_str().starts_with('$').then(|| of_home(key.event_id.clone()));
    request.into_iter().chain([of_home(id_of_quote(key))]).collect()
}

fn forget_frame(conversation: &ConversationId, key: &EventKey) -> GatewayFrame {
    let (conversation_id, event_id, sender_id) = (conversation.clone(), key.event_id.clone(), key.sender.clone());
    GatewayFrame::Redact { conversation_id, event_id, sender_id }
}
