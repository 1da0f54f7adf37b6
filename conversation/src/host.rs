//! When the host decides, and what a decision does. `selection` says whom it picks.

use stackchan_protocol::{
    Act, AgentId, CancelReason, ConversationEvent, DecisionId, EventKey, HostDecision, ParticipantId, ParticipantRef,
    Phase, ReasonCode,
};

use crate::{Conversation, Millis, choice::Silence, roster::TurnRecord, step::Step};

/// After a failed turn, how long an agent is left alone.
const RETRY: Millis = 3_000;
/// The same, once it has failed [`BENCHED_AFTER`] turns in a row.
const BENCH: Millis = 60_000;
pub(crate) const BENCHED_AFTER: u32 = 3;

/// The course of the talk. Every venue tracks it, so that any can take over as host.
#[derive(Debug, Default)]
pub(crate) struct Host {
    pub(crate) phase: Phase,
    /// The seats have been filled once, or the operator has said to start without.
    pub(crate) started: bool,
    /// The highest number of any decision made or seen.
    pub(crate) last_number: u64,
    /// The number and mark of the newest decision from the home.
    pub(crate) last_of_home: Option<(u64, u32)>,
    pub(crate) open: Option<OpenTurn>,
    /// Why its own last decision picked nobody.
    pub(crate) silence: Option<Silence>,
    /// Lines since a person last spoke.
    pub(crate) robot_lines: u64,
    /// Turns since the last line.
    pub(crate) empty_turns: u64,
    pub(crate) resting_since: Millis,
    /// A decision is owed, even if it picks nobody.
    pub(crate) due: Option<Cause>,
    /// Who must be next, and why.
    pub(crate) nominee: Option<(ParticipantId, ReasonCode)>,
    /// The pause or the end that the next decision announces.
    pub(crate) wanted_phase: Option<Phase>,
    /// The talk ends once what has been released has been said.
    pub(crate) is_closing: bool,
    /// The line with which a judge has ended the talk, until the host has said so.
    pub(crate) result: Option<EventKey>,
    /// The agent whose turn gave data, if no line has come since.
    pub(crate) gave_data: Option<ParticipantId>,
    /// A seat paused the talk, so a seat may start it again. It cannot undo a person's pause.
    pub(crate) is_paused_by_seat: bool,
    /// The last speaker whom a safety rule stopped.
    pub(crate) last_stopped: Option<ParticipantRef>,
}

#[derive(Debug)]
pub(crate) struct OpenTurn {
    pub(crate) id: DecisionId,
    pub(crate) speaker: ParticipantId,
    pub(crate) answers_person: bool,
    /// The operator or a moderator chose the speaker.
    pub(crate) was_named: bool,
    /// The speaker's, if that is another.
    pub(crate) venue: Option<ParticipantId>,
    pub(crate) since: Millis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    TurnEnded,
    Timeout,
    Safety,
    Operator,
    /// Another venue does not know where the talk stands.
    Reminder,
}

