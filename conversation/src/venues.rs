//! Which venues can be heard, and who hosts while the home cannot.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{Alive, GrantChange, HostType, ParticipantId, ParticipantState, Phase};

use crate::{
    Audience, Conversation, Effect, Millis,
    host::{Cause, OpenTurn},
    roster::Member,
    step::Step,
};

/// A venue that holds a turn shows a sign of life this often.
const ALIVE_EVERY: Millis = 5_000;
/// The host gives up on a venue that holds a turn after this much silence.
pub(crate) const OFFLINE_AFTER: Millis = 8_000;
/// A follower hosts its own agents after this much silence.
const STAND_IN_AFTER: Millis = 12_000;
const MOST_SERIES: usize = 1000;
/// How often a lost venue is asked to answer. With a wrong clock somewhere, every answer would look stale.
const MOST_PROBES: u32 = 5;

#[derive(Debug)]
pub(crate) struct Venues {
    /// The venue that hosts. A follower may not know yet.
    pub(crate) home: Option<ParticipantId>,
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
    pub(crate) series: Vec<ParticipantId>,
    /// When a moderator asked this venue to host, until it does.
    pub(crate) asked_to_host_at: Option<Millis>,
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

    pub(crate) fn is_home(&self) -> bool {
        self.home == Some(ParticipantId::host())
    }

    pub(crate) fn hosting(&self) -> bool {
        self.is_home() || self.standing_in
    }

    pub(crate) fn standing_in(&self) -> bool {
        self.standing_in
    }

    pub(crate) fn stand_down(&mut self) {
        self.standing_in = false;
        self.has_newcomer = false;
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
}

impl Conversation {
    /// A fresh event has come from `venue`.
    pub(crate) fn note_heard(&mut self, now: Millis, venue: &ParticipantId) {
        let is_home = self.venues.home.as_ref() == Some(venue);
        if is_home || self.awaited_venue() == Some(venue) {
            self.venues.expect_decision(now.max(self.venues.last_sign));
        }
        if is_home || self.roster.has_venue(venue) {
            self.venues.heard_at.insert(venue.clone(), now);
        }
        if self.venues.lost.remove(venue).is_some() {
            self.host.remind();
        }
    }

    /// Under a rate limit, what has just been sent is answer enough, or asking again and again would starve the talk.
    pub(crate) fn owes_a_sign(&self, now: Millis, venue: &ParticipantId, alive: &Alive) -> bool {
        let is_known = self.roster.has_venue(venue) || self.venues.home.as_ref() == Some(venue);
        let own = ParticipantId::host();
        alive.lost.contains(&own)
            && (self.pace.of(&own) == 0 || (is_known && now >= self.venues.last_sent + self.pace.slack_of(Some(&own))))
    }

    pub(crate) fn hear_alive(&mut self, now: Millis, venue: &ParticipantId, alive: &Alive) {
        self.venues.alive_due |= self.owes_a_sign(now, venue, alive);
        self.venues.with_stage.remove(venue);
        if alive.has_stage && self.venues.with_stage.len() < MOST_SERIES {
            self.venues.with_stage.insert(venue.clone());
        }
        if self.venues.home.as_ref() == Some(venue) {
            if !alive.series.is_empty() {
                self.venues.series = alive.series.iter().take(MOST_SERIES).cloned().collect();
            }
            for member in self.roster.iter_mut() {
                member.grant_from_home = alive.grants.get(&member.id).copied().unwrap_or_default();
            }
        }
        for member in self.roster.iter_mut().filter(|member| member.venue_host() == Some(venue)) {
            let state = alive.unavailable.get(&member.id).copied();
            let online = state != Some(ParticipantState::Offline);
            if online && !member.online {
                member.record.retry_at = 0;
            }
            (member.online, member.muted_there) = (online, state == Some(ParticipantState::Muted));
        }
    }

    /// Its lines come but it hosts itself, so it has not had the last decision, and may never take a turn that it was given.
    pub(crate) fn answer_stand_in(&mut self, now: Millis, venue: Option<&ParticipantId>) {
        let is_overdue = |open: &OpenTurn| now >= open.since + OFFLINE_AFTER + self.pace.slack_of(venue);
        if venue.is_some() && self.awaited_venue() == venue && self.host.open.as_ref().is_some_and(is_overdue) {
            self.host.open = None;
            self.host.due.get_or_insert(Cause::Timeout);
        }
        self.host.remind();
    }

