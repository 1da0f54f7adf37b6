//! A venue's portals: starting them, finding them, and the cap on its rooms.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use ruma::{OwnedUserId, RoomId, UserId};
use stackchan_link::{Binding, Level, Notice};
use stackchan_protocol::{ConversationId, VenueName, text};
use stackchan_store::{Batch, Result};

use crate::{
    hub::Hub,
    lock,
    mapping::RoomEvent,
    portal::{handle::Portal, room::stored::Stored, routes::Routes, task},
    setback::{Attempt, Setback},
    venue::Venue,
};
/// Those that have no room count too, since each has queues.
const MOST_CONVERSATIONS: usize = 10_000;

/// Beyond it, invitations are left unanswered.
const MOST_INVITATIONS: u64 = 1000;

pub(crate) struct Office {
    pub(crate) hub: Arc<Hub>,
    pub(crate) routes: Arc<Routes>,
    pub(crate) venue: Arc<Venue>,
    /// Held while a link's messages are taken in, so that a link and its replacement never both do so.
    pub(crate) taking_in: tokio::sync::Mutex<()>,
    portals: Mutex<BTreeMap<ConversationId, Arc<Portal>>>,
}

impl Office {
    /// Starts the portals that the store knows.
    pub(crate) fn open(hub: &Arc<Hub>, routes: &Arc<Routes>, name: &VenueName) -> Result<Self> {
        let mut venue = Venue::open(&hub.store, hub.names_of(name), hub.settings.own_venue.as_ref() == Some(name))?;
        venue.lane = hub.lane_announcement();
        let office = Self {
            hub: hub.clone(),
            routes: routes.clone(),
            venue: Arc::new(venue),
            taking_in: Default::default(),
            portals: Mutex::default(),
        };
        for (_, stored) in Stored::table(&hub.store).all()?.iter().filter(|(_, stored)| stored.venue == *name) {
            office.portal(&stored.conversation)?;
        }
        Ok(office)
    }

    /// The conversation's portal, which is started if it is new. `None` once the venue has too many.
    pub(crate) fn portal(&self, id: &ConversationId) -> Result<Option<Arc<Portal>>> {
        let mut portals = lock(&self.portals);
        if !portals.contains_key(id) {
            if portals.len() >= MOST_CONVERSATIONS {
                tracing::warn!(
                    "the venue {} has {MOST_CONVERSATIONS} conversations, so {id} gets no room",
                    self.venue.names.venue
                );
                return Ok(None);
            }
            portals.insert(id.clone(), task::start(&self.hub, &self.routes, &self.venue, id)?);
        }
        Ok(portals.get(id).cloned())
    }

    pub(crate) fn portals(&self) -> Vec<Arc<Portal>> {
        lock(&self.portals).values().cloned().collect()
    }

    pub(crate) fn portal_in(&self, room: &RoomId) -> Option<Arc<Portal>> {
        self.routes.portal_in(room, &self.venue.names.venue)
    }

    /// Whether the venue may be in one more room, which is `wanted` if that is known.
    pub(crate) fn check_room_cap(&self, wanted: Option<&RoomId>) -> std::result::Result<(), String> {
        let most = self.hub.caps_of(&self.venue.names.venue).rooms;
        let strays = self.venue.strays_other_than(wanted).map_err(|error| error.to_string())?;
        if strays + self.portals().iter().filter(|portal| portal.summary().is_bound).count() < most {
            return Ok(());
        }
        Err(text!("problem-most-rooms", most).in_process_language())
    }

    pub(crate) async fn note_invitation(&self, batch: &mut Batch, invitation: &RoomEvent) -> Result<()> {
        let Venue { names, invitations, invited, .. } = &*self.venue;
        let is_from_outside = !names.owns(&invitation.sender);
        match invitation.invited_user().filter(|user| names.owns(user) && is_from_outside) {
            None => return Ok(()),
            Some(puppet) if puppet != names.host => {
                if invitations.count() < MOST_INVITATIONS {
                    invitations.push(batch, invitation.clone(), None);
                }
            }
            Some(_) if self.venue.level_of(&invitation.sender) == Level::Block => return Ok(()),
            Some(_) => {
                // It lets a host that has been put out come back.
                if let Some(portal) = self.portal_in(&invitation.room_id) {
                    portal
                        .ask(|room| room.update(Batch::default(), |stored| stored.place.has_invitation = true))
                        .await?
                }
                self.note_invited_to(&invitation.room_id, Some(&invitation.sender));
            }
        }
        invited.notify_waiters();
        Ok(())
    }

    /// Tells the gateway of an invitation for the venue's host. An account does not learn who has sent it.
    pub(crate) fn note_invited_to(&self, room: &RoomId, by: Option<&UserId>) {
        let is_awaited = self.hub.doorsteps.note_invitation(&self.venue.names.host, room);
        if is_awaited || self.portal_in(room).is_none() {
            let by = by.map(ToString::to_string).unwrap_or_default();
            self.venue.notify(&Notice::Invited { room: room.to_string(), by });
        }
    }

    /// Sets up the portal for a room that a puppet was invited to, before the gateway knows of it.
    pub(crate) async fn prepare_invited(
        &self,
        id: &ConversationId,
        invitation: &RoomEvent,
        lone_puppet: Option<OwnedUserId>,
    ) -> Attempt<Arc<Portal>> {
        let name = &self.venue.names.venue;
        let mut stored = Stored { lone_puppet, ..Stored::new(name, id) };
        stored.binding = Some(Binding::Follow { room: invitation.room_id.to_string() });
        stored.place.room = Some(invitation.room_id.clone());
        stored.place.via = Some(invitation.sender.server_name().to_string());
        stored.place.invited_at = invitation.origin_server_ts;
        let mut batch = Batch::default();
        Stored::table(&self.hub.store).put(&mut batch, &Stored::key(name, id), &stored);
        self.hub.store.apply(batch)?;
        let portal =
            self.portal(id)?.ok_or_else(|| Setback::Room(text!("problem-most-conversations").in_process_language()))?;
        // The venue may have been in this room before.
        if !portal.summary().is_bound {
            portal.ask(|room| room.update(Batch::default(), |old| *old = stored)).await?;
            portal.enter_again();
        }
        Ok(portal)
    }
}
