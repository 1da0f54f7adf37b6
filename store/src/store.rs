use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use tokio::sync::watch;

use crate::{
    Batch, Engine, Error, Result,
    batch::{Write, decode, encode, name_in, prefix},
    bounds::{Bounds, bounds_key, entry_key},
    database::Database,
    engine::Changes,
    flusher::Flusher,
    folder::Folder,
    scrubber::{self, Scrubber},
    tally::FIRST_KEY,
};

const OPENING: &[u8] = b"opening";
/// Pairs that a dump reads in one go.
const DUMP_PAGE: usize = 256;

/// A folder of data, which one process at a time can open.
#[derive(Clone)]
pub struct Store(Arc<Inner>);

struct Inner {
    _scrubber: Scrubber,
    flusher: Flusher,
    db: Arc<Database>,
    /// Also the lock under which batches are applied.
    logs: Mutex<HashMap<Vec<u8>, watch::Sender<Bounds>>>,
    opening: u64,
    opened_at: Instant,
}

impl Store {
    /// Opens or creates a store in sled. `format` is the version of what the caller keeps in it.
    pub fn open(path: &Path, format: u32) -> Result<Self> {
        Self::open_with(path, format, Engine::Sled)
    }

    /// The same in the given engine, to which a store in another is converted.
    pub fn open_with(path: &Path, format: u32, engine: Engine) -> Result<Self> {
        let store = Self::from_database(Database::open(path, Some(engine))?)?;
        store.check_format(format)?;
        let mut batch = Batch::default();
        batch.writes.push(Write::Put { key: format_key(), value: encode(&format) });
        batch.writes.push(Write::Put { key: OPENING.to_vec(), value: encode(&store.0.opening) });
        store.apply(batch)?;
        Ok(store)
    }

    /// Opens a store whatever its format, and changes none of its values: for [`Store::dump`] and [`Store::load`].
    pub fn open_as_it_is(path: &Path) -> Result<Self> {
        Self::from_database(Database::open(path, None)?)
    }

    /// The same for a new store, or one that is to be in this engine.
    pub fn open_to_load(path: &Path, engine: Engine) -> Result<Self> {
        Self::from_database(Database::open(path, Some(engine))?)
    }

