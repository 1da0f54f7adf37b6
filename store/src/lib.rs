//! Logs, outboxes and keyed tables, written in one atomic batch.
//!
//! [`Store::apply`] makes a batch visible at once, and [`Store::sync`] waits until everything applied is on disk.
//! Nothing may be acknowledged, or passed on, between the two.

mod batch;
mod database;
mod error;
mod flusher;
mod log;
mod outbox;
mod store;
mod table;

pub use batch::Batch;
pub use error::{Error, Result};
pub use log::Log;
pub use outbox::{Outbox, Queued};
pub use store::Store;
pub use table::Table;
