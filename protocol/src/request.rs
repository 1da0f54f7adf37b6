use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ParticipantRef, RequestId, card::check_name, is_default, limits};

/// An event's part in a traceable request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct RequestRef {
    /// Left out to open a request. The `ack` gives its number.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<RequestId>,
    /// Left out, it follows from the event's act.
    #[serde(rename = "move", skip_serializing_if = "is_default")]
    pub action: Option<RequestMove>,
    /// What the charter's `approvals` go by, such as `shutdown`.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    /// The tool whose use is asked for.
    #[serde(skip_serializing_if = "is_default")]
    pub tool: Option<String>,
    /// How long from now the request may take.
    #[serde(skip_serializing_if = "is_default")]
    pub deadline_ms: Option<u64>,
    /// From the gateway: the state that the move leads to.
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<RequestState>,
    /// From the gateway: how many moves have changed the request, this one included.
    pub step: u32,
    /// From the gateway: only a person can approve it.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_person: bool,
    /// From the host: the person whose move it passes on.
    #[serde(skip_serializing_if = "is_default")]
    pub by: Option<ParticipantRef>,
}

/// Of two moves that cross, the one that stands first here wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RequestMove {
    /// Makes a new request, which is then pending.
    Open,
    /// The asker takes it back, unless it is running or completed.
    Withdraw,
    /// The one asked says no to a pending request, with a reason.
    Reject,
    /// The one asked says yes to a pending request.
    Approve,
    /// The one asked begins an approved request.
    Start,
    /// The one asked has finished a running request.
    Complete,
    /// The asker sends a running request back, with a reason.
    Revert,
    /// The one asked cannot carry it out, so it is reverted.
    Fail,
    /// The asker makes a rejected or reverted request pending again.
    Resubmit,
    /// The one asked passes it to another, for whom it is pending.
    Handoff,
    /// The one asked has seen it. Its state stays the same.
    Receive,
}

/// Where a request stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RequestState {
    /// It waits to be approved or rejected.
    Pending,
    /// It waits for the one asked to start.
    Approved,
    /// It was turned down. The asker may resubmit or withdraw it.
    Rejected,
    /// The one asked is at work on it.
    Running,
    /// It is done. No move follows.
    Completed,
    /// It failed, or was sent back. The asker may resubmit or withdraw it.
    Reverted,
    /// It was taken back. No move follows.
    Withdrawn,
}

/// What a written message is. Outside a turn it is not spoken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum MessageKind {
    /// It opens a request.
    Request,
    /// A move of a request.
    Response,
    /// News for its targets, about no request.
    Report,
    /// News for everyone.
    Broadcast,
}

impl RequestRef {
    /// Checks the limits that the types do not express. The error names the field.
    pub fn validate(&self) -> Result<(), String> {
        if let Some(kind) = &self.kind {
            check_name("request.kind", kind)?;
        }
        if let Some(tool) = &self.tool {
            check_name("request.tool", tool)?;
        }
        if self.deadline_ms.is_some_and(|deadline| deadline > limits::LONGEST_MS) {
            return Err(format!("request.deadlineMs is at most {}", limits::LONGEST_MS));
        }
        Ok(())
    }

    /// Whether this, as a device wrote it, is what the gateway filled in to make `recorded`.
    pub(crate) fn repeats(&self, recorded: &Self) -> bool {
        (self.id.is_none() || self.id == recorded.id) && (self.action.is_none() || self.action == recorded.action)
    }
}
