//! Messages beyond those of the first release, whose types cannot grow. They go only to an end that has said in the
//! handshake that it reads them.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, ConversationId, Envelope, EventId, ParticipantId};

use crate::message::{Down, End, Notice, Signal, Up};

/// Whatever a gateway sends that is not durable.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AnySignal {
    /// Every appservice reads it.
    Basic(Signal),
    /// Only some do.
    Extra(ExtraSignal),
}

/// Whatever an appservice sends that is not durable.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AnyNotice {
    /// Every gateway reads it.
    Basic(Notice),
    /// Only some do.
    Extra(ExtraNotice),
}

/// Ephemeral, from the gateway.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum ExtraSignal {
    /// To pass on by the lane, if that venue can be reached now.
    Aside {
        /// In whose room the two venues are.
        conversation: ConversationId,
        /// The id of that venue's host.
        to: ParticipantId,
        /// It names participants by this venue's ids.
        envelope: Envelope,
    },
    /// Whether an agent is connected, and in some conversation. With each new link, none is.
    Presence {
        /// Its id at this venue.
        agent: AgentId,
        /// Replaces what was last said of it.
        online: bool,
    },
    /// The gateway waits for an [`Answer`](crate::Answer), as it does to a call.
    Favour {
        /// For [`Peer::responder`](crate::Peer::responder).
        id: u64,
        /// What is asked.
        favour: Favour,
    },
}

/// What a gateway asks of its appservice, beyond a [`Call`](crate::Call). It may hold a secret.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Favour {
    /// As [`Call::Join`](crate::Call::Join), for a venue that has been given a link.
    Enter {
        /// Its id, with a server to join through.
        room: String,
        /// What to knock with.
        reason: String,
    },
    /// Lets others knock. Answered as a join is, with a server to join through behind the room's id.
    OpenDoor {
        /// Whose room it is.
        conversation: ConversationId,
    },
    /// Says no to a knock.
    TurnAway {
        /// Whose room it is.
        conversation: ConversationId,
        /// A Matrix user ID.
        user: String,
    },
    /// Posts the sound of one of the venue's lines, once that line is in the room.
    PostVoice {
        /// Whose room it is.
        conversation: ConversationId,
        /// Who has said the line.
        agent: AgentId,
        /// The line.
        event_id: EventId,
        /// Opus in an Ogg file.
        base64: String,
        /// How long it plays.
        duration_ms: u64,
        /// From 0 to 1,024.
        waveform: Vec<u16>,
    },
    /// Shows a page in a room, in place of the one that the venue showed there before.
    SetWidget {
        /// Whose room it is.
        conversation: ConversationId,
        /// `None` takes it away.
        url: Option<String>,
    },
    /// Has an account's device signed.
    Verify {
        /// It is used once, and not kept.
        recovery_key: String,
    },
}

/// Ephemeral, from the appservice.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum ExtraNotice {
    /// How the talk gets to the other venues.
    Way {
        /// Whose talk it is.
        conversation: ConversationId,
        /// Replaces the last one.
        way: Way,
    },
    /// It has come by the lane.
    Aside {
        /// In whose room the two venues are.
        conversation: ConversationId,
        /// The id of the sending venue's host.
        from: ParticipantId,
        /// It names participants by this venue's ids.
        envelope: Envelope,
        /// How long it was on the way.
        age_ms: u64,
    },
    /// Who asks to be let into the room.
    Knocks {
        /// Whose room it is.
        conversation: ConversationId,
        /// Replaces the last list.
        knocks: Vec<Knock>,
    },
}

/// How a conversation's turns get to the other venues.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Way {
    /// What carries them.
    pub by: Carrier,
    /// A sentence that says why it is the room.
    pub why: Option<String>,
    /// The homeserver's rate limit sets the pace of the talk.
    pub is_paced: bool,
    /// The hosts of the other venues that have the lane.
    pub venues: Vec<ParticipantId>,
    /// The names of those among them that do not answer on it.
    pub silent: Vec<String>,
    /// About how long the lane takes to the farthest of them, once that has been measured.
    pub delay_ms: Option<u64>,
}

/// What carries turns between venues.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Carrier {
    /// The room has no other venue.
    #[default]
    Nothing,
    /// To-device messages. The room still gets every line.
    Lane,
    /// The room's own events.
    Room,
}

/// Someone who asks to be let into a room.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Knock {
    /// Their Matrix user ID.
    pub user: String,
    /// In their own words.
    pub reason: Option<String>,
    /// By their homeserver's clock. It tells one knock of theirs from the next.
    pub unix_ms: u64,
}

/// Marks a session as that of a gateway which reads the extras. It has no values.
pub enum FullGatewayEnd {}

/// The same for an appservice.
pub enum FullAppserviceEnd {}

impl End for FullGatewayEnd {
    type DurableOut = Up;
    type DurableIn = Down;
    type EphemeralOut = AnySignal;
    type EphemeralIn = AnyNotice;
}

impl End for FullAppserviceEnd {
    type DurableOut = Down;
    type DurableIn = Up;
    type EphemeralOut = AnyNotice;
    type EphemeralIn = AnySignal;
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_basic_message_looks_as_it_does_to_an_end_with_no_extras() {
        let notice = Notice::Clear { through: 3 };
        assert_eq!(json!(AnyNotice::Basic(notice.clone())), json!(notice));
        assert!(matches!(AnyNotice::deserialize(json!(notice)), Ok(AnyNotice::Basic(read)) if read == notice));
        let extra = json!(ExtraNotice::Knocks { conversation: "lobby".parse().unwrap(), knocks: Vec::new() });
        assert!(matches!(AnyNotice::deserialize(&extra), Ok(AnyNotice::Extra(_))));
        assert!(Notice::deserialize(&extra).is_err());
    }
}
