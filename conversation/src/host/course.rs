//! The course of the talk. Every venue tracks it, so that any can take over as host.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    Act, ConversationEvent, DecisionId, EventKey, HostDecision, ParticipantId, ParticipantRef, Phase, ReasonCode,
};

use super::choice::{Choice, Silence};
use crate::Millis;

/// Turns in a row with no line that are always allowed, however few lines are.
const FEWEST_EMPTY_TURNS: u64 = 8;

#[derive(Debug, Default)]
pub(crate) struct Course {
    kept: Kept,
    open: Option<OpenTurn>,
    /// Why its own last decision picked nobody.
    silence: Option<Silence>,
    /// Turns since the last line.
    empty_turns: u64,
    resting_since: Millis,
    /// A decision is owed, even if it picks nobody.
    due: Option<Cause>,
    /// Who must be next, and why.
    nominee: Option<(ParticipantId, ReasonCode)>,
    /// The pause or the end that the next decision announces.
    wanted_phase: Option<Phase>,
    /// The line with which a judge has ended the talk, until the host has said so.
    result: Option<EventKey>,
    /// The agent whose turn gave data, if no line has come since.
    gave_data: Option<ParticipantId>,
    /// A seat paused the talk, so a seat may start it again. It cannot undo a person's pause.
    is_paused_by_seat: bool,
    /// The last speaker whom a safety rule stopped.
    last_stopped: Option<ParticipantRef>,
}

/// What outlives a restart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Kept {
    phase: Phase,
    /// The seats have been filled once, or the operator has said to start without.
    started: bool,
    /// The talk ends once what has been released has been said.
    closing: bool,
    /// The highest number of any decision made or seen.
    last_number: u64,
    /// The number and mark of the newest decision from the home.
    last_of_home: Option<(u64, u32)>,
    /// Lines since a person last spoke.
    robot_lines: u64,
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

impl Kept {
    /// For a new conversation in the same record, where no number may be given twice.
    pub(crate) fn afresh(&self) -> Self {
        Self { phase: Phase::Waiting, last_number: self.last_number, ..Self::default() }
    }
}

impl Course {
    pub(super) fn new(now: Millis, kept: Kept) -> Self {
        Self { kept, resting_since: now, ..Self::default() }
    }

    pub(crate) fn kept(&self) -> &Kept {
        &self.kept
    }

    pub(crate) fn phase(&self) -> Phase {
        self.kept.phase
    }

    pub(crate) fn has_started(&self) -> bool {
        self.kept.started
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.phase() == Phase::Ended
    }

    /// It has ended, or a result has been given and the host's word is all that is missing.
    pub(crate) fn is_over(&self) -> bool {
        self.has_ended() || self.result.is_some()
    }

    pub(crate) fn is_paused_by_person(&self) -> bool {
        self.phase() == Phase::Paused && !self.is_paused_by_seat
    }

    pub(crate) fn open(&self) -> Option<&OpenTurn> {
        self.open.as_ref()
    }

    pub(crate) fn last_stopped(&self) -> Option<&ParticipantRef> {
        self.last_stopped.as_ref()
    }

    pub(crate) fn owes_a_decision(&self) -> bool {
        self.due.is_some()
    }

    pub(super) fn is_closing(&self) -> bool {
        self.kept.closing
    }

    pub(super) fn due(&self) -> Option<Cause> {
        self.due
    }

    pub(super) fn nominee(&self) -> Option<&(ParticipantId, ReasonCode)> {
        self.nominee.as_ref()
    }

    pub(super) fn wanted_phase(&self) -> Phase {
        self.wanted_phase.unwrap_or(self.phase())
    }

    pub(super) fn gave_data(&self) -> Option<&ParticipantId> {
        self.gave_data.as_ref()
    }

    pub(super) fn last_number(&self) -> u64 {
        self.kept.last_number
    }

    /// `None` unless it rests.
    pub(super) fn resting_since(&self) -> Option<Millis> {
        (self.phase() == Phase::Resting).then_some(self.resting_since)
    }

