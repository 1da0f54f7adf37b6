use stackchan_protocol::{AgentId, Charter, Draft, EventKey, FromRoom, Heard, PlayId, StackChanAgentCard};

use crate::Audience;

/// Something that happened to a conversation.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Input {
    /// A connected agent asks for a place.
    Join {
        card: Box<StackChanAgentCard>,
        seat: Option<String>,
    },
    /// An agent has connected. It resumes if it still holds a place here.
    Connected {
        card: Box<StackChanAgentCard>,
        /// It has started anew, so it cannot still be speaking.
        has_rebooted: bool,
    },
    Disconnected {
        agent: AgentId,
    },
    /// The agent is no longer allowed at the venue.
    Removed {
        agent: AgentId,
    },
    /// The caller has checked that no recorded event of this agent has the draft's id.
    Draft {
        agent: AgentId,
        draft: Box<Draft>,
    },
    Played {
        agent: AgentId,
        play_id: PlayId,
    },
    Prepared {
        agent: AgentId,
        prepare_id: PlayId,
    },
    /// The agent's microphone has picked up the start of a sentence.
    Hearing {
        agent: AgentId,
    },
    Heard {
        agent: AgentId,
        heard: Heard,
    },
    /// The agent asks for the next free turn.
    RaiseHand {
        agent: AgentId,
    },
    Stage {
        audience: Audience,
    },
    StagePlayed {
        play_id: PlayId,
    },
    /// The operator has silenced the whole venue, or lifted that. It is not part of the snapshot.
    Silence {
        on: bool,
    },
    /// News from the room, which the caller has not passed on before.
    Room {
        news: FromRoom,
        age: Option<u64>,
    },
    /// Whether the venue can reach its appservice.
    Link {
        up: bool,
    },
    /// The venue's own charter has been edited. The caller has validated it.
    Charter {
        charter: Box<Charter>,
    },
    /// The operator has deleted this event.
    Delete {
        key: EventKey,
    },
    /// The line that set this topic has been deleted.
    ForgetTopic {
        topic: String,
    },
    /// The venue is leaving the room. No input follows.
    Close,
    /// Time has passed, or a shell has become free.
    Tick,
}
