//! Between the lane and the rest of a room: who is on it, what goes onto it, and what its parcels mean.

use ruma::{DeviceId, UserId};
use stackchan_link::{Carrier, ExtraNotice, Level};
use stackchan_protocol::{Alive, Envelope, FromRoom, NamesParticipants, ParticipantId, ToRoom};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{
    Room,
    aged::FRESH_MS,
    lane::{Label, Packed},
};
use crate::{
    mapping::{self, Heard, Parcel},
    names,
};

pub(in crate::portal) fn queue_item(room: &mut Room, item: ToRoom, age: Option<u64>) {
    room.lane.add(item, age, Instant::now());
    room.fixtures.bells.lane.notify_one();
}

/// It goes into the room too, unless the lane reaches everyone who reads it.
pub(in crate::portal) fn queue_alive(room: &mut Room, alive: Alive) {
    let is_for_the_room = room.way().by != Carrier::Lane;
    room.standing.set_alive(alive, is_for_the_room);
    room.lane.note_new_alive();
    room.fixtures.bells.lane.notify_one();
}

pub(crate) fn queue_envelope(room: &mut Room, to: &ParticipantId, mut envelope: Envelope) {
    if let Some((user, None)) = names::split(to) {
        envelope.rename(&|id| room.names().to_room(id));
        room.lane.add_envelope(user, envelope, Instant::now());
        room.fixtures.bells.lane.notify_one();
    }
}

pub(in crate::portal) fn pack(room: &mut Room, unix_ms: u64) -> Vec<Packed> {
    let Room { lane, stored, standing, fixtures, .. } = room;
    let Some(id) = &stored.place.room else { return Vec::new() };
    // However long it has waited, a sign of life is true for as long as the gateway is linked.
    let alive = fixtures.venue.is_linked().then(|| standing.alive());
    lane.pack(&Label { names: &fixtures.names, room: id, alive, unix_ms }, Instant::now())
}

pub(in crate::portal) fn hear(
    room: &mut Room,
    from: &UserId,
    device: &DeviceId,
    parcel: Parcel,
    unix_ms: u64,
) -> Result<()> {
    room.lane.hear_parcel(from, device, parcel, Instant::now());
    room.fixtures.bells.lane.notify_one();
    room.fixtures.bells.lane_clock.notify_one();
    pass_on(room, unix_ms)
}

/// Passes on the parcels whose turn has come, and tells of any change in the way.
pub(in crate::portal) fn pass_on(room: &mut Room, unix_ms: u64) -> Result<()> {
    for (from, parcel) in room.lane.take_parcels(Instant::now()) {
        let age = unix_ms.saturating_sub(parcel.unix_ms);
        unpack(room, &from, parcel, age)?;
    }
    room.review_way()
}

/// The gateway drops whichever copy of a line or a decision comes second.
fn unpack(room: &mut Room, from: &UserId, parcel: Parcel, age: u64) -> Result<()> {
    let fixtures = room.fixtures.clone();
    let names = &fixtures.names;
    let mut batch = Batch::default();
    for part in parcel.events {
        let may_be_sent =
            room.state().may_send(&part.sender, &part.kind) && fixtures.venue.level_of(&part.sender) > Level::Block;
        if !names::speaks_for(from, &part.sender) || !may_be_sent {
            continue;
        }
        let heard = mapping::hear_part(names, room.state(), &fixtures.conversation, &parcel.room_id, part);
        let Some(Heard { news, held_ms: Some(held), .. }) = heard else { continue };
        // The room brings the rest, in its order.
        let age = age.saturating_add(held);
        if age <= FRESH_MS
            && (!matches!(news, FromRoom::Alive { .. }) || room.lane.takes_alive(from, Some(parcel.mark)))
        {
            room.tell(&mut batch, news, Some(age));
        }
    }
    for envelope in parcel.envelopes {
        if let Some(envelope) = mapping::hear_envelope(names, room.state(), &parcel.room_id, from, envelope) {
            let conversation = fixtures.conversation.clone();
            fixtures.venue.notify_extra(ExtraNotice::Aside {
                conversation,
                from: names::room_id(from, None),
                envelope,
                age_ms: age,
            });
        }
    }
    fixtures.store.apply(batch)
}
