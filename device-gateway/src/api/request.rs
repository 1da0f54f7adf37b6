use serde::{Deserialize, Serialize};
use stackchan_conversation::{Control, Question};
use stackchan_protocol::{AgentId, Charter, ConversationId, RequestId, Text, text};

use super::{Deletion, NotesOwner, RobotChange, SeatCommand, StageChange, Way};
use crate::room_link::RoomLink;

/// A command or a query, with who asks. The transport sets that from its credentials; a body cannot.
#[derive(Debug, Clone)]
pub struct Request<T> {
    /// Decides what is allowed.
    pub asker: Asker,
    /// A [`Command`] or a [`Query`].
    pub body: T,
}

/// Who calls the API, by the credential that they have shown.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asker {
    /// Holds the gateway's token.
    Operator,
    /// Holds the token of one seat.
    Seat {
        /// The only one that the token is good for.
        conversation: ConversationId,
        /// The seat's name.
        seat: String,
    },
    /// Holds the stage's key, which opens the feed and nothing else.
    Stage,
    /// Holds the pass in the stage's QR code.
    Visitor,
}

/// Where `conversation` is left out, the venue's first is meant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Command {
    /// Steers the talk: who is next, the topic, a pause and so on. Answered with [`Steered`](super::Steered).
    Control {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// What to do. In JSON its fields stand beside `command`.
        #[serde(flatten)]
        control: Control,
    },
    /// Admits a device that came with no join code. One with no mind gets the default ghost.
    Approve {
        /// The id in the waiting device's card.
        agent: AgentId,
        /// Settings to give it at once.
        #[serde(default)]
        change: RobotChange,
    },
    /// Admits a robot that the gateway must reach by itself, or gives one a new address.
    AddRobot {
        /// The id that it is to go by.
        agent: AgentId,
        /// How the gateway reaches it.
        way: Way,
        /// Settings to give it at once.
        #[serde(default)]
        change: RobotChange,
    },
    /// Changes a robot's settings, across restarts.
    SetRobot {
        /// The robot's id.
        agent: AgentId,
        /// What is left out stays as it is.
        change: RobotChange,
    },
    /// Has a shell speak and nod, and answers once it has.
    TestRobot {
        /// The id of a connected shell.
        agent: AgentId,
        /// Left out, it says a greeting.
        #[serde(default)]
        text: Option<String>,
    },
    /// Drops a device and forgets its secret. The join code does not admit it again; the operator can.
    Revoke {
        /// The device's id.
        agent: AgentId,
    },
    /// Forgets every device that is offline and has no settings. The join code admits them again.
    ForgetOffline,
    /// Replaces the join code. Devices that are paired stay so.
    RenewJoinCode,
    /// Answered with [`Deleted`](super::Deleted).
    Delete(Deletion),
    /// Invites one of the venue's agents to a conversation.
    InviteAgent {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// The id of the one to invite.
        agent: AgentId,
        /// Left out, the one that bears its name, or else the first free one.
        #[serde(default)]
        seat: Option<String>,
        /// Also takes it out of its other conversations, once it joins.
        #[serde(default)]
        only: bool,
    },
    /// Invites a person, or another venue's host, to the room.
    InviteUser {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// A Matrix user ID, such as `@alice:example.org`.
        user: String,
        /// Also gives them the power to steer the talk.
        #[serde(default)]
        moderator: bool,
    },
    /// Follows a room from now on, across restarts.
    Follow {
        /// An alias, an id, a matrix.to link, or a link from [`Command::MakeLink`]. That also moves the robots there.
        room: String,
    },
    /// Makes a link that admits friends' venues to the room. Answered with a [`MadeLink`](super::MadeLink).
    #[serde(rename_all = "camelCase")]
    MakeLink {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// Left out, [`LINK_VALID_MS`](super::LINK_VALID_MS).
        #[serde(default)]
        valid_ms: Option<u64>,
    },
    /// The link admits nobody more. Those who are in the room stay.
    RevokeLink {
        /// As the status shows it.
        id: String,
    },
    /// Says no to a knock. [`Command::InviteUser`] says yes.
    TurnAway {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// The Matrix user ID of the one who knocks.
        user: String,
    },
    /// Has the device of the venue's account signed, for encrypted rooms.
    #[serde(rename_all = "camelCase")]
    Verify {
        /// It is used once, and not kept.
        recovery_key: String,
    },
    /// Replaces the charter of the conversation with its `band`, until the gateway next reads that from its file.
    SetCharter {
        /// The whole charter, briefs included.
        charter: Box<Charter>,
    },
    /// Answered with a [`SeatReply`](super::SeatReply).
    Seat(SeatCommand),
    /// Leaves the room of a conversation that the venue does not run from a charter. Its record stays.
    Unfollow {
        /// Its id, or the room as it was given to `follow`.
        conversation: String,
    },
    /// Forgets the signing keys of an agent and its venue. The next ones that come are trusted.
    ForgetKeys {
        /// The agent's name or id.
        of: String,
    },
    /// Takes in the record that a phone has exported. Answered with the number of entries that were `added`.
    ImportRecord(Box<super::PhoneRecord>),
    /// Hosts the charter in this YAML text from now on, across restarts.
    CreateConversation {
        /// The text, as it would stand in a charter's file.
        charter: String,
    },
    /// Stops running a conversation that was created so. Its record stays.
    CloseConversation {
        /// The `band` of its charter.
        conversation: ConversationId,
    },
    /// Cuts off and holds back every voice at the venue, across restarts, or lifts that.
    Silence {
        /// `false` lifts the silence.
        on: bool,
    },
    /// Changes what the stage shows, and who may come to it.
    SetStage(StageChange),
    /// Shows the stage in the room of the conversation on it, for watching only. Answered with its [`Link`](super::Link).
    AddWidget {
        /// Where the room's members reach the gateway. Left out, as in [`Query::Links`].
        #[serde(default)]
        address: Option<String>,
    },
    /// Ends that link, and takes the widget out of the room.
    RevokeWidget,
    /// Answered with the `text` of what a visitor has said. It asks nothing.
    Transcribe {
        /// A WAV file, in base64.
        wav: String,
    },
    /// A visitor's question to the conversation on stage. Answered with its `eventId`.
    Ask(Question),
    /// The same for a visitor who is known again by a secret key, and so is a person of their own.
    AskAs {
        /// Made up by the visitor's page, and kept there.
        key: String,
        /// Made up for each question. One that is sent again with the same is asked only once.
        #[serde(default)]
        id: Option<String>,
        /// In JSON its fields stand beside `command`.
        #[serde(flatten)]
        question: Question,
    },
    /// Replaces some notes, across restarts.
    SetNotes {
        /// In JSON, `robot` or `conversation` stands beside `command`.
        #[serde(flatten)]
        owner: NotesOwner,
        /// Text or Markdown, up to 1 MB. An empty text takes them away.
        text: String,
    },
    /// Has a robot's ghost forget all that has been said so far, and whom it has met.
    EraseMemory {
        /// The robot's id.
        agent: AgentId,
    },
}

