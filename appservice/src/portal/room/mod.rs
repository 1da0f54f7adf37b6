//! All that a portal knows of its room. The files beside this one decide from it, with no homeserver.

pub(in crate::portal) mod aged;
mod announced;
pub(in crate::portal) mod charter;
pub(in crate::portal) mod entering;
mod greetings;
pub(in crate::portal) mod inbound;
pub(in crate::portal) mod lane;
mod loads;
mod locked;
mod meaning;
pub(in crate::portal) mod members;
pub(crate) mod notices;
pub(crate) mod on_lane;
pub(in crate::portal) mod placing;
mod poll;
mod puppets;
pub(in crate::portal) mod seen;
mod standing;
pub(crate) mod stored;
#[cfg(test)]
mod tests;
mod told;
mod trouble;

use std::{sync::Arc, time::Instant};

use ruma::{OwnedRoomId, UserId};
use serde_json::Value;
use stackchan_link::{Binding, Carrier, Down, ExtraNotice, Level, Notice, RoomInfo, Way};
use stackchan_protocol::{AgentId, ConversationId, FromRoom, RoomView, ToRoom, text};
use stackchan_store::{Batch, Result, Store};
use tokio::sync::Notify;

use self::{
    lane::Lane,
    loads::{Loaded, Loads},
    puppets::Puppets,
    seen::Seen,
    standing::Standing,
    stored::Stored,
    told::Told,
};
use super::queues::{MOST_QUEUED, Queues};
use crate::{
    mapping::{self, Company, MEMBER, RoomEvent, RoomState},
    names::Names,
    venue::Venue,
};

/// What never changes, or lives in the store alone, and so can be used from anywhere.
pub(crate) struct Fixtures {
    pub(in crate::portal) store: Store,
    pub(in crate::portal) venue: Arc<Venue>,
    pub(in crate::portal) names: Names,
    pub(crate) conversation: ConversationId,
    /// Names it in the store.
    pub(in crate::portal) key: String,
    pub(crate) queues: Queues,
    pub(in crate::portal) seen: Seen,
    pub(in crate::portal) bells: Bells,
}

/// They wake the errands.
#[derive(Default)]
pub(in crate::portal) struct Bells {
    pub(in crate::portal) enter_again: Notify,
    /// There is a sign of life to send, or state to mend.
    pub(in crate::portal) chores: Notify,
    pub(in crate::portal) gateway_needs_view: Notify,
    pub(in crate::portal) room_has_news: Notify,
    /// There may be something to send on the lane.
    pub(in crate::portal) lane: Notify,
    /// There may be a device to open, or to meet.
    pub(in crate::portal) lane_devices: Notify,
    /// The lane's next deadline may be sooner.
    pub(in crate::portal) lane_clock: Notify,
}

pub(crate) struct Room {
    pub(in crate::portal) fixtures: Arc<Fixtures>,
    pub(in crate::portal) puppets: Puppets,
    pub(in crate::portal) standing: Standing,
    pub(in crate::portal) lane: Lane,
    stored: Stored,
    state: RoomState,
    loads: Loads,
    told: Told,
    /// The gateway that is linked now runs this conversation.
    is_running: bool,
}

/// What others can see of a room without asking it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Summary {
    pub(crate) room: Option<OwnedRoomId>,
    pub(crate) info: RoomInfo,
    pub(crate) is_bound: bool,
    pub(crate) is_serving: bool,
    pub(in crate::portal) is_closing: bool,
    pub(in crate::portal) is_a_guest: bool,
    pub(in crate::portal) busy_since: Option<Instant>,
    pub(in crate::portal) has_lane_peers: bool,
    /// Its robots wait for each line to be in the room.
    pub(in crate::portal) is_paced: bool,
}

