//! One venue: device sockets, pairing, discovery, the transcript, the operator API and the pages. It knows no Matrix.

pub mod api;
mod caller;
mod cards;
mod config;
mod connection;
mod credentials;
mod data;
mod deletion;
mod denial;
mod directory;
mod discovery;
mod doorway;
mod either_way;
mod engine;
mod fittings;
mod gateway;
mod health;
mod https;
mod idle;
mod intake;
mod line;
mod local;
mod media;
mod memory;
mod metrics;
mod notes;
mod operator_api;
mod outlet;
mod pages;
mod pairing;
mod phone_record;
mod recollection;
mod retention;
mod room_file;
mod room_link;
mod room_services;
mod screen;
mod signing;
mod snapshots;
mod socket;
mod spoken_questions;
mod stored_venue;
mod switchboard;
mod throttle;
mod transcript;
mod uplink;
mod webrtc;
mod widget;

pub use config::{Config, Error, Pages, Speak, Speech};
pub use connection::Standing;
pub use discovery::{Neighbour, NeighbourKind, Service, look_around, reachable_addresses, resolve_local};
pub use fittings::Fittings;
pub use gateway::Gateway;
pub use https::Https;
pub use local::LocalDoor;
pub use recollection::{Recalled, Ticket};
pub use room_file::RoomFile;
pub use room_services::{RecordVoice, RoomServices, Transcribe};
pub use signing::Keyring;
pub use stored_venue::{
    Mended, delete_from_record, import_into_record, mark_as_restored, mend_salvaged, read_record, read_record_as,
};
pub use switchboard::{SetUp, Switchboard};

/// Where devices connect.
pub const DEVICE_PATH: &str = "/conversation";
