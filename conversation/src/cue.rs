//! What the venue's stage is told.

use serde::Serialize;
use stackchan_protocol::{Emotion, EventId, EventKey, ParticipantId, ParticipantRef, PlayId, Reaction, Signed};

use crate::Millis;

/// Who attends to the conversation through the venue's pages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Nobody watches, so the stage gets no cues.
    #[default]
    Absent,
    /// They read along, and the talk does not slow down for them.
    Phones,
    /// A screen without sound, which shows the lines as captions.
    Screen,
    /// A screen with sound, which may need `delay` before a line's sound begins.
    Voice {
        /// In milliseconds.
        delay: Millis,
    },
}

/// What the stage is told.
#[derive(Debug, Clone, PartialEq)]
pub enum Cue {
    /// The stage will most likely voice this line. It may be a draft, so it must not be shown.
    Prepare(Caption),
    /// A line starts now. [`Cue::Done`] ends it.
    Begin {
        /// What to show, and to say if `is_voiced`.
        line: Caption,
        /// Names this showing in [`Cue::Done`] and in the stage's answer.
        play_id: PlayId,
        /// The stage voices it, and owes [`Input::StagePlayed`](crate::Input::StagePlayed).
        is_voiced: bool,
        /// An estimate of how long the line takes.
        expected_ms: Millis,
        /// What the listeners do during the line.
        reactions: Vec<(ParticipantId, Reaction)>,
    },
    /// The line that began has ended.
    Done {
        /// As in its [`Cue::Begin`].
        play_id: PlayId,
        /// It was cut off before its end.
        is_cut: bool,
    },
    /// Text that is not being voiced, or not yet.
    Show {
        /// What to put on the screen.
        line: Caption,
        /// It is the host's word on why nobody speaks, and no line of the talk.
        is_notice: bool,
    },
    /// This participant has sent a reaction of its own.
    React(ParticipantId, Reaction),
    /// The line with this [`Caption::key`] has been deleted, and must leave the screen.
    Retract(String),
    /// The stage let a line run out, and now counts as [`Audience::Screen`].
    GivenUp,
}

/// A line as the public may see it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Caption {
    /// The sender and the event's id in one string, by which [`Cue::Retract`] names the line.
    pub key: String,
    /// Unique only together with the sender.
    pub event_id: EventId,
    /// Who said it, under a name that is fit to show.
    pub speaker: ParticipantRef,
    /// The name of the speaker's venue, if that is another.
    pub venue: Option<String>,
    /// The words as they are played. Never empty.
    pub text: String,
    /// `None` if the line names none.
    pub emotion: Option<Emotion>,
    /// Those addressed. Empty, nobody in particular.
    pub targets: Vec<ParticipantRef>,
    /// For a line that comes a sentence at a time: those that came before `text`, under the same key.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub before: String,
    /// The people's lines that it answers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<EventId>,
    /// What a voice is to say, if that is not `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
    /// What the venue has found of the line's signatures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signed: Option<Signed>,
}

pub(crate) fn caption_key(key: &EventKey) -> String {
    format!("{} {}", key.sender, key.event_id)
}
