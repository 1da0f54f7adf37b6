//! The last few lines that a ghost has heard.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, Turn};

/// What a mind is told of the past.
pub(crate) type Past = Lines<24>;

/// Oldest first, and no more than `MOST`.
#[derive(Default)]
pub(crate) struct Lines<const MOST: usize>(VecDeque<ConversationEvent>);

impl<const MOST: usize> Lines<MOST> {
    pub(crate) fn push(&mut self, line: ConversationEvent) {
        self.0.push_back(line);
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub(crate) fn forget(&mut self, is_it: impl Fn(&ConversationEvent) -> bool) {
        self.0.retain(|line| !is_it(line));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &ConversationEvent> {
        self.0.iter()
    }

    /// The line that the turn is to answer, if that is not among these.
    pub(crate) fn missing_for<'a>(&self, turn: &'a Turn) -> Option<&'a ConversationEvent> {
        turn.reply_to.as_ref().filter(|asked| self.iter().all(|line| line.key() != asked.key()))
    }
}
