//! Why a command or a question was not carried out.

use stackchan_protocol::{ProtocolError, Text, limits, shorten, text};

/// Why a command was not carried out, in English. An [`Objection`] says the same in any language.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The conversation has ended.
    #[error("{}", Objection::Ended.text().in_english())]
    Ended,
    /// Only the hosting venue may.
    #[error("{}", Objection::NotHome.text().in_english())]
    NotHome,
    /// Nobody has this name.
    #[error("{}", Objection::UnknownParticipant(.0.clone()).text().in_english())]
    UnknownParticipant(String),
    /// The agent with this name cannot take a turn.
    #[error("{}", Objection::Unavailable(.0.clone()).text().in_english())]
    Unavailable(String),
    /// Any other cause, in words.
    #[error("{0}")]
    Invalid(String),
}

/// Why a command was not carried out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objection {
    /// The conversation has ended.
    Ended,
    /// Only the hosting venue may.
    NotHome,
    /// Nobody has this name.
    UnknownParticipant(String),
    /// The agent with this name cannot take a turn.
    Unavailable(String),
    /// Any other cause, in words.
    Invalid(Text),
}

impl Objection {
    /// For the operator.
    pub fn text(&self) -> Text {
        match self {
            Self::Ended => text!("refusal-ended-reopen"),
            Self::NotHome => text!("refusal-not-home"),
            Self::UnknownParticipant(name) => text!("refusal-nobody-called", name = format!("{name:?}")),
            Self::Unavailable(name) => text!("refusal-unavailable", name),
            Self::Invalid(why) => why.clone(),
        }
    }

    pub(crate) fn nobody_called(name: &str) -> Self {
        Self::UnknownParticipant(shorten(name, limits::NAME_CHARS).into_owned())
    }
}

impl From<Text> for Objection {
    fn from(why: Text) -> Self {
        Self::Invalid(why)
    }
}

impl From<ProtocolError> for Objection {
    fn from(error: ProtocolError) -> Self {
        Self::Invalid(error.text())
    }
}

impl From<Objection> for Refusal {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Ended => Self::Ended,
            Objection::NotHome => Self::NotHome,
            Objection::UnknownParticipant(name) => Self::UnknownParticipant(name),
            Objection::Unavailable(name) => Self::Unavailable(name),
            Objection::Invalid(why) => Self::Invalid(why.in_english()),
        }
    }
}
