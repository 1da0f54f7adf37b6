use serde::{Deserialize, Serialize};
use stackchan_protocol::{ConversationId, ErrorCode, ProtocolError};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ApiErrorCode,
    pub message: String,
    /// For a seat: the device protocol's code for the same refusal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<ErrorCode>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ApiErrorCode {
    BadRequest,
    Unauthorized,
    NotFound,
    Refused,
    Unavailable,
    /// The caller is a page of another site.
    Forbidden,
    RateLimited,
}

impl ApiError {
    pub(crate) fn new(code: ApiErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), reason: None }
    }

    pub(crate) fn for_the_operator() -> Self {
        Self::new(ApiErrorCode::Unauthorized, "this token is not enough for that; it takes the operator's")
    }

    pub(crate) fn stopping() -> Self {
        Self::new(ApiErrorCode::Unavailable, "the gateway is stopping")
    }

    pub(crate) fn no_conversation(asked: Option<&ConversationId>, known: &[String]) -> Self {
        let missing =
            asked.map_or("no conversation is running".to_owned(), |id| format!("there is no conversation {id}"));
        let known = if known.is_empty() { "none yet".to_owned() } else { known.join(", ") };
        Self::new(ApiErrorCode::NotFound, format!("{missing}; this venue has: {known}"))
    }
}

impl From<stackchan_store::Error> for ApiError {
    fn from(error: stackchan_store::Error) -> Self {
        Self::new(ApiErrorCode::Unavailable, error)
    }
}

impl From<ProtocolError> for ApiError {
    fn from(error: ProtocolError) -> Self {
        Self { code: ApiErrorCode::Refused, message: error.message, reason: Some(error.code) }
    }
}
