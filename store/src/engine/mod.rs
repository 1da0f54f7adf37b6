//! The two databases that can hold a store's pairs.

mod quiet;
pub(crate) mod sled;
pub(crate) mod sled_tail;
pub(crate) mod sqlite;
mod sqlite_pages;

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use crate::Result;

/// The database under a store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// For queues, which are short and written all the time.
    Sled,
    /// For a record, which grows.
    Sqlite,
}

pub(crate) type Pair = (Vec<u8>, Vec<u8>);
/// `None` removes the key.
pub(crate) type Changes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> ControlFlow<()>;
/// The slow half of a flush, during which the pairs can be used.
pub(crate) type DiskWait = Box<dyn FnOnce() -> Result<()>>;

/// Keys and values, in the order of the keys.
pub(crate) trait Pairs: Send {
    /// The file to name when something is wrong.
    fn file(&self) -> &Path;

    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Visits the pairs from `first` on.
    fn scan(&self, first: &[u8], visit: Visit) -> Result<()>;

    /// All or nothing, also across a crash.
    fn write(&mut self, changes: &Changes) -> Result<()>;

    fn flush(&mut self) -> Result<DiskWait>;

    /// Has the next reads come from the files, where the engine can.
    fn forget_cache(&self) {}

    /// Leaves the files complete, so that they can be moved.
    fn close(self: Box<Self>) -> Result<()>;
}

impl Engine {
    pub(crate) const ALL: [Self; 2] = [Self::Sled, Self::Sqlite];

    /// Its file or folder within a store's.
    pub(crate) fn place_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Sled => "queues",
            Self::Sqlite => "record.sqlite3",
        })
    }

    /// Creates what is not there.
    pub(crate) fn open(self, place: &Path) -> Result<Box<dyn Pairs>> {
        Ok(match self {
            Self::Sled => Box::new(sled::Sled::open(place)?),
            Self::Sqlite => Box::new(sqlite::Sqlite::open(place)?),
        })
    }

    /// Opens files that may be damaged without changing them, and has `check` read them.
    pub(crate) fn examine<T: Send + 'static>(
        self,
        place: &Path,
        scratch: &Path,
        check: fn(&dyn Pairs) -> Result<T>,
    ) -> Result<(Box<dyn Pairs>, T)> {
        match self {
            Self::Sled => sled::examine(place, scratch, check),
            Self::Sqlite => sqlite::examine(place, check),
        }
    }

    /// Visits every pair that can still be read, in any order.
    pub(crate) fn rescue(self, place: &Path, scratch: &Path, visit: Visit) -> Result<()> {
        match self {
            Self::Sled => sled::rescue(place, scratch, visit),
            Self::Sqlite => sqlite_pages::rescue(place, visit),
        }
    }
}
