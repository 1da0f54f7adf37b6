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

impl Reaction {
    /// `None` for a move of the head.
    pub fn emotion(self) -> Option<Emotion> {
        match self {
            Self::Neutral => Some(Emotion::Neutral),
            Self::Happy => Some(Emotion::Happy),
            Self::Sad => Some(Emotion::Sad),
            Self::Angry => Some(Emotion::Angry),
            Self::Sleepy => Some(Emotion::Sleepy),
            Self::Doubt => Some(Emotion::Doubt),
            Self::Nod | Self::Shake | Self::Look => None,
        }
    }
}
