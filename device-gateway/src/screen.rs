//! What passes between the engine and a screen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Cue, Millis};
use stackchan_protocol::{
    ConversationId, EventId, Language, ParticipantId, ParticipantRef, ParticipantState, Phase, PlayId,
};

use crate::{Speech, denial::Denial};

/// By which secret a screen came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Viewer {
    Operator,
    Stage,
    Visitor,
    /// A member of the room, through its widget.
    Watcher,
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
    /// The cues from before it came, each with its age.
    Recap(Vec<(Millis, Arc<Cue>)>),
    /// Its secret is no longer good.
    ShutOut(Denial),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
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
    pub(crate) has_seats: bool,
    /// The people's lines that `thinking` is to answer.
    pub(crate) answering: Vec<EventId>,
    pub(crate) waits_for: Option<WaitsFor>,
    /// The names of those who have just met by a shake.
    pub(crate) met: Vec<String>,
    /// Each screen makes its own link from it.
    #[serde(skip)]
    pub(crate) pass: Option<String>,
}

impl Scene {
    /// With no way in for visitors, and with nothing of another conversation.
    pub(crate) fn for_watchers_of(&self, conversation: Option<&ConversationId>) -> Self {
        if self.conversation.as_ref() == conversation {
            return Self { pass: None, met: Vec::new(), ..self.clone() };
        }
        Self { language: self.language, ..Self::empty(self.venue.clone()) }
    }

    pub(crate) fn empty(venue: String) -> Self {
        Self {
            venue,
            conversation: None,
            purpose: None,
            topic: None,
            language: Language::En,
            phase: Phase::Waiting,
            silenced: false,
            participants: Vec::new(),
            thinking: None,
            has_system_voice: false,
            has_seats: false,
            answering: Vec::new(),
            waits_for: None,
            met: Vec::new(),
            pass: None,
        }
    }
}

/// What a waiting talk needs, where a visitor's hello would not start it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum WaitsFor {
    Operator,
    Seats,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Face {
    #[serde(flatten)]
    pub(crate) participant: ParticipantRef,
    pub(crate) venue: String,
    pub(crate) state: ParticipantState,
    pub(crate) has_shell: bool,
    pub(crate) is_visitor: bool,
    pub(crate) can_be_asked: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_s_widget_gets_no_pass_and_nothing_of_another_conversation() {
        let scene = Scene {
            conversation: "lobby".parse().ok(),
            purpose: Some("hidden".into()),
            topic: Some("hidden".into()),
            thinking: "hidden".parse().ok(),
            pass: Some("pass".into()),
            ..Scene::empty("tokyo".into())
        };
        assert_eq!(scene.for_watchers_of(scene.conversation.as_ref()), Scene { pass: None, ..scene.clone() });
        let blank = scene.for_watchers_of("other".parse().ok().as_ref());
        assert!(blank.conversation.is_none() && blank.pass.is_none() && !format!("{blank:?}").contains("hidden"));
    }
}
