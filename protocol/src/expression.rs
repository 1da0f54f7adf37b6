use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The face that goes with a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Emotion {
    /// The face at rest, and the default.
    #[default]
    Neutral,
    /// A smile.
    Happy,
    /// A downcast face.
    Sad,
    /// A scowl.
    Angry,
    /// A drowsy face.
    Sleepy,
    /// A puzzled face.
    Doubt,
}

/// What a listener does without speaking: a face, or a move of the head.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reaction {
    /// The face at rest.
    Neutral,
    /// A smile.
    Happy,
    /// A downcast face.
    Sad,
    /// A scowl.
    Angry,
    /// A drowsy face.
    Sleepy,
    /// A puzzled face.
    Doubt,
    /// The head goes down and up.
    Nod,
    /// The head goes from side to side.
    Shake,
    /// The head turns to the speaker.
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
