use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConversationId, EventId, Language, Text, is_default};

/// The body of an `error` frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{message}")]
#[non_exhaustive]
pub struct ProtocolError {
    /// What went wrong, for programs.
    pub code: ErrorCode,
    /// A sentence for the firmware's author. Programs go by `code`.
    pub message: String,
    /// Left out when the error is about no one conversation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation_id: Option<ConversationId>,
    /// The event that is refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub event_id: Option<EventId>,
    /// For a visitor's phone: which of the causes with this `code` it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<String>,
    #[serde(skip)]
    text: Wording,
}

/// Why the gateway has refused something. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The frame is not JSON.
    BadJson,
    /// A field is missing or invalid, or the frame is binary.
    BadFrame,
    /// The gateway has no frame of this `type`.
    UnknownType,
    /// The frame is over 64 KiB.
    FrameTooLarge,
    /// `protocolVersion` is not `1.x`. The socket closes.
    UnsupportedVersion,
    /// Another frame came before `hello`.
    HelloRequired,
    /// No valid `hello` came in 10 s. The socket closes.
    HelloTimeout,
    /// The `joinCode` is not the venue's. The socket closes.
    WrongJoinCode,
    /// The `agentId` is bound to another secret. The socket closes.
    WrongSecret,
    /// The device still waits for the operator to admit it.
    NotPaired,
    /// The operator has removed the device. The socket closes.
    Revoked,
    /// Another connection with this id has taken over. The socket closes; wait before reconnecting.
    Replaced,
    /// There are too many sockets, pairings or pending devices. The socket closes.
    GatewayFull,
    /// Too many frames, reconnects or wrong join codes. The socket closes.
    Flood,
    /// The device has stopped reading, or answering pings. The socket closes.
    TooSlow,
    /// Too many joins, or events outside a turn.
    RateLimited,
    /// The venue runs no conversation with this id.
    UnknownConversation,
    /// The `join` came too late. Reconnect for a new invitation.
    InviteExpired,
    /// The conversation has seats. The message names the free ones.
    SeatRequired,
    /// The charter has no seat of this name.
    UnknownSeat,
    /// Another holds the seat. It also comes unasked, if the hosting venue has given the agent's seat away.
    SeatTaken,
    /// The conversation has no place for another agent.
    ConversationFull,
    /// The talk is over.
    ConversationEnded,
    /// The agent is not in that conversation.
    NotJoined,
    /// A line came with no open turn, or as a second draft.
    NotYourTurn,
    /// The agent's grant does not allow it. The message names the permission.
    NotGranted,
    /// A target names nobody in the conversation.
    UnknownTarget,
    /// A private event's target is not an agent of this venue.
    PrivateAcrossVenues,
    /// The event would not fit a Matrix room. This is checked at LAN-only venues too.
    EventTooLarge,
    /// The `eventId` was already used for other content.
    EventIdReused,
    /// The event had expired when it came.
    Expired,
    /// A safety rule stops an event outside a turn. A draft gets `cancel` instead.
    Unsafe,
    /// No request has this number.
    UnknownRequest,
    /// The request's state does not allow the move. The message names those that it does.
    WrongMove,
    /// The venue has just entered the room, and has no request numbers yet. Try again.
    NotReady,
    /// The agent has been put out of the conversation. Wait for a new `invite`.
    Removed,
    /// The `signature` does not fit the event, or is by another key than the one that the gateway knows.
    WrongSignature,
}

/// It does not cross the wire, so it has no say in whether two errors are the same.
#[derive(Debug, Clone, Default, Eq)]
struct Wording(Option<Box<Text>>);

impl PartialEq for Wording {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ErrorCode {
    /// Whether the gateway closes the socket after sending this.
    pub fn closes_socket(self) -> bool {
        matches!(
            self,
            Self::UnsupportedVersion
                | Self::HelloTimeout
                | Self::WrongJoinCode
                | Self::WrongSecret
                | Self::Revoked
                | Self::Replaced
                | Self::GatewayFull
                | Self::Flood
                | Self::TooSlow
        )
    }
}

impl ProtocolError {
    /// One whose message is the same for every reader.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), conversation_id: None, event_id: None, cause: None, text: Wording(None) }
    }

    /// One whose message is in English, until [`ProtocolError::in_language`] is called.
    pub fn because(code: ErrorCode, text: Text) -> Self {
        let english = Self::new(code, text.in_english());
        Self { text: Wording(Some(Box::new(text))), ..english }
    }

    /// Its message, for any reader.
    pub fn text(&self) -> Text {
        self.text.0.as_deref().cloned().unwrap_or_else(|| Text::verbatim(&self.message))
    }

    /// With its message in the reader's language.
    pub fn in_language(self, language: Language) -> Self {
        Self { message: self.text().in_language(language), ..self }
    }

    /// Gives it the [`Text::code`] of its message as its `cause`.
    pub fn naming_its_cause(self) -> Self {
        Self { cause: self.text().code().map(str::to_owned), ..self }
    }

    /// Names the conversation that it is about.
    pub fn in_conversation(self, conversation_id: &ConversationId) -> Self {
        Self { conversation_id: Some(conversation_id.clone()), ..self }
    }

    /// Names the event that is refused, so that its sender can stop waiting.
    pub fn about_event(self, event_id: &EventId) -> Self {
        Self { event_id: Some(event_id.clone()), ..self }
    }

    /// The answer to an event whose id has been used for something else.
    pub fn event_id_reused() -> Self {
        Self::because(ErrorCode::EventIdReused, crate::text!("refusal-id-reused"))
    }
}
