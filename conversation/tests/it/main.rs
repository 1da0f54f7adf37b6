//! Conversations in simulated time.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod addressing;
mod bids;
mod cut_off;
mod grants;
mod hosts;
mod membership;
mod operator;
mod people;
mod playout;
mod properties;
mod reasons;
mod requests;
mod sim;
mod turns;
