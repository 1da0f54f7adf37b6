//! Looking for events that are known to be missing. After a long outage a homeserver gets another's events only as a client
//! reads back to them, and files them among those that have been read already.

use std::time::Duration;

use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{Portal, seen::Seen};
use crate::lock;

const MOST_HOLES: usize = 16;
/// For the homeserver to fetch what the last reading made it ask for.
const BETWEEN_TRIES: Duration = Duration::from_secs(3);
/// An event from before the venue came is never found.
const FRUITLESS_TRIES: u32 = 4;
/// Anyone in a room can name an event that does not exist, and a search holds up the lines.
const REST: Duration = Duration::from_secs(300);

pub(super) struct Search {
    not_before: Instant,
    fruitless: u32,
}

impl Search {
    pub(super) fn new() -> Self {
        Self { not_before: Instant::now(), fruitless: 0 }
    }

    pub(super) fn due_at(&self, portal: &Portal) -> Option<Instant> {
        (!lock(&portal.stored).place.holes.is_empty()).then_some(self.not_before)
    }

    /// `sought` are the holes that there were before the try.
    pub(super) fn note_try(&mut self, portal: &Portal, seen: &Seen, sought: &[String]) -> Result<()> {
        let mut done = Vec::new();
        for hole in sought {
            done.extend(seen.has(hole)?.then_some(hole));
        }
        self.fruitless = if done.is_empty() { self.fruitless + 1 } else { 0 };
        self.not_before = Instant::now() + BETWEEN_TRIES * (self.fruitless + 1);
        if self.fruitless >= FRUITLESS_TRIES {
            (done, self.fruitless, self.not_before) = (sought.iter().collect(), 0, Instant::now() + REST);
        }
        portal.update(Batch::default(), |stored| stored.place.holes.retain(|hole| !done.contains(&hole)))
    }
}

impl Portal {
    pub(super) fn note_hole(&self, id: &str) -> Result<()> {
        self.update(Batch::default(), |stored| {
            let holes = &mut stored.place.holes;
            if holes.len() < MOST_HOLES && id.len() <= 255 && !holes.iter().any(|known| known == id) {
                holes.push(id.to_owned());
            }
        })
    }
}
