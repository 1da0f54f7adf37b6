use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

/// What anything that reads or writes a store returns.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a store cannot be used. Each message is for the operator.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Another process holds the lock on this folder.
    #[error("{} is in use by another process; stop that one, or give this one a folder of its own", .0.display())]
    InUse(PathBuf),
    /// This folder has never held a store.
    #[error("{} holds no data yet", .0.display())]
    Missing(PathBuf),
    /// A later version has written it.
    #[error("{} has data format {found}, and this version reads format {known}; use a newer version", path.display())]
    NewerFormat {
        /// Where the newer data is.
        path: PathBuf,
        /// The format that it has.
        found: u32,
        /// The newest format that this version reads.
        known: u32,
    },
    /// The system or the database has refused, as on a full disk.
    #[error("the store cannot be read or written: {0}")]
    Disk(String),
    /// One value cannot be decoded.
    #[error("the store holds a damaged value: {0}")]
    Damaged(String),
    /// The store has failed its check. [`salvage`](crate::salvage()) copies what is left.
    #[error(
        "{} is damaged: {why}. It has been left as it is. Restore a backup, or copy what can be read with \
         `stackchan-bridge salvage NEW_FOLDER`",
        path.display()
    )]
    DamagedFile {
        /// The file at fault.
        path: PathBuf,
        /// What the check found.
        why: String,
    },
}

impl Error {
    pub(crate) fn damaged(path: &Path, why: impl Display) -> Self {
        Self::DamagedFile { path: path.to_owned(), why: why.to_string() }
    }

    pub(crate) fn disk(path: &Path, why: impl Display) -> Self {
        Self::Disk(format!("{}: {why}", path.display()))
    }
}

impl From<sled::Error> for Error {
    fn from(error: sled::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}
