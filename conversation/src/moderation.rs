//! What a room's moderators do to the talk: putting agents out, deleting lines, and moving the host.

use stackchan_protocol::{
    AgentId, CancelReason, ErrorCode, EventKey, GatewayFrame, ParticipantId, ProtocolError, ToRoom,
};

use crate::{Conversation, Cue, Effect, Millis, host::Cause, stage::caption_key, step::Step, wording};

/// How long a venue that was asked to host waits for the room to say that it does.
const HANDOVER_WAIT: Millis = 10_000;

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
        // The request that `!sc ask` opened repeats the person's words under the same id.
        if let Some(home) = self.venues.home.clone().filter(|_| key.event_id.as_str().starts_with('$')) {
            step.effects.push(Effect::Redact(EventKey { sender: home, event_id: key.event_id.clone() }));
        }
        self.playout.drop_line(key);
        self.cue(step, || Some(Cue::Retract(caption_key(key))));
        if self.playout.sounding().is_some_and(|line| line.key() == *key) {
            self.stop_sounding(step, CancelReason::Redacted);
        }
        self.people.answered(std::slice::from_ref(&key.event_id));
        self.recent.redact(key);
        for member in self.roster.connected() {
            let (conversation_id, event_id, sender_id) = (self.id().clone(), key.event_id.clone(), key.sender.clone());
            step.send(&member.card.agent_id, GatewayFrame::Redact { conversation_id, event_id, sender_id });
        }

        // An answer in the making could repeat what was deleted.
        let open = self.host.open.as_ref().map(|open| &open.id);
        let open = self.recent.decisions().find(|decision| Some(&decision.decision_id) == open);
        if open.is_some_and(|decision| decision.follows(key) || decision.answers.contains(&key.event_id)) {
            self.cancel_turn(step, CancelReason::Redacted);
            self.host.open = None;
            self.host.due.get_or_insert(Cause::TurnEnded);
        }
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
