//! What passes between the engine and a screen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stackchan_conversation::Cue;
use stackchan_protocol::{ConversationId, Language, ParticipantId, ParticipantRef, ParticipantState, Phase, PlayId};

use crate::Speech;

/// By which secret a screen came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Viewer {
    Operator,
    Stage,
    Visitor,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum FromScreen {
    Hello {
        token: String,
    },
    Sound {
        on: bool,
        #[serde(default)]
        own_voices: bool,
    },
    Played {
        play_id: PlayId,
    },
    Ping,
    #[serde(other)]
    Unknown,
}

pub(crate) enum ToScreen {
    Scene {
        scene: Arc<Scene>,
        is_voicing: bool,
    },
    /// With `speech`, the gateway makes the line's sound.
    Cue {
        cue: Arc<Cue>,
        is_voicing: bool,
        speech: Option<Speech>,
    },
    /// Its secret is no longer good.
    ShutOut,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scene {
    pub(crate) venue: String,
    pub(crate) conversation: Option<ConversationId>,
    pub(crate) purpose: Option<String>,
    pub(crate) topic: Option<String>,
    pub(crate) language: Language,
    pub(crate) phase: Phase,
    pub(crate) silenced: bool,
    pub(crate) participants: Vec<Face>,
    pub(crate) thinking: Option<ParticipantId>,
    pub(crate) has_system_voice: bool,
    /// Each screen makes its own link from it.
    #[serde(skip)]
    pub(crate) pass: Option<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Face {
    #[serde(flatten)]
    pub(crate) participant: ParticipantRef,
    pub(crate) venue: String,
    pub(crate) state: ParticipantState,
    pub(crate) has_shell: bool,
    pub(crate) is_visitor: bool,
}
