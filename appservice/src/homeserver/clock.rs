//! The homeserver's time, from the `Date` of its answers. A hall's laptop or a Raspberry Pi is often far off.

use std::time::{Duration, Instant, SystemTime};

/// A `Date` is cut to the second.
const PRECISION: Duration = Duration::from_secs(1);

/// By both of this machine's clocks: one can jump, and the other stops while it sleeps.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    wall: SystemTime,
    steady: Instant,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) date: SystemTime,
    pub(super) asked: Moment,
    pub(super) answered: Moment,
}

impl Moment {
    pub(super) fn now() -> Self {
        Self { wall: SystemTime::now(), steady: Instant::now() }
    }
}

impl Reading {
    pub(super) fn error(&self) -> Duration {
        self.answered.wall.duration_since(self.date).unwrap_or_else(|behind| behind.duration())
    }

    /// This machine's time, moved as far as the reading proves it wrong.
    pub(super) fn correct(&self, now: Moment) -> SystemTime {
        let by_the_wall = now.wall.duration_since(self.asked.wall).unwrap_or_default();
        let earliest = self.date + (now.steady - self.answered.steady);
        let latest = self.date + PRECISION + by_the_wall.max(now.steady - self.asked.steady);
        now.wall.min(latest).max(earliest)
    }
}

#[cfg(test)]
mod tests {
    use std::time::UNIX_EPOCH;

    use super::*;

    #[test]
    fn a_wrong_clock_is_corrected_and_a_right_one_is_left_alone() {
        let start = Instant::now();
        let at = |(wall, steady)| Moment {
            wall: UNIX_EPOCH + Duration::from_secs(wall),
            steady: start + Duration::from_secs(steady),
        };
        for (case, asked, answered, now, expected) in [
            ("right", (5000, 0), (5000, 0), (5010, 10), 5010),
            ("ahead", (8600, 0), (8600, 0), (8610, 10), 5011),
            ("behind", (1400, 0), (1400, 0), (1410, 10), 5010),
            ("ahead, and put right since", (8600, 0), (8600, 0), (5010, 10), 5010),
            ("set back since", (5000, 0), (5000, 0), (1410, 10), 5010),
            ("asleep since", (5000, 0), (5000, 0), (8610, 10), 8610),
            ("the answer was held up", (5000, 0), (5040, 40), (5041, 41), 5041),
        ] {
            let reading = Reading { date: at((5000, 0)).wall, asked: at(asked), answered: at(answered) };
            assert_eq!(reading.correct(at(now)), at((expected, 0)).wall, "{case}");
        }
    }
}
