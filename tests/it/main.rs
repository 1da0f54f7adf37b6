//! End to end: the real binary, real sockets, real Synapses, and matrix-sdk, matrix-js-sdk and Hydrogen as people.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod a2a;
mod account;
mod ai_stackchan;
mod appservice_api;
mod bad_input;
mod check_device;
mod commands;
mod crashes;
mod demo;
mod discovery;
mod encrypted;
mod factory_robots;
mod federation;
mod firmware;
mod ghosts;
mod host;
mod in_the_room;
mod invitations;
mod known_failures;
mod listening;
mod manual;
mod mcp;
mod old_data;
mod operations;
mod pages;
mod remote_gateways;
mod rig;
mod rooms;
mod seats;
mod shiritori;
mod steering;
mod venue;
mod visitors;
mod voices;
mod ways_in;
