use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::shorten;

const OF_REQUEST: &str = "~request-";
const OF_QUESTION: &str = "~question-";
const OF_SUMMARY: &str = "~summary-";

/// Text that does not follow the rule of the id it was given as.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{value:?} is not a valid {kind}: use {rule}")]
pub struct InvalidId {
    kind: &'static str,
    value: String,
    rule: &'static str,
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $kind:literal, $max:literal, $valid:expr, $rule:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The id as it stands on the wire.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(value: String) -> Result<Self, InvalidId> {
                if (1..=$max).contains(&value.len()) && $valid(&value) {
                    return Ok(Self(value));
                }
                Err(InvalidId { kind: $kind, value: shorten(&value, 40).into_owned(), rule: $rule })
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(value: &str) -> Result<Self, InvalidId> {
                value.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "minLength": 1, "maxLength": $max, "description": $rule })
            }
        }
    };
}

id!(
    /// Names an agent within its venue.
    AgentId, "agent id", 64, |id: &str| is_word(id) && !id.starts_with('@'),
    "1 to 64 bytes of UTF-8 with no spaces or control characters, not starting with @"
);
id!(
    /// Names a conversation within a venue.
    ConversationId, "conversation id", 64, is_word,
    "1 to 64 bytes of UTF-8 with no spaces or control characters"
);
id!(
    /// What people call a venue.
    VenueName, "venue name", 48, is_word,
    "1 to 48 bytes of UTF-8 with no spaces or control characters"
);
id!(
    /// Names an event among those of its sender.
    EventId, "event id", 255, is_ascii_word,
    "1 to 255 printable ASCII characters with no spaces"
);
id!(
    /// Names a decision, and orders it among those of its host.
    DecisionId, "decision id", 64, is_ascii_word,
    "1 to 64 printable ASCII characters with no spaces"
);
id!(
    /// Names one `play`.
    PlayId, "play id", 64, is_ascii_word,
    "1 to 64 printable ASCII characters with no spaces"
);
id!(
    /// Names a participant as this venue sees it: its own agents by their `agentId`, all others starting with `@`.
    ParticipantId, "participant id", 320, is_word,
    "1 to 320 bytes of UTF-8 with no spaces or control characters"
);

id!(
    /// A request's short number, unique in its conversation across venues.
    RequestId, "request number", 16, |id: &str| number_of_request(id).is_some_and(|n| RequestId::new(n).0 == id),
    "R- and at least three digits, such as R-001"
);

impl RequestId {
    /// `R-001` for 1, and so on.
    pub fn new(number: u32) -> Self {
        Self(format!("R-{number:03}"))
    }

    /// As a person may type it: `r1`, `R-001` or `1`.
    pub fn from_typed(text: &str) -> Option<Self> {
        text.trim()
            .trim_start_matches(['R', 'r'])
            .trim_start_matches(['-', 'ー', '−', '‐', '–'])
            .parse()
            .ok()
            .map(Self::new)
    }

    /// 1 for `R-001`, and so on.
    pub fn number(&self) -> u32 {
        number_of_request(&self.0).expect("it was checked when it was made")
    }
}

fn number_of_request(id: &str) -> Option<u32> {
    id.strip_prefix("R-")?.parse().ok()
}

impl ParticipantId {
    /// This venue's host, which also stands for the venue.
    pub fn host() -> Self {
        Self("@host".to_owned())
    }

    /// The person at this venue's operator API.
    pub fn operator() -> Self {
        Self("@operator".to_owned())
    }

    /// Whoever speaks aloud near this venue's robots.
    pub fn bystander() -> Self {
        Self("@bystander".to_owned())
    }

    /// Whoever asks a question from this venue's page for visitors.
    pub fn visitor() -> Self {
        Self("@visitor".to_owned())
    }

    /// Whether it is one of the people who speak at this venue with no account.
    pub fn is_local_person(&self) -> bool {
        [Self::operator(), Self::bystander(), Self::visitor()].contains(self)
    }

    /// The agent of this venue that the id names, if it names one.
    pub fn local_agent(&self) -> Option<AgentId> {
        self.0.parse().ok()
    }
}

impl From<&AgentId> for ParticipantId {
    fn from(agent: &AgentId) -> Self {
        Self(agent.0.clone())
    }
}

impl DecisionId {
    /// The `number`th decision, by the host whose random mark is `host_mark`.
    pub fn new(number: u64, host_mark: u32) -> Self {
        Self(format!("d{number:010}-{host_mark:08x}"))
    }

    /// The number and the host's mark, for an id in the form that [`DecisionId::new`] makes.
    pub fn parts(&self) -> Option<(u64, u32)> {
        let (number, mark) = self.0.strip_prefix('d')?.split_once('-')?;
        Some((number.parse().ok()?, u32::from_str_radix(mark, 16).ok()?))
    }
}

impl EventId {
    /// An id for an event that a gateway makes itself. Devices may not start theirs with `~`.
    pub fn of_gateway(boot_mark: u32, number: u64) -> Self {
        Self(format!("~{boot_mark:08x}-{number}"))
    }

    /// That of the host's message which shows a room where a request stands.
    pub fn of_request(request: &RequestId) -> Self {
        Self(format!("{OF_REQUEST}{request}"))
    }

    /// That of a later message about it, made from an id that is new.
    pub fn about_request(request: &RequestId, new: &Self) -> Self {
        Self(format!("{OF_REQUEST}{request}.{new}"))
    }

    /// The request, for an id of one of those two kinds.
    pub fn request(&self) -> Option<RequestId> {
        self.0.strip_prefix(OF_REQUEST)?.split('.').next()?.parse().ok()
    }

    /// That of a visitor's question, which is the same each time that it is sent.
    pub fn of_question(mark: u64) -> Self {
        Self(format!("{OF_QUESTION}{mark:016x}"))
    }

    /// Whether it was made by [`EventId::of_question`].
    pub fn is_of_a_question(&self) -> bool {
        self.0.starts_with(OF_QUESTION)
    }

    /// That of a summary, made from an id that is new. A summary quotes other lines, and goes when any is deleted.
    pub fn of_summary(new: &Self) -> Self {
        Self(format!("{OF_SUMMARY}{new}"))
    }

    /// Whether it was made by [`EventId::of_summary`].
    pub fn is_of_a_summary(&self) -> bool {
        self.0.starts_with(OF_SUMMARY)
    }
}

impl PlayId {
    /// The `number`th since the gateway started. The random `boot_mark` tells it from those of other starts.
    pub fn new(boot_mark: u32, number: u64) -> Self {
        Self(format!("p{number}-{boot_mark:08x}"))
    }
}

fn is_word(text: &str) -> bool {
    !text.chars().any(|c| c.is_whitespace() || c.is_control())
}

fn is_ascii_word(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agent_ids_may_be_kana_or_mac_addresses_but_never_pose_as_others() {
        for id in ["みどり", "AA:BB:CC:00:11:22", "Robot[1]"] {
            assert!(id.parse::<AgentId>().is_ok(), "{id}");
        }
        for id in ["", "@host", "@alice:example.org", "two words", "nul\0", &"x".repeat(65)] {
            assert!(id.parse::<AgentId>().is_err(), "{id}");
        }
    }

    #[test]
    fn decision_ids_sort_by_number() {
        assert!(DecisionId::new(9, u32::MAX) < DecisionId::new(10, 0));
        assert_eq!(DecisionId::new(10, 77).parts(), Some((10, 77)));
    }
}
