//! How fast this venue's voices really are, for telling when a line will end.

use std::collections::VecDeque;

use crate::{Millis, bounded::push_bounded};

const REMEMBERED: usize = 5;

/// One piece of a line, as it began to sound.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Piece {
    pub(super) began_at: Millis,
    /// By its text alone.
    pub(super) estimate: Millis,
}

/// The lengths of the last pieces, each in thousandths of its estimate.
#[derive(Debug, Default)]
pub(super) struct Tempo(VecDeque<u64>);

impl Tempo {
    pub(super) fn note_end(&mut self, piece: Piece, now: Millis) {
        if let Some(share) = ((now - piece.began_at) * 1000).checked_div(piece.estimate) {
            push_bounded(&mut self.0, share, REMEMBERED);
        }
    }

    /// At the quickest of the recent paces, since a guess that is late leaves a silence.
    pub(super) fn earliest_end(&self, piece: Piece) -> Millis {
        piece.began_at + piece.estimate * self.0.iter().min().unwrap_or(&1000) / 1000
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_by_the_estimate_until_it_has_heard_a_voice_and_forgets_an_odd_line() {
        let mut tempo = Tempo::default();
        let piece = Piece { began_at: 100, estimate: 2000 };
        assert_eq!(tempo.earliest_end(piece), 2100);
        tempo.note_end(piece, 1100);
        let ends = [(); REMEMBERED].map(|()| {
            tempo.note_end(piece, 3100);
            tempo.earliest_end(piece)
        });
        assert_eq!(ends, [1100, 1100, 1100, 1100, 3100]);
    }
}
