use serde::{Deserialize, Serialize};
use stackchan_protocol::{ErrorCode, ProtocolError};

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

impl From<stackchan_store::Error> for ApiError {
    fn from(error: stackchan_store::Error) -> Self {
        Self { code: ApiErrorCode::Unavailable, message: error.to_string(), reason: None }
    }
}

impl From<ProtocolError> for ApiError {
    fn from(error: ProtocolError) -> Self {
        Self { code: ApiErrorCode::Refused, message: error.message, reason: Some(error.code) }
    }
}
