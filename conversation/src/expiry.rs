//! Events that are good for a while only, and the wall clock that some of them go by.

use stackchan_protocol::ConversationEvent;

use crate::{Conversation, Millis};

impl Conversation {
    /// Only `expiresAt` and requests' deadlines go by it. Taking turns never does.
    pub fn set_wall_clock(&mut self, now: Millis, unix_ms: u64) {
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
