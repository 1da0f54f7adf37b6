//! What passes between the page and the core.

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Control, Entry, Millis, Request, Snapshot, Status};
use stackchan_protocol::{AgentId, ConversationId, Draft, Language, ParticipantRef, Turn};

/// The page's number for a socket.
pub(crate) type LinkId = u32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Call {
    Words,
    Open(Box<Opening>),
    Step { time: Time, happening: Happening },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Time {
    /// It never goes back.
    pub(crate) now: Millis,
    pub(crate) unix_ms: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Opening {
    pub(crate) time: Time,
    pub(crate) id: ConversationId,
    pub(crate) language: Language,
    pub(crate) host_mark: u32,
    pub(crate) boot_mark: u32,
    /// `None` for a new talk.
    pub(crate) kept: Option<Kept>,
    pub(crate) records: Vec<Record>,
}

/// What the page stores beside the record.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub(crate) snapshot: Snapshot,
    pub(crate) requests: Vec<Request>,
}

/// As a gateway has it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) number: u64,
    pub(crate) unix_ms: u64,
    #[serde(flatten)]
    pub(crate) entry: Entry,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Happening {
    Opened {
        link: LinkId,
        code: Option<String>,
    },
    Received {
        link: LinkId,
        text: String,
    },
    Closed {
        link: LinkId,
    },
    /// The holder has taken the robot out.
    Dismissed {
        agent: AgentId,
    },
    /// The page's ghost answers for a robot that has none.
    Thought {
        agent: AgentId,
        draft: Box<Draft>,
    },
    Steered {
        control: Control,
        language: Language,
    },
    Tick,
}

/// The page stores `records` and `kept` before it does the rest.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outcome {
    pub(crate) records: Vec<Record>,
    /// `None` if it has not changed.
    pub(crate) kept: Option<Kept>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) greeted: Vec<Greeted>,
    pub(crate) hang_ups: Vec<HangUp>,
    /// For the page's ghost.
    pub(crate) turns: Vec<LentTurn>,
    /// Why the holder's command was not carried out.
    pub(crate) refusal: Option<String>,
    pub(crate) status: Option<Status>,
    pub(crate) wake_at: Option<Millis>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Frame {
    pub(crate) link: LinkId,
    pub(crate) text: String,
    /// A robot that stays silent for longer has gone. A page cannot send WebSocket pings to find that out.
    pub(crate) answer_within: Option<Millis>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Greeted {
    pub(crate) link: LinkId,
    pub(crate) robot: ParticipantRef,
    pub(crate) has_own_ghost: bool,
}

#[derive(Serialize)]
pub(crate) struct HangUp {
    pub(crate) link: LinkId,
    pub(crate) why: Parting,
}

/// Dialling again would not help after any of these.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Parting {
    NeedsCode,
    WrongCode,
    TakenOver,
    SameId,
    BadHello,
    Flood,
}

#[derive(Serialize)]
pub(crate) struct LentTurn {
    pub(crate) agent: AgentId,
    pub(crate) turn: Box<Turn>,
}
