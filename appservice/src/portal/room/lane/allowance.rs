//! How much one venue may bring by the lane. No homeserver limits it, and every event goes into the record.

use std::time::Duration;

use tokio::time::Instant;

/// Twenty a second, which is more than a homeserver takes into a room.
const COST: Duration = Duration::from_millis(50);
const BURST: u32 = 200;

#[derive(Default)]
pub(super) struct Allowance {
    full_at: Option<Instant>,
}

impl Allowance {
    pub(super) fn take_one(&mut self, now: Instant) -> bool {
        let full_at = self.full_at.map_or(now, |at| at.max(now)) + COST;
        let is_allowed = full_at <= now + COST * BURST;
        if is_allowed {
            self.full_at = Some(full_at);
        }
        is_allowed
    }
}
