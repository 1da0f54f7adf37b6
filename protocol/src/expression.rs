use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The face that goes with a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Emotion {
    #[default]
    Neutral,
    Happy,
    Sad,
    Angry,
    Sleepy,
    Doubt,
}

/// What a listener does without speaking: a face, or a move of the head.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reaction {
    Neutral,
    Happy,
    Sad,
    Angry,
    Sleepy,
    Doubt,
    Nod,
    Shake,
    Look,
}
