use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stackchan_protocol::{AgentId, Alive, ConversationId, FromRoom, MatrixSpec, PublicCharter, ToRoom};

use crate::Permissions;

/// Durable, from the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Up {
    /// The gateway's name for the conversation whose room it is for.
    pub conversation: ConversationId,
    /// What to put into the room.
    pub item: ToRoom,
}

/// Durable, from the appservice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Down {
    /// The gateway's name for the conversation whose room it is from.
    pub conversation: ConversationId,
    /// What has happened in the room.
    pub news: FromRoom,
}

/// Ephemeral, from the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Signal {
    /// Sent for each conversation whenever the link comes up, so that the appservice can start from nothing.
    Bind {
        /// The gateway's name for it, which all later messages use.
        conversation: ConversationId,
        /// Which room it is.
        binding: Binding,
    },
    /// The venue's sign of life, to pass on to a room.
    Alive {
        /// Whose room it is for.
        conversation: ConversationId,
        /// Replaces the last one.
        alive: Alive,
    },
    /// Which agent of the venue is making a line, if any is.
    Thinking {
        /// Whose room shows the agent as typing.
        conversation: ConversationId,
        /// `None` once no agent is.
        agent: Option<AgentId>,
    },
    /// Sent ahead of the bindings.
    Permissions {
        /// What the venue's operator allows people. It replaces the last map.
        permissions: Permissions,
    },
}

/// Which room a conversation is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Binding {
    /// The venue's own room, which the appservice makes if there is none.
    Host {
        /// What the room shows to other venues.
        charter: Box<PublicCharter>,
        /// Who may enter the room, and whether it is encrypted.
        matrix: MatrixSpec,
    },
    /// A room that someone else has made.
    Follow {
        /// Its id or alias.
        room: String,
    },
}

/// Ephemeral, from the appservice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Notice {
    /// What is wrong between the appservice and its homeserver, with the fix.
    Homeserver {
        /// `None` when all is well.
        problem: Option<String>,
    },
    /// How a conversation's room stands.
    Room {
        /// Whose room it is.
        conversation: ConversationId,
        /// Replaces what was last said of it.
        info: RoomInfo,
    },
    /// The venue's host has been invited to a room.
    Invited {
        /// The room's Matrix ID.
        room: String,
        /// The Matrix ID of the user who invites.
        by: String,
    },
    /// The venue has left the conversation's room, and a new binding is needed to enter it again.
    Closed {
        /// Whose room it was.
        conversation: ConversationId,
    },
    /// From an end with a rate limit: the durable messages up to this number are in their rooms, or wait for a room
    /// that is out of reach, and the limit allows another event now.
    Clear {
        /// A number in the gateway's outbox.
        through: u64,
    },
}

/// What an operator is shown of a conversation's room.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RoomInfo {
    /// Its Matrix ID. `None` until that is known.
    pub id: Option<String>,
    /// Such as `#talk:example.org`, if it has one.
    pub alias: Option<String>,
    /// What is wrong with the room, if anything is.
    pub problem: Option<String>,
    /// It has end-to-end encryption.
    #[serde(rename = "encrypted")]
    pub is_encrypted: bool,
}

/// From the gateway, which waits for an [`Answer`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Call {
    /// Enters a room with the venue's host.
    Join {
        /// Its id or alias.
        room: String,
    },
    /// Invites a user to a conversation's room.
    Invite {
        /// Whose room it is.
        conversation: ConversationId,
        /// A Matrix user ID.
        user: String,
        /// Also gives the user the power to steer the talk.
        #[serde(default)]
        moderator: bool,
    },
    /// The piece of a voice message that starts at `offset`.
    Media {
        /// The voice message's id, as in its address under [`MEDIA_PATH`](crate::MEDIA_PATH).
        id: String,
        /// In bytes from the start of the file.
        offset: usize,
    },
}

/// The appservice's reply to a [`Call`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Answer {
    /// To [`Call::Join`].
    Joined {
        /// The Matrix ID of the room that was entered.
        room: String,
        /// What the room's conversation is best called.
        name: ConversationId,
    },
    /// To [`Call::Invite`].
    Done,
    /// To [`Call::Media`].
    Media {
        /// Such as `audio/ogg`.
        mime_type: String,
        /// The bytes of the whole file, not of this piece.
        size: usize,
        /// The piece itself.
        base64: String,
    },
    /// To any call that was not carried out, or got no answer.
    Failed {
        /// A sentence for the operator.
        why: String,
    },
}

/// What one end of the link sends and receives.
pub trait End: 'static {
    /// What it keeps in its outbox until the other end has stored it.
    type DurableOut: Serialize + DeserializeOwned + Send;
    /// What it must store, and then acknowledge.
    type DurableIn: DeserializeOwned + Send;
    /// What it sends only while the link is up.
    type EphemeralOut: Serialize;
    /// What it receives with no duty to acknowledge.
    type EphemeralIn: DeserializeOwned + Send;
}

/// Marks a session as the gateway's. It has no values.
pub enum GatewayEnd {}

/// Marks a session as the appservice's. It has no values.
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
