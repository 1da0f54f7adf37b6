//! A small file beside the database that says how far the database has got. Both engines take a damaged end for a crash,
//! and go back to an earlier state that is in order by itself. Only a witness outside them can tell.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use crate::{Engine, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seal {
    pub(crate) engine: Engine,
    /// So many batches were on disk. After a crash more may be.
    pub(crate) batches: u64,
}

/// Keeps the seal up to date.
pub(crate) struct Sealer {
    file: File,
    path: PathBuf,
}

impl Seal {
    pub(crate) fn path_in(folder: &Path) -> PathBuf {
        folder.join("seal")
    }

    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = Self::path_in(folder);
        let bytes = match fs::read(&path) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|why| Error::disk(&path, why))?,
        };
        let parse = || {
            let batches = str::from_utf8(&bytes).ok()?.split(' ').nth(1)?.parse().ok()?;
            Engine::ALL.into_iter().map(|engine| Self { engine, batches }).find(|it| it.to_text().as_bytes() == bytes)
        };
        parse().map(Some).ok_or_else(|| Error::damaged(&path, "it no longer shows that the data beside it is whole"))
    }

    /// It is there whole or not at all.
    pub(crate) fn create(self, folder: &Path, scratch: &Path) -> io::Result<()> {
        let draft = Self::path_in(scratch);
        let mut file = File::create(&draft)?;
        file.write_all(self.to_text().as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, Self::path_in(folder))
    }

    /// Always of one length, and within a sector, so that it can be written in place.
    fn to_text(self) -> String {
        let name = match self.engine {
            Engine::Sled => "sled",
            Engine::Sqlite => "sqlite",
        };
        let text = format!("{name} {:020}", self.batches);
        format!("{text} {:08x}\n", crc32fast::hash(text.as_bytes()))
    }
}

impl Sealer {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = Seal::path_in(folder);
        Ok(Self { file: File::options().write(true).open(&path).map_err(|why| Error::disk(&path, why))?, path })
    }

    /// Call it once those batches are on disk. It needs no sync of its own, since a seal may be behind.
    pub(crate) fn write(&mut self, seal: Seal) -> Result<()> {
        let written = self.file.rewind().and_then(|()| self.file.write_all(seal.to_text().as_bytes()));
        written.map_err(|why| Error::disk(&self.path, why))
    }
}
