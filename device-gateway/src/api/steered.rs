use serde::{Deserialize, Serialize};

/// The answer to [`Command::Control`](super::Command::Control).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Steered {
    /// For a line that is in the record: why no voice at this venue will say it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unspoken: Option<Unspoken>,
}

/// Why a line is not said aloud.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unspoken {
    /// It has a blocked word, or nothing that can be said. It is not shown either.
    Withheld,
    /// The operator has silenced the venue.
    Silenced,
    /// The talk is paused.
    Paused,
}
