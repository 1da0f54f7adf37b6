//! Conversations in simulated time.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod cut_off;
mod membership;
mod operator;
mod people;
mod playout;
mod properties;
mod sim;
mod turns;
