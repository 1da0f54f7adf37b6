use serde::{Deserialize, Serialize};
use stackchan_protocol::{GrantChange, RequestId, RequestMove};

/// An operator's command. Agents are named by id, seat or display name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Control {
    /// Starts the talk, or ends a rest, a pause or a stop.
    Start,
    /// Lets the current line finish, and gives no more turns.
    Pause,
    /// Pauses, and cuts off the current line too.
    Stop,
    /// Cuts off the current line, and goes on.
    Skip,
    End,
    /// Opens an ended conversation again.
    Reopen,
    /// Gives the floor to this agent now.
    Next {
        agent: String,
    },
    Topic {
        topic: String,
    },
    Mute {
        agent: String,
    },
    Unmute {
        agent: String,
    },
    /// Says yes to what an agent of another venue asks for: a seat with powers, or minutes for a turn.
    Allow {
        agent: String,
    },
    /// Says no, or takes a yes back. It then gets no seat at all.
    Disallow {
        agent: String,
    },
    /// Changes the parts of the agent's grant that are given.
    Grant {
        agent: String,
        grant: GrantChange,
    },
    /// Makes a person's move in a request, such as approving it.
    MoveRequest {
        request: RequestId,
        #[serde(rename = "move")]
        action: RequestMove,
        #[serde(default)]
        text: String,
    },
    /// Speaks as a person at this venue.
    Say {
        text: String,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        to: Vec<String>,
    },
}
