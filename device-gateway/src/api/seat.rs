//! The part of the API through which an agent with no socket holds a seat.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_conversation::Entry;
use stackchan_protocol::{
    AgentId, ConversationEvent, ConversationId, DecisionId, EventId, Intent, Language, Phase, PublicCharter, RequestId,
    RequestRef, RequestState,
};

use super::Record;

/// Something done in the name of one seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeatCommand {
    /// Left out, it is the one that has the seat.
    #[serde(default)]
    pub conversation: Option<ConversationId>,
    /// In a conversation with no seats, any name.
    pub seat: String,
    /// What to do. In JSON its fields stand beside the others.
    #[serde(flatten)]
    pub action: SeatAction,
}

/// What a seat's holder can do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum SeatAction {
    /// Takes the seat. Answered with its [`Briefing`].
    Join,
    /// Says or writes something. Answered with [`Sent`].
    Send(Letter),
    /// Gives what the seat has not received, and changes nothing in that. With `until` it waits for up to `wait_ms`.
    Read {
        /// Left out, it answers at once.
        #[serde(default)]
        until: Option<Until>,
        /// The longest wait for `until`.
        #[serde(default)]
        wait_ms: u64,
    },
    /// Marks a [`Mail`] as received, by its fields of these names.
    Received {
        /// The mail's `through`.
        through: u64,
        /// The mail's `turn`, if it had one.
        #[serde(default)]
        turn: Option<DecisionId>,
        /// The `mark` of the mail's briefing, if it had one.
        #[serde(default)]
        briefing_mark: Option<String>,
    },
    /// Gives up the seat.
    Leave,
    /// For the operator: a token that is good for this seat alone, in place of any earlier one.
    Token,
}

/// What a seat sends: a line, a private message, a move in a request, or a pass.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Letter {
    /// The words, as plain text.
    pub text: String,
    /// What kind of message it is. In JSON this is `type`.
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

/// What a read waits for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Until {
    /// A message, a turn or a new briefing.
    News,
    /// The seat's own turn.
    MyTurn,
    /// A message from the one with this name.
    From(String),
}

/// The answer to a [`SeatCommand`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum SeatReply {
    /// To `Join`.
    Briefing(Box<Briefing>),
    /// To `Send`.
    Sent(Sent),
    /// To `Read`.
    Mail(Box<Mail>),
    /// To `Token`.
    Token(String),
    /// To `Received` and `Leave`.
    Done {},
}

/// What a seat's holder must know to take part.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Briefing {
    /// The one that has the seat, also where the command named none.
    pub conversation: ConversationId,
    /// The seat's name.
    pub seat: String,
    /// The one in which to address its holder.
    pub language: Language,
    /// The part of the charter that every member may see.
    pub charter: PublicCharter,
    /// A venue that only follows the room has none.
    pub brief: Option<String>,
    /// It is a judge or a facilitator, which speaks when it likes.
    pub needs_no_turn: bool,
    /// The seats that nobody holds.
    pub empty_seats: Vec<String>,
    /// Changes when the briefing does.
    pub mark: String,
}

/// The receipt for a [`Letter`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sent {
    /// The id of the event that the letter became.
    pub event_id: EventId,
    /// It had been sent before, and has not been doubled.
    pub repeated: bool,
    /// The request that it opened or moved, if any.
    pub request_id: Option<RequestId>,
    /// That request's state after the move.
    pub request_state: Option<RequestState>,
    /// The one in which to address the seat's holder.
    pub language: Language,
}

/// What has happened since the seat last received any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mail {
    /// The one that has the seat, also where the command named none.
    pub conversation: ConversationId,
    /// Where the talk stands now.
    pub phase: Phase,
    /// The one in which to address the seat's holder.
    pub language: Language,
    /// Those that the seat may see, oldest first.
    pub messages: Vec<ConversationEvent>,
    /// The number of the last entry of the record that was looked at.
    pub through: u64,
    /// More messages follow these.
    pub more: bool,
    /// Set while it is the seat's turn.
    pub turn: Option<DecisionId>,
    /// How long is left of that turn.
    pub turn_ends_in_ms: Option<u64>,
    /// Set if it has changed since the seat last received one.
    pub briefing: Option<Briefing>,
    /// The seats that nobody holds.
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
