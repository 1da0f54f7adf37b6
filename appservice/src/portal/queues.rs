//! What waits to go to a room, and what has come from it.

use std::{collections::BTreeSet, time::Duration};

use stackchan_link::withdrawal::{has_outlived, withdraw};
use stackchan_protocol::{ConversationId, EventKey, ToRoom, VenueName};
use stackchan_store::{Batch, Outbox, Result, Store};

use crate::{
    mapping::{EVENT, RoomEvent, unbundle},
    venue::Venue,
};

/// The most messages in any queue of the appservice.
pub(crate) const MOST_QUEUED: u64 = 100_000;

pub(crate) struct Queues {
    pub(crate) to_room: Outbox<ToRoom>,
    /// Events as they were pushed, in JSON.
    pub(crate) from_room: Outbox<String>,
}

impl Queues {
    pub(crate) fn open(store: &Store, venue: &VenueName, conversation: &ConversationId) -> Result<Self> {
        Ok(Self {
            to_room: Outbox::open(store, &format!("to-room {venue} {conversation}"))?,
            from_room: Outbox::open(store, &format!("from-room {venue} {conversation}"))?,
        })
    }

    /// Never waits for room, since a room that takes nothing must not hold up the venue's others. Returns whether it got in.
    pub(super) fn push_item(&self, venue: &Venue, batch: &mut Batch, item: ToRoom, age: Option<u64>) -> bool {
        // A deletion gets in however full the queue is, since there is at most one for each line.
        if matches!(&item, ToRoom::Event { event, .. } if event.redacted) {
            venue.note_deletion(batch);
        } else if self.to_room.count() >= MOST_QUEUED && item != ToRoom::Close {
            return false;
        }
        self.to_room.push(batch, item, age);
        true
    }

    /// Drops the event if the queue is full: the room keeps it, and a catch-up fetches it.
    pub(crate) fn push_event(&self, batch: &mut Batch, json: &str, age: Option<u64>) {
        if self.from_room.count() < MOST_QUEUED {
            self.from_room.push(batch, json.to_owned(), age);
        }
    }

    pub(crate) fn withdraw(&self, deleted: &BTreeSet<EventKey>) -> Result<()> {
        if deleted.is_empty() {
            return Ok(());
        }
        self.to_room.amend(|item, _| withdraw(item, |event| deleted.contains(&event.key())))?;
        let ids: BTreeSet<_> = deleted.iter().map(|key| key.event_id.as_str()).collect();
        let is_deleted = |event: RoomEvent| {
            let parts = unbundle(&event).unwrap_or_default();
            let mut contents = parts.iter().map(|part| &part.content).chain([&event.content]);
            contents.any(|content| ids.contains(content[EVENT]["eventId"].as_str().unwrap_or(&event.event_id)))
        };
        self.from_room.amend(|json, _| RoomEvent::parse(json).is_some_and(is_deleted) && forget(json)).map(drop)
    }

    /// Returns how many there were.
    pub(crate) fn withdraw_outlived(&self, keep_for: Duration) -> Result<usize> {
        let unsent = self.to_room.amend(|item, at| withdraw(item, |_| has_outlived(at, keep_for)))?;
        Ok(unsent + self.from_room.amend(|json, at| has_outlived(at, keep_for) && forget(json))?)
    }
}

/// A catch-up fetches the event again, as the room then has it.
fn forget(json: &mut String) -> bool {
    !std::mem::take(json).is_empty()
}
