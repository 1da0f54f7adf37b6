//! Copies of stores that are in use, and of other programs' SQLite files.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use crate::{Error, Result, Store, engine::sqlite, folder::Folder};

/// Copies each store into its new folder as all of them were at one moment, so that no message is between two copies.
/// A store that is no longer whole is found out. It blocks, but the stores wait only at the end.
pub fn copy_together(stores: &[(Store, PathBuf)]) -> Result<()> {
    let mut folders = Vec::new();
    let mut copies = Vec::new();
    for (store, path) in stores {
        let folder = Folder::lock_to_write(path)?;
        copies.push(store.db().begin_copy(folder.begin_draft(store.db().engine())?)?);
        folders.push(folder);
    }
    let tallies = {
        let mut frozen: Vec<_> = stores.iter().map(|(store, _)| store.db().freeze()).collect();
        let caught_up = copies.iter_mut().zip(&mut frozen).map(|(copy, frozen)| copy.catch_up_for_good(frozen));
        caught_up.collect::<Result<Vec<_>>>()?
    };
    for (((copy, tally), folder), (store, _)) in copies.into_iter().zip(tallies).zip(folders).zip(stores) {
        copy.into_draft().finish(tally)?;
        folder.seal_draft(store.db().engine(), tally.batches)?;
        folder.adopt_draft(store.db().engine())?;
        folder.discard_draft()?;
    }
    Ok(())
}

/// Checks an SQLite file that nobody is writing to, and changes nothing. It finds broken structure, not changed values.
pub fn check_sqlite_file(file: &Path) -> Result<()> {
    sqlite::check_structure(&sqlite::open_untouched(file)?, file)
}

/// Copies an SQLite file that another process may be writing to.
pub fn copy_sqlite_file(file: &Path, to: &Path) -> Result<()> {
    let name = to.to_str().ok_or_else(|| Error::disk(to, "its name is not UTF-8"))?;
    let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY);
    let copied = connection.and_then(|connection| connection.execute("VACUUM INTO ?", [name]));
    copied.map(drop).map_err(|why| sqlite::failure(file, why))
}
