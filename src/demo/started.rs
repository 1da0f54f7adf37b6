//! What the demo has started, and must stop.

use anyhow::Result;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::local_synapse::Synapse;

pub(super) struct Started {
    pub(super) homeservers: Vec<Synapse>,
    pub(super) tasks: JoinSet<Result<()>>,
    pub(super) stop: CancellationToken,
    pub(super) folder: tempfile::TempDir,
}
