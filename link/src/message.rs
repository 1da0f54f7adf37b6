use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stackchan_protocol::{AgentId, Alive, ConversationId, FromRoom, MatrixSpec, PublicCharter, ToRoom};

use crate::Permissions;

/// Durable, from the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Up {
    pub conversation: ConversationId,
    pub item: ToRoom,
}

/// Durable, from the appservice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Down {
    pub conversation: ConversationId,
    pub news: FromRoom,
}

/// Ephemeral, from the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Signal {
    /// Sent for each conversation whenever the link comes up, so that the appservice can start from nothing.
    Bind {
        conversation: ConversationId,
        binding: Binding,
    },
    Alive {
        conversation: ConversationId,
        alive: Alive,
    },
    /// Which agent of the venue is making a line, if any is.
    Thinking {
        conversation: ConversationId,
        agent: Option<AgentId>,
    },
    /// Sent ahead of the bindings.
    Permissions {
        permissions: Permissions,
    },
}

/// Which room a conversation is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Binding {
    Host { charter: Box<PublicCharter>, matrix: MatrixSpec },
    Follow { room: String },
}

/// Ephemeral, from the appservice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Notice {
    /// What is wrong between the appservice and its homeserver, with the fix.
    Homeserver {
        problem: Option<String>,
    },
    Room {
        conversation: ConversationId,
        info: RoomInfo,
    },
    /// The venue's host has been invited to a room.
    Invited {
        room: String,
        by: String,
    },
    /// The venue has left the conversation's room, and a new binding is needed to enter it again.
    Closed {
        conversation: ConversationId,
    },
    /// From an end with a rate limit: the durable messages up to this number are in their rooms, or wait for a room
    /// that is out of reach, and the limit allows another event now.
    Clear {
        through: u64,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RoomInfo {
    pub id: Option<String>,
    pub alias: Option<String>,
    pub problem: Option<String>,
    #[serde(rename = "encrypted")]
    pub is_encrypted: bool,
}

/// From the gateway, which waits for an [`Answer`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Call {
    /// Enters a room with the venue's host.
    Join { room: String },
    Invite {
        conversation: ConversationId,
        user: String,
        /// Also gives the user the power to steer the talk.
        #[serde(default)]
        moderator: bool,
    },
    /// The piece of a voice message that starts at `offset`.
    Media { id: String, offset: usize },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Answer {
    /// `name` is what the room's conversation is best called.
    Joined {
        room: String,
        name: ConversationId,
    },
    Done,
    /// `size` is that of the whole file.
    Media {
        mime_type: String,
        size: usize,
        base64: String,
    },
    Failed {
        why: String,
    },
}

/// What one end of the link sends and receives.
pub trait End: 'static {
    type DurableOut: Serialize + DeserializeOwned + Send;
    type DurableIn: DeserializeOwned + Send;
    type EphemeralOut: Serialize;
    type EphemeralIn: DeserializeOwned + Send;
}

pub enum GatewayEnd {}

pub enum AppserviceEnd {}

impl End for GatewayEnd {
    type DurableOut = Up;
    type DurableIn = Down;
    type EphemeralOut = Signal;
    type EphemeralIn = Notice;
}

impl End for AppserviceEnd {
    type DurableOut = Down;
    type DurableIn = Up;
    type EphemeralOut = Notice;
    type EphemeralIn = Signal;
}
