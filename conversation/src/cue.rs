//! What the venue's stage is told.

use serde::Serialize;
use stackchan_protocol::{Emotion, EventId, EventKey, ParticipantId, ParticipantRef, PlayId, Reaction};

use crate::Millis;

/// Who attends to the conversation through the venue's pages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    #[default]
    Absent,
    /// They read along, and the talk does not slow down for them.
    Phones,
    Screen,
    /// A screen with sound, which may need `delay` before a line's sound begins.
    Voice {
        delay: Millis,
    },
}

/// What the stage is told.
#[derive(Debug, Clone, PartialEq)]
pub enum Cue {
    /// The stage will most likely voice this line. It may be a draft, so it must not be shown.
    Prepare(Caption),
    Begin {
        line: Caption,
        play_id: PlayId,
        /// The stage voices it, and owes [`Input::StagePlayed`](crate::Input::StagePlayed).
        is_voiced: bool,
        expected_ms: Millis,
        reactions: Vec<(ParticipantId, Reaction)>,
    },
    Done {
        play_id: PlayId,
        is_cut: bool,
    },
    /// Text that is not being voiced, or not yet.
    Show {
        line: Caption,
        is_notice: bool,
    },
    React(ParticipantId, Reaction),
    Retract(String),
    /// The stage let a line run out, and now counts as [`Audience::Screen`].
    GivenUp,
}

/// A line as the public may see it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Caption {
    pub key: String,
    pub event_id: EventId,
    pub speaker: ParticipantRef,
    /// The name of the speaker's venue, if that is another.
    pub venue: Option<String>,
    pub text: String,
    pub emotion: Option<Emotion>,
    pub targets: Vec<ParticipantRef>,
}

pub(crate) fn caption_key(key: &EventKey) -> String {
    format!("{} {}", key.sender, key.event_id)
}