    /// Checks a store and opens it without changing a file, so it may be a read-only copy. Nothing can be written.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        Self::from_database(Database::open_to_read(path)?)
    }

    /// Whether a process has the store open to write.
    pub fn is_in_use(path: &Path) -> bool {
        Folder::is_locked(path)
    }

    /// Fails if a version that knows more than `known` has written it.
    pub fn check_format(&self, known: u32) -> Result<()> {
        match self.0.db.get(&format_key())?.map(|bytes| decode::<u32>(&bytes)).transpose()? {
            Some(found) if found > known => Err(Error::NewerFormat { path: self.path().to_owned(), found, known }),
            _ => Ok(()),
        }
    }

    /// The folder that it was opened in.
    pub fn path(&self) -> &Path {
        self.0.db.path()
    }

    /// Makes the batch visible. It is safe from a crash only after [`Store::sync`].
    pub fn apply(&self, batch: Batch) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let mut logs = self.lock_logs();
        let mut changes = Changes::new();
        let mut moved: HashMap<Vec<u8>, Bounds> = HashMap::new();
        for write in batch.writes {
            match write {
                Write::Put { key, value } => drop(changes.insert(key, Some(value))),
                Write::Remove { key } => drop(changes.insert(key, None)),
                Write::Append { log, value } => {
                    let current = *self.bounds_in(&mut logs, &log)?.borrow();
                    let bounds = moved.entry(log.clone()).or_insert(current);
                    bounds.last += 1;
                    changes.insert(entry_key(&log, bounds.last), Some(value));
                }
                Write::Trim { log, through } => {
                    let current = *self.bounds_in(&mut logs, &log)?.borrow();
                    let bounds = moved.entry(log.clone()).or_insert(current);
                    while bounds.trimmed < through.min(bounds.last) {
                        bounds.trimmed += 1;
                        changes.insert(entry_key(&log, bounds.trimmed), None);
                    }
                }
                Write::Replace { log, number, value } => {
                    let current = *self.bounds_in(&mut logs, &log)?.borrow();
                    let bounds = moved.get(&log).unwrap_or(&current);
                    if bounds.trimmed < number && number <= bounds.last {
                        changes.insert(entry_key(&log, number), Some(value));
                    }
                }
            }
        }
        changes.extend(moved.iter().map(|(log, bounds)| (bounds_key(log), Some(encode(bounds)))));
        self.0.db.write(changes, batch.erases)?;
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

    /// Blocks until what has been erased is out of the files. An open store sees to that by itself, within seconds.
    pub fn scrub(&self) -> Result<()> {
        self.0.db.rewrite_if_due()
    }

    /// The same for a process that is about to end. A failure is logged, and the next opening tries again.
    pub async fn scrub_before_stopping(&self) {
        let db = self.0.db.clone();
        let _ = tokio::task::spawn_blocking(move || scrubber::scrub(&db)).await;
    }

    /// Every key and value as they are stored, for a backup.
    pub fn dump(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        let mut first = Some(FIRST_KEY.to_vec());
        let mut page = Vec::new().into_iter();
        std::iter::from_fn(move || {
            if page.len() == 0 {
                let pairs = match self.0.db.read(&[], &first.take()?, DUMP_PAGE) {
                    Ok(pairs) => pairs,
                    Err(error) => return Some(Err(error)),
                };
                first = pairs.last().map(|(key, _)| [key, &[0][..]].concat());
                page = pairs.into_iter();
            }
            page.next().map(Ok)
        })
    }

    /// Puts back one pair of a dump. Open the store anew before using it.
    pub fn load(&self, key: Vec<u8>, value: Vec<u8>) -> Result<()> {
        if key.as_slice() < FIRST_KEY {
            return Err(Error::Damaged("a key is not one that a dump has".to_owned()));
        }
        self.apply(Batch { writes: vec![Write::Put { key, value }], erases: false })
    }

    /// The names of the tables that hold anything.
    pub fn table_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let mut first = vec![b'T'];
        while let Some((key, _)) = self.0.db.read(b"T", &first, 1)?.pop() {
            let Some(name) = name_in(&key) else { break };
            // No key in UTF-8 starts with this byte.
            first = [prefix(b'T', name), vec![0xff]].concat();
            names.push(name.to_owned());
        }
        Ok(names)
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

    fn from_database(db: Database) -> Result<Self> {
        let db = Arc::new(db);
        let opening = db.get(OPENING)?.map_or(Ok(0), |bytes| decode::<u64>(&bytes))? + 1;
        let flusher = Flusher::start(db.clone())?;
        let _scrubber = Scrubber::start(db.clone())?;
        Ok(Self(Arc::new(Inner { db, flusher, _scrubber, logs: Mutex::default(), opening, opened_at: Instant::now() })))
    }

    fn bounds_in<'a>(
        &self,
        logs: &'a mut HashMap<Vec<u8>, watch::Sender<Bounds>>,
        log: &[u8],
    ) -> Result<&'a watch::Sender<Bounds>> {
        if !logs.contains_key(log) {
            let stored = self.0.db.get(&bounds_key(log))?.map(|bytes| decode(&bytes)).transpose()?;
            logs.insert(log.to_vec(), watch::Sender::new(stored.unwrap_or_default()));
        }
        Ok(&logs[log])
    }

    fn lock_logs(&self) -> MutexGuard<'_, HashMap<Vec<u8>, watch::Sender<Bounds>>> {
        self.0.logs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// On disk, the format is the entry `format` of the table `store`.
fn format_key() -> Vec<u8> {
    [prefix(b'T', "store"), b"format".to_vec()].concat()
}
