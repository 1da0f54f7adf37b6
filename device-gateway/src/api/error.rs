use serde::{Deserialize, Serialize};
use stackchan_protocol::ConversationId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ApiErrorCode,
    pub message: String,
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
}

impl ApiError {
    pub(crate) fn new(code: ApiErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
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
