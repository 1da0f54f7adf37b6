//! What is decided as a portal enters a room, follows it to its successor, or leaves it.

use ruma::{OwnedRoomId, RoomId};
use stackchan_link::Notice;
use stackchan_protocol::RoomView;
use stackchan_store::{Batch, Result};

use super::{Room, stored::Place};

/// A venue that was put out stays out, and so does an account whose owner has left the room.
pub(in crate::portal) fn stays_out(room: &Room) -> bool {
    let place = &room.stored().place;
    room.state().was_removed(&room.names().host)
        || (place.is_shut_out && !place.has_invitation)
        || (place.has_entered && room.names().is_account())
}

pub(in crate::portal) fn note_entered(room: &mut Room) -> Result<()> {
    room.update(Batch::default(), |stored| {
        stored.place.has_entered = true;
        stored.place.is_shut_out = false;
        stored.place.has_invitation = false;
    })
}

/// An invitation that came during the try has not been used.
pub(in crate::portal) fn note_shut_out(room: &mut Room, has_used_invitation: bool) -> Result<()> {
    room.update(Batch::default(), |stored| {
        stored.place.is_shut_out = true;
        stored.place.has_invitation &= !has_used_invitation;
    })
}

/// Its puppets have followed the host out, and what they had yet to say stays in the venue's record.
pub(in crate::portal) fn note_withdrawn(room: &mut Room) -> Result<()> {
    let mut batch = Batch::default();
    let to_room = &room.fixtures.queues.to_room;
    to_room.remove_through(&mut batch, to_room.last());
    room.fixtures.store.apply(batch)?;
    room.show(RoomView { shut_out: true, ..RoomView::default() })
}

pub(in crate::portal) fn note_closed(room: &mut Room) -> Result<()> {
    let mut batch = Batch::default();
    let queues = &room.fixtures.queues;
    queues.to_room.remove_through(&mut batch, queues.to_room.last());
    queues.from_room.remove_through(&mut batch, queues.from_room.last());
    room.update(batch, |stored| stored.start_over(None))?;
    room.forget_state();
    room.told = Default::default();
    room.fixtures.venue.notify(&Notice::Closed { conversation: room.fixtures.conversation.clone() });
    Ok(())
}

/// Goes on in the new room, with the same host and charter, unless the venue is in that one already.
pub(in crate::portal) fn follow_upgrade(
    room: &mut Room,
    successor: OwnedRoomId,
    via: String,
    is_in_it_already: bool,
) -> Result<()> {
    if is_in_it_already {
        tracing::warn!("{successor} is no upgrade to follow for {}: the venue is in it already", room.fixtures.key);
        return room.update(Batch::default(), |stored| stored.place.false_successor = Some(successor));
    }
    let state = room.state();
    let host = state.host().map(ToOwned::to_owned);
    let charter = state.charter();
    let others = state.users_of_other_venues(room.names()).filter(|user| state.venue_of(user).is_some());
    let to_bring_along = others.map(ToString::to_string).collect();
    tracing::info!("the room of {} has been upgraded to {successor}", room.fixtures.key);
    room.forget_state();
    room.update(Batch::default(), |stored| {
        let predecessor = stored.place.room.take();
        stored.place = Place { room: Some(successor), via: Some(via), predecessor, to_bring_along, ..Place::default() };
        stored.preferred_host = host;
        if !stored.is_encrypted || stored.told_charter.is_none() {
            stored.told_charter = charter;
        }
    })
}

/// A tombstone can name any room, such as a private one of an account's owner. Only the new room can confirm it.
/// Returns the old room if this one does not.
pub(in crate::portal) fn disowned_predecessor(room: &Room) -> Option<OwnedRoomId> {
    room.stored().place.predecessor.clone().filter(|old| !room.state().succeeds(old))
}

pub(in crate::portal) fn go_back(room: &mut Room, old: OwnedRoomId, false_successor: &RoomId) -> Result<()> {
    tracing::warn!(
        "{false_successor} is no upgrade of the room of {}, so the venue stays where it was",
        room.fixtures.key
    );
    let place = Place {
        room: Some(old),
        has_entered: true,
        false_successor: Some(false_successor.to_owned()),
        ..Place::default()
    };
    room.forget_state();
    room.update(Batch::default(), |stored| stored.place = place)
}
