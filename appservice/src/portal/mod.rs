//! A portal joins one conversation of one venue to one room. It is one task, with one queue in.
//!
//! - `room` is all that it knows and decides. It needs no homeserver, and only the task touches it.
//! - `handle` is how anything else reaches the room: by a job in the task's queue.
//! - `errands` talk to the homeserver. They run inside the task, and put their questions to the room by that queue too.

pub(crate) mod errands;
pub(crate) mod handle;
pub(crate) mod queues;
pub(crate) mod room;
pub(crate) mod routes;
pub(crate) mod task;
pub(crate) use self::room::aged::Aged;
