//! Deleting from the room what the venue's operator has deleted from the record.

use ruma::{RoomId, api::client::redact::redact_event};
use stackchan_protocol::{ConversationEvent, EventKey, text};
use stackchan_store::Batch;

use super::Errands;
use crate::{names, portal::room::members::redactor_for, setback::Attempt};

pub(super) fn key_in_room(errands: &Errands, event: &ConversationEvent) -> EventKey {
    EventKey { sender: errands.names().to_room(&event.sender.id), event_id: event.event_id.clone() }
}

/// Returns why it stays, if it does.
pub(super) async fn delete_from_room(
    errands: &Errands,
    room: &RoomId,
    event: &ConversationEvent,
    transaction: String,
) -> Attempt<Option<String>> {
    let line = key_in_room(errands, event);
    let place = errands.fixtures().seen.place_of(&errands.hub.store, &line)?;
    // A person's line has its Matrix id for an id.
    let Some(place) = place.as_deref().or(Some(line.event_id.as_str())).and_then(|id| id.parse().ok()) else {
        // It may have been sent all the same, by a request whose answer was lost.
        let mut batch = Batch::default();
        errands.fixtures().seen.note_unwanted(&mut batch, &line);
        errands.hub.store.apply(batch)?;
        return Ok(errands
            .fixtures()
            .seen
            .has_forgotten_lines()
            .then(|| text!("problem-too-old").in_process_language()));
    };
    let author = names::split(&line.sender).map(|(user, _)| user.to_owned());
    let user = &match errands.ask(move |room| redactor_for(room, author.as_deref())).await {
        Ok(user) => user,
        Err(why) => return Ok(Some(why)),
    };
    errands.hub.homeserver.make_ready(user).await?;
    let request = redact_event::v3::Request::new(room.to_owned(), place, transaction.into());
    match errands.hub.homeserver.write_as(user, request).await {
        Err(error) if error.is_final() => Ok(Some(error.to_string())),
        redacted => Ok(redacted.map(|_| None)?),
    }
}
