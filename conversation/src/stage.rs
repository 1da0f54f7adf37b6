//! The venue's stage: a screen that shows the talk, and may voice the lines that have no shell of their own here.

use serde::Serialize;
use stackchan_protocol::{
    Act, CancelReason, ConversationEvent, Emotion, EventId, EventKey, HostDecision, ParticipantId, ParticipantRef,
    Phase, PlayId, Reaction, limits, shorten,
};

use crate::{Conversation, Effect, Millis, step::Step, wording};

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

impl Conversation {
    /// Who has the open turn.
    pub fn thinker(&self) -> Option<&ParticipantId> {
        self.host.open.as_ref().map(|open| &open.speaker)
    }

    /// With another name, if the public may not see its own.
    pub fn as_shown(&self, participant: &ParticipantRef) -> ParticipantRef {
        let name =
            if self.blocks(&participant.name) { wording::bystander_name(self.language()) } else { &participant.name };
        ParticipantRef { name: shorten(name, limits::NAME_CHARS).into_owned(), ..participant.clone() }
    }

    pub(crate) fn seat_audience(&mut self, step: &mut Step, audience: Audience) {
        self.audience = audience;
        if self.playout.is_voiced_by_stage() && self.stage_delay().is_none() {
            self.stop_sounding(step, CancelReason::Disconnected);
        }
    }

    /// `None` unless the stage has sound.
    pub(crate) fn stage_delay(&self) -> Option<Millis> {
        if let Audience::Voice { delay } = self.audience { Some(delay) } else { None }
    }

    pub(crate) fn has_stage_anywhere(&self) -> bool {
        self.audience >= Audience::Screen || self.pace.venues.iter().any(|venue| self.venues.has_stage(&venue.host))
    }

    pub(crate) fn cue(&self, step: &mut Step, cue: impl FnOnce() -> Option<Cue>) {
        if self.audience != Audience::Absent {
            step.effects.extend(cue().map(|cue| Effect::Stage(Box::new(cue))));
        }
    }

    pub(crate) fn show(&self, step: &mut Step, line: &ConversationEvent) {
        self.cue(step, || Some(Cue::Show { line: self.caption(line)?, is_notice: false }));
    }

    /// Says why nobody speaks.
    pub(crate) fn show_silence(&mut self, step: &mut Step, decision: &HostDecision) {
        let is_news = decision.phase != Phase::Talking && decision.selected_speaker.is_none();
        let is_spoken = |text: &&String| self.recent.last_line().is_some_and(|line| line.text() == Some(text));
        let text = decision.visible_utterance.as_ref().filter(|text| is_news && !is_spoken(text));
        if let Some(text) = text.filter(|_| self.audience != Audience::Absent) {
            let notice = self.new_event(self.host_ref(), Act::HostPrompt, text.as_str().into());
            self.cue(step, || Some(Cue::Show { line: self.caption(&notice)?, is_notice: true }));
        }
    }

    pub(crate) fn show_reaction(&self, step: &mut Step, event: &ConversationEvent) {
        if event.act == Act::Reaction && !event.private {
            let reaction = || serde_json::from_value(event.content.clone()).ok();
            self.cue(step, || Some(Cue::React(event.sender.id.clone(), reaction()?)));
        }
    }

    /// `None` if there is nothing that may be shown.
    pub(crate) fn caption(&self, line: &ConversationEvent) -> Option<Caption> {
        let text = Some(self.text_to_play(line)).filter(|text| !text.is_empty() && !self.is_withheld(line))?;
        let venue = self.roster.get(&line.sender.id).and_then(|member| self.venue_of(member));
        Some(Caption {
            key: caption_key(&line.key()),
            event_id: line.event_id.clone(),
            speaker: self.as_shown(&line.sender),
            venue,
            text,
            emotion: line.emotion,
            targets: line.targets.iter().map(|target| self.as_shown(target)).collect(),
        })
    }
}

pub(crate) fn caption_key(key: &EventKey) -> String {
    format!("{} {}", key.sender, key.event_id)
}