impl Room {
    pub(in crate::portal) fn open(store: &Store, venue: &Arc<Venue>, conversation: &ConversationId) -> Result<Self> {
        let name = &venue.names.venue;
        let key = Stored::key(name, conversation);
        let stored = Stored::table(store).get(&key)?.unwrap_or_else(|| Stored::new(name, conversation));
        let puppets = Puppets::open(store, &key)?;
        let fixtures = Fixtures {
            store: store.clone(),
            venue: venue.clone(),
            names: stored.lone_puppet.clone().map_or_else(|| venue.names.clone(), |user| venue.names.with_host(user)),
            conversation: conversation.clone(),
            queues: Queues::open(store, name, conversation)?,
            seen: Seen::open(store, &key)?,
            bells: Bells::default(),
            key,
        };
        Ok(Self {
            fixtures: Arc::new(fixtures),
            puppets,
            standing: Standing::default(),
            stored,
            state: RoomState::default(),
            loads: Loads::default(),
            lane: Lane::new(venue.lane.clone()),
            told: Told::default(),
            is_running: false,
        })
    }

    pub(in crate::portal) fn names(&self) -> &Names {
        &self.fixtures.names
    }

    pub(crate) fn stored(&self) -> &Stored {
        &self.stored
    }

    pub(in crate::portal) fn state(&self) -> &RoomState {
        &self.state
    }

    pub(in crate::portal) fn summary(&self) -> Summary {
        let Self { stored, standing, .. } = self;
        Summary {
            room: stored.place.room.clone(),
            info: standing.info().clone(),
            is_bound: stored.binding.is_some(),
            is_serving: standing.is_serving(),
            is_closing: stored.is_closing,
            is_a_guest: stored.place.invited_at.is_some(),
            busy_since: standing.busy_since(),
            has_lane_peers: self.lane.has_peers(),
            is_paced: self.told.way.as_ref().is_none_or(|way| way.is_paced),
        }
    }

    pub(crate) fn is_in(&self) -> bool {
        self.state.is_joined(&self.names().host)
    }

    /// It holds a place, and no moderator has put it out.
    pub(crate) fn has_puppet(&self, agent: &AgentId) -> bool {
        self.puppets.get(agent).is_some() && !self.stored.removed.contains(agent)
    }

    /// The room that has replaced this one, with a server to join it through.
    pub(in crate::portal) fn successor(&self) -> Option<(OwnedRoomId, String)> {
        self.state.successor().filter(|(named, _)| self.stored.place.false_successor.as_ref() != Some(named))
    }

    /// Changes what is stored of the portal, together with `batch`.
    pub(crate) fn update(&mut self, mut batch: Batch, change: impl FnOnce(&mut Stored)) -> Result<()> {
        let before = self.stored.clone();
        change(&mut self.stored);
        if self.stored != before {
            Stored::table(&self.fixtures.store).put(&mut batch, &self.fixtures.key, &self.stored);
        }
        self.fixtures.store.apply(batch)
    }

    /// A gateway that has just linked learns of the rooms that it is in, including those that it no longer runs.
    pub(crate) fn greet_gateway(&mut self) {
        self.is_running = false;
        if let Some(room) = &self.stored.place.room {
            self.tell_info(RoomInfo { id: Some(room.to_string()), ..self.standing.info().clone() });
        }
    }

    pub(crate) fn bind(&mut self, binding: Binding) -> Result<()> {
        self.is_running = true;
        self.told = Told::default();
        self.fixtures.bells.gateway_needs_view.notify_one();
        self.tell_info(self.standing.info().clone());
        match (&self.stored.binding, &binding) {
            (Some(known), _) if *known == binding => return Ok(()),
            (Some(Binding::Host { .. }), Binding::Host { .. }) => {
                self.update(Batch::default(), |stored| stored.binding = Some(binding))?
            }
            _ => {
                let abandoned = self.stored.place.room.clone();
                self.update(Batch::default(), |stored| stored.start_over(Some(binding)))?;
                if let Some(room) = abandoned {
                    self.fixtures.venue.note_stray(&room, true)?;
                }
            }
        }
        self.fixtures.bells.enter_again.notify_one();
        Ok(())
    }

