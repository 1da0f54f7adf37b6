//! What may be said, seen and asked for. These are functions of the scene, and have no state of their own.

pub(crate) mod drafts;
pub(crate) mod follow_ups;
pub(crate) mod heard_moves;
pub(crate) mod moves;
pub(crate) mod reading;
pub(crate) mod request_cards;
pub(crate) mod safety;
pub(crate) mod saying;
mod targets;
mod tools;
pub(crate) mod vetting;
