//! One venue: device sockets, pairing, discovery, the transcript, the operator API and the pages. It knows no Matrix.

pub mod api;
mod cards;
mod data;
mod discovery;
mod engine;
mod gateway;
mod health;
mod idle;
mod intake;
mod local;
mod media;
mod metrics;
mod outlet;
mod pages;
mod pairing;
mod retention;
mod socket;
mod throttle;
mod transcript;
mod uplink;

pub use discovery::{Neighbour, NeighbourKind, Service, look_around, reachable_addresses, resolve_local};
pub use gateway::{Config, Error, Gateway};
pub use local::{LocalDoor, Standing};
pub use pages::{Pages, Speak, Speech};
pub use transcript::read_record;

/// Where devices connect.
pub const DEVICE_PATH: &str = "/conversation";
