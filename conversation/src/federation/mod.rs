//! The other venues: which can be heard, and how fast each may send.

pub(crate) mod lane;
pub(crate) mod pace;
pub(crate) mod venues;
