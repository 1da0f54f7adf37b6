use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a turn or a `play` is withdrawn. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CancelReason {
    /// A person has spoken, and is answered first.
    PersonSpoke,
    /// The host has decided anew.
    NewerDecision,
    /// The answer, or `played`, did not come in time.
    Timeout,
    /// The device or the stage was away for too long.
    Disconnected,
    /// The gateway has restarted.
    Restarted,
    /// The talk has been paused or stopped, or the venue silenced.
    Stopped,
    /// The operator has cut off this line, and the talk goes on.
    Skipped,
    /// The agent has been muted.
    Muted,
    /// The agent is no longer in the conversation.
    Left,
    /// The talk is over.
    Ended,
    /// The draft breaks one of the charter's safety rules.
    Safety,
    /// The event's own deadline has passed.
    Expired,
    /// The line, or the one that the turn answers, has been deleted.
    Redacted,
}