    pub(crate) fn watch_venues(&mut self, step: &mut Step) -> bool {
        if self.venues.hosting() { self.watch_speaker(step) } else { self.watch_home(step) }
    }

    pub(crate) fn keep_alive(&mut self, step: &mut Step) -> bool {
        self.give_out_series();
        if !self.venues.link_up || self.has_ended() {
            return false;
        }
        let alive = self.sign_of_life();
        // Nobody listens for it in a room with no other venue.
        let has_company = !self.venues.is_home() || self.roster.iter().any(|member| !member.is_local());
        let held_since = self.floor.held_since().filter(|_| has_company && !self.venues.standing_in);
        // Under a rate limit it must leave room for the line.
        let every = ALIVE_EVERY + 2 * self.pace.of(&ParticipantId::host());
        let is_due = self.venues.alive_due
            || alive != self.venues.told
            || held_since.is_some_and(|since| step.reached(since.max(self.venues.last_sent) + every));
        if !is_due {
            return false;
        }
        self.venues.alive_due = false;
        self.venues.told = alive.clone();
        if has_company {
            self.venues.last_sent = step.now;
            self.pace.note_sent();
            step.effects.push(Effect::Alive(Alive { lost: self.venues.lost.keys().cloned().collect(), ..alive }));
        }
        true
    }

    fn sign_of_life(&self) -> Alive {
        let state_of = |member| Some(self.state_of(member)).filter(|state| is_unavailable(*state));
        let unavailable = self.roster.local().filter_map(|member| Some((member.id.clone(), state_of(member)?)));
        let has_stage = self.audience >= Audience::Screen;
        let mut alive = Alive { unavailable: unavailable.collect(), has_stage, ..Alive::default() };
        if self.venues.is_home() {
            let changed =
                self.roster.iter().filter(|member| member.grant != GrantChange::default() && !member.is_local());
            alive.grants = changed.map(|member| (member.id.clone(), member.grant)).collect();
            alive.series.clone_from(&self.venues.series);
        }
        alive
    }

    fn give_out_series(&mut self) {
        if !self.venues.is_home() {
            return;
        }
        for venue in [&ParticipantId::host()].into_iter().chain(self.roster.iter().filter_map(Member::venue_host)) {
            if !self.venues.series.contains(venue) && self.venues.series.len() < MOST_SERIES {
                self.venues.series.push(venue.clone());
            }
        }
    }

    fn awaited_venue(&self) -> Option<&ParticipantId> {
        self.roster.get(&self.host.open.as_ref()?.speaker)?.venue_host()
    }

    fn watch_home(&mut self, step: &mut Step) -> bool {
        let is_owed_a_decision = match self.host.phase {
            Phase::Talking => true,
            Phase::Waiting => self.venues.has_newcomer,
            Phase::Resting | Phase::Paused | Phase::Ended => false,
        };
        let anyone_may_host = self.charter.members.is_empty()
            && matches!(self.charter.host.kind, HostType::Policy | HostType::SystemVoice);
        let has_idle_agents = self.floor.held_since().is_none() && self.roster.connected().next().is_some();
        if !is_owed_a_decision || !anyone_may_host || !has_idle_agents {
            return false;
        }
        let patience = STAND_IN_AFTER + self.slack_of_home() + self.pace.slack_of(self.awaited_venue());
        if !self.pace.sent_by().is_some_and(|sent_by| step.reached(sent_by.max(self.venues.last_sign) + patience)) {
            return false;
        }
        self.venues.standing_in = true;
        // Asking the home to answer also tells it that this venue needs a fresh decision.
        self.venues.lost.extend(self.venues.home.clone().map(|home| (home, 0)));
        self.venues.alive_due = true;
        self.host.open = None;
        self.host.due = Some(Cause::Timeout);
        true
    }
}

fn is_unavailable(state: ParticipantState) -> bool {
    matches!(state, ParticipantState::Offline | ParticipantState::Muted)
}
