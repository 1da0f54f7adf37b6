//! Following a room to the one that has replaced it.

use ruma::{OwnedRoomId, RoomId};
use stackchan_store::Batch;

use super::{Attempt, Portal, Setback, stored::Place};
use crate::{lock, mapping::RoomState};

impl Portal {
    /// With a server to join it through.
    pub(super) fn successor(&self) -> Option<(OwnedRoomId, String)> {
        let named = self.state().successor()?;
        (lock(&self.stored).place.false_successor.as_ref() != Some(&named.0)).then_some(named)
    }

    /// Goes on in the new room, with the same host and charter.
    pub(super) fn follow_upgrade(&self) -> Attempt<()> {
        let Some((room, via)) = self.successor() else { return Ok(()) };
        if self.venue.portal_in(&room).is_some() {
            tracing::warn!("{room} is no upgrade to follow for {}: the venue is in it already", self.key);
            self.update(Batch::default(), |stored| stored.place.false_successor = Some(room))?;
            return Err(Setback::Moved);
        }
        let state = self.state();
        let (host, charter) = (state.host().map(ToOwned::to_owned), state.charter());
        let others = state.users_of_other_venues(&self.names).filter(|user| state.venue_of(user).is_some());
        let to_bring_along = others.map(ToString::to_string).collect();
        drop(state);
        tracing::info!("the room of {} has been upgraded to {room}", self.key);
        self.update(Batch::default(), |stored| {
            let predecessor = stored.place.room.take();
            stored.place = Place { room: Some(room), via: Some(via), predecessor, to_bring_along, ..Place::default() };
            stored.preferred_host = host;
            stored.told_charter = stored.told_charter.take().filter(|_| stored.is_encrypted).or(charter);
        })?;
        *self.state() = RoomState::default();
        Err(Setback::Moved)
    }

    /// A tombstone can name any room, such as a private one of an account's owner. Only the new room can confirm it.
    pub(super) async fn check_succession(&self, room: &RoomId, was_in: bool) -> Attempt<()> {
        let predecessor = lock(&self.stored).place.predecessor.clone();
        let Some(old) = predecessor.filter(|old| !self.state().succeeds(old)) else { return Ok(()) };
        tracing::warn!("{room} is no upgrade of the room of {}, so the venue stays where it was", self.key);
        if !was_in {
            self.leave(room, &self.names.host).await?;
        }
        let place =
            Place { room: Some(old), has_entered: true, false_successor: Some(room.to_owned()), ..Place::default() };
        self.update(Batch::default(), |stored| stored.place = place)?;
        *self.state() = RoomState::default();
        Err(Setback::Moved)
    }
}