    /// Has the gateway ask the agent in, even if a moderator has put it out before.
    pub(crate) fn readmit(&mut self, agent: AgentId, invitation: Option<&RoomEvent>) -> Result<()> {
        if let Some(invitation) = invitation {
            self.state.apply(invitation);
        }
        let Some(room) = &self.stored.place.room else { return Ok(()) };
        let mut batch = Batch::default();
        self.tell(&mut batch, FromRoom::Invited { agent: agent.clone(), room: room.to_string() }, Some(0));
        self.update(batch, |stored| stored.removed.retain(|removed| *removed != agent))?;
        self.fixtures.bells.gateway_needs_view.notify_one();
        Ok(())
    }

    /// Tells the operators at both ends, once, how the room stands.
    pub(in crate::portal) fn report(&mut self, problem: Option<String>) {
        let id = self.stored.place.room.as_ref().map(ToString::to_string);
        let info = RoomInfo {
            id,
            alias: self.state.alias().map(str::to_owned),
            problem,
            is_encrypted: self.stored.is_encrypted,
        };
        if !self.standing.report(&info) {
            return;
        }
        // The gateway logs it too, and in one process once is enough.
        if !self.fixtures.venue.is_own
            && let Some(problem) = &info.problem
        {
            tracing::warn!("the room of {}: {problem}", self.fixtures.key);
        }
        self.tell_info(info);
    }

    pub(in crate::portal) fn report_full_queue(&mut self) {
        self.report(Some(text!("problem-queue-full", most = MOST_QUEUED).in_process_language()));
    }

    /// Sends the gateway a view of the room, if that has changed.
    pub(in crate::portal) fn show_room(&mut self) -> Result<()> {
        self.note_lasting_state()?;
        let Fixtures { names, venue, conversation, bells, .. } = &*self.fixtures.clone();
        let is_heard = |user: &UserId| venue.level_of(user) > Level::Block;
        let company = if self.is_in() { Company::of(&self.state, names, is_heard) } else { Company::default() };
        self.lane.set_company(company, mapping::lane_device_of(&self.state, &names.host).is_some());
        bells.lane_devices.notify_one();
        self.tell_way();
        let knocks = if self.state.may_invite(&names.host) { self.state.knocks(is_heard) } else { Vec::new() };
        if knocks != self.told.knocks {
            self.told.knocks.clone_from(&knocks);
            venue.notify_extra(ExtraNotice::Knocks { conversation: conversation.clone(), knocks });
        }
        let mut view = self.state.view(names, is_heard);
        // No deadline needs to allow for a rate limit that the talk does not go by.
        if self.way().by != Carrier::Room {
            view.venues.iter_mut().for_each(|venue| venue.pace_ms = 0);
        }
        view.removed = self.stored.removed.iter().cloned().collect();
        if self.stored.told_charter.is_some() && (self.stored.is_encrypted || view.charter.is_none()) {
            view.charter.clone_from(&self.stored.told_charter);
        }
        self.show(view)
    }

    pub(in crate::portal) fn way(&self) -> Way {
        self.lane.way(self.names().has_a_tight_limit(), tokio::time::Instant::now())
    }

    /// Acts on what has changed in the lane, by news or by the time.
    pub(in crate::portal) fn review_way(&mut self) -> Result<()> {
        // A view comes with the first word of the way, once the room's state is known.
        if self.told.way.is_some() && self.tell_way() { self.show_room() } else { Ok(()) }
    }

    /// Returns whether another way carries the talk now.
    fn tell_way(&mut self) -> bool {
        let bells = &self.fixtures.bells;
        let has_a_new_snag = self.lane.review(tokio::time::Instant::now());
        let way = self.way();
        let before = self.told.way.replace(way.clone());
        if has_a_new_snag {
            bells.lane.notify_one();
            bells.lane_devices.notify_one();
        }
        let was_by_lane = before.as_ref().is_some_and(|before| before.by == Carrier::Lane);
        if way.by == Carrier::Room && (was_by_lane || has_a_new_snag) {
            // The room has not had the last one, and its mark tells the others.
            self.standing.repeat_alive();
        }
        let has_switched = before.as_ref().is_none_or(|before| before.by != way.by || before.is_paced != way.is_paced);
        if has_switched || has_a_new_snag {
            bells.chores.notify_one();
            self.fixtures.venue.activity.notify_one();
        }
        if before.as_ref() != Some(&way) {
            self.fixtures
                .venue
                .notify_extra(ExtraNotice::Way { conversation: self.fixtures.conversation.clone(), way });
        }
        has_switched
    }

