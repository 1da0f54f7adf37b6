//! Commands. The operator's API, the command line, `!sc` and a seat's `steer` all go through the one `table`.

mod answers;
pub(crate) mod chat;
pub(crate) mod control;
pub(crate) mod deeds;
pub(crate) mod obey;
pub(crate) mod seat;
pub(crate) mod table;
mod typing;
