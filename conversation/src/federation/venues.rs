//! Which venues can be heard, and who hosts while the home cannot.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{Alive, ParticipantId};

use crate::Millis;
/// The host gives up on a venue that holds a turn after this much silence.
pub(crate) const OFFLINE_AFTER: Millis = 8_000;
const MOST_SERIES: usize = 1000;
/// How often a lost venue is asked to answer. With a wrong clock somewhere, every answer would look stale.
const MOST_PROBES: u32 = 5;

#[derive(Debug)]
pub(crate) struct Venues {
    /// The venue that hosts. A follower may not know yet.
    home: Option<ParticipantId>,
    standing_in: bool,
    link_up: bool,
    heard_at: BTreeMap<ParticipantId, Millis>,
    /// Venues that count as offline, with the number of times each has been asked to answer.
    lost: BTreeMap<ParticipantId, u32>,
    with_stage: BTreeSet<ParticipantId>,
    /// When a follower last knew that the talk was in good hands.
    last_sign: Millis,
    /// An agent has come since the home said that it waits for more.
    has_newcomer: bool,
    last_sent: Millis,
    alive_due: bool,
    /// Its last sign of life, but for `lost`.
    told: Alive,
    /// The venues in the order of their series of request numbers, which the home gives out.
    series: Vec<ParticipantId>,
    /// When a moderator asked this venue to host, until it does.
    asked_to_host_at: Option<Millis>,
}

impl Venues {
    pub(crate) fn new(is_home: bool, now: Millis) -> Self {
        Self {
            home: is_home.then(ParticipantId::host),
            standing_in: false,
            link_up: false,
            heard_at: BTreeMap::new(),
            lost: BTreeMap::new(),
            with_stage: BTreeSet::new(),
            last_sign: now,
            has_newcomer: false,
            last_sent: now,
            alive_due: false,
            told: Alive::default(),
            series: is_home.then(ParticipantId::host).into_iter().collect(),
            asked_to_host_at: None,
        }
    }

    /// With what a snapshot has kept.
    pub(crate) fn recall(&mut self, home: Option<ParticipantId>, series: Vec<ParticipantId>) {
        if home.is_some() {
            self.home = home;
        }
        if !series.is_empty() {
            self.series = series;
        }
    }

    pub(crate) fn home(&self) -> Option<&ParticipantId> {
        self.home.as_ref()
    }

    pub(crate) fn is_home(&self) -> bool {
        self.home == Some(ParticipantId::host())
    }

    pub(crate) fn hosting(&self) -> bool {
        self.is_home() || self.standing_in
    }

    pub(crate) fn standing_in(&self) -> bool {
        self.standing_in
    }

    pub(crate) fn can_reach(&self, venue: &ParticipantId) -> bool {
        self.link_up && !self.standing_in && !self.lost.contains_key(venue)
    }

    pub(crate) fn has_stage(&self, venue: &ParticipantId) -> bool {
        self.with_stage.contains(venue) && self.can_reach(venue)
    }

    pub(crate) fn heard_at(&self, venue: &ParticipantId) -> Millis {
        self.heard_at.get(venue).copied().unwrap_or(0)
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.link_up
    }

    pub(crate) fn has_newcomer(&self) -> bool {
        self.has_newcomer
    }

    pub(crate) fn last_sign(&self) -> Millis {
        self.last_sign
    }

    pub(crate) fn last_sent(&self) -> Millis {
        self.last_sent
    }

    pub(crate) fn series(&self) -> &[ParticipantId] {
        &self.series
    }

    pub(crate) fn own_series(&self) -> Option<u32> {
        self.series.iter().position(|venue| *venue == ParticipantId::host()).map(|place| place as u32)
    }

