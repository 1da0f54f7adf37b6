//! Deleting from the record.

use serde::{Deserialize, Serialize};
use stackchan_protocol::ConversationId;

/// It has either a `line` or a `speaker`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Deletion {
    /// Left out, a line is of the first conversation, and a speaker's lines go from all.
    pub conversation: Option<ConversationId>,
    /// The number of its record.
    pub line: Option<u64>,
    /// An id, a name that only one has borne, or for someone with no account both: `@visitor/Hana`.
    pub speaker: Option<String>,
}

/// What a [`Deletion`] has done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Deleted {
    /// Without those that had been deleted before.
    pub lines: usize,
    /// The rooms are asked to delete them too. One that refuses shows that as its problem.
    pub asked_rooms: bool,
    /// The appservice is of a version that cannot delete.
    pub stays_in_rooms: bool,
}
