use serde::{Deserialize, Serialize};

use super::Link;

/// How long a link is good for, unless its maker says otherwise: a week.
pub const LINK_VALID_MS: u64 = 7 * 24 * 60 * 60 * 1000;

/// The answer to [`Command::MakeLink`](super::Command::MakeLink). Its secret is not shown again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MadeLink {
    /// In JSON its fields stand beside the others.
    #[serde(flatten)]
    pub link: Link,
    /// In JSON its fields stand beside the others.
    #[serde(flatten)]
    pub status: OpenLink,
}

/// A link to a conversation's room that has neither expired nor been revoked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OpenLink {
    /// For revoking it. It is no secret.
    pub id: String,
    /// By the gateway's wall clock.
    pub expires_unix_ms: u64,
    /// The Matrix users whom it has let in.
    pub admitted: Vec<String>,
}

/// Someone who asks to be let into a conversation's room.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Knocker {
    /// Their Matrix user ID.
    pub user: String,
    /// In their own words.
    pub reason: Option<String>,
    /// They came with a link that does not admit them: it has expired, been revoked, or let them in once already.
    pub has_a_spent_link: bool,
}
