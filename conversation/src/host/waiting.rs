//! How long the host waits for an agent at another venue.

use stackchan_protocol::ParticipantId;

use super::{course::OpenTurn, patience::Patience};
use crate::{Millis, air::Air, federation::venues::OFFLINE_AFTER, roster::member::Member, scene::Scene, step::Step};
/// What a turn elsewhere gets beyond its timeout, once this venue is silent: a draft there may be held for a person.
const TURN_MARGIN: Millis = 12_000;
/// Of the time that a venue's stated pace would add to a turn, this is believed without a yes.
const MOST_UNVOUCHED_SLACK: Millis = 15_000;

/// What the call and a bid may take, together, to cross to another venue and back.
const ROUND_TRIP: Millis = 2_000;

/// Why a turn elsewhere is given up.
pub(super) enum Lapse {
    Unheard,
    /// It shows life but reports no timeout, so none of its agents can be relied on.
    Stalled,
    TrialOver,
}

#[derive(Clone, Copy)]
pub(super) struct Waiting<'a> {
    pub(super) scene: &'a Scene,
    pub(super) patience: &'a Patience,
}

impl Waiting<'_> {
    pub(super) fn turn_timeout_of(&self, member: &Member) -> Millis {
        let limits = &self.scene.charter().limits;
        let is_waited_for = || self.scene.seating.vouches_for(member) || !self.could_go_on_without(member, 2);
        if member.card.capabilities.slow && is_waited_for() { limits.seat_timeout_ms } else { limits.turn_timeout_ms }
    }

    /// From when the member may be picked, as far as its venue's conduct goes.
    pub(super) fn back_at(&self, member: &Member) -> Millis {
        match member.venue_host() {
            Some(venue) if !self.scene.seating.vouches_for(member) => self.patience.back_at(venue),
            _ => 0,
        }
    }

    pub(super) fn holds_up_others(&self, speaker: &Member, turn: &OpenTurn) -> bool {
        let needed = if turn.answers_person { 1 } else { 2 };
        !turn.was_named && !self.scene.seating.vouches_for(speaker) && self.could_go_on_without(speaker, needed)
    }

    pub(super) fn lapse_of(
        &self,
        step: &mut Step,
        air: Air,
        open: &OpenTurn,
        speaker: &Member,
        venue: &ParticipantId,
    ) -> Option<Lapse> {
        let since = self.scene.pace.sent_by()?.max(open.since);
        let slack = self.scene.pace.slack_of(Some(venue));
        if step.reached(since.max(self.scene.venues.heard_at(venue)) + OFFLINE_AFTER + slack) {
            return Some(Lapse::Unheard);
        }
        let silent_since = since.max(air.idle_since?);
        let slack = if self.holds_up_others(speaker, open) { slack.min(MOST_UNVOUCHED_SLACK) } else { slack };
        if step.reached(silent_since + self.turn_timeout_of(speaker) + TURN_MARGIN + slack) {
            return Some(Lapse::Stalled);
        }
        let trial = self.patience.trial_of(venue, self.scene.pace.of(venue))?;
        (self.holds_up_others(speaker, open) && step.reached(silent_since + trial)).then_some(Lapse::TrialOver)
    }

    /// What its bid gets on top of the window.
    pub(super) fn time_to_bid(&self, bidder: &Member) -> Millis {
        let pace = &self.scene.pace;
        let round_trip = ROUND_TRIP + 2 * pace.of(&ParticipantId::host());
        bidder.venue_host().map_or(0, |venue| self.patience.time_to_bid(venue, round_trip, pace.of(venue)))
    }

    /// Whether so many agents could take turns that are not at the member's venue.
    fn could_go_on_without(&self, member: &Member, needed: usize) -> bool {
        let is_reliable = |other: &Member| other.venue_host().is_none_or(|it| self.patience.is_in_good_standing(it));
        let others = self.scene.roster.iter().filter(|other| other.venue_host() != member.venue_host());
        others.filter(|other| self.scene.can_take_turn(other) && is_reliable(other)).nth(needed - 1).is_some()
    }
}
