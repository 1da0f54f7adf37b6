//! The venue's stage: a screen that shows the talk, and may voice the lines that have no shell of their own here.

use stackchan_protocol::{Act, ConversationEvent, HostDecision, Phase};

use crate::{
    Audience, Caption, Cue, Effect, Millis,
    cue::caption_key,
    rules::{safety, saying},
    scene::Scene,
    step::Step,
};

#[derive(Debug, Default)]
pub(super) struct Stage {
    audience: Audience,
}

impl Stage {
    pub(super) fn seat(&mut self, audience: Audience) {
        self.audience = audience;
    }

    pub(super) fn is_watched(&self) -> bool {
        self.audience != Audience::Absent
    }

    pub(super) fn has_a_screen(&self) -> bool {
        self.audience >= Audience::Screen
    }

    /// `None` unless the stage has sound.
    pub(super) fn delay(&self) -> Option<Millis> {
        if let Audience::Voice { delay } = self.audience { Some(delay) } else { None }
    }

    pub(super) fn cue(&self, step: &mut Step, cue: impl FnOnce() -> Option<Cue>) {
        if self.is_watched()
            && let Some(cue) = cue()
        {
            step.push(Effect::Stage(Box::new(cue)));
        }
    }

    pub(super) fn show(&self, scene: &Scene, step: &mut Step, line: &ConversationEvent) {
        self.cue(step, || Some(Cue::Show { line: caption(scene, line)?, is_notice: false }));
    }

    /// Says why nobody speaks.
    pub(super) fn show_silence(&self, scene: &Scene, step: &mut Step, decision: &HostDecision) {
        let Some(text) = decision.visible_utterance.as_deref() else { return };
        let is_news = decision.phase != Phase::Talking && decision.selected_speaker.is_none();
        let is_spoken = scene.recent.last_line().is_some_and(|line| line.text() == Some(text));
        if is_news && !is_spoken && self.is_watched() {
            let notice = step.new_event(scene.host_ref(), Act::HostPrompt, text.into());
            self.cue(step, || Some(Cue::Show { line: caption(scene, &notice)?, is_notice: true }));
        }
    }

    /// The host's word to someone whose question has had no answer.
    pub(super) fn show_apology(&self, scene: &Scene, step: &mut Step, notice: &ConversationEvent) {
        self.cue(step, || {
            Some(Cue::Show { line: caption_saying(scene, notice, notice.text()?.to_owned())?, is_notice: true })
        });
    }

    pub(super) fn show_reaction(&self, step: &mut Step, event: &ConversationEvent) {
        if event.act == Act::Reaction && !event.private {
            let reaction = || serde_json::from_value(event.content.clone()).ok();
            self.cue(step, || Some(Cue::React(event.sender.id.clone(), reaction()?)));
        }
    }
}

/// `None` if there is nothing that may be shown.
pub(crate) fn caption(scene: &Scene, line: &ConversationEvent) -> Option<Caption> {
    caption_saying(scene, line, saying::text_to_play(scene, line))
}

/// With these of the line's words.
pub(super) fn caption_saying(scene: &Scene, line: &ConversationEvent, text: String) -> Option<Caption> {
    if text.is_empty() || safety::is_withheld(scene, line) {
        return None;
    }
    let venue = scene.roster.get(&line.sender.id).and_then(|member| scene.venue_of(member));
    Some(Caption {
        key: caption_key(&line.key()),
        event_id: line.event_id.clone(),
        speaker: safety::as_shown(scene, &line.sender),
        venue,
        text,
        emotion: saying::face_of(line),
        before: String::new(),
        answers: line.answers.clone(),
        reading: None,
        signed: line.signed,
        targets: line.targets.iter().map(|target| safety::as_shown(scene, target)).collect(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{at, line, scene};

    #[test]
    fn only_an_audience_is_shown_a_line_and_never_one_with_a_blocked_word() {
        let scene = scene(json!({"safety": {"blocked": ["taboo"]}}), &["a"]);
        let mut stage = Stage::default();
        let cues = |stage: &Stage, text| at(0, |step| stage.show(&scene, step, &line("a", text))).len();
        assert_eq!(cues(&stage, "hello"), 0);
        stage.seat(Audience::Phones);
        assert_eq!((cues(&stage, "hello"), cues(&stage, "a taboo")), (1, 0));
    }
}
