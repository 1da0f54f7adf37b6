//! One venue: device sockets, pairing, discovery, the transcript, the operator API and the pages. It knows no Matrix.

pub mod api;
mod cards;
mod data;
mod deletion;
mod discovery;
mod doorway;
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
mod snapshots;
mod socket;
mod stored_venue;
mod throttle;
mod transcript;
mod uplink;

pub use discovery::{Neighbour, NeighbourKind, Service, look_around, reachable_addresses, resolve_local};
pub use gateway::{Config, Error, Gateway};
pub use local::{LocalDoor, Standing};
pub use pages::{Pages, Speak, Speech};
pub use stored_venue::{Mended, delete_from_record, mark_as_restored, mend_salvaged, read_record, read_record_as};

/// Where devices connect.
pub const DEVICE_PATH: &str = "/conversation";
