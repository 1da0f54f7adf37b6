//! A refusal on its way out of the gateway, while its reader's language is not yet known.

use std::fmt::Display;

use serde_json::{Value, json};
use stackchan_conversation::Objection;
use stackchan_protocol::{ConversationId, ErrorCode, Language, ProtocolError, Text, text};
use tokio::sync::oneshot;

use crate::api::{ApiError, ApiErrorCode};

pub(crate) type Outcome = oneshot::Sender<Result<(), Denial>>;

#[derive(Debug, Clone)]
pub(crate) struct Denial {
    code: ApiErrorCode,
    why: Text,
    reason: Option<ErrorCode>,
}

impl Denial {
    pub(crate) fn new(code: ApiErrorCode, why: Text) -> Self {
        Self { code, why, reason: None }
    }

    pub(crate) fn refused(why: Text) -> Self {
        Self::new(ApiErrorCode::Refused, why)
    }

    pub(crate) fn not_found(why: Text) -> Self {
        Self::new(ApiErrorCode::NotFound, why)
    }

    pub(crate) fn bad_request(why: Text) -> Self {
        Self::new(ApiErrorCode::BadRequest, why)
    }

    pub(crate) fn for_the_operator() -> Self {
        Self::new(ApiErrorCode::Unauthorized, text!("refusal-for-the-operator"))
    }

    /// For what the appservice has answered.
    pub(crate) fn unless_done(answer: stackchan_link::Answer) -> Result<stackchan_link::Answer, Self> {
        match answer {
            stackchan_link::Answer::Failed { why } => Err(Self::refused(Text::verbatim(why))),
            done => Ok(done),
        }
    }

    pub(crate) fn stopping() -> Self {
        Self::new(ApiErrorCode::Unavailable, text!("refusal-stopping"))
    }

    pub(crate) fn no_conversation(asked: Option<&ConversationId>, known: &[impl Display]) -> Self {
        let missing = asked.map_or_else(|| text!("refusal-none-running"), |id| text!("refusal-no-conversation", id));
        let known = if known.is_empty() {
            text!("refusal-none-yet")
        } else {
            Text::verbatim(known.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        };
        Self::not_found(text!("refusal-venue-has", missing, known))
    }

    pub(crate) fn in_language(&self, language: Language) -> ApiError {
        ApiError { code: self.code, message: self.why.in_language(language), reason: self.reason }
    }

    /// As it goes over HTTP and the feed. A page's reader is told of its buttons, and not of commands.
    pub(crate) fn to_json(&self, language: Language, is_for_a_page: bool) -> Value {
        let mut json = json!(self.in_language(language));
        if is_for_a_page {
            json["message"] = self.why.on_a_page(language).into();
        }
        if let Some(cause) = self.why.code() {
            json["cause"] = cause.into();
        }
        json
    }

    pub(crate) fn code(&self) -> ApiErrorCode {
        self.code
    }

    pub(crate) fn closed_to_visitors() -> Self {
        Self::new(ApiErrorCode::Unauthorized, text!("refusal-closed-to-visitors"))
    }

    pub(crate) fn old_link() -> Self {
        Self::new(ApiErrorCode::Unauthorized, text!("refusal-old-link"))
    }
}

impl From<stackchan_store::Error> for Denial {
    fn from(error: stackchan_store::Error) -> Self {
        Self::new(ApiErrorCode::Unavailable, Text::verbatim(error))
    }
}

impl From<ProtocolError> for Denial {
    fn from(error: ProtocolError) -> Self {
        Self { reason: Some(error.code), ..Self::refused(error.text()) }
    }
}

impl From<Objection> for Denial {
    fn from(objection: Objection) -> Self {
        Self::refused(objection.text())
    }
}

impl From<Denial> for ApiError {
    fn from(denial: Denial) -> Self {
        denial.in_language(Language::En)
    }
}
