//! How each member has used its turns.

use std::collections::BTreeMap;

use stackchan_protocol::ParticipantId;

use crate::Millis;
/// After a failed turn, how long an agent is left alone.
const RETRY: Millis = 3_000;
/// The same, once it has failed [`BENCHED_AFTER`] turns in a row.
const BENCH: Millis = 60_000;
const BENCHED_AFTER: u32 = 3;

#[derive(Debug, Default)]
pub(crate) struct Turns(BTreeMap<ParticipantId, TurnRecord>);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct TurnRecord {
    /// Orders members by their last turn; 0 if it has had none.
    pub(crate) last_turn: u64,
    /// Turns of others since its own.
    pub(crate) turns_waited: usize,
    /// It had nothing to say to the last line.
    pub(crate) passed: bool,
    /// Turns in a row that failed or timed out.
    pub(crate) misses: u32,
    pub(crate) retry_at: Millis,
    /// Orders those who have asked for a turn.
    pub(crate) hand: Option<u64>,
}

impl Turns {
    pub(crate) fn of(&self, member: &ParticipantId) -> TurnRecord {
        self.0.get(member).copied().unwrap_or_default()
    }

    pub(super) fn is_benched(&self, member: &ParticipantId, now: Millis) -> bool {
        let record = self.of(member);
        record.misses >= BENCHED_AFTER && now < record.retry_at
    }

    pub(super) fn give<'a>(
        &mut self,
        speaker: &ParticipantId,
        number: u64,
        members: impl Iterator<Item = &'a ParticipantId>,
    ) {
        for member in members {
            let record = self.record(member);
            record.turns_waited += 1;
            if member == speaker {
                record.last_turn = number;
                record.turns_waited = 0;
                record.hand = None;
            }
        }
    }

    /// For a line from before a restart.
    pub(crate) fn recall(&mut self, speaker: &ParticipantId, number: u64) {
        self.record(speaker).last_turn = number;
    }

    pub(super) fn note_answer(&mut self, member: &ParticipantId, has_passed: bool) {
        let record = self.record(member);
        record.misses = 0;
        record.passed = has_passed;
    }

    pub(super) fn note_miss(&mut self, member: &ParticipantId, now: Millis) {
        let record = self.record(member);
        record.misses += 1;
        record.retry_at = now + if record.misses >= BENCHED_AFTER { BENCH } else { RETRY };
    }

    pub(super) fn bench(&mut self, member: &ParticipantId, now: Millis) {
        let record = self.record(member);
        record.misses = record.misses.max(BENCHED_AFTER);
        self.note_miss(member, now);
    }

    pub(super) fn raise_hand(&mut self, member: &ParticipantId, number: u64) {
        let record = self.record(member);
        record.hand.get_or_insert(number);
        record.passed = false;
        record.retry_at = 0;
    }

    /// There is a new line, to which those who have passed may have something to say.
    pub(super) fn forget_passes(&mut self) {
        self.0.values_mut().for_each(|record| record.passed = false);
    }

    pub(crate) fn retry(&mut self, member: &ParticipantId) {
        self.record(member).retry_at = 0;
    }

    pub(crate) fn retry_all(&mut self) {
        self.forget_passes();
        self.0.values_mut().for_each(|record| record.retry_at = 0);
    }

    pub(crate) fn note_reconnected(&mut self, member: &ParticipantId) {
        self.retry(member);
        self.note_answer(member, false);
    }

    pub(super) fn forget_all(&mut self) {
        self.0.clear();
    }

    pub(crate) fn forget(&mut self, member: &ParticipantId) {
        self.0.remove(member);
    }

    fn record(&mut self, member: &ParticipantId) -> &mut TurnRecord {
        self.0.entry(member.clone()).or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::id;

    #[test]
    fn three_misses_in_a_row_bench_a_member_for_a_minute() {
        let mut turns = Turns::default();
        (0..2).for_each(|_| turns.note_miss(&id("a"), 0));
        turns.note_answer(&id("a"), false);
        (0..2).for_each(|_| turns.note_miss(&id("a"), 0));
        assert_eq!((turns.is_benched(&id("a"), 0), turns.of(&id("a")).retry_at), (false, RETRY));
        turns.note_miss(&id("a"), 0);
        assert_eq!([59_999, 60_000].map(|now| turns.is_benched(&id("a"), now)), [true, false]);
    }
}
