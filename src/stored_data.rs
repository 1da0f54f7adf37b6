//! All of a folder's stores and keys, checked and held still for reading, whether or not its venue runs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use stackchan_appservice::key_files;
use stackchan_store::{Error, Store, check_sqlite_file, copy_sqlite_file};

use crate::{folder::Folder, snapshot::Snapshot};

pub(crate) struct StoredData {
    /// Each by where it is in the folder. Their locks keep a stopped venue from starting meanwhile.
    pub(crate) stores: Vec<(PathBuf, Result<Store>)>,
    snapshot: Option<Snapshot>,
}

impl StoredData {
    pub(crate) fn of(folder: &Folder) -> Result<Self> {
        let mut data = Self { stores: Vec::new(), snapshot: None };
        for path in folder.stores()? {
            let store = if Store::is_in_use(&path) {
                data.snapshot(folder).and_then(|snapshot| snapshot.copy_of(&path))
            } else {
                match Store::open_to_read(&path) {
                    Err(Error::Missing(_)) => continue,
                    opened => opened.map_err(Into::into),
                }
            };
            data.stores.push((path, store));
        }
        Ok(data)
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.snapshot.is_some()
    }

    /// Checks one of [`key_files`], and returns where it can be read.
    pub(crate) fn keys_in(&self, file: &Path) -> Result<PathBuf> {
        let Some(snapshot) = &self.snapshot else { return Ok(check_sqlite_file(file).map(|()| file.to_owned())?) };
        let copy = snapshot.place_for(file)?;
        Ok(copy_sqlite_file(file, &copy).map(|()| copy)?)
    }

    /// How many devices have keys here.
    pub(crate) fn check_keys(&self, folder: &Folder) -> Result<usize> {
        key_files(&folder.keys()).iter().try_fold(0, |count, file| self.keys_in(file).map(|_| count + 1))
    }

    fn snapshot(&mut self, folder: &Folder) -> Result<&Snapshot> {
        let snapshot = self.snapshot.take().map_or_else(|| Snapshot::ask(folder), Ok)?;
        Ok(self.snapshot.insert(snapshot))
    }
}
