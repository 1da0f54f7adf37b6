//! What the API says of the stage, its visitors and the pages' links.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, ConversationId, Language, VenueName};

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct StageChange {
    /// The one to show.
    pub conversation: Option<ConversationId>,
    /// Whether visitors are let in.
    pub visitors: Option<bool>,
    /// Makes a new key and a new pass, and drops all who came by the old ones.
    pub renew_key: bool,
}

/// How the stage stands: the page that shows the talk to an audience.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct StageStatus {
    /// The one that it shows, if there is one.
    pub conversation: Option<ConversationId>,
    /// Open stage pages, not counting visitors' phones.
    pub screens: usize,
    /// One of those screens voices lines.
    pub has_sound: bool,
    /// Visitors who read along.
    pub phones: usize,
    /// Whether visitors are let in.
    pub visitors: bool,
    /// Changes when the links are renewed.
    pub links_mark: String,
}

/// The pages' addresses. Each holds the secret that opens its page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Links {
    /// The page for the audience, with the stage's key.
    pub stage: Link,
    /// The page for the operator, with the gateway's token.
    pub console: Link,
    /// `None` while visitors are shut out.
    pub robot: Option<Link>,
    /// The gateway listens on this machine alone, so no phone can follow them.
    pub is_local: bool,
}

/// One page's address, to follow or to scan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Its secret stands after the `#`.
    pub url: String,
    /// The rows of its QR code, with 1 for a dark module.
    pub qr: Vec<String>,
}

/// What a visitor's page needs to know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Visit {
    /// The name of the venue that is being visited.
    pub venue: VenueName,
    /// The one on stage, if there is one.
    pub conversation: Option<ConversationId>,
    /// That of the conversation on stage, or else English.
    pub language: Language,
    /// A free id for a browser robot, if there is room for one.
    pub agent_id: Option<AgentId>,
    /// The conversation is for the holders of its seats, so visitors can only ask.
    pub has_seats: bool,
    /// The most characters that a question may have.
    pub question_chars: usize,
    /// The conversation on stage is over.
    #[serde(default)]
    pub has_ended: bool,
}

/// A charter that the console offers as a start for a new conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExampleCharter {
    /// What it is listed as.
    pub name: String,
    /// Its YAML.
    pub text: String,
}
