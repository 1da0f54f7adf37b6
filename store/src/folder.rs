//! A store's folder: its lock, finding its database and proving that whole, and putting a new one in its place.
//!
//! A new database is built in `draft/`. It counts once the seal names its engine and no other is in its place, so a kill
//! at any moment leaves either the old or the new.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use crate::{
    Engine, Error, Result,
    copy::Draft,
    engine::{Pairs, sled, sqlite},
    format_1,
    seal::Seal,
    tally::Tally,
};

/// Long enough for a process that is exiting, or for a command that is reading, to let go.
const LOCK_WAIT: Duration = Duration::from_secs(2);

pub(crate) struct Folder {
    path: PathBuf,
    _lock: Option<File>,
}

/// A database that has proved whole, opened in a way that cannot change it.
pub(crate) struct Examined {
    pub(crate) pairs: Box<dyn Pairs>,
    /// `None` for format 1.
    pub(crate) proof: Option<(Engine, Tally)>,
}

impl Folder {
    pub(crate) fn lock_to_write(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().create(true).append(true).open(path.join("lock")))
            .map_err(|why| Error::disk(path, why))?;
        Self::lock(path, Some(lock), File::try_lock)
    }

    pub(crate) fn lock_to_read(path: &Path) -> Result<Self> {
        Self::lock(path, File::open(path.join("lock")).ok(), File::try_lock_shared)
    }

    pub(crate) fn is_locked(path: &Path) -> bool {
        let mut locks = [path.join("lock"), sled::main_file(path)].into_iter().filter_map(|file| File::open(file).ok());
        locks.any(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// `None` if the folder has never held a store.
    pub(crate) fn examine(&self, scratch: &Path) -> Result<Option<Examined>> {
        let Some(seal) = Seal::read(&self.path)? else { return self.examine_unsealed(scratch) };
        let place = self.find(seal.engine);
        let (pairs, tally) = seal.engine.examine(&place, scratch, Tally::verify)?;
        if tally.batches < seal.batches {
            let file = match seal.engine {
                Engine::Sqlite => sqlite::journal_of(&place),
                Engine::Sled => sled::main_file(&place),
            };
            return Err(Error::damaged(&file, format!("its last {} writes are gone", seal.batches - tally.batches)));
        }
        // A migration clears the old files away before the first write, so these were put here later.
        if tally.batches > 0 && sled::main_file(&self.path).exists() {
            let why = "it is of format 1, and newer data lies beside it; give each a folder of its own";
            return Err(Error::disk(&sled::main_file(&self.path), why));
        }
        Ok(Some(Examined { pairs, proof: Some((seal.engine, tally)) }))
    }

    /// Creates, migrates or tidies as needed. With no `wanted` engine a store keeps the one that it has.
    pub(crate) fn make_ready(&self, wanted: Option<Engine>) -> Result<(Engine, Tally)> {
        let examined = self.examine(&self.scratch()?);
        let proof = match examined {
            Ok(Some(Examined { proof: Some((engine, tally)), .. })) if wanted.is_none_or(|it| it == engine) => {
                Ok((engine, tally))
            }
            Ok(old) => self.migrate(old, wanted.unwrap_or(Engine::Sled)),
            Err(error) => Err(error),
        };
        remove(&self.path.join("scratch"))?;
        let (engine, tally) = proof?;
        if self.find(engine) != engine.place_in(&self.path) {
            self.adopt_draft(engine)?;
        }
        self.discard_draft()?;
        format_1::clear_away(&self.path)?;
        for other in Engine::ALL.into_iter().filter(|other| *other != engine) {
            remove(&other.place_in(&self.path))?;
        }
        Ok((engine, tally))
    }

    pub(crate) fn begin_draft(&self, engine: Engine) -> Result<Draft> {
        self.discard_draft()?;
        fs::create_dir(self.draft())?;
        Draft::create(engine, engine.place_in(&self.draft()))
    }

    /// Puts a finished draft in the place of the database, which must be closed.
    pub(crate) fn adopt_draft(&self, engine: Engine) -> Result<()> {
        let place = engine.place_in(&self.path);
        if place.is_dir() {
            fs::rename(&place, self.draft().join("replaced"))?;
        }
        fs::rename(engine.place_in(&self.draft()), place)?;
        self.sync()
    }

    pub(crate) fn discard_draft(&self) -> Result<()> {
        remove(&self.draft())
    }

    /// Seals a finished draft, for a folder that has no database of that engine.
    pub(crate) fn seal_draft(&self, engine: Engine, batches: u64) -> Result<()> {
        sync_folder(&self.draft())?;
        Seal { engine, batches }.create(&self.path, &self.draft())?;
        self.sync()
    }

    /// Makes the names of its files last.
    pub(crate) fn sync(&self) -> Result<()> {
        sync_folder(&self.path)
    }

    /// In its place, unless a kill has left it in `draft/`.
    pub(crate) fn find(&self, engine: Engine) -> PathBuf {
        let place = engine.place_in(&self.path);
        let draft = engine.place_in(&self.draft());
        if !place.exists() && draft.exists() { draft } else { place }
    }

    fn lock(
        path: &Path,
        own: Option<File>,
        try_lock: fn(&File) -> std::result::Result<(), TryLockError>,
    ) -> Result<Self> {
        // An older version that runs holds this one.
        let of_format_1 = File::open(sled::main_file(path)).ok();
        let started = Instant::now();
        for lock in own.iter().chain(&of_format_1) {
            loop {
                match try_lock(lock) {
                    Ok(()) => break,
                    Err(TryLockError::Error(why)) => return Err(Error::disk(path, why)),
                    Err(TryLockError::WouldBlock) if started.elapsed() > LOCK_WAIT => {
                        return Err(Error::InUse(path.to_owned()));
                    }
                    Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
                }
            }
        }
        Ok(Self { path: path.to_owned(), _lock: own })
    }

    fn examine_unsealed(&self, scratch: &Path) -> Result<Option<Examined>> {
        if format_1::is_in(&self.path) {
            let (pairs, ()) = Engine::Sled.examine(&self.path, scratch, format_1::check)?;
            return Ok(Some(Examined { pairs, proof: None }));
        }
        if format_1::has_signpost(&self.path) || Engine::ALL.iter().any(|it| it.place_in(&self.path).exists()) {
            return Err(Error::damaged(&Seal::path_in(&self.path), "it is missing"));
        }
        Ok(None)
    }

    /// The old files stay as they are. The new ones are read back before they are sealed.
    fn migrate(&self, old: Option<Examined>, engine: Engine) -> Result<(Engine, Tally)> {
        if let Some((old_engine, _)) = old.as_ref().and_then(|old| old.proof)
            && self.find(old_engine) != old_engine.place_in(&self.path)
        {
            return Err(Error::disk(
                &self.path,
                "it was being rewritten; open it once as the kind of store that it is",
            ));
        }
        let mut draft = self.begin_draft(engine)?;
        if let Some(old) = old {
            tracing::info!("converting {} to the new format", self.path.display());
            draft.copy_all(|first, visit| old.pairs.scan(first, visit))?;
        }
        let written = draft.finish(Tally::default())?;
        let (read_back, tally) =
            engine.examine(&engine.place_in(&self.draft()), &self.path.join("scratch"), Tally::verify)?;
        written.check_against(tally.contents, &*read_back)?;
        self.seal_draft(engine, 0).map(|()| (engine, tally))
    }

    fn draft(&self) -> PathBuf {
        self.path.join("draft")
    }

    fn scratch(&self) -> Result<PathBuf> {
        let scratch = self.path.join("scratch");
        remove(&scratch)?;
        fs::create_dir(&scratch).map_err(|why| Error::disk(&scratch, why))?;
        Ok(scratch)
    }
}

fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(why) if why.kind() != io::ErrorKind::NotFound => Err(Error::disk(path, why)),
        _ => Ok(()),
    }
}

/// Windows has no such call, and needs none.
fn sync_folder(path: &Path) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    File::open(path).and_then(|folder| folder.sync_all()).map_err(|why| Error::disk(path, why))
}
