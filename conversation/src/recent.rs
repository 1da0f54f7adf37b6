//! The last few lines and decisions, which are all of the past that taking turns needs.

use std::collections::VecDeque;

use stackchan_protocol::{
    ConversationEvent, DecisionId, EventId, EventKey, HostDecision, ParticipantId, ParticipantKind, ParticipantRef,
};

use crate::{Millis, bounded::push_bounded};
const KEPT: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Recent {
    lines: VecDeque<Line>,
    decisions: VecDeque<HostDecision>,
    last_event_id: Option<EventId>,
}

#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub(crate) event: ConversationEvent,
    pub(crate) address: Address,
    /// Orders it among the members' turns.
    pub(crate) number: u64,
    pub(crate) heard_at: Millis,
}

/// Whom a line is for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Address {
    /// In the order in which they should answer.
    pub(crate) agents: Vec<ParticipantId>,
    pub(crate) person: Option<ParticipantRef>,
    pub(crate) how: How,
    pub(crate) is_question: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum How {
    #[default]
    ByName,
    ByRole,
    Everyone,
}

impl Recent {
    pub(crate) fn note_event(&mut self, event: &ConversationEvent) {
        if !event.private {
            self.last_event_id = Some(event.event_id.clone());
        }
    }

    pub(crate) fn note_line(&mut self, line: Line) {
        push_bounded(&mut self.lines, line, KEPT);
    }

    pub(crate) fn note_decision(&mut self, decision: &HostDecision) {
        push_bounded(&mut self.decisions, decision.clone(), KEPT);
    }

    /// Puts it in its place, before the newer ones that came first.
    pub(crate) fn note_overtaken(&mut self, decision: &HostDecision) {
        let Some((number, mark)) = decision.decision_id.parts() else { return };
        let is_newer = |other: &HostDecision| {
            other.decision_id.parts().is_some_and(|(its_number, its_mark)| its_mark == mark && its_number > number)
        };
        if self.decision(&decision.decision_id).is_none()
            && let Some(place) = self.decisions.iter().position(is_newer)
        {
            self.decisions.insert(place, decision.clone());
            if self.decisions.len() > KEPT {
                self.decisions.pop_front();
            }
        }
    }

    /// It keeps its place. `None` if it is not among the recent ones.
    pub(crate) fn correct(&mut self, event: &ConversationEvent, address: Address) -> Option<&Line> {
        let line = self.lines.iter_mut().find(|line| line.event.key() == event.key())?;
        line.event = event.clone();
        line.address = address;
        Some(line)
    }

    pub(crate) fn redact(&mut self, key: &EventKey) {
        self.lines.retain(|line| line.event.key() != *key);
    }

    pub(crate) fn forget_lines(&mut self) {
        self.lines.clear();
    }

    pub(crate) fn forget_topic(&mut self, topic: &str) {
        for decision in &mut self.decisions {
            decision.forget_topic(topic);
        }
    }

    pub(crate) fn last_event_id(&self) -> Option<&EventId> {
        self.last_event_id.as_ref()
    }

    /// Newest first.
    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> + Clone {
        self.lines.iter().rev()
    }

    pub(crate) fn last_line(&self) -> Option<&ConversationEvent> {
        self.lines.back().map(|line| &line.event)
    }

    /// The last line that was not the host's own.
    pub(crate) fn last_said(&self) -> Option<&Line> {
        self.lines().find(|line| line.event.sender.kind != ParticipantKind::Host)
    }

    pub(crate) fn line_followed_by(&self, decision: &HostDecision) -> Option<&Line> {
        self.lines().find(|line| decision.follows(&line.event.key()))
    }

    pub(crate) fn line_of_person(&self, id: &EventId) -> Option<&Line> {
        self.lines().find(|line| line.event.sender.kind == ParticipantKind::Person && line.event.event_id == *id)
    }

    /// The decision that gave `event` the floor.
    pub(crate) fn decision_behind(&self, event: &ConversationEvent) -> Option<&HostDecision> {
        let decision = self.decision(event.decision_id.as_ref()?)?;
        (decision.selected_speaker.as_ref()?.id == event.sender.id).then_some(decision)
    }

    /// Whether the line for which `decision` gave the floor has come.
    pub(crate) fn has_line_of(&self, decision: &HostDecision) -> bool {
        self.lines().any(|line| self.decision_behind(&line.event) == Some(decision))
    }

    /// Whether `speaker` has been given the floor to answer that line of a person.
    pub(crate) fn gave_a_turn_for(&self, speaker: &ParticipantId, line: &EventId) -> bool {
        self.decisions()
            .filter(|decision| decision.answers.contains(line))
            .any(|decision| decision.selected_speaker.as_ref().is_some_and(|selected| selected.id == *speaker))
    }

    /// The people's lines that an agent's line answers.
    pub(crate) fn answered_by(&self, event: &ConversationEvent) -> Vec<EventId> {
        match self.decision_behind(event) {
            Some(decision) if event.is_line() => decision.answers.clone(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn decisions(&self) -> impl Iterator<Item = &HostDecision> {
        self.decisions.iter().rev()
    }

    fn decision(&self, id: &DecisionId) -> Option<&HostDecision> {
        self.decisions().find(|decision| decision.decision_id == *id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{heard, line, turn_for};

    #[test]
    fn a_decision_is_behind_only_its_own_speaker_s_line() {
        let mut recent = Recent::default();
        let decision = turn_for("a");
        recent.note_decision(&decision);
        for (sender, is_its_turn) in [("a", true), ("b", false)] {
            let mut event = line(sender, "hello");
            event.decision_id = Some(decision.decision_id.clone());
            assert_eq!(recent.decision_behind(&event).is_some(), is_its_turn);
        }
    }

    #[test]
    fn an_overtaken_decision_takes_its_place_once_and_pushes_out_no_newer_one() {
        let numbered = |number| {
            let mut decision = turn_for("a");
            decision.decision_id = DecisionId::new(number, 7);
            decision
        };
        let numbers = |recent: &Recent| -> Vec<_> {
            recent.decisions().map(|decision| decision.decision_id.parts().unwrap().0).collect()
        };
        let mut recent = Recent::default();
        for number in (10..35).filter(|number| *number != 33) {
            recent.note_decision(&numbered(number));
        }
        for number in [33, 33, 2] {
            recent.note_overtaken(&numbered(number));
        }
        assert_eq!(numbers(&recent), (11..35).rev().collect::<Vec<_>>());
    }

    #[test]
    fn it_keeps_the_newest_lines_and_loses_a_deleted_one() {
        let mut recent = Recent::default();
        (0..30).for_each(|number| recent.note_line(heard(line("a", &number.to_string()), 0)));
        assert_eq!(recent.lines().count(), KEPT);
        recent.redact(&line("a", "29").key());
        assert_eq!(recent.last_line().unwrap().text(), Some("28"));
    }
}
