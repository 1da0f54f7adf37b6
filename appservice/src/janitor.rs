//! Takes deleted and outlived words out of a venue's queues, and out of the files that they have passed through.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use stackchan_link::{
    Down, Up,
    withdrawal::{blank, has_outlived},
};
use stackchan_protocol::{EventKey, FromRoom, ToRoom, VenueName};
use stackchan_store::{Batch, Result, Store};
use tokio::time::sleep;

use crate::{hub::Hub, office::Office, portal::queues::Queues, venue::Venue};

/// Deletions come in bursts, and each sweep reads all that waits.
const GATHER_FOR: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_SWEEPS: Duration = Duration::from_secs(600);
/// Rewriting the store costs more than a sweep.
const LONGEST_BETWEEN_REWRITES: Duration = Duration::from_secs(3600);

/// It works from the deletions in the queues, so a restart loses none. One that has left took its line along.
pub(crate) async fn follow_deletions(office: Arc<Office>) -> Result<()> {
    loop {
        sweep_deleted(&office)?;
        office.venue.has_deletions.notified().await;
        sleep(GATHER_FOR).await;
        office.hub.store.apply(Batch::erasing())?;
    }
}

pub(crate) async fn follow_retention(hub: Arc<Hub>, offices: impl Fn() -> Vec<Arc<Office>> + Sync) -> Result<()> {
    let mut retention = hub.retention.subscribe();
    loop {
        let keep_for = *retention.borrow_and_update();
        let enforce = async {
            let Some(keep_for) = keep_for else { return std::future::pending().await };
            enforce_retention(&hub, &offices, keep_for).await
        };
        tokio::select! {
            result = enforce => return result,
            _ = retention.changed() => {}
        }
    }
}

async fn enforce_retention(hub: &Hub, offices: impl Fn() -> Vec<Arc<Office>>, keep_for: Duration) -> Result<()> {
    let mut next_rewrite = Instant::now();
    let mut had_a_backlog = false;
    loop {
        for office in offices() {
            let venue = &office.venue;
            let mut outlived = venue.outbox.amend(|down, at| blank(&mut down.news, |_| has_outlived(at, keep_for)))?;
            for portal in office.portals() {
                outlived += portal.fixtures().queues.withdraw_outlived(keep_for)?;
            }
            if outlived > 0 {
                tracing::warn!("retention has deleted {outlived} messages of {} that still waited", venue.names.venue);
            }
        }
        // What has waited long is near its end by the time that it leaves.
        let has_a_backlog = offices()
            .iter()
            .any(|office| office.venue.outbox.count() > 0 || office.portals().iter().any(|portal| portal.queued() > 0));
        if std::mem::replace(&mut had_a_backlog, has_a_backlog) || Instant::now() >= next_rewrite {
            hub.store.apply(Batch::erasing())?;
            next_rewrite = Instant::now() + LONGEST_BETWEEN_REWRITES.min(keep_for / 2);
        }
        sleep(LONGEST_BETWEEN_SWEEPS.min(keep_for / 2)).await;
    }
}

/// For a store that nothing runs on: takes the lines that these `deletions` of a venue name out of its queues.
pub fn withdraw_from_queues(store: &Store, venue: &VenueName, deletions: &[Up]) -> Result<()> {
    let mut by_conversation = BTreeMap::<_, BTreeSet<_>>::new();
    for Up { conversation, item } in deletions {
        by_conversation.entry(conversation).or_default().extend(deleted_by(item));
    }
    for (conversation, deleted) in by_conversation {
        Queues::open(store, venue, conversation)?.withdraw(&deleted)?;
        Venue::outbox_in(store, venue)?.amend(|down, _| {
            down.conversation == *conversation && blank(&mut down.news, |key| deleted.contains(key))
        })?;
    }
    Ok(())
}

fn sweep_deleted(office: &Office) -> Result<()> {
    let venue = &office.venue;
    let mut deleted = BTreeSet::new();
    venue.outbox.visit(|Down { news, .. }| {
        if let FromRoom::Redacted { sender, event_id } = news {
            deleted.insert(EventKey { sender, event_id });
        }
    })?;
    if !deleted.is_empty() {
        venue.outbox.amend(|down, _| blank(&mut down.news, |key| deleted.contains(key)))?;
    }
    for portal in office.portals() {
        let mut deleted = BTreeSet::new();
        portal.fixtures().queues.to_room.visit(|item| deleted.extend(deleted_by(&item)))?;
        portal.fixtures().queues.withdraw(&deleted)?;
    }
    Ok(())
}

fn deleted_by(item: &ToRoom) -> Option<EventKey> {
    match item {
        ToRoom::Event { event, .. } if event.redacted => Some(event.key()),
        _ => None,
    }
}
