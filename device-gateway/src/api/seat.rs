//! The part of the API through which an agent with no socket holds a seat.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_conversation::Entry;
use stackchan_protocol::{
    AgentId, ConversationEvent, ConversationId, DecisionId, EventId, Intent, Language, Phase, PublicCharter, RequestId,
    RequestRef, RequestState,
};

use super::Record;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeatCommand {
    /// Left out, it is the one that has the seat.
    #[serde(default)]
    pub conversation: Option<ConversationId>,
    /// In a conversation with no seats, any name.
    pub seat: String,
    #[serde(flatten)]
    pub action: SeatAction,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum SeatAction {
    Join,
    Send(Letter),
    /// Gives what the seat has not received, and changes nothing in that. With `until` it waits for up to `wait_ms`.
    Read {
        #[serde(default)]
        until: Option<Until>,
        #[serde(default)]
        wait_ms: u64,
    },
    /// Marks a [`Mail`] as received, by its fields of these names.
    Received {
        through: u64,
        #[serde(default)]
        turn: Option<DecisionId>,
        #[serde(default)]
        briefing_mark: Option<String>,
    },
    Leave,
    /// For the operator: a token that is good for this seat alone, in place of any earlier one.
    Token,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Letter {
    pub text: String,
    #[serde(rename = "type")]
    pub intent: Option<Intent>,
    /// Makes it private to this agent.
    pub to: Option<String>,
    /// Addresses someone in public.
    pub mention: Option<String>,
    /// Opens a request, or with an `id` moves one.
    pub request: Option<RequestRef>,
    /// Lets the turn go.
    pub pass: bool,
    /// One letter is sent for each id. Left out, a letter is a repeat if the seat has received nothing since its like.
    pub id: Option<EventId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Until {
    /// A message, a turn or a new briefing.
    News,
    MyTurn,
    From(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum SeatReply {
    Briefing(Box<Briefing>),
    Sent(Sent),
    Mail(Box<Mail>),
    Token(String),
    Done {},
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Briefing {
    pub conversation: ConversationId,
    pub seat: String,
    pub language: Language,
    pub charter: PublicCharter,
    /// A venue that only follows the room has none.
    pub brief: Option<String>,
    pub needs_no_turn: bool,
    /// The seats that nobody holds.
    pub empty_seats: Vec<String>,
    /// Changes when the briefing does.
    pub mark: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sent {
    pub event_id: EventId,
    /// It had been sent before, and has not been doubled.
    pub repeated: bool,
    pub request_id: Option<RequestId>,
    pub request_state: Option<RequestState>,
    pub language: Language,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mail {
    pub conversation: ConversationId,
    pub phase: Phase,
    pub language: Language,
    pub messages: Vec<ConversationEvent>,
    /// The number of the last entry of the record that was looked at.
    pub through: u64,
    /// More messages follow these.
    pub more: bool,
    /// Set while it is the seat's turn.
    pub turn: Option<DecisionId>,
    pub turn_ends_in_ms: Option<u64>,
    /// Set if it has changed since the seat last received one.
    pub briefing: Option<Briefing>,
    pub empty_seats: Vec<String>,
    /// What was waited for has come, or never will since the talk has ended.
    pub is_due: bool,
}

impl Record {
    /// Whether it is public, or was sent to or by the seat. The gateway also goes by the seat's grant and its stay.
    pub fn is_open_to(&self, seat: &str) -> bool {
        let Entry::Event { event, .. } = &self.entry else { return true };
        let id = (&agent_in(seat)).into();
        !event.private || event.sender.id == id || event.is_for(&id)
    }
}

/// The seat's name, unless that has what an id cannot.
pub(crate) fn agent_in(seat: &str) -> AgentId {
    let stand_in = || format!("seat-{}", hex::encode(&Sha256::digest(seat)[..6])).parse().expect("it is a valid id");
    seat.parse().unwrap_or_else(|_| stand_in())
}
