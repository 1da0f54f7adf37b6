//! Pairs in sled.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{Changes, DiskWait, Pairs, Visit, quiet::without_panic};
use crate::{Error, Result};

/// sled's own default is 1 GB.
const CACHE_BYTES: u64 = 8 * 1024 * 1024;
/// For the threads of a handle that has just been dropped.
const LOCK_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Sled {
    db: sled::Db,
    folder: PathBuf,
    file: PathBuf,
    synced_blobs: Arc<Mutex<HashSet<PathBuf>>>,
    /// Set if this is a copy, which goes with it.
    _scratch: Option<TempDir>,
}

impl Sled {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let db = open_db(folder).map_err(|why| Error::disk(folder, why))?;
        Ok(Self {
            db,
            folder: folder.to_owned(),
            file: main_file(folder),
            synced_blobs: Arc::default(),
            _scratch: None,
        })
    }

    /// sled cuts off what it cannot read as it opens, so it gets a copy.
    fn open_copy(folder: &Path, scratch: &Path, with_snapshots: bool) -> Result<Self> {
        let file = main_file(folder);
        let copy = private_folder_in(scratch).map_err(|why| Error::disk(scratch, why))?;
        if !file.exists() {
            return Err(Error::damaged(&file, "it is missing"));
        }
        for original in files_of(folder)? {
            let name = original.strip_prefix(folder).expect("it was listed there");
            if with_snapshots || !name.to_string_lossy().starts_with("snap.") {
                copy_file(&original, &copy.path().join(name)).map_err(|why| Error::disk(&original, why))?;
            }
        }
        let db = open_db(copy.path()).map_err(|why| failure(&file, why))?;
        Ok(Self { db, folder: copy.path().to_owned(), file, synced_blobs: Arc::default(), _scratch: Some(copy) })
    }
}

impl Pairs for Sled {
    fn file(&self) -> &Path {
        &self.file
    }

    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.db.get(key).map_err(|why| failure(&self.file, why))?.map(|value| value.to_vec()))
    }

    fn scan(&self, first: &[u8], visit: Visit) -> Result<()> {
        for pair in self.db.range(first..) {
            let (key, value) = pair.map_err(|why| failure(&self.file, why))?;
            if visit(&key, &value).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn write(&mut self, changes: &Changes) -> Result<()> {
        let mut batch = sled::Batch::default();
        for (key, value) in changes {
            match value {
                Some(value) => batch.insert(&key[..], &value[..]),
                None => batch.remove(&key[..]),
            }
        }
        self.db.apply_batch(batch).map_err(|why| failure(&self.file, why))
    }

    fn flush(&mut self) -> Result<DiskWait> {
        let db = self.db.clone();
        let folder = self.folder.clone();
        let synced_blobs = self.synced_blobs.clone();
        Ok(Box::new(move || {
            db.flush().map_err(|why| Error::disk(&folder, why))?;
            let mut synced_blobs = synced_blobs.lock().unwrap_or_else(PoisonError::into_inner);
            sync_files(&folder, &mut synced_blobs).map_err(|why| Error::disk(&folder, why))
        }))
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.flush()?()?;
        let file = main_file(&self.folder);
        drop(self);
        // Its threads may still be at the files, which they hold locked.
        Ok(File::open(file)?.lock()?)
    }
}

pub(crate) fn main_file(folder: &Path) -> PathBuf {
    folder.join("db")
}

/// All that is sled's in a folder.
pub(crate) fn files_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_sled_s = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name == "db" || name == "conf" || name.starts_with("snap.")
    };
    let mut files = list(folder).map_err(|why| Error::disk(folder, why))?;
    files.retain(is_sled_s);
    if folder.join("blobs").exists() {
        files.extend(list(&folder.join("blobs"))?);
    }
    Ok(files)
}

pub(super) fn examine<T>(
    folder: &Path,
    scratch: &Path,
    check: fn(&dyn Pairs) -> Result<T>,
) -> Result<(Box<dyn Pairs>, T)> {
    let examined = without_panic(|| {
        let copy: Box<dyn Pairs> = Box::new(Sled::open_copy(folder, scratch, true)?);
        check(&*copy).map(|outcome| (copy, outcome))
    });
    examined.unwrap_or_else(|| Err(Error::damaged(&main_file(folder), "its database cannot read it")))
}

/// sled reads its log up to the first fault. A snapshot may reach past that, or be the fault itself.
pub(super) fn rescue(folder: &Path, scratch: &Path, visit: Visit) -> Result<()> {
    for with_snapshots in [false, true] {
        let mut keep = |key: &[u8], value: &[u8]| {
            let _ = visit(key, value);
            ControlFlow::Continue(())
        };
        let read = without_panic(|| Sled::open_copy(folder, scratch, with_snapshots)?.scan(&[], &mut keep));
        if let Some(Err(error @ Error::Disk(_))) = read {
            return Err(error);
        }
    }
    Ok(())
}

fn open_db(folder: &Path) -> sled::Result<sled::Db> {
    let started = Instant::now();
    loop {
        match sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).flush_every_ms(None).open() {
            // sled reports a held lock only in words.
            Err(sled::Error::Io(error))
                if error.to_string().contains("could not acquire lock") && started.elapsed() < LOCK_WAIT =>
            {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}

fn failure(file: &Path, error: sled::Error) -> Error {
    let is_short = |why: &io::Error| matches!(why.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::NotFound);
    match error {
        sled::Error::Io(why) if !is_short(&why) => Error::disk(file, why),
        _ => Error::damaged(file, "its database cannot read it, or a file beside it"),
    }
}

/// It may be among every user's temporary files.
fn private_folder_in(place: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir_in(place)
}

/// Unlike `fs::copy`, it makes a writable copy of a read-only file.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    io::copy(&mut File::open(from)?, &mut File::create(to)?).map(drop)
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// On Linux sled's flush promises nothing after a power cut, so its files are synced here as well.
fn sync_files(folder: &Path, synced_blobs: &mut HashSet<PathBuf>) -> io::Result<()> {
    let sync = |file: &Path| File::options().write(true).open(file)?.sync_data();
    // Large values are in files of their own, which sled writes once and deletes at any time.
    let blobs = HashSet::from_iter(list(&folder.join("blobs"))?);
    for blob in blobs.difference(synced_blobs) {
        match sync(blob) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            result => result?,
        }
    }
    *synced_blobs = blobs;
    sync(&main_file(folder))
}