    pub(in crate::portal) fn begin_load(&mut self) -> u64 {
        self.loads.begin()
    }

    /// Returns false if the state must be fetched again.
    pub(in crate::portal) fn finish_load(
        &mut self,
        number: u64,
        fetched: RoomState,
        is_last_try: bool,
    ) -> Result<bool> {
        self.state = match self.loads.finish(number, fetched) {
            Loaded::Overtaken => return Ok(true),
            Loaded::InDoubt(_) if !is_last_try => return Ok(false),
            Loaded::Good(state) | Loaded::InDoubt(state) => state,
        };
        self.loads.note_installed(number);
        self.state.preferred_host.clone_from(&self.stored.preferred_host);
        self.state.recall_claims(&self.stored.place.claims);
        self.note_lasting_state()?;
        self.fixtures.bells.gateway_needs_view.notify_one();
        Ok(true)
    }

    /// Takes it that a write has had its effect, before that comes back as an event.
    pub(in crate::portal) fn assume(&mut self, sender: &UserId, (kind, key): (&str, &str), content: Value) {
        if kind == MEMBER {
            self.state.assume_member(sender, content)
        } else {
            self.state.assume(sender, (kind, key), content)
        }
        self.fixtures.bells.gateway_needs_view.notify_one();
    }

    pub(in crate::portal) fn forget_state(&mut self) {
        self.state = RoomState::default();
        self.lane.set_company(Company::default(), false);
    }

    /// Returns whether it has changed the state.
    fn apply(&mut self, event: &RoomEvent) -> bool {
        self.loads.note(event);
        self.state.apply(event)
    }

    /// Keeps what must hold even once the room's state no longer shows it.
    fn note_lasting_state(&mut self) -> Result<()> {
        let Fixtures { names, venue, .. } = &*self.fixtures;
        let own = self.state.removed_users().filter(|user| names.owns(user) && *user != names.host);
        let removed = own.map(|user| venue.profiles.agent_of(user)).collect::<Result<Vec<_>>>()?;
        let is_encrypted = self.state.is_encrypted();
        let hosting =
            self.state.is_joined(&names.host).then(|| (self.state.claims.clone(), self.state.preferred_host.clone()));
        self.update(Batch::default(), |stored| {
            stored.removed.extend(removed.into_iter().flatten());
            stored.is_encrypted |= is_encrypted;
            if let Some((claims, preferred_host)) = hosting {
                stored.place.claims = claims;
                stored.preferred_host = preferred_host;
            }
        })
    }

    fn show(&mut self, view: RoomView) -> Result<()> {
        let mut batch = Batch::default();
        if self.told.view.replace(view.clone()).as_ref() != Some(&view) {
            self.tell(&mut batch, FromRoom::View { view: Box::new(view) }, Some(0));
        }
        self.fixtures.store.apply(batch)
    }

    fn tell(&self, batch: &mut Batch, news: FromRoom, age: Option<u64>) {
        self.fixtures.venue.outbox.push(batch, Down { conversation: self.fixtures.conversation.clone(), news }, age);
    }

    fn tell_info(&self, info: RoomInfo) {
        self.fixtures.venue.notify(&Notice::Room { conversation: self.fixtures.conversation.clone(), info });
    }

    fn queue(&mut self, batch: &mut Batch, item: ToRoom, age: Option<u64>) {
        if !self.fixtures.queues.push_item(&self.fixtures.venue, batch, item, age) {
            self.report_full_queue();
        }
    }
}
