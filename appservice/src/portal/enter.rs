//! Getting into a room, and learning its state.

use std::sync::Arc;

use reqwest::StatusCode;
use ruma::{
    OwnedRoomId, OwnedRoomOrAliasId, RoomId, UserId,
    api::client::{
        alias::get_alias,
        membership::join_room_by_id_or_alias,
        state::{get_state_events, send_state_event},
    },
};
use serde_json::Value;
use stackchan_link::{Answer, Binding};
use stackchan_protocol::ConversationId;
use stackchan_store::{Batch, Result};

use super::{Attempt, Portal, Setback};
use crate::{
    health,
    homeserver::RequestError,
    hub::Hub,
    lock,
    mapping::{MEMBER, RoomEvent, RoomState},
    raw,
    venue::Venue,
};

/// Enters a room with the venue's host, ahead of any conversation for it.
pub(crate) async fn join_to_follow(hub: &Hub, venue: &Venue, room: &str) -> std::result::Result<Answer, String> {
    let names = &venue.names;
    let entering = async {
        venue.profiles.make_ready(hub, names, None).await?;
        let resolved = resolve(hub, room).await;
        let portal = resolved.as_ref().and_then(|id| venue.portal_in(id));
        // The gateway knows an upgraded room by its first id.
        match portal.and_then(|portal| Some((lock(&portal.stored).binding.clone()?, portal.conversation.clone()))) {
            Some((Binding::Follow { room }, name)) => return Ok(Answer::Joined { room, name }),
            Some((Binding::Host { .. }, _)) => {
                let why = "this venue made that room itself; run it with its charter rather than follow it";
                return Err(Setback::Room(why.to_owned()));
            }
            None => venue.check_room_cap(hub, resolved.as_deref()).map_err(Setback::Room)?,
        }
        let id = join(hub, &names.host, room).await?;
        venue.note_stray(hub, &id, true)?;
        let state = fetch_state(hub, &names.host, &id).await?;
        let from_alias = || state.alias().or(Some(room))?.strip_prefix('#')?.split(':').next()?.parse().ok();
        let name = state.charter().map(|charter| charter.charter().band.clone()).or_else(from_alias);
        let name = name.unwrap_or_else(|| "room".parse::<ConversationId>().expect("it is a valid id"));
        Ok(Answer::Joined { room: id.to_string(), name })
    };
    entering.await.map_err(|setback| match setback {
        Setback::Request(error) => health::explain(&hub.homeserver, &error),
        other => other.to_string(),
    })
}

impl Portal {
    pub(super) async fn enter(self: &Arc<Self>, binding: &Binding) -> Attempt<OwnedRoomId> {
        self.venue.profiles.make_ready(&self.hub, &self.venue.names, None).await?;
        self.hub.homeserver.make_ready(&self.names.host).await?;
        let room = match (self.room(), binding) {
            (Some(room), _) => room,
            (None, Binding::Host { charter, matrix }) => self.find_or_create(charter, matrix).await?,
            (None, Binding::Follow { room }) => {
                room.parse().map_err(|_| Setback::Room(format!("{room} is no room id")))?
            }
        };
        if let Some(other) = self.venue.portal_in(&room).filter(|_| self.room().is_none()) {
            return Err(Setback::Room(format!("the venue is in that room already, as {}", other.conversation)));
        }
        self.update(Batch::default(), |stored| stored.place.room = Some(room.clone()))?;
        self.venue.note_stray(&self.hub, &room, false)?;
        self.hub.route(Some(room.clone()), self);

        match self.load_state(&room).await {
            Err(Setback::Request(error)) if error.is_final() => *self.state() = RoomState::default(),
            result => result?,
        }
        let was_in = self.state().is_joined(&self.names.host);
        // Its own leaving may come back before a close is through, and an empty room cannot be entered again.
        if !was_in && lock(&self.stored).is_closing {
            return Err(Setback::Room("the venue has left it".to_owned()));
        }
        if !was_in {
            self.join_with_host(&room).await?;
            self.load_state(&room).await?;
        }
        self.check_succession(&room, was_in).await?;
        self.update(Batch::default(), |stored| {
            let place = &mut stored.place;
            (place.has_entered, place.is_shut_out, place.has_invitation) = (true, false, false);
        })?;
        if lock(&self.stored).is_encrypted {
            // Others can only encrypt for a device whose keys are out.
            self.hub.keys.device(&self.names.host).await?;
        }
        if self.successor().is_none() {
            self.mend_state(&room).await?;
        }
        Ok(room)
    }

    pub(super) async fn load_state(&self, room: &RoomId) -> Attempt<()> {
        let install = |mut state: RoomState| {
            state.preferred_host.clone_from(&lock(&self.stored).preferred_host);
            state.recall_claims(&lock(&self.stored).place.claims);
            *self.state() = state;
        };
        self.state_loader.load(|| fetch_state(&self.hub, &self.names.host, room), install).await?;
        self.note_lasting_state()?;
        self.gateway_needs_view.notify_one();
        Ok(())
    }