    pub(super) fn must_rest(&self, robot_turns: u64) -> bool {
        self.kept.robot_lines >= robot_turns || self.empty_turns >= robot_turns.max(FEWEST_EMPTY_TURNS)
    }

    /// Whether a seat may no longer keep the talk going by steering it.
    pub(crate) fn has_had_its_turns(&self, robot_turns: u64) -> bool {
        let most = if robot_turns > 0 { robot_turns } else { FEWEST_EMPTY_TURNS };
        self.kept.robot_lines.max(self.empty_turns) >= most
    }

    /// A silence in the midst of talk is news each time. The others are news only as the phase changes.
    pub(super) fn calls_for_a_decision(&self, choice: &Choice) -> bool {
        let is_old_news = choice.phase == self.phase()
            && choice.speaker.is_none()
            && (choice.phase != Phase::Talking || choice.silence == self.silence);
        !is_old_news || self.due.is_some()
    }

    pub(super) fn note_seats_filled(&mut self) {
        self.kept.started = true;
    }

    /// A follower's open charter was full from the start. The room's may have seats.
    pub(crate) fn await_seats(&mut self) {
        self.kept.started &= self.kept.last_number > 0;
    }

    /// The robots have all their turns again.
    pub(crate) fn note_person(&mut self) {
        self.kept.robot_lines = 0;
        self.empty_turns = 0;
    }

    pub(super) fn note_line_of_person(&mut self) {
        self.gave_data = None;
        self.note_person();
    }

    pub(super) fn forget_data(&mut self) {
        self.gave_data = None;
    }

    /// Ends a rest or a pause, as a person does.
    pub(super) fn wake(&mut self) {
        self.note_person();
        self.resume();
    }

    /// The same with no new turns.
    pub(crate) fn resume(&mut self) {
        self.kept.phase = Phase::Talking;
    }

    /// Takes back a closing, and waits for no empty seat.
    pub(crate) fn start(&mut self) {
        self.kept.started = true;
        self.kept.closing = false;
        self.result = None;
        if self.open.is_none() {
            self.due = Some(Cause::Operator);
        }
    }

    pub(crate) fn pause(&mut self, by_seat: bool) {
        self.wanted_phase = Some(Phase::Paused);
        self.is_paused_by_seat = by_seat;
        self.due = Some(Cause::Operator);
    }

    pub(crate) fn end(&mut self) {
        self.wanted_phase = Some(Phase::Ended);
        self.due = Some(Cause::Operator);
    }

    /// Ends it once what has been released has been said.
    pub(crate) fn close(&mut self) {
        self.kept.closing = true;
        self.due = Some(Cause::Operator);
    }

    pub(crate) fn nominate(&mut self, speaker: ParticipantId, reason: ReasonCode) {
        self.nominee = Some((speaker, reason));
        self.due = Some(Cause::Operator);
    }

    pub(crate) fn set_due(&mut self, cause: Option<Cause>) {
        self.due = cause;
    }

    /// Unless a decision is owed already.
    pub(crate) fn owe_a_decision(&mut self, cause: Cause) {
        self.due.get_or_insert(cause);
    }

    /// Repeats the last word for a venue that missed it. While a turn is open, the next decision will do that.
    pub(crate) fn remind(&mut self) {
        if self.open.is_none() {
            self.owe_a_decision(Cause::Reminder);
        }
    }

    /// Returns the new decision's number, and why it was owed.
    pub(super) fn begin_decision(&mut self) -> (u64, Option<Cause>) {
        self.nominee = None;
        self.wanted_phase = None;
        self.kept.last_number += 1;
        (self.kept.last_number, self.due.take())
    }

    pub(super) fn note_silence(&mut self, silence: Option<Silence>) {
        self.silence = silence;
    }

    /// Returns false for a decision that a newer one has overtaken. Another mark is another store, which counts anew.
    pub(crate) fn note_decision_of_home(&mut self, id: &DecisionId) -> bool {
        let Some((number, mark)) = id.parts() else { return true };
        if self.kept.last_of_home.is_some_and(|(last, last_mark)| mark == last_mark && number <= last) {
            return false;
        }
        self.kept.last_of_home = Some((number, mark));
        // Capped, so that no room can make the count overflow.
        self.kept.last_number = self.kept.last_number.max(number.min(u64::MAX / 2));
        true
    }

