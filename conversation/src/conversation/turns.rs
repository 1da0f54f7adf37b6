//! The way of an event and of a decision through the parts.

use stackchan_protocol::{
    Act, AgentId, CancelReason, ConversationEvent, DecisionId, Draft, GatewayFrame, HostDecision, ParticipantId,
    ParticipantKind, Phase, ProtocolError, Steer, Text, ToRoom,
};

use super::Conversation;
use crate::{
    Actor, Effect, Entry, asides,
    commands::{deeds, obey::Steering, seat},
    floor::{self, Due},
    host::{addressing, choice::Choice, decision},
    live::{self, LiveLine},
    membership,
    rules::{drafts, follow_ups, heard_moves, moves, reading, request_cards, safety},
    signs,
    step::Step,
    voice::reactions,
};

impl Conversation {
    /// Takes in an event of this venue: records it, sends it to the room, and lets it take its course.
    pub(super) fn commit(&mut self, step: &mut Step, mut event: ConversationEvent) {
        self.yield_to(step, &event);
        event.previous_event_id = self.scene.recent.last_event_id().cloned();
        event.age_ms = Some(0);
        let stays_here =
            event.private || event.interruption.is_some() || (event.notice && self.scene.venues.standing_in());
        if !stays_here {
            let mentions = addressing::people_spoken_to(&self.scene, &self.host.turns, &event);
            self.scene.publish(step, ToRoom::Event { event: Box::new(event.clone()), mentions });
        }
        if event.private {
            asides::send_private(&mut self.scene, &event);
        }
        self.scene.record(step, &event, None);
        heard_moves::note_move(&mut self.scene, step, &event);
        reading::deliver(&self.scene, step, &event, step.now);
        self.take_effect(step, &event);
        self.follow_up_move(step, &event);
    }

    pub(super) fn commit_notice(&mut self, step: &mut Step, text: &Text) {
        let notice = self.scene.new_notice(step, text);
        self.commit(step, notice);
    }

    /// Takes in an event from the room, which has been vetted.
    pub(super) fn hear_event(&mut self, step: &mut Step, event: &ConversationEvent, venue: Option<&ParticipantId>) {
        self.yield_to(step, event);
        self.scene.record(step, event, venue.and_then(|host| self.scene.names.of_venue(host)));
        if event.late {
            return self.unheard.note_late(event);
        }
        if event.history {
            return self.hear_history(step, event, venue);
        }
        reading::deliver(&self.scene, step, event, step.now);
        self.take_effect(step, event);
        let mark = event.decision_id.as_ref().and_then(|id| id.parts()).map(|(_, mark)| mark);
        if self.scene.venues.is_home() && mark.is_some_and(|mark| mark != self.scene.terms.host_mark()) {
            signs::answer_stand_in(&self.scene, &mut self.host.course, step.now, venue);
        }
    }

    /// Takes in an event from before a restart.
    pub(super) fn recall(&mut self, step: &mut Step, event: &ConversationEvent) {
        if event.deed.is_some() {
            if deeds::is_a_reopening(event) {
                self.host.begin_again(&mut self.scene);
            }
            return;
        }
        self.scene.recent.note_event(event);
        self.visitors.recall(event);
        if event.redacted {
            // It may have been deleted while the gateway was stopped.
            self.scene.roster.owe_a_deletion(&event.key());
        }
        if event.is_line() && !event.history && !event.late && !event.is_between_people() {
            self.note_for_latecomers(event);
            self.scene.recent.note_line(self.host.read_line(&self.scene, step, event, 0));
            let number = step.next_number();
            if self.scene.roster.get(&event.sender.id).is_some() {
                self.host.turns.recall(&event.sender.id, number);
            }
        }
    }

    pub(super) fn follow_up_move(&mut self, step: &mut Step, event: &ConversationEvent) {
        for notice in request_cards::after_move(&self.scene, step, event) {
            self.scene.publish(step, ToRoom::Event { event: Box::new(notice), mentions: Vec::new() });
        }
        if let Some(refusal) = follow_ups::refusal_of_withheld_tool(&self.scene, step, event) {
            self.commit(step, refusal);
        }
        if let Some(notice) = follow_ups::call_for_approval(&self.scene, step, event) {
            self.commit(step, notice);
        }
    }

