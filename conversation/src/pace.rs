//! Venues on an ordinary account, whose homeserver takes only one event every few seconds.

use stackchan_protocol::{ParticipantId, RoomVenue};

use crate::{Conversation, Millis};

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
    Busy,
}

#[derive(Debug, Default)]
pub(crate) struct Pace {
    sending: Sending,
    /// Something of this conversation is still on its way.
    is_unsent: bool,
    sent_by: Millis,
    pub(crate) venues: Vec<RoomVenue>,
}

impl Pace {
    pub(crate) fn may_send(&self) -> bool {
        self.sending != Sending::Busy
    }

    pub(crate) fn note_sent(&mut self) {
        if self.sending != Sending::Free {
            (self.sending, self.is_unsent) = (Sending::Busy, true);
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

impl Conversation {
    /// Call it before each input, since a venue's conversations share one limit. It takes effect with that input.
    pub fn set_sending(&mut self, now: Millis, sending: Sending) {
        self.pace.sending = sending;
        if sending != Sending::Busy && std::mem::take(&mut self.pace.is_unsent) {
            self.pace.sent_by = now;
        }
    }

    pub(crate) fn slack_of_home(&self) -> Millis {
        self.pace.slack_of(self.venues.home.as_ref().filter(|_| !self.venues.hosting()))
    }
}
