use std::{
    collections::HashMap,
    ops::Bound,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::{
    Batch, Error, Result, Table,
    batch::{Write, decode, encode},
    database::Database,
    flusher::Flusher,
};

const BOUNDS: u8 = b'B';

/// A folder of data, which one process at a time can open.
#[derive(Clone)]
pub struct Store(Arc<Inner>);

struct Inner {
    db: Arc<Database>,
    flusher: Flusher,
    /// Also the lock under which batches are applied.
    logs: Mutex<HashMap<Vec<u8>, watch::Sender<Bounds>>>,
    opening: u64,
    opened_at: Instant,
}

/// A log holds the entries numbered above `trimmed`, up to `last`.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) trimmed: u64,
    pub(crate) last: u64,
}

impl Store {
    /// Opens or creates the store. `format` is the version of what the caller keeps in it.
    pub fn open(path: &Path, format: u32) -> Result<Self> {
        let store = Self::open_as_it_is(path)?;
        let meta = Table::<u32>::new(&store, "store");
        if let Some(found) = meta.get("format")?.filter(|found| *found > format) {
            return Err(Error::NewerFormat { path: path.to_owned(), found, known: format });
        }
        let mut batch = Batch::default();
        meta.put(&mut batch, "format", &format);
        batch.writes.push(Write::Put { key: b"opening".to_vec(), value: encode(&store.0.opening) });
        store.apply(batch)?;
        Ok(store)
    }

    /// Makes the batch visible. It is safe from a crash only after [`Store::sync`].
    pub fn apply(&self, batch: Batch) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let mut logs = self.lock_logs();
        let (mut writes, bytes) = (sled::Batch::default(), batch.bytes());
        let mut moved: HashMap<Vec<u8>, Bounds> = HashMap::new();
        for write in batch.writes {
            match write {
                Write::Put { key, value } => writes.insert(key, value),
                Write::Remove { key } => writes.remove(key),
                Write::Append { log, value } => {
                    let current = *self.bounds_in(&mut logs, &log)?.borrow();
                    let bounds = moved.entry(log.clone()).or_insert(current);
                    bounds.last += 1;
                    writes.insert(entry_key(&log, bounds.last), value);
                }
                Write::Trim { log, through } => {
                    let current = *self.bounds_in(&mut logs, &log)?.borrow();
                    let bounds = moved.entry(log.clone()).or_insert(current);
                    while bounds.trimmed < through.min(bounds.last) {
                        bounds.trimmed += 1;
                        writes.remove(entry_key(&log, bounds.trimmed));
                    }
                }
            }
        }
        moved.iter().for_each(|(log, bounds)| writes.insert(bounds_key(log), encode(bounds)));
        self.0.db.apply(writes, bytes)?;
        self.0.flusher.note_write();
        for (log, bounds) in moved {
            self.bounds_in(&mut logs, &log)?.send_replace(bounds);
        }
        Ok(())
    }

    /// Waits until everything applied so far is on disk. Callers that wait together share one flush.
    pub async fn sync(&self) -> Result<()> {
        // A reader may have seen a batch that is still being applied; it is counted once the lock is free.
        drop(self.lock_logs());
        self.0.flusher.sync().await
    }

    /// [`Store::apply`], then [`Store::sync`].
    pub async fn commit(&self, batch: Batch) -> Result<()> {
        self.apply(batch)?;
        self.sync().await
    }

    /// Every key and value as they are stored, for a backup.
    pub fn dump(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        let mut after = Bound::Unbounded;
        std::iter::from_fn(move || {
            let pair =
                self.0.db.with(|db| db.range((after.clone(), Bound::Unbounded)).next().transpose()).transpose()?;
            Some(pair.map(|(key, value)| {
                after = Bound::Excluded(key.clone());
                (key.to_vec(), value.to_vec())
            }))
        })
    }

    /// Opens a store whatever its format, and changes nothing in it: for [`Store::dump`] and [`Store::load`].
    pub fn open_as_it_is(path: &Path) -> Result<Self> {
        let db = Arc::new(Database::open(path)?);
        let opening = db.get("opening")?.map_or(Ok(0), |bytes| decode::<u64>(&bytes))? + 1;
        let flusher = Flusher::start(db.clone())?;
        Ok(Self(Arc::new(Inner { db, flusher, logs: Mutex::default(), opening, opened_at: Instant::now() })))
    }

    /// Puts back one pair of a dump. Open the store anew before using it.
    pub fn load(&self, key: Vec<u8>, value: Vec<u8>) -> Result<()> {
        self.apply(Batch { writes: vec![Write::Put { key, value }] })
    }

    pub(crate) fn db(&self) -> &Database {
        &self.0.db
    }

    /// Which opening of the store this is, and the milliseconds since then.
    pub(crate) fn clock(&self) -> (u64, u64) {
        (self.0.opening, self.0.opened_at.elapsed().as_millis() as u64)
    }

    pub(crate) fn watch_bounds(&self, log: &[u8]) -> Result<watch::Receiver<Bounds>> {
        Ok(self.bounds_in(&mut self.lock_logs(), log)?.subscribe())
    }

    fn bounds_in<'a>(
        &self,
        logs: &'a mut HashMap<Vec<u8>, watch::Sender<Bounds>>,
        log: &[u8],
    ) -> Result<&'a watch::Sender<Bounds>> {
        if !logs.contains_key(log) {
            let stored = self.0.db.get(bounds_key(log))?.map(|bytes| decode(&bytes)).transpose()?;
            logs.insert(log.to_vec(), watch::Sender::new(stored.unwrap_or_default()));
        }
        Ok(&logs[log])
    }

    fn lock_logs(&self) -> MutexGuard<'_, HashMap<Vec<u8>, watch::Sender<Bounds>>> {
        self.0.logs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn entry_key(log: &[u8], number: u64) -> Vec<u8> {
    [log, &number.to_be_bytes()].concat()
}

fn bounds_key(log: &[u8]) -> Vec<u8> {
    [&[BOUNDS], log].concat()
}
