//! End to end: the real binary, real sockets, real Synapses, and matrix-sdk as the person.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod appservice_api;
mod bad_input;
mod commands;
mod crashes;
mod demo;
mod federation;
mod host;
mod manual;
mod remote_gateways;
mod rig;
mod rooms;
mod venue;
