//! How the lane stands with one other venue.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

use crate::mapping::{Echo, Mark, OnLane, Parcel, Snag};

/// A venue that has sent nothing for this long is asked to answer, along with whatever goes to it next.
const ASK_AFTER: Duration = Duration::from_secs(30);
/// With no answer by then it is sent nothing more, which would only pile up. The question waits for it.
const AWAY_AFTER: Duration = Duration::from_secs(15);
/// How much later than the room the lane may be.
const GRACE: Duration = Duration::from_secs(3);
/// A snag counts only while its venue is heard, or one that has been switched off would slow the talk for ever.
const SNAG_LASTS: Duration = Duration::from_secs(60);
/// A longer round trip was an outage, and says nothing of the next one.
const LONGEST_TRIP: Duration = Duration::from_secs(4);
const TRIPS_KEPT: usize = 10;

pub(super) struct Peer {
    pub(super) venue: OnLane,
    /// There is a session with its device, as far as is known.
    pub(super) is_met: bool,
    /// Its newest, by either way.
    mark: Option<Mark>,
    former_boot: Option<u32>,
    /// Its events in the room have no mark, so its member event is left over from another program.
    is_unmarked: bool,
    heard_at: Option<Instant>,
    /// The highest number of its parcels, and when that came.
    last_parcel: Option<(u64, Instant)>,
    last_alive: Option<u64>,
    /// A parcel that the room has named, and by when it must come.
    expected: Option<(u64, Instant)>,
    must_ask: bool,
    owes_an_answer: bool,
    /// When it was asked the question that is still open.
    asked_at: Option<Instant>,
    trips: VecDeque<Duration>,
}

impl Peer {
    pub(super) fn new(venue: OnLane) -> Self {
        Self {
            venue,
            is_met: false,
            mark: None,
            former_boot: None,
            is_unmarked: false,
            heard_at: None,
            last_parcel: None,
            last_alive: None,
            expected: None,
            must_ask: true,
            owes_an_answer: false,
            asked_at: None,
            trips: VecDeque::new(),
        }
    }

    pub(super) fn is_unmarked(&self) -> bool {
        self.is_unmarked
    }

    pub(super) fn is_away(&self, now: Instant) -> bool {
        self.asked_at.is_some_and(|at| now >= at + AWAY_AFTER)
    }

    pub(super) fn is_silent(&self, now: Instant) -> bool {
        self.last_parcel.is_none() || self.is_away(now)
    }

    /// The room brings what the lane should have.
    pub(super) fn is_unheard(&self, now: Instant) -> bool {
        self.expected.is_some_and(|(_, due)| now >= due) && self.is_around(now)
    }

    /// What it says of its own end.
    pub(super) fn snag(&self, now: Instant) -> Option<Snag> {
        if self.is_around(now) { self.mark?.snag } else { None }
    }

    /// When one of the above next changes by itself.
    pub(super) fn wake_at(&self, now: Instant) -> Option<Instant> {
        let times = [
            self.asked_at.map(|at| at + AWAY_AFTER),
            self.expected.map(|(_, due)| due),
            self.heard_at.map(|at| at + SNAG_LASTS),
        ];
        times.into_iter().flatten().filter(|at| *at > now).min()
    }

    /// One way. The slowest trip is left out, so that one hiccup changes nothing.
    pub(super) fn delay(&self) -> Option<Duration> {
        let mut trips = Vec::from(self.trips.clone());
        trips.sort();
        trips.get(trips.len().checked_sub(2)?).map(|trip| *trip / 2)
    }

    pub(super) fn is_owed_a_parcel(&self) -> bool {
        self.must_ask || self.owes_an_answer
    }

    pub(super) fn is_to_be_asked(&self, now: Instant) -> bool {
        let is_quiet = self.last_parcel.is_none_or(|(_, at)| now >= at + ASK_AFTER);
        self.must_ask || self.is_unheard(now) || (is_quiet && self.asked_at.is_none())
    }

    pub(super) fn echo(&self, now: Instant) -> Option<Echo> {
        let (number, at) = self.last_parcel?;
        Some(Echo { boot: self.mark?.boot, number, held_ms: (now - at).as_millis() as u64 })
    }

    pub(super) fn owe_an_answer(&mut self) {
        self.owes_an_answer = true;
    }

    /// A question that comes from now on needs an answer of its own.
    pub(super) fn note_packed(&mut self, asks: bool, now: Instant) {
        self.must_ask = false;
        self.owes_an_answer = false;
        if asks {
            self.asked_at.get_or_insert(now);
        }
    }

    /// It cannot have answered what never left.
    pub(super) fn note_unsent(&mut self) {
        self.must_ask = true;
        self.asked_at = None;
    }

    pub(super) fn note_trip(&mut self, trip: Duration) {
        if trip <= LONGEST_TRIP {
            self.trips.push_front(trip);
            self.trips.truncate(TRIPS_KEPT);
        }
    }

    pub(super) fn has_restarted(&self, mark: &Mark) -> bool {
        self.mark.is_some_and(|known| known.boot != mark.boot) && self.former_boot != Some(mark.boot)
    }

    /// Returns false for one from before its last start.
    pub(super) fn hear_parcel(&mut self, parcel: &Parcel, now: Instant) -> bool {
        if !self.hear(parcel.mark, now) {
            return false;
        }
        let number = parcel.mark.number;
        if self.last_parcel.is_none_or(|(last, _)| last < number) {
            self.last_parcel = Some((number, now));
        }
        self.expected.take_if(|(expected, _)| *expected <= number);
        self.owes_an_answer |= parcel.asks;
        true
    }

    /// For a fresh event of its venue.
    pub(super) fn hear_room(&mut self, mark: Option<Mark>, now: Instant) {
        let Some(mark) = mark else {
            self.is_unmarked = self.mark.is_none();
            return;
        };
        if self.hear(mark, now) && mark.on_lane > self.last_parcel.map_or(0, |(last, _)| last) {
            self.expected.get_or_insert((mark.on_lane, now + GRACE));
        }
    }

    /// A sign of life comes by both ways, and an older one must not replace a newer.
    pub(super) fn takes_alive(&mut self, mark: &Mark) -> bool {
        let is_newer = self.mark.is_some_and(|known| known.boot == mark.boot) && self.last_alive < Some(mark.alive);
        if is_newer {
            self.last_alive = Some(mark.alive);
        }
        is_newer
    }

    fn hear(&mut self, mark: Mark, now: Instant) -> bool {
        if self.former_boot == Some(mark.boot) {
            return false;
        }
        if self.has_restarted(&mark) {
            self.former_boot = self.mark.take().map(|known| known.boot);
            self.last_parcel = None;
            self.last_alive = None;
            self.expected = None;
        }
        if self.mark.is_none_or(|known| known.number < mark.number) {
            self.mark = Some(mark);
        }
        self.owes_an_answer |= self.is_away(now);
        self.asked_at = None;
        self.heard_at = Some(now);
        self.is_unmarked = false;
        true
    }

    fn is_around(&self, now: Instant) -> bool {
        self.heard_at.is_some_and(|at| now < at + SNAG_LASTS)
    }
}
