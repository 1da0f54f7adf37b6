//! Keeps an ordinary account within its homeserver's limit on events, so that none is refused.

use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

/// The server counts from when a request arrives, which jitters.
const MARGIN: f64 = 1.02;
/// Of the burst, so that what the owner types in a client is never refused.
const KEPT_FOR_OWNER: u32 = 3;
/// So many events may be missing from the bucket, and it still counts as ample.
const SPARE: u32 = 2;
/// A limit that allows an event this often holds up no talk.
const LOOSE: Duration = Duration::from_millis(250);

/// A bucket that holds `burst` events and gains one each `interval`.
#[derive(Debug)]
pub(crate) struct RateLimit {
    interval: Duration,
    burst: u32,
    /// How far ahead of the steady rate a burst may run.
    credit: Duration,
    bucket: watch::Sender<Bucket>,
}

#[derive(Debug, Clone, Copy)]
struct Bucket {
    full_at: Instant,
    force: Force,
}

/// A refusal always puts the limit back in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Kept,
    /// Events run over it, to see whether it is there.
    Tried,
    /// It has proved not to be there.
    Lifted,
}

impl RateLimit {
    pub(crate) fn new(interval: Duration, burst: u32) -> Self {
        let own_share = burst - KEPT_FOR_OWNER.min(burst / 3);
        let bucket = watch::Sender::new(Bucket { full_at: Instant::now(), force: Force::Kept });
        Self { interval, burst, credit: interval * own_share.saturating_sub(1), bucket }
    }

    pub(crate) fn interval(&self) -> Duration {
        if self.force() == Force::Lifted { Duration::ZERO } else { self.interval }
    }

    pub(crate) fn burst(&self) -> u32 {
        self.burst
    }

    pub(crate) fn is_tight(&self) -> bool {
        self.interval() > LOOSE
    }

    pub(crate) fn force(&self) -> Force {
        self.bucket.borrow().force
    }

    pub(crate) fn set_force(&self, force: Force) {
        self.bucket.send_modify(|bucket| bucket.force = force);
    }

    pub(crate) async fn is_back_in_force(&self) {
        let _ = self.bucket.subscribe().wait_for(|bucket| bucket.force == Force::Kept).await;
    }

    pub(crate) fn full_at(&self) -> Instant {
        self.bucket.borrow().full_at
    }

    /// From when an event can go and still leave most of the burst.
    pub(crate) fn ample_at(&self) -> Instant {
        let now = Instant::now();
        now + self.full_at().saturating_duration_since(now + self.interval * SPARE)
    }

    /// Waits until an event may be sent.
    pub(crate) async fn ready(&self) {
        while self.force() == Force::Kept {
            let now = Instant::now();
            let wait = self.full_at().saturating_duration_since(now + self.credit);
            if wait.is_zero() {
                return;
            }
            sleep_until(now + wait).await;
        }
    }

    pub(crate) fn spend(&self) {
        let cost = self.interval().mul_f64(MARGIN);
        self.bucket.send_modify(|bucket| bucket.full_at = Instant::now().max(bucket.full_at) + cost);
    }

    /// The server knows better: the owner's other devices draw on the same bucket.
    pub(crate) fn note_refusal(&self, retry_after: Duration) {
        self.bucket.send_replace(Bucket { full_at: Instant::now() + retry_after + self.credit, force: Force::Kept });
    }
}