    /// Keeps what must hold even once the room's state no longer shows it.
    pub(super) fn note_lasting_state(&self) -> Result<()> {
        let state = self.state();
        let own = state.removed_users().filter(|user| self.names.owns(user) && *user != self.names.host);
        let removed = own.map(|user| self.venue.profiles.agent_of(user)).collect::<Result<Vec<_>>>()?;
        let is_encrypted = state.is_encrypted();
        let hosting = state.is_joined(&self.names.host).then(|| (state.claims.clone(), state.preferred_host.clone()));
        drop(state);
        self.update(Batch::default(), |stored| {
            stored.removed.extend(removed.into_iter().flatten());
            stored.is_encrypted |= is_encrypted;
            if let Some(hosting) = hosting {
                (stored.place.claims, stored.preferred_host) = hosting;
            }
        })
    }

    /// Writes the state unless it is so already.
    pub(super) async fn put_state(
        &self,
        room: &RoomId,
        sender: &UserId,
        (kind, key): (&str, &str),
        content: Value,
    ) -> std::result::Result<(), RequestError> {
        if kind != MEMBER && *self.state().content_at((kind, key)) == content {
            return Ok(());
        }
        let request =
            send_state_event::v3::Request::new_raw(room.to_owned(), kind.into(), key.to_owned(), raw(&content));
        self.hub.homeserver.write_as(sender, request).await?;
        match kind {
            MEMBER => self.state().assume_member(sender, content),
            _ => self.state().assume(sender, (kind, key), content),
        }
        self.gateway_needs_view.notify_one();
        Ok(())
    }

    /// Passes on only the errors that a retry may cure.
    pub(super) fn tolerate(&self, what: &str, result: std::result::Result<(), impl Into<Setback>>) -> Attempt<()> {
        match result.map_err(Into::into) {
            Err(Setback::Request(error)) if error.is_final() => {
                self.report(Some(format!("{what} could not be sent: {error}")));
                Ok(())
            }
            result => result,
        }
    }

    /// A venue that was put out stays out, and so does an account whose owner has left the room.
    async fn join_with_host(&self, room: &RoomId) -> Attempt<()> {
        let (host, place) = (&self.names.host, lock(&self.stored).place.clone());
        let stays_out = self.state().was_removed(host)
            || (place.is_shut_out && !place.has_invitation)
            || (place.has_entered && self.names.is_account());
        if !stays_out {
            let address = place.via.as_ref().map_or(room.to_string(), |via| format!("{room}?via={via}"));
            match join(&self.hub, host, &address).await {
                Err(Setback::Room(_)) if place.has_entered => {}
                Err(Setback::Room(_)) if place.predecessor.is_some() => {
                    return Err(Setback::Room(format!("it has been upgraded; invite {host} to the new room")));
                }
                joined => return joined.map(drop),
            }
        }
        self.update(Batch::default(), |stored| {
            stored.place.is_shut_out = true;
            // One that came during this try has not been used.
            stored.place.has_invitation &= stays_out || !place.has_invitation;
        })?;
        self.withdraw(room).await?;
        let remedy = if self.names.is_account() { "joining it again" } else { "a new invitation" };
        Err(Setback::Room(format!("{host} is no longer in the room; {remedy} brings the venue back")))
    }
}

/// `room` is an alias or an id, with any `?via=` of a matrix.to link: a version 12 id names no server.
pub(crate) async fn join(hub: &Hub, user: &UserId, room: &str) -> Attempt<OwnedRoomId> {
    let (name, query) = room.split_once("?via=").unwrap_or((room, ""));
    let name: OwnedRoomOrAliasId = name.parse().map_err(|why| Setback::Room(format!("{room} is not a room: {why}")))?;
    let mut request = join_room_by_id_or_alias::v3::Request::new(name.clone());
    request.via = query.split("&via=").filter_map(|server| server.parse().ok()).collect();
    request.via.extend(name.server_name().map(ToOwned::to_owned));
    match hub.homeserver.as_user(user, request).await {
        Ok(joined) => {
            // A join counts as an event.
            hub.homeserver.limit().into_iter().for_each(|limit| limit.spend());
            Ok(joined.room_id)
        }
        Err(error) if error.is_final() && error.has_status(StatusCode::FORBIDDEN) => Err(Setback::Room(format!(
            "the room does not admit this venue yet; ask its owner to run: stackchan-bridge invite '{user}'"
        ))),
        Err(error) if error.is_final() => Err(Setback::Room(format!(
            "the room cannot be found; check its name, or have {user} invited to it ({error})"
        ))),
        Err(error) => Err(error.into()),
    }
}

pub(crate) async fn fetch_state(hub: &Hub, user: &UserId, room: &RoomId) -> Attempt<RoomState> {
    let response = hub.homeserver.as_user(user, get_state_events::v3::Request::new(room.to_owned())).await?;
    let mut state = RoomState::default();
    for event in response.room_state.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
        state.apply(&event);
    }
    Ok(state)
}

async fn resolve(hub: &Hub, room: &str) -> Option<OwnedRoomId> {
    let name = room.split("?via=").next()?;
    let Ok(alias) = name.parse() else { return name.parse().ok() };
    Some(hub.homeserver.as_itself(get_alias::v3::Request::new(alias)).await.ok()?.room_id)
}