    pub(super) fn submit(&mut self, step: &mut Step, agent: &AgentId, draft: Draft) -> Result<(), ProtocolError> {
        let Self { scene, host, floor, voice, .. } = self;
        if floor.holds_already(agent, &draft)? {
            return Ok(());
        }
        if host.course.is_over() && !draft.decision_id.as_ref().is_some_and(|id| floor.was_cancelled(id)) {
            return Err(drafts::ended());
        }
        let event = drafts::check(scene, step.now, agent, draft, |event| host.mark_bid(scene, step.now, event))?;
        if let Some(live) = self.live.as_mut().filter(|live| live.is_turn_of(&event)) {
            let is_answered_by_the_end = live.has_id_of(&event);
            let reason = live.grow(scene, voice, step, event.clone()).err();
            self.end_live(step, reason);
            if is_answered_by_the_end {
                return Ok(());
            }
        }
        if event.decision_id.is_some() {
            return self.floor.take_draft(&self.scene, &mut self.voice, step, self.host.course.phase(), event);
        }
        drafts::check_unasked(&self.scene, &event, self.host.course.is_paused_by_person())?;
        self.accept(step, agent, event);
        Ok(())
    }

    pub(super) fn submit_partial(
        &mut self,
        step: &mut Step,
        agent: &AgentId,
        draft: Draft,
    ) -> Result<(), ProtocolError> {
        let Self { scene, host, floor, voice, live, .. } = self;
        let start = drafts::check(scene, step.now, agent, draft, |_| {})?;
        match live.as_mut().filter(|live| live.is_turn_of(&start)) {
            None => floor.take_partial(scene, voice, step, host.course.phase(), start),
            Some(live) => {
                if let Err(reason) = live.grow(scene, voice, step, start) {
                    self.end_live(step, Some(reason));
                }
            }
        }
        Ok(())
    }

    pub(super) fn run_live(&mut self, step: &mut Step) -> bool {
        let Some(live) = &self.live else { return false };
        let is_overtaken = self.scene.venues.hosting() && self.host.course.owes_a_decision();
        let reason =
            live.reason_to_end(&self.scene, &self.voice, step).or(is_overtaken.then_some(CancelReason::NewerDecision));
        if reason.is_some() {
            self.end_live(step, reason);
        }
        reason.is_some()
    }

    /// Records the line that is being said while it is written, if there is one. With a `reason`, it is not whole.
    pub(super) fn end_live(&mut self, step: &mut Step, reason: Option<CancelReason>) {
        let Some(live) = self.live.take() else { return };
        let agent = live.agent().clone();
        let mut line = live.end(&self.scene, &mut self.voice, step, reason);
        if moves::fill_in_move(&self.scene, &mut line).is_err() {
            // Its words have been said all the same.
            line.request = None;
        }
        self.floor.end_live(reason.unwrap_or(CancelReason::NewerDecision));
        let said = line.text().unwrap_or_default();
        let notice = reason.map(|reason| live::interruption_notice(&self.scene, step, &line, said, reason));
        self.accept(step, &agent, line);
        if let Some(notice) = notice {
            self.commit(step, notice);
        }
    }

    pub(super) fn run_floor(&mut self, step: &mut Step) -> bool {
        let Self { scene, host, floor, voice, .. } = self;
        match floor.due(scene, voice, step, host.course.phase(), host.people().hold_until()) {
            None => return false,
            Some(Due::Fail(agent, reason)) => self.fail_turn_of(step, &agent, reason),
            Some(Due::Offer(agent)) => {
                let timeout = scene.roster.agent(&agent).map_or(0, |speaker| host.turn_timeout_of(scene, speaker));
                floor.offer(scene, voice, step, timeout);
            }
            Some(Due::Release) => self.release(step),
            Some(Due::CutShort) => floor.cut_short(scene, voice, step, host.course.phase()),
            Some(Due::Begin) => {
                if let Some((start, deadline)) = floor.go_live() {
                    voice.begin(scene, step, host.course.phase(), &start);
                    self.live = LiveLine::new(start, deadline);
                }
            }
        }
        true
    }

    pub(super) fn run_call(&mut self, step: &mut Step) -> bool {
        let Some(tender) = self.host.take_tender(&self.scene, step.now) else { return false };
        for member in tender.asked(&self.scene) {
            match tender.put_to(&self.scene, step, &member) {
                // Only a host elsewhere needs to be told that it need not wait.
                Some(bid) if bid.act == Act::Refuse && self.scene.venues.hosting() => {
                    self.host.hear_agent(&self.scene, step.now, &bid)
                }
                Some(bid) => self.commit(step, bid),
                None => {}
            }
        }
        true
    }

