//! Numbered requests: their moves as they are recorded, and where each stands.

pub(crate) mod ledger;
pub(crate) mod quote;
pub(crate) mod status;
pub(crate) mod story;