    pub(crate) fn give_out_series<'a>(&mut self, venues: impl Iterator<Item = &'a ParticipantId>) {
        for venue in [ParticipantId::host()].into_iter().chain(venues.cloned()) {
            if !self.series.contains(&venue) && self.series.len() < MOST_SERIES {
                self.series.push(venue);
            }
        }
    }

    pub(crate) fn change_home(&mut self, now: Millis, home: ParticipantId) {
        self.home = Some(home);
        self.stand_down();
        self.expect_decision(now);
    }

    /// Hosts this venue's own agents. Asking the home to answer also tells it that a fresh decision is needed.
    pub(crate) fn stand_in(&mut self) {
        self.standing_in = true;
        if let Some(home) = self.home.clone() {
            self.lost.insert(home, 0);
        }
        self.alive_due = true;
    }

    pub(crate) fn stand_down(&mut self) {
        self.standing_in = false;
        self.has_newcomer = false;
    }

    /// Counts it offline, and asks it to answer.
    pub(crate) fn lose(&mut self, venue: ParticipantId) {
        self.lost.insert(venue, 0);
        self.alive_due = true;
    }

    pub(crate) fn set_link(&mut self, up: bool) {
        self.alive_due |= up;
        self.link_up = up;
    }

    pub(crate) fn note_sent(&mut self, now: Millis) {
        self.last_sent = now;
    }

    /// The home owes a decision from now on.
    pub(crate) fn expect_decision(&mut self, now: Millis) {
        self.last_sign = now;
    }

    pub(crate) fn note_newcomer(&mut self, now: Millis) {
        if !std::mem::replace(&mut self.has_newcomer, true) {
            self.expect_decision(now);
        }
    }

    /// Tells a venue that has just come what it cannot see in the room's state.
    pub(crate) fn greet(&mut self) {
        self.alive_due |= self.told != Alive::default();
    }

    /// Something stale has come from `venue`, so the way is open again: ask it for something fresh.
    pub(crate) fn probe(&mut self, venue: &ParticipantId) {
        if let Some(probes) = self.lost.get_mut(venue).filter(|probes| **probes < MOST_PROBES) {
            *probes += 1;
            self.alive_due = true;
        }
    }

    /// Keeps what is known of venues only while they are in the room.
    pub(crate) fn retain(&mut self, is_present: impl Fn(&ParticipantId) -> bool) {
        self.heard_at.retain(|venue, _| is_present(venue));
        self.lost.retain(|venue, _| is_present(venue));
    }

    pub(crate) fn note_heard(&mut self, now: Millis, venue: &ParticipantId) {
        self.heard_at.insert(venue.clone(), now);
    }

    /// Returns whether it had counted as offline.
    pub(crate) fn find_again(&mut self, venue: &ParticipantId) -> bool {
        self.lost.remove(venue).is_some()
    }

    pub(crate) fn hear_alive(&mut self, venue: &ParticipantId, alive: &Alive, is_owed_an_answer: bool) {
        self.alive_due |= is_owed_an_answer;
        self.with_stage.remove(venue);
        if alive.has_stage && self.with_stage.len() < MOST_SERIES {
            self.with_stage.insert(venue.clone());
        }
        if self.home() == Some(venue) && !alive.series.is_empty() {
            self.series = alive.series.iter().take(MOST_SERIES).cloned().collect();
        }
    }

    pub(crate) fn has_news_in(&self, alive: &Alive) -> bool {
        self.alive_due || *alive != self.told
    }

    /// Returns it as it goes out, with the venues that are asked to answer.
    pub(crate) fn tell(&mut self, alive: Alive) -> Alive {
        self.alive_due = false;
        self.told = alive.clone();
        Alive { lost: self.lost.keys().cloned().collect(), ..alive }
    }

    pub(crate) fn asked_to_host_at(&self) -> Option<Millis> {
        self.asked_to_host_at
    }

    pub(crate) fn set_asked_to_host_at(&mut self, at: Option<Millis>) {
        self.asked_to_host_at = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::id;

    #[test]
    fn a_lost_venue_is_asked_to_answer_only_a_few_times() {
        let mut venues = Venues::new(true, 0);
        venues.set_link(true);
        venues.lose(id("@osaka"));
        let mut asked = 0;
        while venues.has_news_in(&Alive::default()) {
            assert_eq!(venues.tell(Alive::default()).lost, [id("@osaka")]);
            asked += 1;
            venues.probe(&id("@osaka"));
        }
        assert_eq!(asked, 1 + MOST_PROBES);
        assert!(!venues.can_reach(&id("@osaka")));
        assert!(venues.find_again(&id("@osaka")) && venues.can_reach(&id("@osaka")));
    }
}
