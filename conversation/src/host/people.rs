//! People's lines that still wait for an answer.

use std::collections::VecDeque;

use stackchan_protocol::{EventId, HostDecision};

use crate::{
    Millis,
    bounded::push_bounded,
    recent::{Line, Recent},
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

    /// Returns whether some decision has picked it up already: that, and even the answer, can get here first.
    pub(super) fn hear(&mut self, line: Line, recent: &Recent) -> bool {
        let pickups: Vec<_> =
            recent.decisions().filter(|decision| decision.answers.contains(&line.event.event_id)).collect();
        let is_answered = recent
            .lines()
            .any(|answer| recent.decision_behind(&answer.event).is_some_and(|decision| pickups.contains(&decision)));
        let picked_up = !pickups.is_empty();
        if !is_answered {
            push_bounded(&mut self.waiting, Waiting { line, picked_up }, MOST_WAITING);
        }
        picked_up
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{heard, line, turn_for};

    #[test]
    fn a_person_holds_other_drafts_until_picked_up_and_waits_until_answered() {
        let mut people = People::default();
        let question = line("@p", "why");
        let mut decision = turn_for("a");
        decision.answers.push(question.event_id.clone());
        assert!(!people.hear(heard(question, 100), &Recent::default()));
        assert_eq!(people.hold_until(), Some(100 + HOLD));
        people.pick_up(&decision);
        assert_eq!((people.hold_until(), people.waiting().count()), (None, 1));
        people.answered(&decision.answers);
        assert_eq!(people.waiting().count(), 0);
    }
}
