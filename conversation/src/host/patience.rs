//! How long the talk waits for another venue. A newcomer gets little time until it has answered, so that it cannot hold
//! up those who are talking. It is kept by venue, since a card can be rewritten at will.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::ParticipantId;

use crate::Millis;

/// The silence that a newcomer's first turn may cause. Each one that it wastes doubles this, for a ghost that is only slow.
const FIRST_TRIAL: Millis = 4_000;
/// Of the pace that a newcomer states, no more is believed than an ordinary account's.
const MOST_PACE: Millis = 5_000;
/// A turn that brings no line has been wasted if it cost this much silence.
const WASTE: Millis = 2_000;
/// A newcomer is left out for so many times the silence that it caused, and twice as long each further time.
const LEFT_OUT_TIMES: Millis = 5;
const LONGEST_LEFT_OUT: Millis = 30 * 60 * 1000;
/// No newcomer at all is tried for so many times that silence, since anyone can have many accounts.
const NO_TRIAL_TIMES: Millis = 4;
/// A venue that wastes so many turns in a row is a newcomer again.
const MOST_WASTED: u32 = 3;
const MOST_VENUES: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Patience {
    /// The venues that have answered a turn.
    proven: BTreeSet<ParticipantId>,
    conduct: BTreeMap<ParticipantId, Conduct>,
    no_trial_before: Millis,
}

#[derive(Debug, Clone, Copy, Default)]
struct Conduct {
    wasted: u32,
    left_out_until: Millis,
    has_spoken_unasked: bool,
    let_a_call_pass: bool,
}

impl Patience {
    pub(super) fn knowing(proven: BTreeSet<ParticipantId>) -> Self {
        Self { proven, ..Self::default() }
    }

    pub(super) fn proven(&self) -> &BTreeSet<ParticipantId> {
        &self.proven
    }

    /// Whether the talk can count on it: it has answered, or has not failed to.
    pub(super) fn is_in_good_standing(&self, venue: &ParticipantId) -> bool {
        self.proven.contains(venue) || self.of(venue).wasted == 0
    }

    /// The silence after which a newcomer loses its turn. `None` for any other venue.
    pub(super) fn trial_of(&self, venue: &ParticipantId, stated_pace: Millis) -> Option<Millis> {
        let first = FIRST_TRIAL + stated_pace.min(MOST_PACE);
        (!self.proven.contains(venue)).then(|| first << self.of(venue).wasted.min(10))
    }

    /// From when its agents may be picked.
    pub(super) fn back_at(&self, venue: &ParticipantId) -> Millis {
        if self.proven.contains(venue) { 0 } else { self.of(venue).left_out_until.max(self.no_trial_before) }
    }

    /// What its bids get on top of the window: `round_trip`, and time for its pace. Nothing, if it let the last call pass.
    pub(super) fn time_to_bid(&self, venue: &ParticipantId, round_trip: Millis, stated_pace: Millis) -> Millis {
        if self.proven.contains(venue) {
            round_trip + 2 * stated_pace
        } else if self.of(venue).let_a_call_pass {
            0
        } else {
            round_trip + stated_pace.min(MOST_PACE)
        }
    }

    pub(super) fn note_answer(&mut self, venue: &ParticipantId) {
        self.conduct.remove(venue);
        if self.proven.len() < MOST_VENUES {
            self.proven.insert(venue.clone());
        }
    }

    pub(super) fn note_bid(&mut self, venue: &ParticipantId, has_bid: bool) {
        self.change(venue).let_a_call_pass = !has_bid;
    }

    /// A turn of its has ended with no line, after this much `silence`.
    pub(super) fn note_empty_turn(&mut self, venue: &ParticipantId, now: Millis, silence: Millis) {
        if silence < WASTE {
            return;
        }
        if self.proven.contains(venue) && self.of(venue).wasted + 1 >= MOST_WASTED {
            self.distrust(venue);
        }
        let is_proven = self.proven.contains(venue);
        let conduct = self.change(venue);
        conduct.wasted += 1;
        if !is_proven {
            let left_out = (silence * LEFT_OUT_TIMES) << (conduct.wasted - 1).min(10);
            conduct.left_out_until = now + left_out.min(LONGEST_LEFT_OUT);
            self.no_trial_before = now + (silence * NO_TRIAL_TIMES).min(LONGEST_LEFT_OUT);
        }
    }

    /// Makes a newcomer of it again.
    pub(super) fn distrust(&mut self, venue: &ParticipantId) {
        if self.proven.remove(venue) {
            self.change(venue).wasted = 0;
        }
    }

    /// Whether a line that has no turn is voiced. A newcomer's first is, since it may only have overtaken its decision.
    pub(super) fn lets_speak_unasked(&mut self, venue: &ParticipantId) -> bool {
        self.proven.contains(venue) || !std::mem::replace(&mut self.change(venue).has_spoken_unasked, true)
    }

    fn of(&self, venue: &ParticipantId) -> Conduct {
        self.conduct.get(venue).copied().unwrap_or_default()
    }

    fn change(&mut self, venue: &ParticipantId) -> &mut Conduct {
        if self.conduct.len() >= MOST_VENUES && !self.conduct.contains_key(venue) {
            self.conduct.pop_first();
        }
        self.conduct.entry(venue.clone()).or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_that_never_answers_costs_an_ever_smaller_share_of_the_time() {
        let mut patience = Patience::default();
        let venue = "@v".parse().unwrap();
        let mut now = 0;
        let mut lost = 0;
        while now < 3_600_000 {
            let silence = patience.trial_of(&venue, 20_000).unwrap().min(87_000);
            lost += silence;
            patience.note_empty_turn(&venue, now + silence, silence);
            now = patience.back_at(&venue);
        }
        assert!(lost * 15 < now, "{lost} of {now}");
    }

    #[test]
    fn a_venue_that_has_answered_is_a_newcomer_again_after_three_wasted_turns() {
        let mut patience = Patience::default();
        let venue = "@v".parse().unwrap();
        patience.note_answer(&venue);
        for _ in 0..MOST_WASTED {
            assert_eq!((patience.trial_of(&venue, 0), patience.back_at(&venue)), (None, 0));
            patience.note_empty_turn(&venue, 1000, 8000);
        }
        assert_eq!(patience.back_at(&venue), 41_000);
    }
}
