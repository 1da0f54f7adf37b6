//! Keeps an ordinary account within its homeserver's limit on events, so that none is refused.

use std::{sync::Mutex, time::Duration};

use tokio::time::{Instant, sleep_until};

use crate::lock;

/// The server counts from when a request arrives, which jitters.
const MARGIN: f64 = 1.02;
/// Of the burst, so that what the owner types in a client is never refused.
const KEPT_FOR_OWNER: u32 = 3;

/// A bucket that holds `burst` events and gains one each `interval`.
#[derive(Debug)]
pub(crate) struct RateLimit {
    pub(crate) interval: Duration,
    /// How far ahead of the steady rate a burst may run.
    credit: Duration,
    full_at: Mutex<Instant>,
}

impl RateLimit {
    pub(crate) fn new(interval: Duration, burst: u32) -> Self {
        let own_share = burst - KEPT_FOR_OWNER.min(burst / 3);
        Self { interval, credit: interval * own_share.saturating_sub(1), full_at: Mutex::new(Instant::now()) }
    }

    /// Waits until an event may be sent.
    pub(crate) async fn ready(&self) {
        loop {
            let now = Instant::now();
            let wait = lock(&self.full_at).saturating_duration_since(now + self.credit);
            if wait.is_zero() {
                return;
            }
            sleep_until(now + wait).await;
        }
    }

    pub(crate) fn spend(&self) {
        let mut full_at = lock(&self.full_at);
        *full_at = Instant::now().max(*full_at) + self.interval.mul_f64(MARGIN);
    }

    /// The server knows better: the owner's other devices draw on the same bucket.
    pub(crate) fn note_refusal(&self, retry_after: Duration) {
        *lock(&self.full_at) = Instant::now() + retry_after + self.credit;
    }
}
