use serde::{Deserialize, Serialize};
use stackchan_protocol::{ErrorCode, ProtocolError};

/// Why a call has failed. Over HTTP it is the JSON body of the answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// For programs to go by. It settles the HTTP status.
    pub code: ApiErrorCode,
    /// For people to read. Its wording and language may vary.
    pub message: String,
    /// For a seat: the device protocol's code for the same refusal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<ErrorCode>,
}

/// The kind of an [`ApiError`]. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ApiErrorCode {
    /// The call cannot be read, or has a wrong value. HTTP 400.
    BadRequest,
    /// The token is missing, unknown, or not good for this call. HTTP 401.
    Unauthorized,
    /// The call names something that the venue does not have. HTTP 404.
    NotFound,
    /// The call is understood, but the rules or the present state do not allow it. HTTP 409.
    Refused,
    /// The gateway cannot serve it now: it is stopping or full, say, or its store or its link has failed. HTTP 503.
    Unavailable,
    /// The caller is a page of another site.
    Forbidden,
    /// Too many visitors' questions have come in a short time. HTTP 429.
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
