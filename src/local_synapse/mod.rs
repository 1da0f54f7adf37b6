//! Real Synapse homeservers on this machine, which federate with each other and reach nothing else.

mod install;
mod ports;
mod server;

pub use install::{Installation, cache_dir};
pub use ports::{free_port, is_free};
pub use server::{Account, Synapse};
