//! The files in which the crypto library keeps each device's keys.

use std::path::{Path, PathBuf};

use crate::Error;

/// Every device's database under this folder.
pub fn key_files(keys: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = entries(keys).flat_map(|device| entries(&device));
    files.filter(|file| file.extension().is_some_and(|kind| kind == "sqlite3")).collect()
}

/// The library would take an emptied file for a new one. Nothing may be using them.
pub(crate) fn check_keys(keys: &Path) -> Result<(), Error> {
    Ok(key_files(keys).iter().try_for_each(|file| stackchan_store::check_sqlite_file(file))?)
}
