use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Entry, OtherVenue, RequestStatus, Status};
use stackchan_link::{RoomInfo, Way};
use stackchan_protocol::{AgentId, ConversationEvent, ConversationId, EndpointKind, VenueName};

use super::{GhostUse, Knocker, Offer, OpenLink, RobotSettings, StageStatus};

/// The whole venue at one moment: the answer to [`Query::Status`](super::Query::Status).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VenueStatus {
    /// The name that other venues see.
    pub venue: VenueName,
    /// `None` at a LAN-only venue.
    pub link: Option<LinkStatus>,
    /// Those that are offline or wait for approval too.
    pub devices: Vec<DeviceStatus>,
    /// Those that it hosts, and those that it follows.
    pub conversations: Vec<ConversationStatus>,
    /// The ghosts and voices that a robot can be given.
    #[serde(default)]
    pub offer: Offer,
    /// The stop button has been pressed.
    #[serde(default)]
    pub silenced: bool,
    /// What the stage shows, and who watches.
    #[serde(default)]
    pub stage: StageStatus,
    /// What each configured model has used on the day that it was last counted for.
    #[serde(default)]
    pub ghosts: Vec<GhostUse>,
}

/// How the gateway's link to its appservice stands.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct LinkStatus {
    /// The gateway is connected to the appservice now.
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

/// One robot or other agent that the gateway knows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeviceStatus {
    /// The id by which commands name it.
    pub agent: AgentId,
    /// The one that the operator has given it, or else its card's.
    pub name: String,
    /// Whether it is admitted and connected.
    pub state: DeviceState,
    /// What makes its words now: a ghost's name, or `own`. `None` if nothing does, or it is offline.
    #[serde(default)]
    pub ghost: Option<String>,
    /// What the operator has set for it.
    #[serde(default)]
    pub settings: RobotSettings,
    /// From its card, as it last connected.
    #[serde(default)]
    pub kind: Option<EndpointKind>,
    /// It has a voice, by its card as it last connected.
    #[serde(default)]
    pub has_shell: bool,
    /// It runs the factory firmware, judging by its id.
    #[serde(default)]
    pub is_factory: bool,
    /// It is a robot in a visitor's browser.
    #[serde(default)]
    pub is_visitor: bool,
    /// How long ago it dropped out, if it has since the gateway started.
    #[serde(default)]
    pub gone_ms: Option<u64>,
    /// What its adapter has found wrong with it, and the fix.
    #[serde(default)]
    pub problem: Option<String>,
}

/// Where a device stands with the gateway.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DeviceState {
    /// It is connected, and waits for the operator to admit it.
    Pending,
    /// It is admitted, and connected now.
    Connected,
    /// It is known, but not connected.
    Offline,
}

/// One conversation that the venue runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConversationStatus {
    /// Its phase, agents and turn. In JSON these stand beside the other fields.
    #[serde(flatten)]
    pub talk: Status,
    /// `None` if it has no Matrix room.
    pub room: Option<RoomInfo>,
    /// Why the venue runs it.
    #[serde(default)]
    pub origin: ConversationOrigin,
    /// The other venues in its room.
    #[serde(default)]
    pub venues: Vec<OtherVenue>,
    /// Changes whenever a line loses its words, so that a copy of the record can be read anew.
    #[serde(default)]
    pub deletions: u64,
    /// How its turns get to the other venues. `None` until its appservice has said.
    #[serde(default)]
    pub way: Option<Way>,
    /// Private messages that another venue has yet to take.
    #[serde(default, rename = "privateWaiting")]
    pub private_waiting: usize,
    /// Those that still admit friends to its room.
    #[serde(default)]
    pub links: Vec<OpenLink>,
    /// Those who wait for the operator's yes.
    #[serde(default)]
    pub knocks: Vec<Knocker>,
}

/// How a conversation came to run at this venue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ConversationOrigin {
    /// A charter's file, or the lobby.
    #[default]
    Charter,
    /// `createConversation`.
    Console,
    /// The operator has the venue follow its room.
    Followed,
    /// Someone has invited one of the venue's robots to its room.
    Invited,
}

/// A stretch of a conversation's record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// Whose record it is, also where the query named none.
    pub conversation: ConversationId,
    /// Oldest first.
    pub records: Vec<Record>,
}

/// One entry of a conversation's record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    /// Its place in the record, counted from 1.
    pub number: u64,
    /// When it was recorded, by the gateway's wall clock.
    pub unix_ms: u64,
    /// What happened. In JSON its fields stand beside the others.
    #[serde(flatten)]
    pub entry: Entry,
}

/// The record of a talk that a phone has hosted, as the phone exports it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PhoneRecord {
    /// The version of the file's format.
    #[serde(rename = "stackchanRecord")]
    pub format: u32,
    /// It starts with `phone-`.
    pub conversation: ConversationId,
    /// All of them, from the first.
    pub records: Vec<Record>,
}

/// A numbered request, with what was said in it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracedRequest {
    /// Its state and its moves. In JSON these stand beside `events`.
    #[serde(flatten)]
    pub status: RequestStatus,
    /// The events of its moves, in their order.
    pub events: Vec<Option<ConversationEvent>>,
}
