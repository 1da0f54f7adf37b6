//! Takes deleted and outlived words out of a venue's queues, and out of the files that they have passed through.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use stackchan_link::{
    Down,
    withdrawal::{blank, has_outlived, withdraw},
};
use stackchan_protocol::{EventKey, FromRoom, ToRoom};
use stackchan_store::{Batch, Result};
use tokio::{sync::Notify, time::sleep};

use crate::{
    hub::Hub,
    mapping::{EVENT, RoomEvent},
    portal::Portal,
    venue::Venue,
};

/// Deletions come in bursts, and each sweep reads all that waits.
const GATHER_FOR: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_SWEEPS: Duration = Duration::from_secs(600);
/// Rewriting the store costs more than a sweep.
const LONGEST_BETWEEN_REWRITES: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(crate) struct Janitor {
    has_work: Notify,
}

impl Janitor {
    /// `batch` queues a deletion, in either direction.
    pub(crate) fn note_deletion(&self, batch: &mut Batch) {
        batch.erase_what_goes();
        self.has_work.notify_one();
    }
}

/// It works from the deletions in the queues, so a restart loses none. One that has left took its line along.
pub(crate) async fn follow_deletions(hub: Arc<Hub>, venue: Arc<Venue>) -> Result<()> {
    loop {
        sweep_deleted(&venue)?;
        venue.janitor.has_work.notified().await;
        sleep(GATHER_FOR).await;
        hub.store.apply(Batch::erasing())?;
    }
}

pub(crate) async fn enforce_retention(hub: Arc<Hub>, keep_for: Duration) -> Result<()> {
    let (mut next_rewrite, mut had_a_backlog) = (Instant::now(), false);
    loop {
        for venue in hub.venues() {
            let mut outlived = venue.outbox.amend(|down, at| blank(&mut down.news, |_| has_outlived(at, keep_for)))?;
            for portal in venue.portals() {
                let (to_room, from_room) = portal.queues();
                outlived += to_room.amend(|item, at| withdraw(item, |_| has_outlived(at, keep_for)))?;
                outlived += from_room.amend(|json, at| has_outlived(at, keep_for) && forget(json))?;
            }
            if outlived > 0 {
                tracing::warn!("retention has deleted {outlived} messages of {} that still waited", venue.names.venue);
            }
        }
        // What has waited long is near its end by the time that it leaves.
        let has_a_backlog = hub.venues().iter().any(|venue| venue.outbox.count() > 0)
            || hub.portals().iter().any(|portal| portal.queued() > 0);
        if std::mem::replace(&mut had_a_backlog, has_a_backlog) || Instant::now() >= next_rewrite {
            hub.store.apply(Batch::erasing())?;
            next_rewrite = Instant::now() + LONGEST_BETWEEN_REWRITES.min(keep_for / 2);
        }
        sleep(LONGEST_BETWEEN_SWEEPS.min(keep_for / 2)).await;
    }
}

fn sweep_deleted(venue: &Venue) -> Result<()> {
    let mut deleted = BTreeSet::new();
    venue.outbox.amend(|Down { news, .. }, _| {
        if let FromRoom::Redacted { sender, event_id } = news {
            deleted.insert(EventKey { sender: sender.clone(), event_id: event_id.clone() });
        }
        false
    })?;
    if !deleted.is_empty() {
        venue.outbox.amend(|down, _| blank(&mut down.news, |key| deleted.contains(key)))?;
    }
    venue.portals().iter().try_for_each(|portal| sweep_portal(portal))
}

fn sweep_portal(portal: &Portal) -> Result<()> {
    let (to_room, from_room) = portal.queues();
    let mut deleted = BTreeSet::new();
    to_room.amend(|item, _| {
        if let ToRoom::Event { event, .. } = item
            && event.redacted
        {
            deleted.insert(event.key());
        }
        false
    })?;
    if deleted.is_empty() {
        return Ok(());
    }
    to_room.amend(|item, _| withdraw(item, |event| deleted.contains(&event.key())))?;
    let ids: BTreeSet<_> = deleted.iter().map(|key| key.event_id.as_str()).collect();
    let is_deleted =
        |event: RoomEvent| ids.contains(event.content[EVENT]["eventId"].as_str().unwrap_or(&event.event_id));
    from_room.amend(|json, _| RoomEvent::parse(json).is_some_and(is_deleted) && forget(json)).map(drop)
}

/// A catch-up fetches the event again, as the room then has it.
fn forget(json: &mut String) -> bool {
    !std::mem::take(json).is_empty()
}
