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
    /// They make the sound that the robots cannot.
    pub voices: Arc<Voices>,
    /// Without one, what the microphones send is thrown away.
    pub transcriber: Option<Transcriber>,
    /// That of a new robot's name, and of what its screen says.
    pub language: Language,
    /// The gateway's port, since a robot's `Host` header may leave it out.
    pub port: u16,
    /// Opens a connection for a device at this address.
    pub connect: Box<dyn Fn(IpAddr) -> Channel + Send + Sync>,
    /// Asked at each use, so that a change takes effect at once.
    pub outfit_of: Box<dyn Fn(&AgentId) -> Outfit + Send + Sync>,
}

/// The part of a [`Venue`] that can change under a robot that stays connected.
#[derive(Clone)]
#[non_exhaustive]
pub struct Supplies {
    /// As in [`Venue`].
    pub voices: Arc<Voices>,
    /// As in [`Venue`].
    pub transcriber: Option<Transcriber>,
    /// As in [`Venue`].
    pub language: Language,
}

impl Supplies {
    /// See the fields.
    pub fn new(voices: Arc<Voices>, transcriber: Option<Transcriber>, language: Language) -> Self {
        Self { voices, transcriber, language }
    }
}

/// What every robot's session shares.
pub(super) struct Shared {
    pub(super) venue: Venue,
    /// Asked at each use.
    pub(super) supplies: Box<dyn Fn() -> Supplies + Send + Sync>,
    /// It has a transcriber, or may get one.
    pub(super) may_listen: bool,
}

impl From<Venue> for Shared {
    fn from(venue: Venue) -> Self {
        let supplies = Supplies::new(venue.voices.clone(), venue.transcriber.clone(), venue.language);
        Self { may_listen: supplies.transcriber.is_some(), supplies: Box::new(move || supplies.clone()), venue }
    }
}

/// What the operator has settled for one robot.
#[derive(Debug, Clone, Default)]
pub struct Outfit {
    /// The voice of its lines.
    pub casting: Casting,
    /// Whether what its microphone hears is transcribed.
    pub listening: bool,
    /// Whether its neck turns the other way than it is told.
    pub mirrored: bool,
}
