//! The last few lines and decisions, which are all of the past that taking turns needs.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, DecisionId, EventId, EventKey, HostDecision, ParticipantKind};

use crate::{Millis, addressing::Address};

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

    pub(crate) fn redact(&mut self, key: &EventKey) {
        self.lines.retain(|line| line.event.key() != *key);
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

    pub(crate) fn decisions(&self) -> impl Iterator<Item = &HostDecision> {
        self.decisions.iter().rev()
    }

    fn decision(&self, id: &DecisionId) -> Option<&HostDecision> {
        self.decisions().find(|decision| decision.decision_id == *id)
    }
}

/// Appends, dropping the oldest beyond `most`.
pub(crate) fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(item);
}
