//! The settings of a gateway that can change while it runs.

use std::time::Duration;

use stackchan_link::Permissions;
use stackchan_speech::Readings;

use crate::{Https, RoomServices, api::Offer};

/// They replace those of the same name in [`Config`](crate::Config).
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Fittings {
    /// The ghosts and voices that its adapters have.
    pub offer: Offer,
    /// Whether [`Pages::speak`](crate::Pages::speak) has a voice to speak with.
    pub can_speak: bool,
    /// How names and terms are said by every voice of the venue.
    pub readings: Readings,
    /// What the venue does for people in its rooms. Its transcriber also hears visitors' questions.
    pub rooms: RoomServices,
    /// What people in Matrix may do with this venue's agents.
    pub permissions: Permissions,
    /// How long the record is kept. Left out, for ever.
    pub retention: Option<Duration>,
    /// Whether its conversations sound one at a time. Left out, they do while there are no more than eight.
    pub one_voice: Option<bool>,
    /// Whether a device that waits for the operator gets in by being shaken together with one of the venue.
    pub shake_admits: bool,
    /// With this, the gateway's port takes HTTPS as well as HTTP.
    pub https: Option<Https>,
}
