//! The Matrix side: conversations become rooms, and agents become puppets. It decides no turns.
//!
//! [`Appservice`] and [`Account`] are the two far ends of a link. They share one mapping and one path each way.
// The crypto crate's futures nest deeper than the compiler looks by default.
#![recursion_limit = "256"]

mod account;
mod appservice;
mod bridge;
mod crypto;
mod doorsteps;
mod error;
mod face;
mod favours;
#[cfg(test)]
#[path = "../../tests/fuzz/mod.rs"]
mod fuzz;
mod gauges;
mod health;
mod homeserver;
mod hub;
mod invitations;
mod janitor;
mod link_end;
mod link_listener;
mod mapping;
mod media;
mod metrics;
mod names;
mod office;
mod portal;
mod presence;
mod profiles;
mod rate_limit;
mod ration;
mod refusal;
mod registration;
mod routes;
mod setback;
mod venue;
mod venue_tokens;

pub use account::{Account, AccountConfig, Credential, Session, Signing};
pub use appservice::{Appservice, Config};
pub use crypto::key_files;
pub use error::Error;
pub use health::Finding;
pub use janitor::withdraw_from_queues;
pub use link_listener::{LinkListener, Tls};
pub use names::check_server_name;
pub use registration::Registration;
pub use venue_tokens::{Caps, VenueTokens};

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn raw<T>(value: &serde_json::Value) -> ruma::serde::Raw<T> {
    ruma::serde::Raw::from_json(serde_json::value::to_raw_value(value).expect("a JSON value has only string keys"))
}