    pub(super) fn run_host(&mut self, step: &mut Step) -> bool {
        // The next turn follows this line, so it waits until that is whole.
        if self.live.is_some() {
            return false;
        }
        let Some(choice) = self.host.choose(&self.scene, step, self.voice.air(&self.scene)) else { return false };
        self.decide(step, &choice);
        true
    }

    /// Makes `decision` the one in force at this venue, whoever made it.
    pub(super) fn adopt(&mut self, step: &mut Step, decision: HostDecision) {
        self.abandon_turn(step, decision::reason_to_cancel_for(&decision));
        self.enter_phase(step, &decision);
        self.voice.show_silence(&self.scene, step, &decision);
        self.scene.recent.note_decision(&decision);
        self.scene.digest.note_topic(decision.topic.as_ref());
        self.scene
            .venues
            .expect_decision(step.now.saturating_add(decision.wait_ms.unwrap_or(0).min(u64::from(u32::MAX))));
        if self.host.adopt(&self.scene, step, &decision) {
            self.floor.take(step.now, decision);
        }
    }

    pub(super) fn enter_phase(&mut self, step: &mut Step, decision: &HostDecision) {
        if self.host.course.has_ended() && decision.phase != Phase::Ended {
            self.host.begin_again(&mut self.scene);
        }
        self.host.enter_phase(&self.scene, step.now, decision);
        if self.host.course.has_ended() {
            self.voice.drop_waiting();
        }
    }

    /// The host no longer waits for the open turn, and an agent here that holds it is told.
    pub(super) fn abandon_turn(&mut self, step: &mut Step, reason: CancelReason) {
        self.withdraw(step, reason);
        self.host.course.give_up_turn();
    }

    pub(super) fn report_failure(&mut self, step: &mut Step, agent: &AgentId, turn: DecisionId, reason: CancelReason) {
        let failure = floor::failure(&self.scene, step, agent, turn, reason);
        self.commit(step, failure);
    }

    /// Takes an agent of this venue out of every part.
    pub(super) fn remove(&mut self, step: &mut Step, agent: &AgentId) {
        self.fail_turn_of(step, agent, CancelReason::Left);
        self.voice.cut_shell(&self.scene, step, agent, CancelReason::Left);
        self.voice.forget(agent);
        self.announcer.forget_grant(agent);
        membership::leave(&mut self.scene, &mut self.host, step, agent);
    }

