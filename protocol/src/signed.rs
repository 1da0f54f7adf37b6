use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a gateway has found of an event's signatures. An event with none has no such mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Signed {
    /// By the key of the agent itself.
    Robot,
    /// By the key of its venue alone.
    Venue,
    /// It has been changed, or is signed by another key than before, or lacks a signature that its venue always gives.
    Wrong,
}
