//! The pieces in which a line goes to its voice: its sentences, or all of it at once.

use std::collections::VecDeque;

use stackchan_speech::join;

use crate::rules::saying::MOST_SPOKEN_CHARS;

#[derive(Debug, Default)]
pub(super) struct Script {
    begun: Vec<String>,
    rest: VecDeque<String>,
    /// More may come.
    is_open: bool,
    /// All that it has has been said, and it is still open.
    is_waiting: bool,
}

impl Script {
    pub(super) fn new(pieces: Vec<String>, is_open: bool) -> Self {
        Self { rest: pieces.into(), is_open, ..Self::default() }
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// The piece after the one that is being said.
    pub(super) fn upcoming(&self) -> Option<&String> {
        self.rest.front()
    }

    /// What has begun to sound.
    pub(super) fn said(&self) -> String {
        join(&self.begun)
    }

    pub(super) fn advance(&mut self) -> Option<String> {
        let next = self.rest.pop_front();
        self.is_waiting = self.is_open && next.is_none();
        self.begun.extend(next.clone());
        next
    }

    pub(super) fn add(&mut self, pieces: Vec<String>) {
        for piece in pieces {
            if self.begun.iter().chain(&self.rest).map(|piece| piece.chars().count()).sum::<usize>() < MOST_SPOKEN_CHARS
            {
                self.rest.push_back(piece);
            }
        }
    }

    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    /// Returns whether there was any.
    pub(super) fn drop_the_rest(&mut self) -> bool {
        !std::mem::take(&mut self.rest).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_one_waits_for_more_and_cannot_be_made_endless() {
        let mut script = Script::new(vec!["One.".into()], true);
        assert_eq!([script.advance(), script.advance()], [Some("One.".into()), None]);
        assert!(script.is_waiting());
        script.add(vec!["Ten chars.".to_owned(); 100]);
        assert_eq!(std::iter::from_fn(|| script.advance()).count(), MOST_SPOKEN_CHARS / 10);
    }
}
