use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConversationId, EventId, Language, Text, is_default};

/// The body of an `error` frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{message}")]
#[non_exhaustive]
pub struct ProtocolError {
    pub code: ErrorCode,
    /// A sentence for the firmware's author. Programs go by `code`.
    pub message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation_id: Option<ConversationId>,
    /// The event that is refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub event_id: Option<EventId>,
    #[serde(skip)]
    text: Wording,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ErrorCode {
    BadJson,
    BadFrame,
    UnknownType,
    FrameTooLarge,
    UnsupportedVersion,
    HelloRequired,
    HelloTimeout,
    WrongJoinCode,
    WrongSecret,
    NotPaired,
    Revoked,
    Replaced,
    GatewayFull,
    Flood,
    TooSlow,
    RateLimited,
    UnknownConversation,
    InviteExpired,
    SeatRequired,
    UnknownSeat,
    SeatTaken,
    ConversationFull,
    ConversationEnded,
    NotJoined,
    NotYourTurn,
    NotGranted,
    UnknownTarget,
    PrivateAcrossVenues,
    EventTooLarge,
    EventIdReused,
    Expired,
    Unsafe,
    UnknownRequest,
    WrongMove,
    NotReady,
    Removed,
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
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), conversation_id: None, event_id: None, text: Wording(None) }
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

    pub fn in_conversation(self, conversation_id: &ConversationId) -> Self {
        Self { conversation_id: Some(conversation_id.clone()), ..self }
    }

    pub fn about_event(self, event_id: &EventId) -> Self {
        Self { event_id: Some(event_id.clone()), ..self }
    }

    /// The answer to an event whose id has been used for something else.
    pub fn event_id_reused() -> Self {
        Self::new(ErrorCode::EventIdReused, "this eventId was already used for other content; give each event a new id")
    }
}
