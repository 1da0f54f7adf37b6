//! The parts of a charter that steer the talk: topics, safety rules and tools.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Value, json};

use super::{Charter, check_range, number};
use crate::{Text, is_default, limits, text, vet_name};

/// Written as its title alone, or with these keys.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
#[non_exhaustive]
pub struct Topic {
    /// What to talk about: 1 to 200 characters.
    pub title: String,
    /// How many lines it gets.
    #[serde(default, deserialize_with = "number::whole_or_none", skip_serializing_if = "is_default")]
    pub turns: Option<u64>,
    /// The seat, role or agent that opens it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: Option<String>,
    /// What the system voice says in place of its usual announcement.
    #[serde(default, skip_serializing_if = "is_default")]
    pub announce: Option<String>,
}

/// A charter's `safety`. A draft that breaks these rules is cancelled before it is spoken.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Safety {
    /// Words that no robot may say. The room shows them, so that every venue can check its own drafts.
    pub blocked: Vec<String>,
    /// The same, but known to the home venue alone.
    #[serde(skip_serializing_if = "is_default")]
    pub secrets: Vec<String>,
    /// The longest line.
    #[serde(deserialize_with = "number::whole_or_none", skip_serializing_if = "is_default")]
    pub max_chars: Option<u64>,
    /// Told to every agent.
    pub notes: Vec<String>,
}

/// Written as its name alone, or with these keys.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
#[non_exhaustive]
pub struct Tool {
    /// What a request names as its `tool`.
    pub name: String,
    /// The seat or agent that a request for it goes to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    /// What it does, as told to the members.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// Where to find it. It is told to the members, and never opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
}

impl std::fmt::Display for Tool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        if let Some(description) = &self.description {
            write!(f, ": {description}")?;
        }
        if let Some(url) = &self.url {
            write!(f, " ({url})")?;
        }
        Ok(())
    }
}

/// [`vet_topic`], with the error in English.
pub fn check_topic(topic: &str) -> Result<(), String> {
    vet_topic(topic).map_err(|why| why.in_english())
}

/// The rule for a topic, and for the words that announce one: not blank, and at most 200 characters.
pub fn vet_topic(topic: &str) -> Result<(), Text> {
    if topic.trim().is_empty() || topic.chars().count() > limits::TOPIC_CHARS {
        return Err(text!("charter-topic-length", most = limits::TOPIC_CHARS));
    }
    Ok(())
}

impl Charter {
    pub(super) fn check_plan(&self) -> Result<(), Text> {
        for (at, topic) in self.topics.iter().enumerate() {
            let in_this_topic = |why: Text| text!("charter-topic-invalid", at, why);
            vet_topic(&topic.title).map_err(in_this_topic)?;
            if let Some(announcement) = &topic.announce {
                vet_topic(announcement).map_err(in_this_topic)?;
            }
            if let Some(turns) = topic.turns {
                check_range(&format!("topics[{at}].turns"), turns, 1..=1_000_000)?;
            }
        }
        if self.safety.blocked.iter().chain(&self.safety.secrets).any(|word| word.trim().is_empty()) {
            return Err(text!("charter-safety-word-empty"));
        }
        if let Some(most) = self.safety.max_chars {
            check_range("safety.max_chars", most, 1..=1_000_000)?;
        }
        for kind in &self.approvals {
            vet_name(Text::verbatim("approvals"), kind)?;
        }
        for (at, tool) in self.tools.iter().enumerate() {
            vet_name(Text::verbatim(format!("tools[{at}].name")), &tool.name)?;
        }
        Ok(())
    }
}

/// Lets a bare string stand for the one required key, while a wrong key in a map is still named.
macro_rules! shorthand {
    ($name:ident, $key:literal) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = Value::deserialize(deserializer)?;
                $name::deserialize(if value.is_string() { json!({ $key: value }) } else { value }).map_err(D::Error::custom)
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $name::serialize(self, serializer)
            }
        }
    };
}

shorthand!(Topic, "title");
shorthand!(Tool, "name");
