//! Telling people that what they say reaches no robot, or has had no answer.

use stackchan_protocol::{ConversationEvent, Language, ParticipantId, ParticipantKind, Text, text};

use crate::{Millis, recent::Line, scene::Scene, step::Step};
/// A robot that is just joining or reconnecting gets this long.
const GRACE: Millis = 5_000;

#[derive(Debug, Default)]
pub(crate) struct Unheard {
    has_told: bool,
    spoke_after_end: bool,
}

impl Unheard {
    pub(crate) fn note_late(&mut self, event: &ConversationEvent) {
        self.spoke_after_end |= event.sender.kind == ParticipantKind::Person && !event.history;
    }

    /// `waiting` are people's lines that have had no answer.
    pub(crate) fn notice_due<'a>(
        &mut self,
        scene: &Scene,
        step: &mut Step,
        has_ended: bool,
        mut waiting: impl Iterator<Item = &'a Line>,
    ) -> Option<Text> {
        let spoke_after_end = std::mem::take(&mut self.spoke_after_end);
        if !has_ended && scene.roster.iter().any(|member| scene.is_reachable(member)) {
            self.has_told = false;
            return None;
        }
        if self.has_told || !scene.venues.is_home() {
            return None;
        }
        let from_the_room = waiting.find(|line| !line.event.sender.id.is_local_person());
        if !spoke_after_end && !from_the_room.is_some_and(|line| step.reached(line.heard_at + GRACE)) {
            return None;
        }
        self.has_told = true;
        Some(if has_ended { text!("host-unheard-ended") } else { text!("host-unheard") })
    }
}

/// For someone whose question `speaker` has had a turn for, and has not answered.
pub(crate) fn apology(
    scene: &Scene,
    step: &mut Step,
    question: &ConversationEvent,
    speaker: &ParticipantId,
) -> ConversationEvent {
    let name = scene.roster.get(speaker).map_or(speaker.as_str(), |member| &member.card.display_name);
    let asker = &question.sender.name;
    let words = if scene.roster.iter().any(|other| other.id != *speaker && scene.can_be_asked(other)) {
        text!("host-let-down", name, asker)
    } else {
        text!("host-let-down-alone", name, asker)
    };
    let mut notice =
        scene.new_notice(step, &Text::verbatim(words.in_language(Language::of(question.text().unwrap_or_default()))));
    notice.targets.push(question.sender.clone());
    notice.answers.push(question.event_id.clone());
    notice
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{at, heard, line, scene};

    #[test]
    fn an_empty_venue_says_so_after_a_grace_and_only_once() {
        let scene = scene(json!({}), &[]);
        let waiting = [heard(line("@p:example.org", "hello"), 0)];
        let mut unheard = Unheard::default();
        for (now, is_due) in [(GRACE - 1, false), (GRACE, true), (2 * GRACE, false)] {
            at(now, |step| assert_eq!(unheard.notice_due(&scene, step, false, waiting.iter()).is_some(), is_due));
        }
    }
}