    pub(super) fn steering(&mut self, actor: Actor) -> Steering<'_> {
        Steering { scene: &mut self.scene, host: &mut self.host, voice: &mut self.voice, actor }
    }

    fn withdraw(&mut self, step: &mut Step, reason: CancelReason) {
        self.end_live(step, Some(reason));
        self.floor.withdraw(&self.scene, &mut self.voice, step, reason);
    }

    /// It comes before the person's line is recorded, since the robot's words came first.
    pub(super) fn yield_to(&mut self, step: &mut Step, event: &ConversationEvent) {
        if !live::must_yield(&self.scene, &self.voice, event) {
            return;
        }
        if self.live.is_some() {
            return self.end_live(step, Some(CancelReason::PersonSpoke));
        }
        if let Some(said) = self.voice.stop_after_sentence()
            && let Some(line) = self.voice.sounding()
        {
            let notice = live::interruption_notice(&self.scene, step, line, &said, CancelReason::PersonSpoke);
            self.commit(step, notice);
        }
    }

    /// What a fresh event does to the talk, wherever it came from.
    pub(super) fn take_effect(&mut self, step: &mut Step, event: &ConversationEvent) {
        if event.is_line() && event.is_between_people() {
            // It is said, but no turn follows it or answers it.
            return self.voice.queue(&self.scene, step, self.host.course.phase(), event);
        }
        self.note_for_latecomers(event);
        let Self { scene, host, voice, .. } = self;
        if event.is_line() {
            let line = host.read_line(scene, step, event, step.now);
            scene.recent.note_line(line.clone());
            voice.queue(scene, step, host.course.phase(), event);
            if event.sender.kind == ParticipantKind::Person && host.hear_person(scene, line) {
                scene.venues.expect_decision(step.now);
            }
        }
        if event.notice && !event.answers.is_empty() {
            voice.show_apology(scene, step, event);
        }
        if event.sender.kind == ParticipantKind::Agent {
            host.hear_agent(scene, step.now, event);
            voice.show_reaction(step, event);
            host.close_turn_ended_by(scene, step.now, voice.air(scene), event);
            self.obey_agent(step, event);
            self.take_result(step, event);
        }
    }

    fn note_for_latecomers(&mut self, event: &ConversationEvent) {
        if event.is_line() && !safety::is_withheld(&self.scene, event) {
            self.scene.digest.hear(event);
        }
    }

    /// It is not obeyed, but nothing more will come of its turn, and an end lasts.
    fn hear_history(&mut self, step: &mut Step, event: &ConversationEvent, venue: Option<&ParticipantId>) {
        let Self { scene, host, voice, .. } = self;
        // With no age, all that is known is that it came after the last thing heard from there.
        let last_heard = venue.map_or(0, |venue| scene.venues.heard_at(venue)).max(1);
        reading::deliver(scene, step, event, event.age_ms.map_or(last_heard, |age| step.now.saturating_sub(age)));
        host.close_turn_ended_by(scene, step.now, voice.air(scene), event);
        self.take_result(step, event);
        if event.steer == Some(Steer::End) {
            self.obey_agent(step, event);
        }
    }

    fn obey_agent(&mut self, step: &mut Step, event: &ConversationEvent) {
        if let Err(why) = seat::obey(&mut self.steering(Actor::Seat), step, event) {
            self.commit_notice(step, &why.text());
        }
    }

    fn take_result(&mut self, step: &mut Step, event: &ConversationEvent) {
        if self.host.take_result(&self.scene, event) {
            self.withdraw(step, CancelReason::Ended);
        }
    }

    /// Acknowledges and commits an agent's event.
    fn accept(&mut self, step: &mut Step, agent: &AgentId, event: ConversationEvent) {
        let is_leaving = event.act == Act::Leave;
        step.send(agent, GatewayFrame::ack(&event));
        if let Some(invited) = drafts::invited_agent(&event) {
            step.push(Effect::Invite(invited));
        }
        self.commit(step, event);
        if is_leaving {
            self.remove(step, agent);
        }
    }

    fn release(&mut self, step: &mut Step) {
        let Some((agent, turn, mut event)) = self.floor.release(step.now) else { return };
        // Its request may have moved on while it was held.
        let checked = moves::fill_in_move(&self.scene, &mut event);
        if !event.is_line() || checked.is_err() {
            self.voice.end_reservation(&self.scene, step, &agent);
        }
        match checked {
            Ok(()) => self.accept(step, &agent, event),
            Err(why) => {
                step.refuse(&agent, why.about_event(&event.event_id));
                self.report_failure(step, &agent, turn, CancelReason::Expired);
            }
        }
    }

    /// Withdraws the agent's turn, if it has one, and tells the host.
    pub(super) fn fail_turn_of(&mut self, step: &mut Step, agent: &AgentId, reason: CancelReason) {
        let Some(turn) = self.floor.decision_for(agent) else { return };
        if self.live.is_some() {
            return self.end_live(step, Some(reason));
        }
        self.withdraw(step, reason);
        self.report_failure(step, agent, turn, reason);
    }

    fn decide(&mut self, step: &mut Step, choice: &Choice) {
        let (mut decision, spoken) = self.host.draw_up(&self.scene, step.now, self.voice.air(&self.scene), choice);
        if let Some(words) = &spoken {
            let mut line = step.new_event(self.scene.host_ref(), Act::HostPrompt, words.as_str().into());
            line.targets.extend(choice.speaker.clone());
            self.commit(step, line);
        }
        let stops = decision.phase != self.host.course.phase()
            && matches!(decision.phase, Phase::Resting | Phase::Paused | Phase::Ended);
        let needs_a_notice = stops && spoken.is_none();
        decision::complete(&self.scene, choice, &mut decision, spoken);
        decision.non_speaking_reactions = reactions::plan_reactions(&self.scene, &decision);
        step.record(Entry::Decision { decision: Box::new(decision.clone()) });
        if !decision.stand_in {
            self.scene.publish(step, ToRoom::Decision { decision: Box::new(decision.clone()) });
        }
        if needs_a_notice && let Some(words) = &decision.visible_utterance {
            self.commit_notice(step, &Text::verbatim(words));
        }
        self.adopt(step, decision);
    }
}
