use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

use crate::{
    CancelReason, ConversationId, DecisionId, Emotion, EventId, MessageKind, PROTOCOL_VERSION, ParticipantId,
    ParticipantKind, ParticipantRef, Reaction, RequestRef, Signed, is_default,
};

/// Something that a participant said or did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConversationEvent {
    /// That of the gateway that it came from.
    pub protocol_version: String,
    /// The conversation, by this venue's name for it.
    pub conversation_id: ConversationId,
    /// Unique only among the events of its sender.
    pub event_id: EventId,
    /// The event before this one in the record of the venue that it came from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub previous_event_id: Option<EventId>,
    /// The decision whose turn this event ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision_id: Option<DecisionId>,
    /// Set by the gateway, never by the device.
    pub sender: ParticipantRef,
    /// Whom it addresses. Empty for nobody in particular.
    pub targets: Vec<ParticipantRef>,
    /// What the sender does by it.
    pub act: Act,
    /// How to read `content`.
    pub content_type: ContentType,
    /// The words as a string, or other JSON as `contentType` says.
    pub content: Value,
    /// The face that goes with it. Left out, `neutral`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub emotion: Option<Emotion>,
    /// An RFC 3339 time, by the gateways' clocks, after which it is not spoken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_at: Option<String>,
    /// How sure the sender is, from 0 to 1. Among bids the highest wins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f64>,
    /// The sender's, passed on unchanged. A JWS of the type `stackchan-event` is checked, and any other value is not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signature: Option<String>,
    /// Like `expiresAt`, for a device with no clock: counted from when the event was sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_in_ms: Option<u64>,
    /// The topic that a `handoff`, or a moderator, passes on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub topic: Option<String>,
    /// What a hosting or moderating seat tells the host to do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steer: Option<Steer>,
    /// The request that this opens or moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub request: Option<RequestRef>,
    /// Marks a written message, which needs no floor. The gateway sets it for requests and their moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message_kind: Option<MessageKind>,
    /// What kind of message its sender says that it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Option<Intent>,
    /// The host's call that this bid, or this refusal to bid, answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub call_id: Option<DecisionId>,
    /// How old it was when it reached this venue. Left out when that is not known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub age_ms: Option<u64>,
    /// For its targets alone. Never spoken, and never sent to a room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
    /// A status message of the host. Never spoken or answered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notice: bool,
    /// It was spoken before the gateway could check it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unscreened: bool,
    /// It came too late to be spoken or answered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: bool,
    /// It came after the end of the conversation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
    /// Its content was cut to fit the receiver's `maxFrameBytes`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// It has been deleted, and its content with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redacted: bool,
    /// A move of the head that goes with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gesture: Option<Reaction>,
    /// The people's lines that it answers, as its decision has them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answers: Vec<EventId>,
    /// The line that a person has replied to with this one. Its speaker is among the targets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quotes: Option<EventId>,
    /// Tells one of a venue's visitors from the others, whose `sender.id` is the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visitor: Option<String>,
    /// It was closed before its author had finished it, and holds what was said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_short: bool,
    /// In a notice: a line was not said to its end at this venue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interruption: Option<Interruption>,
    /// It comes with a picture, which only the gateway's own ghosts can be shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_picture: bool,
    /// In a notice: its content is what was heard in this voice message of its first target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transcribes: Option<EventId>,
    /// Between a gateway and a room: it corrects this earlier event of its sender.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<EventId>,
    /// In a notice that only the venue's record has: what an operator or a moderator has done, such as `mute`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deed: Option<String>,
    /// Between venues, and in the record: the JWS of the gateway that the agent is at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub venue_signature: Option<String>,
    /// What this venue has found of its signatures. Devices are told only of `robot` and `wrong`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signed: Option<Signed>,
}

/// How far a line got.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Interruption {
    /// Whose line it is.
    pub sender_id: ParticipantId,
    /// With `senderId`, it names the line.
    pub event_id: EventId,
    /// How many characters of its words were said, without markup.
    pub said_chars: usize,
    /// Why the rest was not.
    pub reason: CancelReason,
}

