use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Batch, Result, Store,
    batch::{Write, decode, encode, prefix},
};

/// Values by key.
pub struct Table<V> {
    store: Store,
    prefix: Vec<u8>,
    values: PhantomData<fn() -> V>,
}

impl<V: Serialize + DeserializeOwned> Table<V> {
    /// The table with this name, which is empty until something is put in it.
    pub fn new(store: &Store, name: &str) -> Self {
        Self { store: store.clone(), prefix: prefix(b'T', name), values: PhantomData }
    }

    /// Sees every batch that has been applied, whether or not it is on disk yet.
    pub fn get(&self, key: &str) -> Result<Option<V>> {
        self.store.db().get(&self.full_key(key))?.map(|bytes| decode(&bytes)).transpose()
    }

    /// Whether the key has a value, which is not decoded.
    pub fn contains(&self, key: &str) -> Result<bool> {
        Ok(self.store.db().get(&self.full_key(key))?.is_some())
    }

    /// Every key and value, in the order of the keys.
    pub fn all(&self) -> Result<Vec<(String, V)>> {
        self.page(None, usize::MAX)
    }

    /// At most `most` of them, with keys later than `after`.
    pub fn page(&self, after: Option<&str>, most: usize) -> Result<Vec<(String, V)>> {
        let first = after.map_or_else(|| self.prefix.clone(), |key| [self.full_key(key), vec![0]].concat());
        let pairs = self.store.db().read(&self.prefix, &first, most)?;
        let pairs = pairs
            .into_iter()
            .map(|(key, value)| Ok((String::from_utf8_lossy(&key[self.prefix.len()..]).into_owned(), decode(&value)?)));
        pairs.collect()
    }

    /// Sets or replaces the value when the batch is applied.
    pub fn put(&self, batch: &mut Batch, key: &str, value: &V) {
        batch.writes.push(Write::Put { key: self.full_key(key), value: encode(value) });
    }

    /// Takes the key out when the batch is applied. It need not be there.
    pub fn remove(&self, batch: &mut Batch, key: &str) {
        batch.writes.push(Write::Remove { key: self.full_key(key) });
    }

    fn full_key(&self, key: &str) -> Vec<u8> {
        [&self.prefix, key.as_bytes()].concat()
    }
}
