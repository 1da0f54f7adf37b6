//! Copies of the stores of a running venue, which it makes when a command asks.
//!
//! The command asks by making a folder. So whoever may read the venue's files may ask, and nobody on the network can.

use std::{
    convert::Infallible,
    fs::{self, File},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use stackchan_store::{Store, copy_together};

use crate::{
    folder::{Folder, create_private_dir, entries, write_private},
    words::words,
};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(10);

/// It is deleted when this is dropped, or else by the venue.
pub(crate) struct Snapshot {
    folder: Folder,
    copies: tempfile::TempDir,
    _lock: File,
}

impl Snapshot {
    pub(crate) fn ask(folder: &Folder) -> Result<Self> {
        let lock =
            open_lock(folder).with_context(|| words!("cli-snapshot-cannot-write", folder = folder.0.display()))?;
        lock.lock()?;
        create_private_dir(&requests(folder))?;
        Ok(Self { folder: folder.clone(), copies: tempfile::tempdir_in(requests(folder))?, _lock: lock })
    }

    /// A place for other copies, which go when the snapshot does.
    pub(crate) fn place_for(&self, path: &Path) -> Result<PathBuf> {
        let place = self.folder.same_place_in(self.copies.path(), path)?;
        place.parent().map_or(Ok(()), create_private_dir).map(|()| place)
    }

    /// Waits for the copy of a store that is in use.
    pub(crate) fn copy_of(&self, store: &Path) -> Result<Store> {
        let copy = self.place_for(store)?;
        let asked = Instant::now();
        loop {
            let is_running = Store::is_in_use(store);
            if let Ok(problem) = fs::read_to_string(outcome_of(&copy)) {
                ensure!(problem.is_empty(), problem);
                return Ok(Store::open_to_read(&copy)?);
            }
            ensure!(is_running, words!("cli-snapshot-venue-stopped"));
            ensure!(
                copy.exists() || asked.elapsed() < PATIENCE,
                words!("cli-snapshot-no-copy", store = store.display())
            );
            std::thread::sleep(LOOK_EVERY / 5);
        }
    }
}

/// The running venue's side.
pub(crate) async fn serve(folder: &Folder, stores: Vec<Store>) -> Infallible {
    loop {
        if requests(folder).exists() {
            let folder = folder.clone();
            let stores = stores.clone();
            if let Ok(Err(why)) = tokio::task::spawn_blocking(move || answer(&folder, &stores)).await {
                tracing::debug!("a request for a snapshot was not answered: {why:#}");
            }
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// A copy that was left behind would keep what is deleted later.
pub(crate) fn clear_abandoned(folder: &Folder) -> Result<()> {
    if requests(folder).exists() {
        let lock = open_lock(folder)?;
        if lock.try_lock().is_ok() {
            fs::remove_dir_all(requests(folder))?;
        }
    }
    Ok(())
}

fn answer(folder: &Folder, stores: &[Store]) -> Result<()> {
    clear_abandoned(folder)?;
    for request in entries(&requests(folder))? {
        let with_place = |store: &Store| Ok((store.clone(), folder.same_place_in(&request, store.path())?));
        let mut wanted = stores.iter().map(with_place).collect::<Result<Vec<_>>>()?;
        wanted.retain(|(_, copy)| !outcome_of(copy).exists());
        wanted.iter().try_for_each(|(_, copy)| create_private_dir(copy))?;
        let problem = copy_together(&wanted).err().map(|why| why.to_string()).unwrap_or_default();
        wanted.iter().try_for_each(|(_, copy)| write_private(&outcome_of(copy), &problem))?;
    }
    Ok(())
}

fn requests(folder: &Folder) -> PathBuf {
    folder.0.join("snapshots")
}

/// Held by the command that waits.
fn open_lock(folder: &Folder) -> std::io::Result<File> {
    File::create(folder.0.join("snapshots.lock"))
}

/// An empty file once the copy is whole, or else one that says why it is not.
fn outcome_of(copy: &Path) -> PathBuf {
    copy.with_extension("outcome")
}
