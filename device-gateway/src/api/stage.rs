//! What the API says of the stage, its visitors and the pages' links.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, ConversationId, Language, VenueName};

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct StageChange {
    pub conversation: Option<ConversationId>,
    /// Whether visitors are let in.
    pub visitors: Option<bool>,
    /// Makes a new key and a new pass, and drops all who came by the old ones.
    pub renew_key: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct StageStatus {
    pub conversation: Option<ConversationId>,
    pub screens: usize,
    pub has_sound: bool,
    /// Visitors who read along.
    pub phones: usize,
    pub visitors: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Links {
    pub stage: Link,
    pub console: Link,
    /// `None` while visitors are shut out.
    pub robot: Option<Link>,
    /// The gateway listens on this machine alone, so no phone can follow them.
    pub is_local: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    pub url: String,
    /// The rows of its QR code, with 1 for a dark module.
    pub qr: Vec<String>,
}

/// What a visitor's page needs to know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Visit {
    pub venue: VenueName,
    pub conversation: Option<ConversationId>,
    pub language: Language,
    /// A free id for a browser robot, if there is room for one.
    pub agent_id: Option<AgentId>,
    /// The conversation is for the holders of its seats, so visitors can only ask.
    pub has_seats: bool,
    pub question_chars: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExampleCharter {
    pub name: String,
    pub text: String,
}
