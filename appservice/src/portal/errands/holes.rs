//! When to look for events that are known to be missing. After a long outage a homeserver gets another's events only as
//! a client reads back to them, and files them among those that have been read already.

use std::time::Duration;

use tokio::time::Instant;
/// For the homeserver to fetch what the last reading made it ask for.
const BETWEEN_TRIES: Duration = Duration::from_secs(3);
/// An event from before the venue came is never found.
const FRUITLESS_TRIES: u32 = 4;
/// Anyone in a room can name an event that does not exist, and a search holds up the lines.
const REST: Duration = Duration::from_secs(300);

pub(super) struct Search {
    not_before: Instant,
    fruitless: u32,
}

impl Search {
    pub(super) fn new() -> Self {
        Self { not_before: Instant::now(), fruitless: 0 }
    }

    pub(super) fn not_before(&self) -> Instant {
        self.not_before
    }

    /// Returns the holes to look for no more.
    pub(super) fn note_try(&mut self, sought: Vec<String>, found: Vec<String>) -> Vec<String> {
        self.fruitless = if found.is_empty() { self.fruitless + 1 } else { 0 };
        if self.fruitless >= FRUITLESS_TRIES {
            *self = Self { not_before: Instant::now() + REST, fruitless: 0 };
            return sought;
        }
        self.not_before = Instant::now() + BETWEEN_TRIES * (self.fruitless + 1);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_that_never_turns_up_is_given_up_and_the_search_rests() {
        let mut search = Search::new();
        let given_up = [(); 4].map(|()| search.note_try(vec!["$a".into()], Vec::new()).len());
        assert_eq!(given_up, [0, 0, 0, 1]);
        assert!(search.not_before() > Instant::now() + REST / 2);
    }
}
