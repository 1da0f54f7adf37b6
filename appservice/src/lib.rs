//! The Matrix side: conversations become rooms, and agents become puppets. It decides no turns.

mod appservice;
mod health;
mod homeserver;
mod hub;
mod link_listener;
mod mapping;
mod names;
mod portal;
mod registration;
mod routes;
mod venue;
mod venue_tokens;

pub use appservice::{Appservice, Config, Error};
pub use link_listener::{LinkListener, Tls};
pub use names::check_server_name;
pub use registration::Registration;
pub use venue_tokens::VenueTokens;

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
