//! Why work on a room has stopped.

use stackchan_protocol::text;

use crate::homeserver::RequestError;

/// Why a portal has stopped, until it enters its room again.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Setback {
    #[error(transparent)]
    Request(#[from] RequestError),
    /// Something about the room that only a person can change.
    #[error("{0}")]
    Room(String),
    #[error("{}", text!("problem-moved").in_process_language())]
    Moved,
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Setback>;
