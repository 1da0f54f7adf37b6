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
    /// One of the venue's agents has taken a place.
    Joined {
        /// The part of its card that other venues may see.
        card: Box<StackChanAgentCard>,
        /// `None` if it holds none.
        seat: Option<String>,
    },
    /// One of the venue's agents has given up its place.
    Left {
        /// Its id at this venue.
        agent: AgentId,
    },
    /// One that is marked `redacted` asks for that event to be deleted from the room. One marked `private` is not sent.
    Event {
        /// What someone at this venue has said or done.
        event: Box<ConversationEvent>,
        /// People whom it speaks to without having them as targets.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        mentions: Vec<ParticipantId>,
    },
    /// This venue's host has decided who speaks.
    Decision {
        /// It names participants by this venue's ids.
        decision: Box<HostDecision>,
    },
    /// A moderator wants this venue to host.
    MoveHost {
        /// The id of that venue's host.
        venue: ParticipantId,
    },
    /// The venue leaves the room, with all its agents.
    Close,
}

/// What a venue learns from a room, in order. A venue is named by its host's id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FromRoom {
    /// Who is in the room, who hosts it, or its charter has changed.
    View {
        /// Replaces the last one.
        view: Box<RoomView>,
    },
    /// Someone elsewhere has said or done something.
    Event {
        /// Where it was said. `None` for a person who is at no venue.
        venue: Option<ParticipantId>,
        /// It names participants by this venue's ids.
        event: Box<ConversationEvent>,
    },
    /// Only the host's decisions are passed on.
    Decision {
        /// It names participants by this venue's ids.
        decision: Box<HostDecision>,
    },
    /// Another venue has given a sign of life.
    Alive {
        /// The id of that venue's host.
        venue: ParticipantId,
        /// Replaces that venue's last one.
        alive: Alive,
    },
    /// What a person typed after `!sc`. The home carries it out.
    Command {
        /// The person who typed it.
        by: ParticipantRef,
        /// Whether they may steer the talk.
        is_moderator: bool,
        /// By this venue's own permission map, which other venues know nothing of.
        #[serde(default)]
        is_admin: bool,
        /// The command and its arguments, without `!sc`.
        text: String,
        /// Those whom the message mentions, which may stand for a name in the command.
        mentioned: Vec<ParticipantId>,
        /// The message that held it, by which a deletion finds it.
        #[serde(default)]
        event_id: Option<EventId>,
    },
    /// An event has been deleted from the room.
    Redacted {
        /// Who sent the event, not who deleted it.
        sender: ParticipantId,
        /// With `sender`, it names the deleted event.
        event_id: EventId,
    },
    /// Someone who may do so has invited an agent of this venue to `room`.
    Invited {
        /// Its id at this venue.
        agent: AgentId,
        /// The room's Matrix ID.
        room: String,
    },
}

/// Who else is in a room, and who hosts it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RoomView {
    /// The host of the venue that picks the speakers. `None` if the room has none.
    pub host: Option<ParticipantId>,
    /// `None` if the room has none that can be read.
    pub charter: Option<PublicCharter>,
    /// Those of other venues.
    pub agents: Vec<RoomAgent>,
    /// The members who are neither agents nor hosts.
    pub people: Vec<ParticipantRef>,
    /// This one too.
    pub venues: Vec<RoomVenue>,
    /// This venue's agents that a moderator has put out.
    pub removed: Vec<AgentId>,
    /// The whole venue has been put out, and sees nothing more of the room.
    pub shut_out: bool,
}

/// A venue in a room, with its pace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoomVenue {
    /// The id of its host, which stands for the venue.
    pub host: ParticipantId,
    /// What people call it.
    pub name: String,
    /// The least time between its events, where its homeserver limits that. Otherwise 0.
    pub pace_ms: u64,
}

/// An agent at another venue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoomAgent {
    /// As this venue knows it, starting with `@`.
    pub id: ParticipantId,
    /// Where it is.
    pub venue: Venue,
    /// What its venue shows of it.
    pub card: StackChanAgentCard,
    /// The seat that it claims, if any.
    pub seat: Option<String>,
}

/// One gateway with its agents, as others in a room know it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Venue {
    /// The id of its host, which stands for the venue.
    pub host: ParticipantId,
    /// What people call it.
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
