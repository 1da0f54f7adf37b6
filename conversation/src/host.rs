//! When the host decides, and what a decision does. `selection` says whom it picks.

use stackchan_protocol::{
    Act, CancelReason, Charter, ConversationEvent, DecisionId, HostDecision, HostRuntime, HostType, ParticipantId,
    Phase, ReasonCode, ToRoom,
};

use crate::{Conversation, Entry, Millis, selection::Choice, step::Step, wording};

/// After a failed turn, how long an agent is left alone.
const RETRY: Millis = 3_000;
/// The same, once it has failed [`BENCHED_AFTER`] turns in a row.
const BENCH: Millis = 60_000;
pub(crate) const BENCHED_AFTER: u32 = 3;

/// The course of the talk. Every venue tracks it, so that any can take over as host.
#[derive(Debug)]
pub(crate) struct Host {
    pub(crate) phase: Phase,
    /// The seats have been filled once, or the operator has said to start without.
    pub(crate) started: bool,
    pub(crate) topic: Option<String>,
    /// The highest number of any decision made or seen.
    pub(crate) last_number: u64,
    /// The number and mark of the newest decision from the home.
    pub(crate) last_of_home: Option<(u64, u32)>,
    pub(crate) open: Option<OpenTurn>,
    /// Lines since a person last spoke.
    pub(crate) robot_lines: u64,
    /// Turns since the last line.
    pub(crate) empty_turns: u64,
    pub(crate) resting_since: Millis,
    /// A decision is owed, even if it picks nobody.
    pub(crate) due: Option<Cause>,
    /// Whom the operator wants next.
    pub(crate) nominee: Option<ParticipantId>,
    /// The pause or the end that the next decision announces.
    pub(crate) wanted_phase: Option<Phase>,
}

#[derive(Debug)]
pub(crate) struct OpenTurn {
    pub(crate) id: DecisionId,
    pub(crate) speaker: ParticipantId,
    pub(crate) answers_person: bool,
    pub(crate) since: Millis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    TurnEnded,
    Timeout,
    Operator,
    /// Another venue does not know where the talk stands.
    Reminder,
}

impl Host {
    pub(crate) fn new(charter: &Charter) -> Self {
        Self {
            phase: Phase::Waiting,
            started: false,
            topic: charter.topics.first().cloned(),
            last_number: 0,
            last_of_home: None,
            open: None,
            robot_lines: 0,
            empty_turns: 0,
            resting_since: 0,
            due: None,
            nominee: None,
            wanted_phase: None,
        }
    }

    pub(crate) fn note_person(&mut self) {
        self.robot_lines = 0;
        self.empty_turns = 0;
    }

    /// Ends a rest or a pause.
    pub(crate) fn wake(&mut self) {
        self.note_person();
        self.phase = Phase::Talking;
    }

    /// Returns false for a decision that a newer one has overtaken. Another mark is another store, which counts anew.
    pub(crate) fn note_decision_of_home(&mut self, id: &DecisionId) -> bool {
        let Some((number, mark)) = id.parts() else { return true };
        if self.last_of_home.is_some_and(|(last, last_mark)| mark == last_mark && number <= last) {
            return false;
        }
        self.last_of_home = Some((number, mark));
        // Capped, so that no room can make the count overflow.
        self.last_number = self.last_number.max(number.min(u64::MAX / 2));
        true
    }

    /// Repeats the last word for a venue that missed it. While a turn is open, the next decision will do that.
    pub(crate) fn remind(&mut self) {
        if self.open.is_none() {
            self.due.get_or_insert(Cause::Reminder);
        }
    }
}

impl Conversation {
    pub(crate) fn run_host(&mut self, step: &mut Step) -> bool {
        self.people.forget_stale(step.now, self.charter.limits.turn_timeout_ms);
        let is_full = self.free_seats().next().is_none();
        self.host.started |= is_full;
        if !self.venues.hosting() {
            self.host.due = None;
            return false;
        }
        if self.host.open.is_some() && self.host.due.is_none() && !self.must_cut_in(step) {
            return false;
        }
        let rest_ends = self.charter.limits.rest_ms.map(|rest| self.host.resting_since + rest);
        if self.host.phase == Phase::Resting && rest_ends.is_some_and(|time| step.reached(time)) {
            self.host.wake();
        }
        let choice = self.choose(step);
        if choice.speaker.is_none() && choice.phase == self.host.phase && self.host.due.is_none() {
            return false;
        }
        self.decide(step, choice);
        true
    }

