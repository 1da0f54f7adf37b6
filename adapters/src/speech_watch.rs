//! Notices a robot that drops out whenever it is given a line.

use std::sync::atomic::{AtomicU32, Ordering};

use stackchan_protocol::{Text, text};

use crate::ai_stackchan_kind::AiStackchanKind;

/// A hall's Wi-Fi alone can cost one or two.
const MOST_DROPS: u32 = 3;

/// Counts the lines in a row at which a robot dropped out, across its connections.
#[derive(Debug, Default)]
pub struct SpeechWatch {
    drops_in_a_row: AtomicU32,
}

impl SpeechWatch {
    /// Whether the robot should be sent no more lines.
    pub fn has_given_up(&self) -> bool {
        self.drops_in_a_row.load(Ordering::Relaxed) >= MOST_DROPS
    }

    /// For a robot that may have been mended. One more drop is then enough.
    pub fn give_another_chance(&self) {
        self.drops_in_a_row.fetch_min(MOST_DROPS - 1, Ordering::Relaxed);
    }

    /// What to tell the owner once it has given up.
    pub fn advice(kind: AiStackchanKind) -> String {
        Self::advice_text(kind).in_process_language()
    }

    /// The same, for a reader whose language is not yet known.
    pub fn advice_text(kind: AiStackchanKind) -> Text {
        let remedy = match kind {
            AiStackchanKind::Ex => text!("reach-remedy-ex"),
            AiStackchanKind::Two => text!("reach-remedy-two"),
        };
        text!("reach-drops-out", count = MOST_DROPS, remedy)
    }

    pub(crate) fn note_line(&self, was_taken: bool) {
        if was_taken {
            self.drops_in_a_row.store(0, Ordering::Relaxed);
        } else {
            self.drops_in_a_row.fetch_add(1, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_drops_in_a_row_count_and_another_chance_is_one_line() {
        let watch = SpeechWatch::default();
        [false, false, true, false, false].into_iter().for_each(|was_taken| watch.note_line(was_taken));
        assert!(!watch.has_given_up());
        watch.note_line(false);
        assert!(watch.has_given_up());
        watch.give_another_chance();
        assert!(!watch.has_given_up());
        watch.note_line(false);
        assert!(watch.has_given_up());
    }
}
