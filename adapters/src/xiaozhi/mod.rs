//! Factory M5 robots and stackchan-mcp, which speak the xiaozhi protocol. Each is a shell alone, and has no voice.

mod body;
mod boot;
mod microphone;
mod nvs;
mod places;
mod playback;
mod session;
mod socket;
mod speech;
#[cfg(test)]
mod tests;

use std::{net::IpAddr, sync::Arc};

use axum::{
    Router,
    http::HeaderMap,
    routing::{any, get},
};
pub use nvs::{ota_url_in, with_ota_url};
use stackchan_protocol::{AgentId, Language};

use crate::{Casting, Channel, Transcriber, Voices};

/// What a robot's `ota_url` must lead to.
pub const BOOT_PATH: &str = "/xiaozhi/ota/";
pub const SOCKET_PATH: &str = "/xiaozhi/v1/";
/// What stackchan-mcp looks for by mDNS.
pub const MCP_SERVICE: &str = "_stackchan-mcp._tcp.local.";

/// What these robots need of a venue.
pub struct Venue {
    pub voices: Arc<Voices>,
    pub transcriber: Option<Transcriber>,
    /// That of a new robot's name, and of what its screen says.
    pub language: Language,
    /// The gateway's port, since a robot's `Host` header may leave it out.
    pub port: u16,
    /// Opens a connection for a device at this address.
    pub connect: Box<dyn Fn(IpAddr) -> Channel + Send + Sync>,
    pub outfit_of: Box<dyn Fn(&AgentId) -> Outfit + Send + Sync>,
}

/// What the operator has settled for one robot.
#[derive(Debug, Clone, Default)]
pub struct Outfit {
    pub casting: Casting,
    pub listening: bool,
    pub mirrored: bool,
}

/// A robot, by the headers of its every request.
struct Identity {
    agent: AgentId,
    /// Tells it from the others by ear, until it is given a name.
    number: u32,
    /// A random id from its first boot, which serves as its secret.
    client_id: String,
}

pub fn routes(venue: Venue) -> Router {
    let (venue, places) = (Arc::new(venue), Arc::new(places::Places::new()));
    let (check, upgrade) =
        (any(boot::check).with_state(venue.clone()), get(socket::upgrade).with_state((venue, places)));
    let with_and_without_slash = |path: &'static str| [path, path.trim_end_matches('/')];
    let routes =
        with_and_without_slash(BOOT_PATH).iter().fold(Router::new(), |all, path| all.route(path, check.clone()));
    with_and_without_slash(SOCKET_PATH).iter().fold(routes, |all, path| all.route(path, upgrade.clone()))
}

impl Identity {
    fn in_headers(headers: &HeaderMap) -> Option<Self> {
        let header = |name| headers.get(name)?.to_str().ok().filter(|value| (1..=64).contains(&value.len()));
        let digits = header("Device-Id")?.replace([':', '-'], "");
        // The first half of a MAC address only names the maker.
        let serial = u64::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 12)? as u32 & 0xff_ffff;
        let agent = format!("m5-{serial:06x}").parse().expect("it is a valid id");
        Some(Self { agent, number: serial % 900 + 100, client_id: header("Client-Id")?.to_owned() })
    }
}
