use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

use crate::{
    ConversationId, DecisionId, Emotion, EventId, MessageKind, PROTOCOL_VERSION, ParticipantId, ParticipantRef,
    RequestRef, is_default,
};

/// Something that a participant said or did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConversationEvent {
    pub protocol_version: String,
    pub conversation_id: ConversationId,
    pub event_id: EventId,
    /// The event before this one in the record of the venue that it came from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub previous_event_id: Option<EventId>,
    /// The decision whose turn this event ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision_id: Option<DecisionId>,
    pub sender: ParticipantRef,
    pub targets: Vec<ParticipantRef>,
    pub act: Act,
    pub content_type: ContentType,
    pub content: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub emotion: Option<Emotion>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_at: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f64>,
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
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Act {
    Hello,
    Invite,
    Request,
    #[default]
    Inform,
    Propose,
    Agree,
    Refuse,
    Failure,
    HostPrompt,
    Handoff,
    Reaction,
    Leave,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ContentType {
    #[default]
    #[serde(rename = "text/plain")]
    Text,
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
    Next,
    Mute,
    Unmute,
    Pause,
    Start,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Intent {
    Note,
    Question,
    Answer,
    /// In a line of a judge or a facilitator, it ends the conversation.
    Result,
}

/// Tells an event from all others: an event id is unique only among those of one sender.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventKey {
    pub sender: ParticipantId,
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
        }
    }

    pub fn key(&self) -> EventKey {
        EventKey { sender: self.sender.id.clone(), event_id: self.event_id.clone() }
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

    pub fn is_line(&self) -> bool {
        self.spoken_text().is_some()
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
    }

    /// Its `expiresAt` in milliseconds since 1970, if that is a valid time.
    pub fn expires_at_unix_ms(&self) -> Option<u64> {
        unix_ms(self.expires_at.as_deref()?)
    }

    /// Its sender, or the person for whom the host has made this move in a request.
    pub fn speaker(&self) -> &ParticipantRef {
        self.request.as_ref().and_then(|request| request.by.as_ref()).unwrap_or(&self.sender)
    }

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
