use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{} is in use by another process; stop that one, or give this one a folder of its own", .0.display())]
    InUse(PathBuf),
    #[error("{} holds no data yet", .0.display())]
    Missing(PathBuf),
    #[error("{} has data format {found}, and this version reads format {known}; use a newer version", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error("the store cannot be read or written: {0}")]
    Disk(String),
    #[error("the store holds a damaged value: {0}")]
    Damaged(String),
    #[error(
        "{} is damaged: {why}. It has been left as it is. Restore a backup, or copy what can be read with \
         `stackchan-bridge salvage NEW_FOLDER`",
        path.display()
    )]
    DamagedFile { path: PathBuf, why: String },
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
