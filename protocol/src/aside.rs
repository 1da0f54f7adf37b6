//! What one venue tells one other. It goes by the lane, and never into the room.

use serde::{Deserialize, Serialize};

use crate::{ConversationEvent, NamesParticipants, ParticipantId};

/// Something for one other venue alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Aside {
    /// A private event with a target at that venue.
    Private {
        /// From an agent of the sending venue.
        event: Box<ConversationEvent>,
    },
    /// From the home, for the venue whose agent holds the seat.
    Brief {
        /// The seat's name in the charter.
        seat: String,
        /// `None` once the seat has none.
        brief: Option<String>,
    },
    /// For the home: an agent asks for the next free turn.
    Hand {
        /// An agent of the sending venue.
        agent: ParticipantId,
    },
}

/// An aside on its way, or the word that one has arrived.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Envelope {
    /// The sender's number for the aside. It sends that again until the number comes back.
    pub number: u64,
    /// `None` in the answer, which says that the aside is stored.
    pub aside: Option<Aside>,
}

impl Envelope {
    /// One that carries an aside.
    pub fn of(number: u64, aside: Aside) -> Self {
        Self { number, aside: Some(aside) }
    }

    /// The answer to the one with this number.
    pub fn receipt(number: u64) -> Self {
        Self { number, aside: None }
    }
}

impl NamesParticipants for Envelope {
    fn rename(&mut self, new_id: &dyn Fn(&ParticipantId) -> ParticipantId) {
        match &mut self.aside {
            Some(Aside::Private { event }) => event.rename(new_id),
            Some(Aside::Hand { agent }) => *agent = new_id(agent),
            Some(Aside::Brief { .. }) | None => {}
        }
    }
}