impl Interruption {
    /// Of this line, only `said` was said.
    pub fn new(line: EventKey, said: &str, reason: CancelReason) -> Self {
        Self { sender_id: line.sender, event_id: line.event_id, said_chars: said.chars().count(), reason }
    }

    /// Whether it is about this line.
    pub fn is_of(&self, line: &ConversationEvent) -> bool {
        self.event_id == line.event_id && self.sender_id == line.sender.id
    }
}

/// What a participant does by an event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Act {
    /// Greets.
    Hello,
    /// Asks its target to speak next. With the JSON `{"agent":ID}` it has a device invited.
    Invite,
    /// Asks for something. Outside a turn, and with a target, it opens a numbered request.
    Request,
    /// Says something: an ordinary line.
    #[default]
    Inform,
    /// Suggests something. In answer to a `call` it is a bid.
    Propose,
    /// Says yes. In a request it approves.
    Agree,
    /// Passes a turn or a `call`, or rejects a request. Never spoken.
    Refuse,
    /// Says that something broke, and passes the turn. Never spoken.
    Failure,
    /// Leads the talk. Only the host, a hosting seat or a moderator's may send it.
    HostPrompt,
    /// Passes the floor, or a request, to its target. With a `topic` it changes the topic.
    Handoff,
    /// Reacts without speaking. Its content is an emotion, `nod`, `shake` or `look`.
    Reaction,
    /// Gives up the agent's place at once. It needs no turn.
    Leave,
}

/// The shape of an event's `content`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ContentType {
    /// A string, or null for none.
    #[default]
    #[serde(rename = "text/plain")]
    Text,
    /// Any JSON, nested up to 32 levels. Never spoken.
    #[serde(rename = "application/json")]
    Json,
    /// An object with a `url`, and the `transcript` if there is one.
    #[serde(rename = "audio/ref")]
    AudioRef,
}

/// `next`, `mute` and `unmute` apply to the event's first target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Steer {
    /// Gives the target the next turn.
    Next,
    /// Gives the target no more turns.
    Mute,
    /// Lifts a mute, unless a person has set it.
    Unmute,
    /// Gives nobody a turn until `start`.
    Pause,
    /// Lifts a pause, unless a person has set it.
    Start,
    /// Ends the talk. What has been released is still said.
    End,
}

/// What kind of message its sender says that an event is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Intent {
    /// A remark.
    Note,
    /// The host takes it as a question, however it is worded.
    Question,
    /// A reply to a question.
    Answer,
    /// In a line of a judge or a facilitator, it ends the conversation.
    Result,
}

/// Tells an event from all others: an event id is unique only among those of one sender.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventKey {
    /// Whose event it is.
    pub sender: ParticipantId,
    /// The id that its sender gave it.
    pub event_id: EventId,
}

impl ConversationEvent {
    /// An event for everyone. A string is `text/plain`, anything else `application/json`.
    pub fn new(
        conversation_id: ConversationId,
        event_id: EventId,
        sender: ParticipantRef,
        act: Act,
        content: Value,
    ) -> Self {
        Self {
            protocol_version: PROTOCOL_VERSION.to_owned(),
            conversation_id,
            event_id,
            previous_event_id: None,
            decision_id: None,
            sender,
            targets: Vec::new(),
            act,
            content_type: if content.is_string() { ContentType::Text } else { ContentType::Json },
            content,
            emotion: None,
            expires_at: None,
            confidence: None,
            signature: None,
            expires_in_ms: None,
            topic: None,
            steer: None,
            request: None,
            message_kind: None,
            intent: None,
            call_id: None,
            age_ms: None,
            private: false,
            notice: false,
            unscreened: false,
            history: false,
            late: false,
            truncated: false,
            redacted: false,
            gesture: None,
            answers: Vec::new(),
            quotes: None,
            visitor: None,
            cut_short: false,
            interruption: None,
            has_picture: false,
            transcribes: None,
            replaces: None,
            deed: None,
            venue_signature: None,
            signed: None,
        }
    }

    /// What tells it from every other event of its conversation.
    pub fn key(&self) -> EventKey {
        EventKey { sender: self.sender.id.clone(), event_id: self.event_id.clone() }
    }

    /// Whether both have one author. People with no account share an id, so more than that must agree.
    pub fn has_sender_of(&self, other: &Self) -> bool {
        self.sender == other.sender && self.visitor == other.visitor
    }