    /// Makes `decision` the one in force at this venue, whoever made it.
    pub(crate) fn adopt(&mut self, step: &mut Step, decision: HostDecision) {
        let reason = match decision.phase {
            Phase::Ended => CancelReason::Ended,
            Phase::Paused if decision.selected_speaker.is_none() => CancelReason::Stopped,
            _ if !decision.answers.is_empty() => CancelReason::PersonSpoke,
            _ => CancelReason::NewerDecision,
        };
        self.cancel_turn(step, reason);
        self.enter_phase(step, &decision);
        self.recent.note_decision(&decision);
        self.people.pick_up(&decision);
        self.host.open = None;
        let Some(speaker) = decision.selected_speaker.as_ref().map(|speaker| speaker.id.clone()) else { return };
        let turn_number = self.next_number();
        if let Some(member) = self.roster.get_mut(&speaker) {
            member.record.last_turn = turn_number;
        }
        // A line can overtake its own decision on the way here.
        if self.recent.lines().any(|line| self.recent.decision_behind(&line.event) == Some(&decision)) {
            return self.people.answered(&decision.answers);
        }
        let answers_person = !decision.answers.is_empty();
        self.host.open = Some(OpenTurn { id: decision.decision_id.clone(), speaker, answers_person, since: step.now });
        self.take_floor(step, decision);
    }

    /// The lasting effects of a decision, which apply however late it comes.
    pub(crate) fn enter_phase(&mut self, step: &mut Step, decision: &HostDecision) {
        if decision.phase == Phase::Resting && self.host.phase != Phase::Resting {
            self.host.resting_since = step.now;
        }
        if decision.phase == Phase::Talking && matches!(self.host.phase, Phase::Resting | Phase::Paused) {
            self.host.note_person();
        }
        self.host.phase = decision.phase;
        self.host.topic.clone_from(&decision.topic);
        if self.has_ended() {
            self.playout.drop_waiting();
            self.people.clear();
        }
    }

    pub(crate) fn count_line(&mut self, line: &ConversationEvent) {
        self.host.robot_lines += 1;
        self.host.empty_turns = 0;
        if let Some(decision) = self.recent.decision_behind(line) {
            self.people.answered(&decision.answers);
        }
        self.roster.iter_mut().for_each(|member| member.record.passed = false);
    }

    /// Closes the open turn, if `event` is its speaker's answer. Any other event decides nothing.
    pub(crate) fn close_turn_ended_by(&mut self, now: Millis, event: &ConversationEvent) {
        let is_its_answer =
            |open: &mut OpenTurn| event.decision_id.as_ref() == Some(&open.id) && event.sender.id == open.speaker;
        if self.host.open.take_if(is_its_answer).is_none() {
            return;
        }
        let timed_out = event.act == Act::Failure && event.content["reason"] == "timeout";
        self.host.due = Some(if timed_out { Cause::Timeout } else { Cause::TurnEnded });
        self.host.empty_turns += u64::from(!event.is_line());
        self.venues.expect_decision(now);
        let Some(record) = self.roster.get_mut(&event.sender.id).map(|member| &mut member.record) else { return };
        if event.act == Act::Failure {
            record.misses += 1;
            record.retry_at = now + if record.misses >= BENCHED_AFTER { BENCH } else { RETRY };
        } else {
            record.misses = 0;
            record.passed = !event.is_line();
        }
    }

    /// Whether the open turn must give way to a person who waits.
    fn must_cut_in(&mut self, step: &mut Step) -> bool {
        let answers_person = self.host.open.as_ref().is_some_and(|open| open.answers_person);
        !answers_person && self.people.waiting().next().is_some() && self.answer_people(step).is_some()
    }

    fn decide(&mut self, step: &mut Step, choice: Choice) {
        let cause = self.host.due.take();
        (self.host.nominee, self.host.wanted_phase) = (None, None);
        self.host.last_number += 1;
        let id = DecisionId::new(self.host.last_number, self.setup.host_mark);
        let reason = match (choice.reason, cause) {
            (ReasonCode::LongestSilent, Some(Cause::Timeout)) => ReasonCode::Timeout,
            (reason, _) => reason,
        };
        let mut decision = HostDecision::new(id, self.id().clone(), reason);
        (decision.host_type, decision.host_runtime) = self.host_kind();
        decision.selected_speaker = choice.speaker;
        decision.target_participants = choice.addressees;
        decision.answers = choice.answers;
        decision.phase = choice.phase;
        decision.topic.clone_from(&self.host.topic);
        decision.stand_in = self.venues.standing_in();
        decision.visible_utterance = choice.silence.map(|silence| wording::silence(self.language(), &silence));
        decision.after = self.recent.last_line().map(|line| line.event_id.clone());
        decision.after_sender = self.recent.last_line().map(|line| line.sender.id.clone());
        decision.non_speaking_reactions = self.plan_reactions(&decision);

        step.record(Entry::Decision { decision: Box::new(decision.clone()) });
        if !decision.stand_in {
            self.publish(step, ToRoom::Decision { decision: Box::new(decision.clone()) });
        }
        let is_news = decision.phase != self.host.phase && decision.phase != Phase::Waiting;
        if let Some(text) = decision.visible_utterance.as_deref().filter(|_| is_news) {
            self.commit_notice(step, text);
        }
        self.adopt(step, decision);
    }

    /// Who decides, and where that runs.
    pub fn host_kind(&self) -> (HostType, HostRuntime) {
        let kind = self.charter.host.kind;
        (kind, if kind == HostType::Operator { HostRuntime::OperatorConsole } else { HostRuntime::Edge })
    }
}