/// A question that changes nothing. Where `conversation` is left out, the venue's first is meant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "query", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Query {
    /// Answered with a [`VenueStatus`](super::VenueStatus).
    Status,
    /// Answered with a list of [`TracedRequest`](super::TracedRequest): the open ones, or `all`.
    Requests {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// Also lists the closed ones.
        #[serde(default)]
        all: bool,
    },
    /// Answered with a list of that one request, with the event of each move.
    Trace {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// Its number, such as `R-001`.
        request: RequestId,
    },
    /// Answered with the [`Page`](super::Page) after entry `after`. If that is empty, it waits up to `wait_ms`.
    Log {
        /// Left out, the venue's first.
        #[serde(default)]
        conversation: Option<ConversationId>,
        /// The number of the last entry that the asker has. 0 reads from the start.
        #[serde(default)]
        after: u64,
        /// With 0 it answers at once.
        #[serde(default)]
        wait_ms: u64,
        /// Leaves out what this seat may not see.
        #[serde(default)]
        seat: Option<String>,
        /// Begins so many entries before the end, if that is later than `after`.
        #[serde(default)]
        last: Option<u64>,
    },
    /// Answered with the code, as a string.
    JoinCode,
    /// Answered with the pages' [`Links`](super::Links).
    Links,
    /// Answered with a list of [`ExampleCharter`](super::ExampleCharter).
    ExampleCharters,
    /// Answered with a [`Visit`](super::Visit).
    Visit,
    /// Whether the venue `transcribes`, and its `secureSite` if it serves HTTPS.
    Hearing,
    /// Answered with the whole charter of a conversation that this venue hosts.
    Charter {
        /// Its id.
        conversation: ConversationId,
    },
    /// What has become of a question that was sent with [`Command::AskAs`].
    Answer {
        /// The visitor's secret.
        key: String,
        /// What they have called the question.
        id: String,
    },
    /// Answered with the text that [`Command::SetNotes`] has set.
    Notes(NotesOwner),
    /// Answered with a [`RobotMemory`](super::RobotMemory).
    Memory {
        /// The robot's id.
        agent: AgentId,
    },
}

/// Tidies a room's alias or id, also as it stands in a matrix.to link. A link with a secret stays one.
pub fn room_name(text: &str) -> Result<String, String> {
    let tidy = RoomLink::find_in(text).map_or_else(|| vet_room_name(text), |link| Ok(link?.to_string()));
    tidy.map_err(|why| why.in_english())
}

/// It never has a link's secret.
pub(crate) fn vet_room_name(text: &str) -> Result<String, Text> {
    if let Some(link) = RoomLink::find_in(text) {
        return Ok(link?.room);
    }
    let text = text.trim();
    let name = match text.split_once("matrix.to/#/") {
        Some((_, linked)) => percent_encoding::percent_decode_str(linked).decode_utf8_lossy().into_owned(),
        None => text.to_owned(),
    };
    let is_room = (name.starts_with('#') && name.contains(':')) || (name.starts_with('!') && name.len() > 1);
    if is_room && name.len() <= 1024 && !name.contains(char::is_whitespace) {
        return Ok(name);
    }
    Err(text!("refusal-not-a-room", text = format!("{text:?}")))
}
