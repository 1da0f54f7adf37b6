//! Encrypted events whose keys have not come. They wait here, on disk, and hold up no other.

use std::time::Duration;

use stackchan_store::{Batch, Result, Store, Table};
use tokio::time::Instant;

use crate::mapping::RoomEvent;

/// Beyond it the oldest is given up.
const MOST: usize = 200;
/// By then the line would be history anyway.
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Locked {
    stored: Table<RoomEvent>,
    /// Oldest first, each with when its writer is to be told that it could not be read.
    waiting: Vec<(RoomEvent, Option<Instant>)>,
}

impl Locked {
    pub(super) fn open(store: &Store, key: &str) -> Result<Self> {
        let stored: Table<RoomEvent> = Table::new(store, &format!("locked {key}"));
        let mut waiting: Vec<_> = stored.all()?.into_iter().map(|(_, event)| (event, None)).collect();
        waiting.sort_by_key(|(event, _)| event.origin_server_ts);
        Ok(Self { stored, waiting })
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &RoomEvent> {
        self.waiting.iter().map(|(event, _)| event)
    }

    pub(super) fn add(&mut self, batch: &mut Batch, mut event: RoomEvent, is_awaited: bool) {
        if self.waiting.len() >= MOST {
            self.stored.remove(batch, &self.waiting.remove(0).0.event_id);
        }
        event.forget_stated_age();
        self.stored.put(batch, &event.event_id, &event);
        self.waiting.push((event, is_awaited.then(|| Instant::now() + PATIENCE)));
    }

    pub(super) fn remove(&mut self, batch: &mut Batch, id: &str) {
        self.waiting.retain(|(event, _)| event.event_id != id);
        self.stored.remove(batch, id);
    }

    pub(super) fn overdue_at(&self) -> Option<Instant> {
        self.waiting.iter().filter_map(|(_, overdue_at)| *overdue_at).min()
    }

    pub(super) fn note_told(&mut self) {
        self.waiting.iter_mut().for_each(|(_, overdue_at)| *overdue_at = None);
    }
}