    pub(super) fn enter_phase(&mut self, now: Millis, decision: &HostDecision) {
        if decision.phase == Phase::Resting && self.phase() != Phase::Resting {
            self.resting_since = now;
        }
        if decision.phase == Phase::Talking && matches!(self.phase(), Phase::Resting | Phase::Paused) {
            self.note_person();
        }
        self.kept.phase = decision.phase;
        // A turn that follows the result means that the host has not taken it for one.
        let goes_on = |result: &EventKey| decision.selected_speaker.is_some() && decision.follows(result);
        self.result.take_if(|result| decision.phase == Phase::Ended || goes_on(result));
        if self.has_ended() {
            self.kept.closing = false;
        }
    }

    pub(super) fn open_turn(&mut self, turn: OpenTurn) {
        self.open = Some(turn);
    }

    /// Nothing more is awaited of it.
    pub(crate) fn give_up_turn(&mut self) -> Option<OpenTurn> {
        self.open.take()
    }

    /// Closes the open turn, if `event` is its speaker's answer. Any other event decides nothing.
    pub(super) fn close_turn_ended_by(&mut self, event: &ConversationEvent) -> Option<OpenTurn> {
        let turn = self
            .open
            .take_if(|open| event.decision_id.as_ref() == Some(&open.id) && event.sender.id == open.speaker)?;
        let cause = match event.content["reason"].as_str() {
            Some("timeout") if is_a_miss(event) => Cause::Timeout,
            Some("safety") if is_a_miss(event) => Cause::Safety,
            _ => Cause::TurnEnded,
        };
        if cause == Cause::Safety {
            self.last_stopped = Some(event.sender.clone());
        }
        self.due = Some(cause);
        self.empty_turns += u64::from(!is_a_contribution(event));
        Some(turn)
    }

    pub(super) fn count_contribution(&mut self, event: &ConversationEvent) {
        self.kept.robot_lines += 1;
        self.empty_turns = 0;
        self.gave_data = (!event.is_line()).then(|| event.sender.id.clone());
    }

    pub(super) fn note_result(&mut self, line: EventKey) {
        self.result = Some(line);
    }

    pub(crate) fn drop_result_unless(&mut self, holds_a_seat: impl FnOnce(&ParticipantId) -> bool) {
        self.result.take_if(|result| !holds_a_seat(&result.sender));
    }
}

/// Whether an agent's event adds to the talk, rather than lets a turn go.
pub(super) fn is_a_contribution(event: &ConversationEvent) -> bool {
    let lets_go = matches!(event.act, Act::Refuse | Act::Failure | Act::Leave) || event.content.is_null();
    event.is_line() || (event.decision_id.is_some() && !lets_go)
}

pub(super) fn is_a_miss(event: &ConversationEvent) -> bool {
    event.act == Act::Failure && event.request.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{id, line, turn_for};

    #[test]
    fn an_overtaken_decision_is_ignored_unless_the_home_has_a_new_store() {
        let mut course = Course::default();
        let is_taken = [(5, 1), (4, 1), (5, 1), (1, 2)]
            .map(|(number, mark)| course.note_decision_of_home(&DecisionId::new(number, mark)));
        assert_eq!(is_taken, [true, false, false, true]);
        assert_eq!(course.begin_decision().0, 6);
    }

    #[test]
    fn only_its_speaker_s_answer_closes_a_turn() {
        let mut course = Course::default();
        let turn = turn_for("a").decision_id;
        course.open_turn(OpenTurn {
            id: turn.clone(),
            speaker: id("a"),
            answers_person: false,
            was_named: false,
            venue: None,
            since: 0,
        });
        course.remind();
        for (sender, due) in [("b", None), ("a", Some(Cause::TurnEnded))] {
            let mut answer = line(sender, "hello");
            answer.decision_id = Some(turn.clone());
            assert_eq!((course.close_turn_ended_by(&answer).is_some(), course.due()), (due.is_some(), due));
        }
    }
}