    /// Its words, whether or not they are for saying aloud.
    pub fn text(&self) -> Option<&str> {
        let text = match self.content_type {
            ContentType::Text => self.content.as_str(),
            ContentType::AudioRef => self.content.get("transcript").and_then(Value::as_str),
            ContentType::Json => None,
        };
        text.filter(|text| !text.trim().is_empty())
    }

    /// What it says aloud. An event that has this is a line.
    pub fn spoken_text(&self) -> Option<&str> {
        let is_written = self.decision_id.is_none() && (self.act == Act::Propose || self.message_kind.is_some());
        let is_silent_act = matches!(self.act, Act::Refuse | Act::Failure | Act::Reaction | Act::Leave);
        if self.private || self.notice || is_written || is_silent_act {
            return None;
        }
        self.text()
    }

    /// For a `failure` that a gateway has made in an agent's name: why the turn was ended.
    pub fn failure_reason(&self) -> Option<CancelReason> {
        if self.act != Act::Failure {
            return None;
        }
        CancelReason::deserialize(self.content.get("reason")?).ok()
    }

    /// Whether it has something to say aloud.
    pub fn is_line(&self) -> bool {
        self.spoken_text().is_some()
    }

    /// Whether a person has meant it for other people alone. No robot then answers it.
    pub fn is_between_people(&self) -> bool {
        let is_a_person = |named: &ParticipantRef| named.kind == ParticipantKind::Person;
        is_a_person(&self.sender)
            && self.targets.iter().all(is_a_person)
            && self.targets.iter().any(|target| *target != self.sender)
    }

    /// Whether a reader of the talk would miss it. Passes, bids, receipts and reactions are only its machinery.
    pub fn is_a_message(&self) -> bool {
        if let Some(request) = &self.request {
            return request.action != Some(crate::RequestMove::Receive);
        }
        let is_machinery =
            matches!(self.act, Act::Refuse | Act::Failure | Act::Reaction | Act::Leave) || self.call_id.is_some();
        !is_machinery && (self.text().is_some() || (self.content_type != ContentType::Text && !self.content.is_null()))
    }

    /// Takes out what was said, and leaves who said it and when.
    pub fn redact(&mut self) {
        self.content_type = ContentType::Text;
        self.content = "".into();
        self.redacted = true;
        self.topic = None;
        self.signature = None;
        self.venue_signature = None;
        self.signed = None;
        self.has_picture = false;
    }

    /// Its `expiresAt` in milliseconds since 1970, if that is a valid time.
    pub fn expires_at_unix_ms(&self) -> Option<u64> {
        unix_ms(self.expires_at.as_deref()?)
    }

    /// Its sender, or the person for whom the host has made this move in a request.
    pub fn speaker(&self) -> &ParticipantRef {
        self.request.as_ref().and_then(|request| request.by.as_ref()).unwrap_or(&self.sender)
    }

    /// Whether the participant is among its targets. An event with none is for nobody.
    pub fn is_for(&self, participant: &ParticipantId) -> bool {
        self.targets.iter().any(|target| target.id == *participant)
    }

    /// An upper bound of its size in a room, where the text is repeated as the message's body, free JSON is wrapped
    /// in a string, and each participant's id grows to a full address.
    pub fn room_bytes(&self) -> usize {
        const ADDRESS_BYTES: usize = 330;
        const WRAPPING_BYTES: usize = 512;
        let rewrapping = match self.content_type {
            ContentType::Text => 0,
            _ => encoded_len(&self.content.to_string()) - encoded_len(&self.content),
        };
        encoded_len(self)
            + rewrapping
            + self.text().map_or(0, |text| encoded_len(&text))
            + ADDRESS_BYTES * (1 + 2 * self.targets.len())
            + WRAPPING_BYTES
    }
}

pub(crate) fn unix_ms(rfc3339: &str) -> Option<u64> {
    let time = OffsetDateTime::parse(rfc3339, &Rfc3339).ok()?;
    Some((time.unix_timestamp_nanos() / 1_000_000).try_into().unwrap_or(0))
}

fn encoded_len(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).expect("events have only string keys").len()
}
