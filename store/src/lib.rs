//! Logs, outboxes and keyed tables, written in one atomic batch.
//!
//! [`Store::apply`] makes a batch visible at once, and [`Store::sync`] waits until everything applied is on disk.
//! Nothing may be acknowledged, or passed on, between the two.
//!
//! A store proves that it is whole before it opens. One that is not is refused, and left as it is for [`salvage`].

mod backup;
mod batch;
mod bounds;
mod copy;
mod database;
mod engine;
mod error;
mod flusher;
mod folder;
mod format_1;
#[cfg(test)]
#[path = "../../tests/fuzz/mod.rs"]
mod fuzz;
mod log;
mod outbox;
mod salvage;
mod scrubber;
mod seal;
mod store;
mod table;
mod tally;

pub use backup::{check_sqlite_file, copy_sqlite_file, copy_together};
pub use batch::Batch;
pub use engine::Engine;
pub use error::{Error, Result};
pub use log::Log;
pub use outbox::{Outbox, Queued};
pub use salvage::{Salvaged, salvage};
pub use store::Store;
pub use table::Table;
