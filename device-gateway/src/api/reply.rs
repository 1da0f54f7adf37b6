use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Entry, OtherVenue, RequestStatus, Status};
use stackchan_link::RoomInfo;
use stackchan_protocol::{AgentId, ConversationEvent, ConversationId, EndpointKind, VenueName};

use super::{Offer, RobotSettings, StageStatus};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VenueStatus {
    pub venue: VenueName,
    /// `None` at a LAN-only venue.
    pub link: Option<LinkStatus>,
    pub devices: Vec<DeviceStatus>,
    pub conversations: Vec<ConversationStatus>,
    #[serde(default)]
    pub offer: Offer,
    /// The stop button has been pressed.
    #[serde(default)]
    pub silenced: bool,
    #[serde(default)]
    pub stage: StageStatus,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct LinkStatus {
    pub up: bool,
    /// Why the link is down.
    pub problem: Option<String>,
    /// What the appservice says is wrong between it and its homeserver.
    pub homeserver_problem: Option<String>,
    /// The user to invite, to admit this venue to a room.
    pub host_user: Option<String>,
    /// Messages that wait for the appservice.
    pub queued: u64,
    /// Messages that found the outbox full since the gateway started.
    pub not_sent: u64,
    /// Rooms that the venue has not yet got into, and why.
    pub awaited_rooms: BTreeMap<String, Option<String>>,
    /// Conversations that do not run, and whose rooms the venue is still in.
    pub dormant_rooms: BTreeMap<ConversationId, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeviceStatus {
    pub agent: AgentId,
    pub name: String,
    pub state: DeviceState,
    /// What makes its words now: a ghost's name, or `own`. `None` if nothing does, or it is offline.
    #[serde(default)]
    pub ghost: Option<String>,
    #[serde(default)]
    pub settings: RobotSettings,
    /// From its card, as it last connected.
    #[serde(default)]
    pub kind: Option<EndpointKind>,
    #[serde(default)]
    pub has_shell: bool,
    #[serde(default)]
    pub is_factory: bool,
    #[serde(default)]
    pub is_visitor: bool,
    /// How long ago it dropped out, if it has since the gateway started.
    #[serde(default)]
    pub gone_ms: Option<u64>,
    /// What its adapter has found wrong with it, and the fix.
    #[serde(default)]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DeviceState {
    Pending,
    Connected,
    Offline,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConversationStatus {
    #[serde(flatten)]
    pub talk: Status,
    pub room: Option<RoomInfo>,
    #[serde(default)]
    pub origin: ConversationOrigin,
    #[serde(default)]
    pub venues: Vec<OtherVenue>,
    /// Changes whenever a line loses its words, so that a copy of the record can be read anew.
    #[serde(default)]
    pub deletions: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ConversationOrigin {
    /// A charter's file, or the lobby.
    #[default]
    Charter,
    /// `createConversation`.
    Console,
    Followed,
    Invited,
}

/// A stretch of a conversation's record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    pub conversation: ConversationId,
    pub records: Vec<Record>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    pub number: u64,
    /// When it was recorded, by the gateway's wall clock.
    pub unix_ms: u64,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracedRequest {
    #[serde(flatten)]
    pub status: RequestStatus,
    /// The events of its moves, in their order.
    pub events: Vec<Option<ConversationEvent>>,
}
