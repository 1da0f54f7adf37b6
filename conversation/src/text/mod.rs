//! The host's own words.

pub(crate) mod wording;
