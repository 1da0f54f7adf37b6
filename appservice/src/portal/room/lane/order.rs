//! One venue's parcels, in the order in which it sent them. Homeservers promise none.

use std::{collections::BTreeMap, time::Duration};

use tokio::time::Instant;

use crate::mapping::Parcel;

/// After this the missing one is left to the room.
const LONGEST_HOLD: Duration = Duration::from_millis(500);
const MOST_HELD: usize = 32;

#[derive(Default)]
pub(super) struct Order {
    /// The highest number that has been let through.
    through: Option<u64>,
    held: BTreeMap<u64, (Parcel, Instant)>,
}

impl Order {
    pub(super) fn add(&mut self, parcel: Parcel, now: Instant) {
        self.held.insert(parcel.mark.number, (parcel, now + LONGEST_HOLD));
    }

    pub(super) fn wake_at(&self) -> Option<Instant> {
        self.held.values().map(|(_, due)| *due).min()
    }

    pub(super) fn take_next(&mut self, now: Instant) -> Option<Parcel> {
        let (_, (first, _)) = self.held.first_key_value()?;
        let is_next = self.through.is_none() || first.previous <= self.through;
        if !is_next && self.held.len() <= MOST_HELD && self.wake_at() > Some(now) {
            return None;
        }
        let (number, (parcel, _)) = self.held.pop_first()?;
        self.through = self.through.max(Some(number));
        Some(parcel)
    }
}
