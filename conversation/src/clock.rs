//! The conversation's own time, and the wall clock that some events go by.

use stackchan_protocol::ConversationEvent;

/// Milliseconds on a clock that only moves forward. Its zero means nothing.
pub type Millis = u64;

#[derive(Debug, Default)]
pub(crate) struct WallClock {
    unix_ms_at_zero: u64,
}

impl WallClock {
    pub(crate) fn set(&mut self, now: Millis, unix_ms: u64) {
        self.unix_ms_at_zero = unix_ms.saturating_sub(now);
    }

    pub(crate) fn unix_ms(&self, now: Millis) -> u64 {
        self.unix_ms_at_zero + now
    }

    pub(crate) fn on_own_clock(&self, unix_ms: u64) -> Millis {
        unix_ms.saturating_sub(self.unix_ms_at_zero)
    }

    /// When an event that came here at `arrived_at` expires, if it does.
    pub(crate) fn expiry_of(&self, event: &ConversationEvent, arrived_at: Millis) -> Option<Millis> {
        let left = event.expires_in_ms.map(|lifetime| lifetime.saturating_sub(event.age_ms.unwrap_or(0)));
        let by_clock = event.expires_at_unix_ms().map(|time| self.on_own_clock(time));
        left.map(|left| arrived_at.saturating_add(left)).into_iter().chain(by_clock).min()
    }

    pub(crate) fn has_expired(&self, event: &ConversationEvent, arrived_at: Millis, now: Millis) -> bool {
        self.expiry_of(event, arrived_at).is_some_and(|expiry| expiry <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::line;

    #[test]
    fn an_event_expires_by_whichever_of_its_limits_comes_first() {
        let mut clock = WallClock::default();
        clock.set(1000, 61_000);
        let mut event = line("a", "hello");
        assert_eq!(clock.expiry_of(&event, 1000), None);
        event.expires_in_ms = Some(9000);
        event.age_ms = Some(2000);
        assert_eq!(clock.expiry_of(&event, 1000), Some(8000));
        event.expires_at = Some("1970-01-01T00:01:05Z".into());
        assert_eq!(clock.expiry_of(&event, 1000), Some(5000));
    }
}
