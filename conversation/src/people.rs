//! People's lines that still wait for an answer.

use std::collections::VecDeque;

use stackchan_protocol::{EventId, HostDecision, Phase};

use crate::{
    Conversation, Millis,
    recent::{Line, push_bounded},
};

/// How long other drafts are held for a person whom the host has not yet picked up.
const HOLD: Millis = 8_000;
/// How long a line waits for an answer on top of the turns ahead of it. A later answer would only puzzle.
pub(crate) const PATIENCE: Millis = 60_000;
const MOST_WAITING: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct People {
    waiting: VecDeque<Waiting>,
}

#[derive(Debug)]
struct Waiting {
    line: Line,
    /// Some decision has named it in `answers`.
    picked_up: bool,
}

impl People {
    /// Oldest first.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &Line> + Clone {
        self.waiting.iter().map(|waiting| &waiting.line)
    }

    /// Until when drafts that answer nobody must wait.
    pub(crate) fn hold_until(&self) -> Option<Millis> {
        self.waiting.iter().filter(|waiting| !waiting.picked_up).map(|waiting| waiting.line.heard_at + HOLD).max()
    }

    pub(crate) fn pick_up(&mut self, decision: &HostDecision) {
        for waiting in &mut self.waiting {
            waiting.picked_up |= decision.answers.contains(&waiting.line.event.event_id);
        }
    }

    pub(crate) fn answered(&mut self, answers: &[EventId]) {
        self.waiting.retain(|waiting| !answers.contains(&waiting.line.event.event_id));
    }

    pub(crate) fn forget_stale(&mut self, now: Millis, turn_timeout: Millis) {
        self.waiting.retain(|waiting| now < waiting.line.heard_at + PATIENCE + turn_timeout);
    }

    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
    }
}

impl Conversation {
    pub(crate) fn hear_person(&mut self, line: Line) {
        let now = line.heard_at;
        // The host's decision, and even the answer, can reach a venue before the person's line does.
        let pickups: Vec<_> = self.recent.decisions().filter(|d| d.answers.contains(&line.event.event_id)).collect();
        let is_answered = self.recent.lines().any(|answer| {
            self.recent.decision_behind(&answer.event).is_some_and(|decision| pickups.contains(&decision))
        });
        let picked_up = !pickups.is_empty();
        // Even one that keeps failing is tried again, if it is the one asked or there is no other.
        let has_other = self.roster.iter().any(|member| self.can_take_turn(member) && member.record.retry_at <= now);
        for member in self.roster.iter_mut().filter(|member| !has_other || line.address.agents.contains(&member.id)) {
            member.record.retry_at = 0;
        }
        if !is_answered {
            push_bounded(&mut self.people.waiting, Waiting { line, picked_up }, MOST_WAITING);
        }
        self.host.gave_data = None;
        self.host.note_person();
        self.roster.iter_mut().for_each(|member| member.record.passed = false);
        if !picked_up && matches!(self.host.phase, Phase::Resting | Phase::Waiting) {
            self.host.wake();
            self.venues.expect_decision(now);
        }
    }
}
