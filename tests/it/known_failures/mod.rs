//! Twenty ways in which other Matrix bridges have failed their users, numbered in the names of the tests.

mod names_and_echoes;
mod rooms;
mod sending;

/// Nobody speaks unless the operator says so.
const QUIET: &str = "band: lobby\nhost: {type: operator}";
