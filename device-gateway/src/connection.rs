//! One connection, whatever carries it.

use std::{
    net::IpAddr,
    sync::atomic::{AtomicU64, Ordering},
};

use stackchan_protocol::AgentId;

/// Who is behind a connection, and so what its hello must show.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Standing {
    /// Anyone at this address. It must be paired.
    Device(IpAddr),
    /// This robot, which the operator has added. It needs no join code, and is bound to its first secret.
    Added(AgentId),
    /// An agent that the gateway itself runs.
    Own,
    /// No agent of its own, but this device's ghost.
    GhostOf(AgentId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ConnectionId(u64);

impl ConnectionId {
    pub(crate) fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}
