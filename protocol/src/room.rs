//! What venues tell each other through a room, in terms that know no Matrix.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    AgentId, ConversationEvent, EventId, GrantChange, HostDecision, ParticipantId, ParticipantRef, ParticipantState,
    PublicCharter, StackChanAgentCard,
};

/// What a venue puts into a room, in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ToRoom {
    Joined {
        card: Box<StackChanAgentCard>,
        seat: Option<String>,
    },
    Left {
        agent: AgentId,
    },
    /// One that is marked `redacted` asks for that event to be deleted from the room. One marked `private` is not sent.
    Event {
        event: Box<ConversationEvent>,
        /// People whom it speaks to without having them as targets.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        mentions: Vec<ParticipantId>,
    },
    Decision {
        decision: Box<HostDecision>,
    },
    /// A moderator wants this venue to host.
    MoveHost {
        venue: ParticipantId,
    },
    /// The venue leaves the room, with all its agents.
    Close,
}

/// What a venue learns from a room, in order. A venue is named by its host's id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FromRoom {
    View {
        view: Box<RoomView>,
    },
    /// `venue` is left out for a person who is at none.
    Event {
        venue: Option<ParticipantId>,
        event: Box<ConversationEvent>,
    },
    /// Only the host's decisions are passed on.
    Decision {
        decision: Box<HostDecision>,
    },
    Alive {
        venue: ParticipantId,
        alive: Alive,
    },
    /// What a person typed after `!sc`. The home carries it out.
    Command {
        by: ParticipantRef,
        is_moderator: bool,
        /// By this venue's own permission map, which other venues know nothing of.
        #[serde(default)]
        is_admin: bool,
        text: String,
        mentioned: Vec<ParticipantId>,
        #[serde(default)]
        event_id: Option<EventId>,
    },
    /// An event has been deleted from the room.
    Redacted {
        sender: ParticipantId,
        event_id: EventId,
    },
    /// Someone who may do so has invited an agent of this venue to `room`.
    Invited {
        agent: AgentId,
        room: String,
    },
}

/// Who else is in a room, and who hosts it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RoomView {
    pub host: Option<ParticipantId>,
    pub charter: Option<PublicCharter>,
    pub agents: Vec<RoomAgent>,
    pub people: Vec<ParticipantRef>,
    /// This one too.
    pub venues: Vec<RoomVenue>,
    /// This venue's agents that a moderator has put out.
    pub removed: Vec<AgentId>,
    /// The whole venue has been put out, and sees nothing more of the room.
    pub shut_out: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoomVenue {
    pub host: ParticipantId,
    pub name: String,
    /// The least time between its events, where its homeserver limits that. Otherwise 0.
    pub pace_ms: u64,
}

/// An agent at another venue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoomAgent {
    pub id: ParticipantId,
    pub venue: Venue,
    pub card: StackChanAgentCard,
    pub seat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Venue {
    pub host: ParticipantId,
    pub name: String,
}

/// A venue's sign of life. Each one replaces the last.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Alive {
    /// Its agents that cannot take a turn.
    pub unavailable: BTreeMap<ParticipantId, ParticipantState>,
    /// The venues that it counts as offline. One that finds itself here answers.
    pub lost: Vec<ParticipantId>,
    /// From the home: the venues in the order of their series of request numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub series: Vec<ParticipantId>,
    /// From the home: what its operator has changed in the grants of other venues' agents.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub grants: BTreeMap<ParticipantId, GrantChange>,
    /// It shows the talk on a stage, which needs time for each line.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub has_stage: bool,
}
