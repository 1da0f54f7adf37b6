use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::watch;

use crate::{
    Batch, Result, Store,
    batch::{Write, decode_packed, encode, encode_packed, prefix},
    bounds::{Bounds, LOG, entry_key, split_entry_key},
};

/// Values in the order in which they were appended, numbered from 1. A number is never used twice.
pub struct Log<V> {
    store: Store,
    prefix: Vec<u8>,
    bounds: watch::Receiver<Bounds>,
    dictionary: Option<&'static [u8]>,
    values: PhantomData<fn() -> V>,
}

impl<V: Serialize + DeserializeOwned> Log<V> {
    /// The log with this name, which is empty until something is appended.
    pub fn open(store: &Store, name: &str) -> Result<Self> {
        let prefix = prefix(LOG, name);
        Ok(Self {
            store: store.clone(),
            bounds: store.watch_bounds(&prefix)?,
            prefix,
            dictionary: None,
            values: PhantomData,
        })
    }

    /// Compresses what it appends. `dictionary` looks like a typical value in JSON, and can never change.
    pub fn packed_with(self, dictionary: &'static [u8]) -> Self {
        Self { dictionary: Some(dictionary), ..self }
    }

    /// Adds an entry, which gets its number when the batch is applied.
    pub fn append(&self, batch: &mut Batch, value: &V) {
        batch.writes.push(Write::Append { log: self.prefix.clone(), value: self.encode(value) });
    }

    /// Does nothing if the entry has been trimmed.
    pub fn replace(&self, batch: &mut Batch, number: u64, value: &V) {
        batch.writes.push(Write::Replace { log: self.prefix.clone(), number, value: self.encode(value) });
    }

    /// Removes the entries up to and including `through`.
    pub fn trim(&self, batch: &mut Batch, through: u64) {
        batch.writes.push(Write::Trim { log: self.prefix.clone(), through });
    }

    /// At most `most` entries numbered above `after`.
    pub fn read(&self, after: u64, most: usize) -> Result<Vec<(u64, V)>> {
        let bounds = *self.bounds.borrow();
        if after.max(bounds.trimmed) >= bounds.last {
            return Ok(Vec::new());
        }
        let first = entry_key(&self.prefix, after.max(bounds.trimmed) + 1);
        let mut entries = Vec::new();
        for (key, bytes) in self.store.db().read(&self.prefix, &first, most)? {
            let (_, number) = split_entry_key(&key).expect("it has this log's prefix");
            // A later one is still being applied.
            if number <= bounds.last {
                entries.push((number, decode_packed(&bytes, self.dictionary.unwrap_or_default())?));
            }
        }
        Ok(entries)
    }

    /// The number of the newest entry that was ever appended, or 0.
    pub fn last(&self) -> u64 {
        self.bounds.borrow().last
    }

    /// How many entries have been appended and not trimmed.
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

    fn encode(&self, value: &V) -> Vec<u8> {
        self.dictionary.map_or_else(|| encode(value), |dictionary| encode_packed(value, dictionary))
    }

    async fn wait_for(&self, condition: impl FnMut(&Bounds) -> bool) {
        self.bounds.clone().wait_for(condition).await.expect("the store, which this log holds, keeps the sender");
    }
}
