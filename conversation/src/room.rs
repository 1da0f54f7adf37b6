//! Taking in news from the room.

use stackchan_protocol::{
    CancelReason, Charter, ConversationEvent, EventKey, FromRoom, HostDecision, ParticipantId, Phase, RoomView, Steer,
};

use crate::{Conversation, Entry, Movement, chat::Typed, host::Cause, roster::Member, step::Step};

/// What arrives older than this, or of unknown age, is history.
const FRESH: u64 = 15_000;

impl Conversation {
    pub(crate) fn hear_room(&mut self, step: &mut Step, news: FromRoom, age: Option<u64>) {
        let venue = match &news {
            FromRoom::View { .. } | FromRoom::Command { .. } | FromRoom::Redacted { .. } | FromRoom::Invited { .. } => {
                None
            }
            FromRoom::Event { venue, .. } => venue.clone(),
            FromRoom::Decision { .. } => self.venues.home.clone(),
            FromRoom::Alive { venue, .. } => Some(venue.clone()),
        };
        let is_fresh = age.is_some_and(|age| age <= FRESH + self.pace.slack_of(venue.as_ref()));
        match &venue {
            Some(venue) if is_fresh => self.note_heard(step.now, venue),
            Some(venue) => self.venues.probe(venue),
            None => {}
        }
        match news {
            FromRoom::View { view } => self.see_room(step, *view),
            FromRoom::Event { mut event, .. } => {
                event.conversation_id = self.id().clone();
                let crossed_the_result = self.is_over() && event.is_line();
                (event.age_ms, event.late) = (age, crossed_the_result || (self.has_ended() && !event.notice));
                event.history = !is_fresh || self.has_expired(&event, step.now, step.now);
                self.vet(&mut event, venue.as_ref());
                self.weigh_move(step, &mut event, venue.as_ref());
                self.hear_event(step, &event, venue.as_ref());
                if !event.late {
                    self.follow_up_move(step, &event);
                }
            }
            FromRoom::Decision { mut decision } => {
                decision.conversation_id = self.id().clone();
                self.hear_decision(step, *decision, is_fresh, age.is_none());
            }
            FromRoom::Command { by, is_moderator, is_admin, text, mentioned, event_id } => {
                let by = self.as_known(&by, None);
                let typed = Typed { by, is_moderator, may_steer: is_moderator || is_admin, text, mentioned, event_id };
                if is_fresh { self.obey_person(step, &typed) } else { self.obey_person_late(step, &typed) }
            }
            FromRoom::Redacted { sender, event_id } => self.redact(step, &EventKey { sender, event_id }),
            FromRoom::Invited { agent, .. } => self.readmit(step, agent),
            FromRoom::Alive { venue, alive } => {
                self.hear_alive(step.now, &venue, &alive);
                if is_fresh && self.venues.is_home() && self.owes_a_sign(step.now, &venue, &alive) {
                    self.host.remind();
                }
            }
        }
    }

    pub(crate) fn hear_event(&mut self, step: &mut Step, event: &ConversationEvent, venue: Option<&ParticipantId>) {
        self.record(step, event, venue.and_then(|host| self.names.of_venue(host)));
        if event.late {
            return self.note_late(event);
        }
        if !event.history {
            self.deliver(step, event, step.now);
            self.take_effect(step, event);
            let mark = event.decision_id.as_ref().and_then(|id| id.parts()).map(|(_, mark)| mark);
            if self.venues.is_home() && mark.is_some_and(|mark| mark != self.setup.host_mark) {
                self.answer_stand_in(step.now, venue);
            }
            return;
        }
        // With no age, all that is known is that it came after the last thing heard from there.
        let last_heard = venue.map_or(0, |venue| self.venues.heard_at(venue)).max(1);
        self.deliver(step, event, event.age_ms.map_or(last_heard, |age| step.now.saturating_sub(age)));
        // It is not obeyed, but nothing more will come of its turn, and an end lasts.
        self.close_turn_ended_by(step.now, event);
        self.note_result(step, event);
        if event.steer == Some(Steer::End) {
            self.obey_agent(step, event);
        }
    }

