//! Deleting from the room what the venue's operator has deleted from the record.

use ruma::{RoomId, api::client::redact::redact_event};
use stackchan_protocol::{ConversationEvent, EventKey};
use stackchan_store::Batch;

use super::{Attempt, Portal};
use crate::names;

impl Portal {
    pub(super) fn key_in_room(&self, event: &ConversationEvent) -> EventKey {
        EventKey { sender: self.names.to_room(&event.sender.id), event_id: event.event_id.clone() }
    }

    /// Returns why it stays, if it does.
    pub(super) async fn delete_from_room(
        &self,
        room: &RoomId,
        event: &ConversationEvent,
        transaction: String,
    ) -> Attempt<Option<String>> {
        let line = self.key_in_room(event);
        let place = self.seen.place_of(&self.hub.store, &line)?;
        // A person's line has its Matrix id for an id.
        let Some(place) = place.as_deref().or(Some(line.event_id.as_str())).and_then(|id| id.parse().ok()) else {
            // It may have been sent all the same, by a request whose answer was lost.
            let mut batch = Batch::default();
            self.seen.note_unwanted(&mut batch, &line);
            self.hub.store.apply(batch)?;
            return Ok(self.seen.has_forgotten_lines().then(|| "it may be too old to be found there".to_owned()));
        };
        let author = names::split(&line.sender).map(|(user, _)| user);
        let own_author = author.filter(|user| self.names.owns(user) && self.state().is_joined(user));
        let user = own_author.unwrap_or(&self.names.host);
        // A homeserver may take a redaction of another server's event, and then not honour it.
        if author != Some(user) && !self.state().may_redact_others(user) {
            return Ok(Some(format!("{user} is no moderator there")));
        }
        self.hub.homeserver.make_ready(user).await?;
        let request = redact_event::v3::Request::new(room.to_owned(), place, transaction.into());
        match self.hub.homeserver.write_as(user, request).await {
            Err(error) if error.is_final() => Ok(Some(error.to_string())),
            redacted => Ok(redacted.map(|_| None)?),
        }
    }
}
