//! Getting into a room.

use ruma::{OwnedRoomId, RoomId};
use stackchan_link::Binding;
use stackchan_protocol::text;

use super::{
    Errands,
    charter::mend_state,
    create::find_or_create,
    leave::{leave, withdraw},
    requests::join,
    state,
};
use crate::{
    portal::room::{Room, entering},
    setback::{Attempt, Setback},
};

pub(in crate::portal) async fn enter(errands: &Errands, binding: &Binding) -> Attempt<OwnedRoomId> {
    let hub = &errands.hub;
    let host = &errands.names().host;
    errands.venue().profiles.make_ready(hub, &errands.venue().names, None).await?;
    hub.homeserver.make_ready(host).await?;
    let id = match errands.portal.summary().room {
        Some(id) => id,
        None => take_room(errands, binding).await?,
    };
    errands.venue().note_stray(&id, false)?;
    match state::load(errands, &id).await {
        Err(Setback::Request(error)) if error.is_final() => errands.ask(Room::forget_state).await,
        result => result?,
    }
    let was_in = errands.ask(|room| room.is_in()).await;
    // Its own leaving may come back before a close is through, and an empty room cannot be entered again.
    if !was_in && errands.portal.summary().is_closing {
        return Err(Setback::Room(text!("problem-left").in_process_language()));
    }
    if !was_in {
        join_with_host(errands, &id).await?;
        state::load(errands, &id).await?;
    }
    if let Some(old) = errands.ask(|room| entering::disowned_predecessor(room)).await {
        if !was_in {
            leave(errands, &id, host).await?;
        }
        errands.ask(move |room| entering::go_back(room, old, &id)).await?;
        return Err(Setback::Moved);
    }
    errands.ask(entering::note_entered).await?;
    if errands.ask(|room| room.stored().is_encrypted).await {
        // Others can only encrypt for a device whose keys are out.
        hub.keys.device(host).await?;
    }
    if errands.ask(|room| room.successor()).await.is_none() {
        mend_state(errands, &id).await?;
    }
    Ok(id)
}

async fn take_room(errands: &Errands, binding: &Binding) -> Attempt<OwnedRoomId> {
    let id = match binding {
        Binding::Host { charter, matrix } => find_or_create(errands, charter, matrix).await?,
        Binding::Follow { room } => {
            room.parse().map_err(|_| Setback::Room(text!("problem-bad-room-id", room).in_process_language()))?
        }
    };
    if let Some(other) = errands.routes.portal_in(&id, &errands.names().venue) {
        return Err(Setback::Room(
            text!("problem-in-room-already", conversation = other.fixtures().conversation).in_process_language(),
        ));
    }
    let taken = id.clone();
    let binding = binding.clone();
    // The gateway may have bound it to another meanwhile.
    errands
        .update(move |stored| {
            if stored.binding.as_ref() == Some(&binding) {
                stored.place.room = Some(taken);
            }
        })
        .await?;
    Ok(id)
}

async fn join_with_host(errands: &Errands, id: &RoomId) -> Attempt<()> {
    let host = &errands.names().host;
    let (stays_out, place) = errands.ask(|room| (entering::stays_out(room), room.stored().place.clone())).await;
    if !stays_out {
        let address = place.via.as_ref().map_or(id.to_string(), |via| format!("{id}?via={via}"));
        match join(&errands.hub, host, &address).await {
            Err(Setback::Room(_)) if place.has_entered => {}
            Err(Setback::Room(_)) if place.predecessor.is_some() => {
                return Err(Setback::Room(text!("problem-upgraded", host).in_process_language()));
            }
            joined => return joined.map(drop),
        }
    }
    errands.ask(move |room| entering::note_shut_out(room, !stays_out && place.has_invitation)).await?;
    withdraw(errands, id).await?;
    let why =
        if errands.names().is_account() { text!("problem-out-join", host) } else { text!("problem-out-invite", host) };
    Err(Setback::Room(why.in_process_language()))
}
