//! Finds out whether the account's homeserver has the rate limit that is assumed. No server says, so it is tried.

use std::time::Duration;

use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use stackchan_store::{Batch, Result, Table};
use tokio::time::{Instant, sleep};

use crate::{
    bridge::Bridge,
    portal::errands::{Errands, post::probe},
    rate_limit::{Force, RateLimit},
    setback::Setback,
};

/// A try uses up the burst, so it waits until nobody has needed that for a while.
const QUIET_FOR: Duration = Duration::from_secs(20);
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Beyond the burst. They must all go in fewer intervals than this, or the bucket could have refilled.
const EXTRA_EVENTS: u32 = 5;
const AFTER_NO_VERDICT: Duration = Duration::from_secs(3600);
/// An admin may lift a limit.
const LIMITED_HOLDS_MS: u64 = 30 * 24 * 3600 * 1000;
const KEY: &str = "verdict";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Verdict {
    Limited { unix_ms: u64 },
    Free,
}

/// Ends once the homeserver is known to have a limit.
pub(super) async fn find(bridge: &Bridge, limit: &RateLimit) -> Result<()> {
    let homeserver = &bridge.hub.homeserver;
    let table = Table::new(&bridge.hub.store, "rate-limit");
    let keep = |verdict: &Verdict| {
        let mut batch = Batch::default();
        table.put(&mut batch, KEY, verdict);
        bridge.hub.store.apply(batch)
    };
    let is_free = match table.get(KEY)? {
        Some(Verdict::Free) => true,
        Some(Verdict::Limited { unix_ms }) if homeserver.unix_ms().abs_diff(unix_ms) < LIMITED_HOLDS_MS => {
            return Ok(());
        }
        _ => try_until_known(bridge, limit).await,
    };
    if is_free {
        keep(&Verdict::Free)?;
        limit.set_force(Force::Lifted);
        tracing::info!("the homeserver sets no rate limit, so each line goes into the room at once");
        tell_rooms(bridge);
        limit.is_back_in_force().await;
        tracing::info!("the homeserver has a rate limit after all, and the venue keeps to it");
        tell_rooms(bridge);
    }
    keep(&Verdict::Limited { unix_ms: homeserver.unix_ms() })
}

/// Returns whether there is no limit.
async fn try_until_known(bridge: &Bridge, limit: &RateLimit) -> bool {
    loop {
        sleep(LOOK_EVERY).await;
        let portals = bridge.routes.portals();
        let is_quiet = limit.full_at().elapsed() >= QUIET_FOR && portals.iter().all(|portal| portal.queued() == 0);
        let Some(portal) = portals.iter().find(|portal| is_quiet && portal.summary().is_serving) else { continue };
        limit.set_force(Force::Tried);
        if let Some(is_free) = run_over(&Errands::new(&bridge.hub, &bridge.routes, portal), limit).await {
            return is_free;
        }
        limit.set_force(Force::Kept);
        sleep(AFTER_NO_VERDICT).await;
    }
}

async fn run_over(errands: &Errands, limit: &RateLimit) -> Option<bool> {
    let started = Instant::now();
    for _ in 0..limit.burst() + EXTRA_EVENTS {
        match probe(errands).await {
            Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => return Some(false),
            Err(_) => return None,
            // Another event has been refused meanwhile.
            Ok(()) if limit.force() == Force::Kept => return Some(false),
            Ok(()) => {}
        }
    }
    (started.elapsed() < limit.interval() * (EXTRA_EVENTS - 1)).then_some(true)
}

/// The pace is in the venue's member event, and in what its gateway is shown.
fn tell_rooms(bridge: &Bridge) {
    bridge.routes.portals().iter().for_each(|portal| portal.note_new_pace());
}
