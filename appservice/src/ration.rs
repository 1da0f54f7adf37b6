//! A bound on what strangers can make the bridge do.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

const WINDOW: Duration = Duration::from_secs(60);
const MOST: usize = 10;

/// Ten a minute.
#[derive(Default)]
pub(crate) struct Ration(VecDeque<Instant>);

impl Ration {
    /// Counts one, if there is room for it.
    pub(crate) fn take_one(&mut self, now: Instant) -> bool {
        self.0.retain(|at| *at + WINDOW > now);
        let has_room = self.0.len() < MOST;
        self.0.extend(has_room.then_some(now));
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_ten_in_each_minute() {
        let start = Instant::now();
        let mut ration = Ration::default();
        let taken = [0, 59, 60].map(|second| {
            (0..50).map(|_| usize::from(ration.take_one(start + Duration::from_secs(second)))).sum::<usize>()
        });
        assert_eq!(taken, [MOST, 0, MOST]);
    }
}
