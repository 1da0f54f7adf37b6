use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{} is in use by another process; stop that one, or give this one a folder of its own", .0.display())]
    InUse(PathBuf),
    #[error("{} has data format {found}, and this version reads format {known}; use a newer version", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error("the store cannot be read or written: {0}")]
    Disk(String),
    #[error("the store holds a damaged value: {0}")]
    Damaged(String),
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
