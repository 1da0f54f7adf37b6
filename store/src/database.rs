//! sled itself. As it opens, it reads all that was written since it last opened, so a long run reopens it now and then.

use std::{
    path::{Path, PathBuf},
    sync::{
        PoisonError, RwLock,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{Error, Result};

/// sled's own default is 1 GB.
const CACHE_BYTES: u64 = 8 * 1024 * 1024;
/// Long enough for a process that is exiting, or for a command that is reading, to let go.
const LOCK_WAIT: Duration = Duration::from_secs(2);
/// Of keys and values. It bounds both the pause of a reopening and the start after a crash.
const REOPEN_AFTER_BYTES: usize = if cfg!(test) { 64 * 1024 } else { 64 * 1024 * 1024 };

pub(crate) struct Database {
    pub(crate) path: PathBuf,
    /// An error once a reopening has failed.
    db: RwLock<Result<sled::Db>>,
    written_bytes: AtomicUsize,
}

impl Database {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Ok(Self { db: RwLock::new(Ok(open_db(path)?)), path: path.to_owned(), written_bytes: AtomicUsize::new(0) })
    }

    /// `act` must not come back here, or a reopening that is waiting would block it for good.
    pub(crate) fn with<T>(&self, act: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T> {
        Ok(act(self.db.read().unwrap_or_else(PoisonError::into_inner).as_ref().map_err(Error::clone)?)?)
    }

    pub(crate) fn get(&self, key: impl AsRef<[u8]>) -> Result<Option<sled::IVec>> {
        self.with(|db| db.get(key))
    }

    pub(crate) fn apply(&self, writes: sled::Batch, bytes: usize) -> Result<()> {
        self.written_bytes.fetch_add(bytes, Ordering::Relaxed);
        self.with(|db| db.apply_batch(writes))
    }

    /// `sync` comes first, since what sled notes as it opens must not get ahead of the disk. All else waits meanwhile.
    pub(crate) fn reopen_if_due(&self, sync: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.written_bytes.load(Ordering::Relaxed) < REOPEN_AFTER_BYTES {
            return Ok(());
        }
        let mut db = self.db.write().unwrap_or_else(PoisonError::into_inner);
        db.as_ref().map_err(Error::clone)?.flush()?;
        sync()?;
        *db = Err(Error::Disk(format!("{} could not be opened again", self.path.display())));
        *db = Ok(open_db(&self.path)?);
        self.written_bytes.store(0, Ordering::Relaxed);
        Ok(())
    }
}

fn open_db(path: &Path) -> Result<sled::Db> {
    let started = Instant::now();
    loop {
        match sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None).open() {
            // sled reports a held lock only in words.
            Err(sled::Error::Io(error)) if error.to_string().contains("could not acquire lock") => {
                if started.elapsed() > LOCK_WAIT {
                    return Err(Error::InUse(path.to_owned()));
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result.map_err(|error| Error::Disk(format!("{}: {error}", path.display()))),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs};

    use crate::{Batch, Log, Store};

    #[test]
    fn readers_and_writers_lose_nothing_while_it_is_reopened() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), 1).unwrap();
        let value = |number: u64| format!("{number:01000}");
        let write = |name: &str| {
            let (log, mut snapshots) = (Log::open(&store, name).unwrap(), BTreeSet::new());
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            for number in 1..=120 {
                let mut batch = Batch::default();
                log.append(&mut batch, &value(number));
                runtime.block_on(store.commit(batch)).unwrap();
                assert_eq!(log.read(number - 1, 9).unwrap(), [(number, value(number))]);
                let files = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().file_name());
                snapshots.extend(files.filter_map(|file| Some(file.to_str()?.strip_prefix("snap.")?[..16].to_owned())));
            }
            snapshots.len()
        };
        let snapshots = std::thread::scope(|scope| {
            ["a", "b", "c"].map(|name| scope.spawn(|| write(name))).map(|writer| writer.join().unwrap())
        });
        assert!(snapshots.iter().any(|count| *count >= 3), "{snapshots:?}");
        assert_eq!(store.dump().filter(|pair| pair.as_ref().unwrap().0[0] == b'L').count(), 360);
        drop(store);
        let store = Store::open(folder.path(), 1).unwrap();
        for name in ["a", "b", "c"] {
            let entries = Log::<String>::open(&store, name).unwrap().read(0, 999).unwrap();
            assert_eq!(entries, Vec::from_iter((1..=120).map(|number| (number, value(number)))));
        }
    }
}
