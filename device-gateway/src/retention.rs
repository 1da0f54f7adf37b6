//! Forgets what is older than the operator wants to keep.

use std::{convert::Infallible, time::Duration};

use stackchan_link::withdrawal::{self, has_outlived};
use stackchan_store::{Batch, Result};
use tokio::sync::watch;

use crate::{
    Fittings,
    data::Data,
    memory,
    transcript::{Transcript, unix_ms},
};

const LONGEST_INTERVAL: Duration = Duration::from_secs(600);

/// Ends only if the store fails.
pub(crate) async fn follow(data: &Data, mut fittings: watch::Receiver<Fittings>) -> Result<Infallible> {
    loop {
        let keep_for = fittings.borrow_and_update().retention;
        let changed = async { fittings.wait_for(|now| now.retention != keep_for).await.map(drop) };
        tokio::select! {
            result = enforce(data, keep_for) => return result,
            Ok(()) = changed => {}
        }
    }
}

/// It covers every conversation in the store, running or not.
async fn enforce(data: &Data, keep_for: Option<Duration>) -> Result<Infallible> {
    let Some(keep_for) = keep_for else { return std::future::pending().await };
    loop {
        let cutoff = unix_ms().saturating_sub(keep_for.as_millis().try_into().unwrap_or(u64::MAX));
        for id in data.conversations.all()?.into_iter().filter_map(|(id, _)| id.parse().ok()) {
            let transcript = Transcript::open(&data.store, &id)?;
            let mut batch = Batch::default();
            while transcript.prune(&mut batch, cutoff)? {
                data.store.commit(std::mem::take(&mut batch)).await?;
            }
            memory::forget(&data.store, &mut batch, &id, |memory| memory.forget_before(cutoff))?;
            if !batch.is_empty() {
                data.store.commit(batch).await?;
            }
        }
        let unsent = data.outbox.amend(|up, at| withdrawal::withdraw(&mut up.item, |_| has_outlived(at, keep_for)))?;
        if unsent > 0 {
            tracing::warn!("retention has deleted {unsent} lines that were still waiting to go to their rooms");
        }
        tokio::time::sleep(LONGEST_INTERVAL.min(keep_for / 2)).await;
    }
}
