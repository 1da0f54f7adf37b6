//! What the program that serves these robots provides.

use std::{net::IpAddr, sync::Arc};

use stackchan_protocol::{AgentId, Language};

use crate::{
    channel::Channel,
    ears::Transcriber,
    voices::{Casting, Voices},
};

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
