use std::{collections::BTreeSet, ops::RangeInclusive};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ConversationId, GrantChange, HostType, card::check_name, is_default, limits};

/// The most that a charter's public part may take, so that it fits one state event.
const PUBLIC_BYTES: usize = 32_000;
const TOPIC_CHARS: usize = 200;
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// What a conversation is for, who sits in it, and how it is run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Charter {
    pub band: ConversationId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<String>,
    /// Seats. With none, the conversation is open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Seat>,
    #[serde(default)]
    pub host: HostSpec,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub matrix: MatrixSpec,
    /// The language of the host's own words. Left out, it follows the talk.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub topics: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: GrantChange,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Seat {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<String>,
    /// For the seat's holder alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brief: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HostSpec {
    #[serde(rename = "type")]
    pub kind: HostType,
    /// The seat that hosts, for `agentParticipant`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Lines with no person, after which the talk rests.
    pub robot_turns: u64,
    pub turn_timeout_ms: u64,
    /// The silence between two lines.
    pub pause_ms: u64,
    /// How long a rest lasts. Left out, it lasts until someone speaks.
    #[serde(skip_serializing_if = "is_default")]
    pub rest_ms: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatrixSpec {
    pub access: Access,
    pub invite: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    #[default]
    Invite,
    Public,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    Ja,
    En,
}

/// The part of a charter that a room may see. It holds no briefs and no invitations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct PublicCharter(Charter);

impl Charter {
    /// An open conversation with every default.
    pub fn open(band: ConversationId) -> Self {
        Self {
            band,
            purpose: None,
            rules: Vec::new(),
            members: Vec::new(),
            host: HostSpec::default(),
            limits: Limits::default(),
            matrix: MatrixSpec::default(),
            language: None,
            topics: Vec::new(),
            grants: GrantChange::default(),
        }
    }

    pub fn public(&self) -> PublicCharter {
        let mut charter = self.clone();
        charter.matrix = MatrixSpec::default();
        charter.members.iter_mut().for_each(|seat| seat.brief = None);
        PublicCharter(charter)
    }

    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.members.iter().find(|seat| seat.name == name)
    }

    /// Checks the rules that the types do not express. The error names the key.
    pub fn validate(&self) -> Result<(), String> {
        self.validate_seats()?;
        check_range("limits.robot_turns", self.limits.robot_turns, 1..=1_000_000_000)?;
        check_range("limits.turn_timeout_ms", self.limits.turn_timeout_ms, 100..=DAY_MS)?;
        check_range("limits.pause_ms", self.limits.pause_ms, 0..=60_000)?;
        self.limits.rest_ms.map_or(Ok(()), |rest| check_range("limits.rest_ms", rest, 100..=DAY_MS))?;
        if let Some(user) = self.matrix.invite.iter().find(|user| !user.starts_with('@') || !user.contains(':')) {
            return Err(format!("matrix.invite: {user:?} is not a Matrix user ID such as \"@alice:example.org\""));
        }
        if self.topics.iter().any(|topic| topic.chars().count() > TOPIC_CHARS) {
            return Err(format!("topics: a topic has at most {TOPIC_CHARS} characters"));
        }
        let bytes = serde_json::to_vec(&self.public()).map_or(usize::MAX, |json| json.len());
        if bytes > PUBLIC_BYTES {
            return Err(format!("without its briefs the charter takes {bytes} bytes, and the limit is {PUBLIC_BYTES}"));
        }
        Ok(())
    }

    fn validate_seats(&self) -> Result<(), String> {
        if self.members.len() > limits::AGENTS_PER_CONVERSATION {
            return Err(format!("members: there can be at most {} seats", limits::AGENTS_PER_CONVERSATION));
        }
        let mut names = BTreeSet::new();
        for seat in &self.members {
            check_name("members.name", &seat.name)?;
            seat.role.iter().try_for_each(|role| check_name("members.role", role))?;
            seat.aliases.iter().try_for_each(|alias| check_name("members.aliases", alias))?;
            if !names.insert(&seat.name) {
                return Err(format!("members: two seats are named {:?}", seat.name));
            }
        }
        match (&self.host.seat, self.host.kind) {
            (None, HostType::AgentParticipant) => Err("host.seat: an agentParticipant host needs a seat".to_owned()),
            (Some(seat), _) if !names.contains(seat) => Err(format!("host.seat: no member is named {seat:?}")),
            _ => Ok(()),
        }
    }
}

impl PublicCharter {
    pub fn charter(&self) -> &Charter {
        &self.0
    }
}

impl<'de> Deserialize<'de> for PublicCharter {
    /// A file's unknown key is a typo, but a room's is from a newer version, and is dropped.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        const MOST_UNKNOWN_KEYS: usize = 256;

        let mut value = Value::deserialize(deserializer)?;
        for _ in 0..MOST_UNKNOWN_KEYS {
            let error = match serde_path_to_error::deserialize::<_, Charter>(&value) {
                Ok(charter) => return charter.validate().map(|()| charter.public()).map_err(D::Error::custom),
                Err(error) => error,
            };
            if !error.inner().to_string().starts_with("unknown field") || remove(&mut value, error.path()).is_none() {
                return Err(D::Error::custom(error));
            }
        }
        Err(D::Error::custom("too many unknown keys"))
    }
}

fn remove(value: &mut Value, path: &serde_path_to_error::Path) -> Option<Value> {
    use serde_path_to_error::Segment;

    let mut segments = path.iter();
    let Segment::Map { key } = segments.next_back()? else { return None };
    let parent = segments.try_fold(value, |value, segment| match segment {
        Segment::Map { key } => value.get_mut(key),
        Segment::Seq { index } => value.get_mut(index),
        _ => None,
    })?;
    parent.as_object_mut()?.remove(key)
}

impl Default for Limits {
    fn default() -> Self {
        Self { robot_turns: 30, turn_timeout_ms: 15_000, pause_ms: 200, rest_ms: None }
    }
}

impl Language {
    /// Japanese if the text has kana or kanji.
    pub fn of(text: &str) -> Self {
        let is_japanese = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ff66}'..='\u{ff9f}');
        if text.chars().any(is_japanese) { Self::Ja } else { Self::En }
    }

    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, japanese: T, english: T) -> T {
        match self {
            Self::Ja => japanese,
            Self::En => english,
        }
    }
}

fn check_range(key: &str, value: u64, range: RangeInclusive<u64>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{key}: {value} is outside {} to {}", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_room_never_sees_briefs_or_invitations() {
        let charter: Charter = serde_json::from_value(json!({"band": "b", "matrix": {"invite": ["@a:example.org"]},
            "members": [{"name": "judge", "brief": "the answer is apple"}]}))
        .unwrap();
        let public = serde_json::to_string(&charter.public()).unwrap();
        assert!(public.contains("judge") && !public.contains("apple") && !public.contains("example.org"), "{public}");
    }

    #[test]
    fn a_newer_version_s_keys_are_dropped_from_a_room_s_charter_only() {
        let newer =
            json!({"band": "b", "mood": 1, "limits": {"pause_ms": 7, "x": 1}, "members": [{"name": "a", "y": 2}]});
        assert!(serde_json::from_value::<Charter>(newer.clone()).is_err());
        let public: PublicCharter = serde_json::from_value(newer).unwrap();
        assert_eq!((public.charter().limits.pause_ms, public.charter().members.len()), (7, 1));
    }
}