impl Host {
    pub(crate) fn new() -> Self {
        Self { phase: Phase::Waiting, ..Self::default() }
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

    pub(crate) fn close(&mut self) {
        self.is_closing = true;
        self.due = Some(Cause::Operator);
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

impl TurnRecord {
    pub(crate) fn miss(&mut self, now: Millis) {
        self.misses += 1;
        self.retry_at = now + if self.misses >= BENCHED_AFTER { BENCH } else { RETRY };
    }

    pub(crate) fn bench(&mut self, now: Millis) {
        self.misses = self.misses.max(BENCHED_AFTER);
        self.miss(now);
    }
}

impl Conversation {
    pub(crate) fn run_host(&mut self, step: &mut Step) -> bool {
        let longest_turn = self.roster.iter().map(|member| self.turn_timeout_of(member)).max();
        self.people.forget_stale(step.now, longest_turn.unwrap_or(self.charter.limits.turn_timeout_ms));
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
        // A silence in the midst of talk is news each time. The others are news only as the phase changes.
        let is_old_news = choice.phase == self.host.phase
            && choice.speaker.is_none()
            && (choice.phase != Phase::Talking || choice.silence == self.host.silence);
        if is_old_news && self.host.due.is_none() {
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
            _ if !decision.answers.is_empty() || decision.bid_window_ms.is_some() => CancelReason::PersonSpoke,
            _ => CancelReason::NewerDecision,
        };
        self.cancel_turn(step, reason);
        self.enter_phase(step, &decision);
        self.show_silence(step, &decision);
        self.recent.note_decision(&decision);
        self.people.pick_up(&decision);
        self.open_call(step.now, &decision);
        self.venues.expect_decision(step.now.saturating_add(decision.wait_ms.unwrap_or(0).min(u64::from(u32::MAX))));
        self.host.open = None;
        let Some(speaker) = decision.selected_speaker.as_ref().map(|speaker| speaker.id.clone()) else { return };
        let turn_number = self.next_number();
        for member in self.roster.iter_mut() {
            member.record.turns_waited += 1;
            if member.id == speaker {
                (member.record.last_turn, member.record.turns_waited, member.record.hand) = (turn_number, 0, None);
            }
        }
        // A line can overtake its own decision on the way here.
        if self.recent.lines().any(|line| self.recent.decision_behind(&line.event) == Some(&decision)) {
            return self.people.answered(&decision.answers);
        }
        self.host.open = Some(OpenTurn {
            id: decision.decision_id.clone(),
            venue: self.roster.get(&speaker).and_then(|member| member.venue_host().cloned()),
            speaker,
            answers_person: !decision.answers.is_empty(),
            was_named: decision.reason_code == ReasonCode::ManualOverride,
            since: step.now,
        });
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
        self.weigh_result(decision);
        if !self.venues.hosting() {
            self.follow_topic(decision.topic.as_ref());
        }
        if self.has_ended() {
            self.host.is_closing = false;
            self.playout.drop_waiting();
            self.people.clear();
        }
    }

    pub(crate) fn raise_hand(&mut self, agent: &AgentId) {
        let number = self.next_number();
        if !self.venues.hosting() || !self.roster.agent(agent).is_some_and(|member| self.can_take_turn(member)) {
            return;
        }
        if let Some(record) = self.roster.agent_mut(agent).map(|member| &mut member.record) {
            (record.hand, record.passed, record.retry_at) = (record.hand.or(Some(number)), false, 0);
        }
        if self.host.phase == Phase::Resting {
            self.host.wake();
        }
    }

    /// Counts an agent's line, or the data that it has given in its turn.
    pub(crate) fn count_contribution(&mut self, event: &ConversationEvent) {
        self.host.robot_lines += 1;
        self.host.empty_turns = 0;
        self.host.gave_data = (!event.is_line()).then(|| event.sender.id.clone());
        self.topics.count_line();
        if let Some(decision) = self.recent.decision_behind(event) {
            self.people.answered(&decision.answers);
        }
        self.roster.iter_mut().for_each(|member| member.record.passed = false);
    }

    /// Closes the open turn, if `event` is its speaker's answer. Any other event decides nothing.
    pub(crate) fn close_turn_ended_by(&mut self, now: Millis, event: &ConversationEvent) {
        let is_its_answer =
            |open: &mut OpenTurn| event.decision_id.as_ref() == Some(&open.id) && event.sender.id == open.speaker;
        let Some(turn) = self.host.open.take_if(is_its_answer) else { return };
        if !is_a_contribution(event) {
            self.note_empty_turn(now, &turn);
        }
        let is_a_miss = event.act == Act::Failure && event.request.is_none();
        let cause = match event.content["reason"].as_str().filter(|_| is_a_miss) {
            Some("timeout") => Cause::Timeout,
            Some("safety") => Cause::Safety,
            _ => Cause::TurnEnded,
        };
        if cause == Cause::Safety {
            self.host.last_stopped = Some(event.sender.clone());
        }
        self.host.due = Some(cause);
        self.host.empty_turns += u64::from(!is_a_contribution(event));
        self.venues.expect_decision(now);
        let Some(record) = self.roster.get_mut(&event.sender.id).map(|member| &mut member.record) else { return };
        if is_a_miss {
            record.miss(now);
        } else {
            (record.misses, record.passed) = (0, !is_a_contribution(event));
        }
    }

    /// Whether the open turn must give way to a person who waits.
    fn must_cut_in(&mut self, step: &mut Step) -> bool {
        let answers_person = self.host.open.as_ref().is_some_and(|open| open.answers_person);
        !answers_person && self.answer_people(step).is_some()
    }
}

/// Whether an agent's event adds to the talk, rather than lets a turn go.
pub(crate) fn is_a_contribution(event: &ConversationEvent) -> bool {
    let lets_go = matches!(event.act, Act::Refuse | Act::Failure | Act::Leave) || event.content.is_null();
    event.is_line() || (event.decision_id.is_some() && !lets_go)
}
