//! Conversations in simulated time.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod addressing;
mod bids;
mod bystanders;
mod chat;
mod claims;
mod company;
mod cut_off;
#[path = "../../../tests/fuzz/mod.rs"]
mod fuzz;
mod fuzzed;
mod grants;
mod hosts;
mod judges;
mod lane;
mod membership;
mod moderation;
mod operator;
mod pace;
mod people;
mod playout;
mod preparation;
mod properties;
mod reasons;
mod requests;
mod sentences;
mod sim;
mod stage;
mod turns;
