//! Rules for the source itself: the catalogue of words and the shape of the code. They need no server.

#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod calls;
mod catalogue;
mod idioms;
mod messages;
mod modules;
mod phone_host;
mod repository;
mod structure;

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
