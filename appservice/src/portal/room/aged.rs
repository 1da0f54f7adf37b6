//! An event of the room, with how old it is.

use tokio::time::Instant;

use crate::mapping::RoomEvent;

/// Gateways take what is older as history.
pub(in crate::portal) const FRESH_MS: u64 = 15_000;

pub(crate) struct Aged {
    pub(in crate::portal) event: RoomEvent,
    age_then: Option<u64>,
    then: Instant,
}

impl Aged {
    pub(crate) fn new(event: RoomEvent, age: Option<u64>) -> Self {
        Self { event, age_then: age, then: Instant::now() }
    }

    pub(super) fn age(&self) -> Option<u64> {
        self.age_then.map(|age| age.saturating_add(self.then.elapsed().as_millis() as u64))
    }

    pub(in crate::portal) fn is_fresh(&self) -> bool {
        self.age().is_some_and(|age| age <= FRESH_MS)
    }
}
