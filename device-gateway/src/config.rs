//! What a gateway is opened with, and why that can fail.

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use stackchan_link::{Dialer, Permissions};
use stackchan_protocol::{Charter, VenueName};

use crate::{
    Service,
    api::{self, ExampleCharter},
};

/// What [`Gateway::open`](crate::Gateway::open) needs to set up a venue.
pub struct Config {
    /// The folder of the gateway's store.
    pub store: PathBuf,
    /// The one address for devices, pages and the operator API. With port 0, the system picks a port.
    pub listen: SocketAddr,
    /// The name that the gateway goes by, in its mDNS announcement too.
    pub venue: VenueName,
    /// Left out, one is made up and kept.
    pub join_code: Option<String>,
    /// With none of these and no room to follow, it runs what it was last given.
    pub charters: Vec<Charter>,
    /// Rooms to follow, by alias or id.
    pub follow: Vec<String>,
    /// Whether to announce the gateway on the LAN, so that devices find it with no address.
    pub mdns: bool,
    /// Announced beside the gateway itself, for firmwares that look for something else.
    pub other_services: Vec<Service>,
    /// The ghosts and voices that its adapters have.
    pub offer: api::Offer,
    /// The stage's speech, and the console's help with charters.
    pub pages: Pages,
    /// The way to an appservice. Without one the venue is LAN-only.
    pub link: Option<Dialer>,
    /// What people in Matrix may do with this venue's agents.
    pub permissions: Permissions,
    /// How long the record is kept. Left out, for ever.
    pub retention: Option<Duration>,
    /// It stops by itself after this long with no request and no device.
    pub idle_exit: Option<Duration>,
}

/// Why a gateway cannot open, or cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address cannot be bound, most often because its port is taken.
    #[error("cannot listen on {0}: {1}; is another gateway running? Choose another address with --listen")]
    Listen(SocketAddr, std::io::Error),
    /// The [`Config`] contradicts itself or the store. The text says how.
    #[error("{0}")]
    Config(String),
    /// The store cannot be opened, read or written.
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

/// What the pages need from outside the gateway.
#[derive(Clone)]
pub struct Pages {
    /// With none, the stage uses the browser's speech.
    pub speak: Option<Speak>,
    /// Reads a charter as its file would be read.
    pub read_charter: fn(&str) -> Result<Charter, String>,
    /// What the console offers as a start for a new conversation.
    pub example_charters: Vec<ExampleCharter>,
}

/// Makes a WAV file, or says why it cannot.
pub type Speak = Arc<dyn Fn(Speech) -> BoxFuture<'static, Result<Vec<u8>, String>> + Send + Sync>;

/// A line for the stage to voice.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Speech {
    /// The words to say.
    pub text: String,
    /// As in [`RobotSettings`](crate::api::RobotSettings).
    pub voice: Option<String>,
    /// The robot's number, by which each gets another speaker of the voice.
    pub number: usize,
}
