//! People's lines that still wait for an answer.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, EventId, HostDecision, ParticipantId};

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
    /// A question whose asker has yet to be told that this speaker did not answer it.
    untold: Option<(ConversationEvent, ParticipantId)>,
}

#[derive(Debug)]
struct Waiting {
    line: Line,
    /// Some decision has named it in `answers`.
    picked_up: bool,
    /// A turn for it has brought no answer.
    is_let_down: bool,
    /// It has been edited since the last turn for it was given, which may end that turn through no fault of its speaker.
    is_corrected: bool,
}

impl People {
    /// Oldest first.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &Line> + Clone {
        self.waiting.iter().map(|waiting| &waiting.line)
    }

    /// The oldest line, though one that no robot could answer does not keep the others waiting.
    pub(super) fn first(&self) -> Option<&Line> {
        self.waiting.iter().min_by_key(|waiting| waiting.is_let_down).map(|waiting| &waiting.line)
    }

    /// All that the author of this line waits to have answered, oldest first.
    pub(super) fn with_author_of<'a>(&'a self, line: &'a Line) -> impl Iterator<Item = &'a Line> {
        self.waiting().filter(|other| other.event.has_sender_of(&line.event))
    }

    /// Each asker is told only once.
    pub(super) fn let_down(&mut self, answers: &[EventId], speaker: &ParticipantId) {
        for waiting in self.waiting.iter_mut().filter(|waiting| answers.contains(&waiting.line.event.event_id)) {
            if !std::mem::replace(&mut waiting.is_let_down, true) {
                self.untold = Some((waiting.line.event.clone(), speaker.clone()));
            }
        }
    }

    /// Returns whether it still waits.
    pub(super) fn correct(&mut self, line: &Line) -> bool {
        self.waiting.retain(|waiting| waiting.line.event.key() != line.event.key() || !line.event.is_between_people());
        let found = self.waiting.iter_mut().find(|waiting| waiting.line.event.key() == line.event.key());
        let Some(waiting) = found else { return false };
        waiting.line = line.clone();
        waiting.is_corrected = true;
        true
    }

    /// Whether one of these has been edited. That excuses one turn.
    pub(super) fn take_correction(&mut self, answers: &[EventId]) -> bool {
        let meant = self.waiting.iter_mut().filter(|waiting| answers.contains(&waiting.line.event.event_id));
        let mut was_corrected = false;
        for waiting in meant {
            was_corrected |= std::mem::take(&mut waiting.is_corrected);
        }
        was_corrected
    }

    pub(super) fn take_untold(&mut self) -> Option<(ConversationEvent, ParticipantId)> {
        self.untold.take()
    }

    /// Until when drafts that answer nobody must wait.
    pub(crate) fn hold_until(&self) -> Option<Millis> {
        self.waiting.iter().filter(|waiting| !waiting.picked_up).map(|waiting| waiting.line.heard_at + HOLD).max()
    }

    /// Returns whether some decision has picked it up already: that, and even the answer, can get here first.
    pub(super) fn hear(&mut self, line: Line, recent: &Recent) -> bool {
        let pickups: Vec<_> =
            recent.decisions().filter(|decision| decision.answers.contains(&line.event.event_id)).collect();
        let is_answered = pickups.iter().any(|decision| recent.has_line_of(decision));
        let picked_up = !pickups.is_empty();
        if !is_answered {
            push_bounded(
                &mut self.waiting,
                Waiting { line, picked_up, is_let_down: false, is_corrected: false },
                MOST_WAITING,
            );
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
        self.waiting.retain(|waiting| is_fresh(&waiting.line, now, turn_timeout));
    }

    pub(super) fn still_waits(&self, id: &EventId, now: Millis, turn_timeout: Millis) -> bool {
        self.waiting().any(|line| line.event.event_id == *id && is_fresh(line, now, turn_timeout))
    }

    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
    }
}

fn is_fresh(line: &Line, now: Millis, turn_timeout: Millis) -> bool {
    now < line.heard_at + PATIENCE + turn_timeout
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
