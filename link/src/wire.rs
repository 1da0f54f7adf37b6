use std::{future::Future, pin::Pin, sync::Arc};

use stackchan_protocol::text;
use tokio::sync::mpsc;

const BUFFERED: usize = 256;

/// Text messages in both directions, in order, until either end drops it.
pub struct Wire {
    pub(crate) outgoing: mpsc::Sender<String>,
    pub(crate) incoming: mpsc::Receiver<String>,
    pub(crate) far_end_deletes: bool,
    pub(crate) far_end_has_extras: bool,
}

/// Makes a new wire to the appservice, each time the link is down.
pub type Dialer = Arc<dyn Fn() -> Pin<Box<dyn Future<Output = Result<Wire, LinkError>> + Send>> + Send + Sync>;

/// Why a link could not be made, or has ended.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// No link was found at the address. The text says why.
    #[error("{0}")]
    Unreachable(String),
    /// The token or the version was not accepted. The text names the fix.
    #[error("{}", refusal(.0))]
    Refused(String),
    /// One of the ends has dropped the wire.
    #[error("{}", text!("link-closed").in_process_language())]
    Closed,
    /// Nothing has come for too long, not even a ping.
    #[error("{}", text!("link-silent").in_process_language())]
    Silent,
    /// This end's own store has failed.
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

fn refusal(why: &str) -> String {
    text!("link-refused", why).in_process_language()
}

impl Wire {
    /// The two ends of a wire within one process.
    pub fn pair() -> (Self, Self) {
        let (to_second, from_first) = mpsc::channel(BUFFERED);
        let (to_first, from_second) = mpsc::channel(BUFFERED);
        let end = |outgoing, incoming| Self { outgoing, incoming, far_end_deletes: false, far_end_has_extras: false };
        (end(to_second, from_second), end(to_first, from_first))
    }
}
