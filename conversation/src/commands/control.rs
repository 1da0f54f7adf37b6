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
    /// Ends the conversation, which then takes no command but `Reopen`. Only its home can.
    End,
    /// Opens an ended conversation again.
    Reopen,
    /// Gives the floor to this agent now.
    Next {
        /// It must be able to take a turn.
        agent: String,
    },
    /// Changes the topic, and wakes the talk unless it is paused. Only the home can.
    Topic {
        /// The new topic's title, which need not be in the charter's plan.
        topic: String,
    },
    /// Gives the agent no more turns, and cuts off its shell if that is at this venue.
    Mute {
        /// Only the home can mute one of another venue.
        agent: String,
    },
    /// Lets a muted agent take turns again.
    Unmute {
        /// Only the home can unmute one of another venue.
        agent: String,
    },
    /// Says yes to what an agent of another venue asks for: a seat with powers, or minutes for a turn.
    Allow {
        /// The one that asks. The yes holds for the seat that its card names now.
        agent: String,
    },
    /// Says no, or takes a yes back. It then gets no seat at all.
    Disallow {
        /// The one refused. New agents of its venue then need a yes for any seat.
        agent: String,
    },
    /// Changes the parts of the agent's grant that are given.
    Grant {
        /// It may be of another venue.
        agent: String,
        /// What it leaves out stays as it is.
        grant: GrantChange,
    },
    /// Makes a person's move in a request, such as approving it.
    MoveRequest {
        /// Its short number, unique in the conversation.
        request: RequestId,
        /// Written as `move`.
        #[serde(rename = "move")]
        action: RequestMove,
        /// The words that go with the move. `Reject` and `Revert` need a reason here.
        #[serde(default)]
        text: String,
    },
    /// Speaks as a person at this venue.
    Say {
        /// It must not be blank.
        text: String,
        /// The speaker's name. Left out, the word for the operator in the conversation's language.
        #[serde(default)]
        name: Option<String>,
        /// The participants addressed, by id or name. Empty, nobody in particular.
        #[serde(default)]
        to: Vec<String>,
    },
}
