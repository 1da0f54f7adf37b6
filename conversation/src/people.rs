//! People's lines that still wait for an answer.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, EventId, HostDecision, Phase};

use crate::{Conversation, Millis, recent::push_bounded};

/// How long other drafts are held for a person whom the host has not yet picked up.
const HOLD: Millis = 8_000;
/// How long a line waits for an answer on top of the turns ahead of it. A later answer would only puzzle.
const PATIENCE: Millis = 60_000;
const MOST_WAITING: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct People {
    waiting: VecDeque<Waiting>,
}

#[derive(Debug)]
struct Waiting {
    line: ConversationEvent,
    since: Millis,
    /// Some decision has named it in `answers`.
    picked_up: bool,
}

impl People {
    /// Oldest first.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &ConversationEvent> + Clone {
        self.waiting.iter().map(|waiting| &waiting.line)
    }

    /// Until when drafts that answer nobody must wait.
    pub(crate) fn hold_until(&self) -> Option<Millis> {
        self.waiting.iter().filter(|waiting| !waiting.picked_up).map(|waiting| waiting.since + HOLD).max()
    }

    pub(crate) fn pick_up(&mut self, decision: &HostDecision) {
        for waiting in &mut self.waiting {
            waiting.picked_up |= decision.answers.contains(&waiting.line.event_id);
        }
    }

    pub(crate) fn answered(&mut self, answers: &[EventId]) {
        self.waiting.retain(|waiting| !answers.contains(&waiting.line.event_id));
    }

    pub(crate) fn forget_stale(&mut self, now: Millis, turn_timeout: Millis) {
        self.waiting.retain(|waiting| now < waiting.since + PATIENCE + turn_timeout);
    }

    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
    }
}

impl Conversation {
    pub(crate) fn hear_person(&mut self, now: Millis, line: &ConversationEvent) {
        // The host's decision, and even the answer, can reach a venue before the person's line does.
        let pickups: Vec<_> = self.recent.decisions().filter(|d| d.answers.contains(&line.event_id)).collect();
        let is_answered = self.recent.lines().any(|answer| {
            self.recent.decision_behind(&answer.event).is_some_and(|decision| pickups.contains(&decision))
        });
        let picked_up = !pickups.is_empty();
        if !is_answered {
            push_bounded(&mut self.people.waiting, Waiting { line: line.clone(), since: now, picked_up }, MOST_WAITING);
        }
        self.host.note_person();
        self.roster.iter_mut().for_each(|member| member.record.passed = false);
        if !picked_up && matches!(self.host.phase, Phase::Resting | Phase::Waiting) {
            self.host.wake();
            self.venues.expect_decision(now);
        }
    }
}
