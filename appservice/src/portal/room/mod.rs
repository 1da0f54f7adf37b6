//! All that a portal knows of its room. The files beside this one decide from it, with no homeserver.

pub(in crate::portal) mod charter;
pub(in crate::portal) mod entering;
pub(in crate::portal) mod inbound;
mod loads;
mod locked;
pub(in crate::portal) mod members;
mod puppets;
pub(in crate::portal) mod seen;
mod standing;
pub(crate) mod stored;
#[cfg(test)]
mod tests;
mod trouble;

use std::{sync::Arc, time::Instant};

use ruma::{OwnedRoomId, UserId};
use serde_json::Value;
use stackchan_link::{Binding, Down, Level, Notice, RoomInfo};
use stackchan_protocol::{AgentId, ConversationId, FromRoom, RoomView, ToRoom, text};
use stackchan_store::{Batch, Result, Store};
use tokio::sync::Notify;

use self::{
    loads::{Loaded, Loads},
    puppets::Puppets,
    seen::Seen,
    standing::Standing,
    stored::Stored,
};
use super::queues::{MOST_QUEUED, Queues};
use crate::{
    mapping::{MEMBER, RoomEvent, RoomState},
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
}

pub(crate) struct Room {
    pub(in crate::portal) fixtures: Arc<Fixtures>,
    pub(in crate::portal) puppets: Puppets,
    pub(in crate::portal) standing: Standing,
    stored: Stored,
    state: RoomState,
    loads: Loads,
    /// The view that the gateway was last sent.
    shown: Option<RoomView>,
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
            shown: None,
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
        }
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
        self.shown = None;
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
        let mut view = self.state.view(self.names(), |user| self.fixtures.venue.level_of(user) > Level::Block);
        view.removed = self.stored.removed.iter().cloned().collect();
        if self.stored.told_charter.is_some() && (self.stored.is_encrypted || view.charter.is_none()) {
            view.charter.clone_from(&self.stored.told_charter);
        }
        self.show(view)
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
        if self.shown.replace(view.clone()).as_ref() != Some(&view) {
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
