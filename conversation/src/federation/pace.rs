//! Venues on an ordinary account, whose homeserver takes only one event every few seconds.

use stackchan_protocol::{ParticipantId, RoomVenue};

use crate::Millis;
/// A turn can cost a venue three events: a sign of life, the line, and the next decision.
const EVENTS_PER_TURN: Millis = 3;
/// A venue states its own pace, and must not be able to stall the talk with it.
const SLOWEST: Millis = 20_000;

/// How the way into the room stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sending {
    /// Nothing limits it, or it is cut, and robots never wait for that.
    #[default]
    Free,
    /// All that was sent is in the room, and the limit allows another event.
    Clear,
    /// Something is still on its way, or the limit allows no event yet.
    Busy,
}

#[derive(Debug, Default)]
pub(crate) struct Pace {
    sending: Sending,
    /// Something of this conversation is still on its way.
    is_unsent: bool,
    sent_by: Millis,
    venues: Vec<RoomVenue>,
}

impl Pace {
    /// Those in the room, this one among them.
    pub(crate) fn venues(&self) -> &[RoomVenue] {
        &self.venues
    }

    pub(crate) fn set_venues(&mut self, venues: Vec<RoomVenue>) {
        self.venues = venues;
    }

    pub(crate) fn set_sending(&mut self, now: Millis, sending: Sending) {
        self.sending = sending;
        if sending != Sending::Busy && std::mem::take(&mut self.is_unsent) {
            self.sent_by = now;
        }
    }

    pub(crate) fn may_send(&self) -> bool {
        self.sending != Sending::Busy
    }

    pub(crate) fn note_sent(&mut self) {
        if self.sending != Sending::Free {
            self.sending = Sending::Busy;
            self.is_unsent = true;
        }
    }

    /// Since when the others can have known all that this venue has said. Their silence counts only from then.
    pub(crate) fn sent_by(&self) -> Option<Millis> {
        (!self.is_unsent).then_some(self.sent_by)
    }

    pub(crate) fn of(&self, venue: &ParticipantId) -> Millis {
        self.venues.iter().find(|known| known.host == *venue).map_or(0, |known| known.pace_ms.min(SLOWEST))
    }

    /// What each deadline gives `venue` on top.
    pub(crate) fn slack_of(&self, venue: Option<&ParticipantId>) -> Millis {
        venue.map_or(0, |venue| EVENTS_PER_TURN * self.of(venue))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_a_limit_the_others_silence_counts_only_once_all_has_left() {
        let mut pace = Pace::default();
        pace.note_sent();
        assert!(pace.may_send() && pace.sent_by().is_some());
        pace.set_sending(10, Sending::Clear);
        pace.note_sent();
        assert!(!pace.may_send() && pace.sent_by().is_none());
        pace.set_sending(5000, Sending::Clear);
        assert_eq!(pace.sent_by(), Some(5000));
    }
}
