//! Deleting from the room what the venue's operator has deleted from the record.

use ruma::{RoomId, api::client::redact::redact_event};
use stackchan_protocol::{ConversationEvent, EventKey, Text, text};
use stackchan_store::Batch;

use super::{Errands, post::post};
use crate::{mapping::Outgoing, names, portal::room::members::redactor_for, setback::Attempt};

pub(super) fn key_in_room(errands: &Errands, event: &ConversationEvent) -> EventKey {
    EventKey { sender: errands.names().to_room(&event.sender.id), event_id: event.event_id.clone() }
}

/// Returns what the operator must know: that it stays, or that it has taken other lines along.
pub(super) async fn delete_from_room(
    errands: &Errands,
    room: &RoomId,
    event: &ConversationEvent,
    transaction: String,
) -> Attempt<Option<Text>> {
    let seen = &errands.fixtures().seen;
    let stays = |why: Text| text!("problem-not-deleted", why);
    let line = key_in_room(errands, event);
    let author = names::split(&line.sender).map(|(user, _)| user.to_owned());
    let place = seen.place_of(&errands.hub.store, &line)?;
    // A person's line has its Matrix id for an id.
    let Some(place) =
        place.as_deref().or(Some(line.event_id.as_str())).and_then(|id| id.parse::<ruma::OwnedEventId>().ok())
    else {
        // It may have been sent all the same, by a request whose answer was lost.
        let mut batch = Batch::default();
        seen.note_unwanted(&mut batch, &line);
        errands.hub.store.apply(batch)?;
        if errands.portal.summary().has_lane_peers && author.is_some_and(|author| errands.names().owns(&author)) {
            post(errands, room, Outgoing::deleted(errands.names(), &line), transaction).await?;
        }
        return Ok(seen.has_forgotten_lines().then(|| stays(text!("problem-too-old"))));
    };
    let said = seen.said(place.as_str())?;

    let user = &match errands.ask(move |room| redactor_for(room, author.as_deref())).await {
        Ok(user) => user,
        Err(why) => return Ok(Some(stays(Text::verbatim(why)))),
    };
    errands.hub.homeserver.make_ready(user).await?;
    let companions = said.iter().flat_map(|said| &said.companions).filter_map(|id| id.parse().ok());
    for (number, event) in [place].into_iter().chain(companions).enumerate() {
        let transaction = if number == 0 { transaction.clone() } else { format!("{transaction}.{number}") };
        let request = redact_event::v3::Request::new(room.to_owned(), event, transaction.into());
        match errands.hub.homeserver.write_as(user, request).await {
            Err(error) if error.is_final() => return Ok(Some(stays(Text::verbatim(error)))),
            redacted => redacted?,
        };
    }
    let count = said.map_or(0, |said| said.earlier.len());
    Ok((count > 0).then(|| text!("problem-deleted-along", count)))
}
