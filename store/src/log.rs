use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::watch;

use crate::{
    Batch, Result, Store,
    batch::{Write, decode, encode, prefix},
    store::{Bounds, entry_key},
};

/// Values in the order in which they were appended, numbered from 1. A number is never used twice.
pub struct Log<V> {
    store: Store,
    prefix: Vec<u8>,
    bounds: watch::Receiver<Bounds>,
    values: PhantomData<fn() -> V>,
}

impl<V: Serialize + DeserializeOwned> Log<V> {
    pub fn open(store: &Store, name: &str) -> Result<Self> {
        let prefix = prefix(b'L', name);
        Ok(Self { store: store.clone(), bounds: store.watch_bounds(&prefix)?, prefix, values: PhantomData })
    }

    pub fn append(&self, batch: &mut Batch, value: &V) {
        batch.writes.push(Write::Append { log: self.prefix.clone(), value: encode(value) });
    }

    /// Removes the entries up to and including `through`.
    pub fn trim(&self, batch: &mut Batch, through: u64) {
        batch.writes.push(Write::Trim { log: self.prefix.clone(), through });
    }

    /// At most `most` entries numbered above `after`.
    pub fn read(&self, after: u64, most: usize) -> Result<Vec<(u64, V)>> {
        let bounds = *self.bounds.borrow();
        let mut entries = Vec::new();
        for number in (after.max(bounds.trimmed).saturating_add(1)..=bounds.last).take(most) {
            // An entry may be trimmed while this runs.
            if let Some(bytes) = self.store.db().get(entry_key(&self.prefix, number))? {
                entries.push((number, decode(&bytes)?));
            }
        }
        Ok(entries)
    }

    /// The number of the newest entry that was ever appended, or 0.
    pub fn last(&self) -> u64 {
        self.bounds.borrow().last
    }

    pub fn count(&self) -> u64 {
        let bounds = self.bounds.borrow();
        bounds.last - bounds.trimmed
    }

    /// Waits until the log holds an entry numbered above `after`.
    pub async fn wait_past(&self, after: u64) {
        self.wait_for(|bounds| bounds.last > after.max(bounds.trimmed)).await;
    }

    /// Waits until the log holds fewer than `count` entries.
    pub async fn wait_below(&self, count: u64) {
        self.wait_for(|bounds| bounds.last - bounds.trimmed < count).await;
    }

    pub(crate) fn trimmed(&self) -> u64 {
        self.bounds.borrow().trimmed
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    async fn wait_for(&self, condition: impl FnMut(&Bounds) -> bool) {
        self.bounds.clone().wait_for(condition).await.expect("the store, which this log holds, keeps the sender");
    }
}