    fn hear_decision(&mut self, step: &mut Step, decision: HostDecision, is_fresh: bool, may_be_awaited: bool) {
        step.record(Entry::Decision { decision: Box::new(decision.clone()) });
        if self.venues.is_home() || !self.host.note_decision_of_home(&decision.decision_id) {
            return;
        }
        if let Some(holders) = decision.seat_holders.clone() {
            self.hear_holders(step, holders);
        }
        let stops_the_talk = matches!(decision.phase, Phase::Resting | Phase::Paused | Phase::Ended);
        if is_fresh || (stops_the_talk && decision.selected_speaker.is_none()) {
            self.venues.stand_down();
            return self.adopt(step, decision);
        }
        if self.venues.standing_in() {
            return;
        }
        self.cancel_turn(step, CancelReason::NewerDecision);
        self.enter_phase(step, &decision);
        self.host.open = None;
        // A restart on the way took its age, so the home may still be waiting for this turn.
        let speaker = decision.selected_speaker.and_then(|speaker| speaker.id.local_agent());
        if let Some(agent) = speaker.filter(|_| may_be_awaited) {
            self.report_failure(step, &agent, decision.decision_id, CancelReason::Restarted);
        }
    }

    fn see_room(&mut self, step: &mut Step, view: RoomView) {
        self.put_out(step, view.removed, view.shut_out);
        if view.shut_out {
            return;
        }
        self.pace.venues = view.venues;
        if self.setup.charter.is_none() {
            let shown = view.charter.map(|charter| charter.charter().clone());
            self.adopt_charter(step, shown.unwrap_or_else(|| Charter::open(self.id().clone())));
            self.host.started &= self.charter.members.is_empty() || self.host.last_number > 0;
        }
        if let Some(host) = view.host.filter(|host| self.venues.home.as_ref() != Some(host)) {
            self.change_home(step, host);
        }
        self.roster.people = view.people;

        let has_left = |member: &&Member| !member.is_local() && view.agents.iter().all(|agent| agent.id != member.id);
        for participant in self.roster.iter().filter(has_left).map(Member::to_ref).collect::<Vec<_>>() {
            self.roster.remove(&participant.id);
            step.record(Entry::Presence { participant, movement: Movement::Left });
        }
        let mut newcomers = Vec::new();
        for agent in view.agents.into_iter().filter(|agent| agent.id.local_agent().is_none()) {
            if self.roster.get(&agent.id).and_then(|member| member.claim.as_ref()) != agent.seat.as_ref() {
                // Its venue learns from the next decision whether the seat is its own.
                self.host.remind();
            }
            if let Some(member) = self.roster.get_mut(&agent.id) {
                member.was_announced &= member.claim == agent.seat;
                member.card = agent.card;
                member.claim = agent.seat;
                member.venue = Some(agent.venue);
                continue;
            }
            if !self.roster.has_venue(&agent.venue.host) {
                self.venues.greet();
                self.host.remind();
            }
            newcomers.push(agent.id.clone());
            self.roster.add(Member::remote(agent, step.now));
        }
        self.roster.note_change();
        self.review_seats_and_names();
        for member in newcomers.iter().filter_map(|id| self.roster.get(id)) {
            step.record(Entry::Presence { participant: member.to_ref(), movement: Movement::Joined });
        }
        let home = self.venues.home.clone();
        self.venues.retain(|venue| self.roster.has_venue(venue) || home.as_ref() == Some(venue));
    }

    fn change_home(&mut self, step: &mut Step, home: ParticipantId) {
        self.cancel_turn(step, CancelReason::NewerDecision);
        self.venues.home = Some(home);
        self.seating.change_home(&self.charter);
        self.venues.stand_down();
        self.venues.expect_decision(step.now);
        self.host.open = None;
        self.host.due = (self.host.phase != Phase::Waiting).then_some(Cause::Reminder);
    }
}
