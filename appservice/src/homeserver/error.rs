use std::{error::Error, fmt};

use reqwest::StatusCode;
use stackchan_protocol::text;

const ABOUT_THE_ACCOUNT: [&str; 7] = [
    "M_CONSENT_NOT_GIVEN",
    "M_USER_SUSPENDED",
    "ORG.MATRIX.MSC3823.USER_ACCOUNT_SUSPENDED",
    "M_USER_LOCKED",
    "ORG_MATRIX_EXPIRED_ACCOUNT",
    "M_RESOURCE_LIMIT_EXCEEDED",
    "M_USER_LIMIT_EXCEEDED",
];

#[derive(Debug, Clone)]
pub(crate) enum RequestError {
    Unreachable(String),
    Refused { status: StatusCode, code: String, message: String },
    NotMatrix(StatusCode),
    Unsendable(String),
    Keys(String),
}

impl RequestError {
    pub(crate) fn is(&self, errcode: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == errcode)
    }

    pub(crate) fn has_status(&self, wanted: StatusCode) -> bool {
        self.status() == Some(wanted.as_u16())
    }

    /// Whether the homeserver would refuse any request of the kind, until the user or its admin has done something.
    pub(crate) fn is_about_the_account(&self) -> bool {
        ABOUT_THE_ACCOUNT.iter().any(|errcode| self.is(errcode))
    }

    /// Whether the same request is likely to work later.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_))
            || self.is_about_the_account()
            || [429, 502, 503, 504].iter().any(|status| self.status() == Some(*status))
    }

    /// Whether no request gets to the homeserver just now.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        matches!(self, Self::Unreachable(_)) || [502, 503, 504].iter().any(|status| self.status() == Some(*status))
    }

    fn status(&self) -> Option<u16> {
        match self {
            Self::Refused { status, .. } | Self::NotMatrix(status) => Some(status.as_u16()),
            _ => None,
        }
    }

    /// Whether the request itself is at fault, so that no retry would help. A wrong token or address is not that.
    pub(crate) fn is_final(&self) -> bool {
        match self {
            Self::Refused { status, code, .. } => {
                matches!(status.as_u16(), 400 | 403 | 404 | 413)
                    && !matches!(code.as_str(), "M_UNRECOGNIZED" | "M_EXCLUSIVE")
                    && !self.is_about_the_account()
            }
            Self::Unsendable(_) => true,
            Self::Unreachable(_) | Self::NotMatrix(_) | Self::Keys(_) => false,
        }
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::Unreachable(why) => text!("homeserver-unreachable", why),
            Self::Refused { status, code, message } => text!("homeserver-refused", status, code, message),
            Self::NotMatrix(status) => text!("homeserver-not-matrix", status),
            Self::Unsendable(why) => text!("homeserver-unsendable", why),
            Self::Keys(why) => text!("homeserver-keys", why),
        };
        formatter.write_str(&words.in_process_language())
    }
}

impl Error for RequestError {}

impl From<reqwest::Error> for RequestError {
    fn from(error: reqwest::Error) -> Self {
        let root_cause =
            std::iter::successors(error.source(), |cause| (*cause).source()).last().map(ToString::to_string);
        Self::Unreachable(root_cause.unwrap_or_else(|| error.without_url().to_string()))
    }
}
