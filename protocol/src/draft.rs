use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Act, ContentType, ConversationEvent, ConversationId, DecisionId, Emotion, EventId, Intent, MessageKind,
    ParticipantRef, Reaction, RequestRef, Signed, Steer, check_topic, event::unix_ms, is_default, limits,
};

const DEVICE_EVENT_ID_BYTES: usize = 64;

/// An event as a device writes it. The gateway adds the sender and resolves the targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Draft {
    /// One that the agent has joined.
    pub conversation_id: ConversationId,
    /// At most 64 characters, not starting with `~` or `$`.
    pub event_id: EventId,
    /// The decision of the `turn` that this answers. Every line needs one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision_id: Option<DecisionId>,
    /// Whom it addresses, up to 16. Left out, nobody in particular.
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
    /// Left out, `inform`.
    #[serde(default)]
    pub act: Act,
    /// Left out, `text/plain`.
    #[serde(default)]
    pub content_type: ContentType,
    /// The words as a string, or other JSON as `contentType` says.
    #[serde(default)]
    pub content: Value,
    /// The face to make while it is said. Left out, `neutral`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub emotion: Option<Emotion>,
    /// An RFC 3339 time, by the gateways' clocks, after which it is not spoken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_at: Option<String>,
    /// From 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f64>,
    /// Passed on unchanged. A JWS of the type `stackchan-event` is checked, and any other value is not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signature: Option<String>,
    /// For its targets alone, which must be at this venue or one on the lane. Never spoken, and never sent to a room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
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
    /// What kind of message it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Option<Intent>,
    /// A move of the head as the line begins: `nod` or `shake`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gesture: Option<Reaction>,
    /// What the gateway has found of its `signature`. No device can set it.
    #[serde(skip)]
    pub signed: Option<Signed>,
}

/// A participant as a device may name one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name, an id, or an object with an id or a name")]
pub enum Target {
    /// A name, a seat or an id.
    NameOrId(String),
    /// An object with an id, such as a whole participant.
    WithId {
        /// As in an event's `sender`.
        id: String,
    },
    /// An object with a name and no id.
    WithName {
        /// A name or a seat.
        name: String,
    },
}

impl Target {
    /// The name or the id, whichever was given.
    pub fn as_str(&self) -> &str {
        let (Self::NameOrId(text) | Self::WithId { id: text } | Self::WithName { name: text }) = self;
        text
    }
}

impl Draft {
    /// A draft with no targets. A string or null is `text/plain`, anything else `application/json`.
    pub fn new(conversation_id: ConversationId, event_id: EventId, act: Act, content: Value) -> Self {
        Self {
            conversation_id,
            event_id,
            decision_id: None,
            targets: Vec::new(),
            act,
            content_type: if content.is_string() || content.is_null() { ContentType::Text } else { ContentType::Json },
            content,
            emotion: None,
            expires_at: None,
            confidence: None,
            signature: None,
            private: false,
            expires_in_ms: None,
            topic: None,
            steer: None,
            request: None,
            message_kind: None,
            intent: None,
            gesture: None,
            signed: None,
        }
    }

    /// The event that it becomes. `targets` are its own, resolved by the caller.
    pub fn into_event(self, sender: ParticipantRef, targets: Vec<ParticipantRef>) -> ConversationEvent {
        ConversationEvent {
            decision_id: self.decision_id,
            targets,
            content_type: self.content_type,
            emotion: self.emotion,
            expires_at: self.expires_at,
            confidence: self.confidence,
            signature: self.signature,
            private: self.private,
            expires_in_ms: self.expires_in_ms,
            topic: self.topic,
            steer: self.steer,
            request: self.request,
            message_kind: self.message_kind,
            intent: self.intent,
            gesture: self.gesture,
            signed: self.signed,
            ..ConversationEvent::new(self.conversation_id, self.event_id, sender, self.act, self.content)
        }
    }

    /// Whether this is `event` sent again, rather than something else under its id.
    pub fn repeats(&self, event: &ConversationEvent) -> bool {
        if event.cut_short {
            // Its author may not know yet that the line has been closed.
            return self.event_id == event.event_id && self.decision_id == event.decision_id;
        }
        self.event_id == event.event_id
            && (self.decision_id == event.decision_id || self.decision_id == event.call_id || self.act == Act::Reaction)
            && (self.act, self.intent) == (event.act, event.intent)
            && self.content_type == event.content_type
            && self.content == event.content
            && (self.steer, self.emotion, self.confidence) == (event.steer, event.emotion, event.confidence)
            && (event.request.is_some() || (self.private, self.targets.len()) == (event.private, event.targets.len()))
            && self.request.as_ref().is_none_or(|request| event.request.as_ref().is_some_and(|r| request.repeats(r)))
    }

    /// Checks the rules that the types do not express.
    pub fn validate(&self) -> Result<(), String> {
        let id = self.event_id.as_str();
        if id.len() > DEVICE_EVENT_ID_BYTES || id.starts_with(['~', '$']) {
            return Err(format!(
                "eventId must be at most {DEVICE_EVENT_ID_BYTES} characters, not starting with ~ or $"
            ));
        }
        if self.targets.len() > limits::TARGETS {
            return Err(format!("an event has at most {} targets", limits::TARGETS));
        }
        if self.confidence.is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
            return Err("confidence must be from 0 to 1".to_owned());
        }
        if self.private && (self.targets.is_empty() || self.decision_id.is_some()) {
            return Err("a private event needs targets, and takes no decisionId since it is not a turn".to_owned());
        }
        if self.expires_at.as_deref().is_some_and(|time| unix_ms(time).is_none()) {
            return Err("expiresAt must be a time such as 2027-01-09T12:00:00+09:00".to_owned());
        }
        if self.expires_in_ms.is_some_and(|millis| millis > limits::LONGEST_MS) {
            return Err(format!("expiresInMs is at most {}", limits::LONGEST_MS));
        }
        if matches!(self.steer, Some(Steer::Next | Steer::Mute | Steer::Unmute)) && self.targets.is_empty() {
            return Err("this steer needs a target".to_owned());
        }
        if self.private && self.topic.is_some() {
            return Err("a topic is public, so a private event cannot set one".to_owned());
        }
        let does_more =
            self.topic.is_some() || self.steer.is_some() || self.request.is_some() || self.message_kind.is_some();
        if does_more && matches!(self.act, Act::Reaction | Act::Leave) {
            return Err("a reaction or a leave takes no topic, steer, request or messageKind".to_owned());
        }
        if let Some(topic) = &self.topic {
            check_topic(topic)?;
        }
        if let Some(request) = &self.request {
            request.validate()?;
        }
        self.content_type.check(&self.content)?;
        self.check_content_for_act()
    }

    /// What the start of a line does cannot be taken back, so it may only say something.
    pub(crate) fn validate_as_partial(&self) -> Result<(), String> {
        self.validate()?;
        let is_spoken = !matches!(self.act, Act::Refuse | Act::Failure | Act::Reaction | Act::Leave);
        let does_more = self.topic.is_some() || self.steer.is_some() || self.request.is_some() || self.intent.is_some();
        if self.decision_id.is_none() || !is_spoken || !self.content.is_string() || does_more {
            return Err(
                "a partial is text for a turn: it needs a decisionId, and takes no topic, steer, request or intent"
                    .to_owned(),
            );
        }
        Ok(())
    }

    fn check_content_for_act(&self) -> Result<(), String> {
        if self.content_type != ContentType::Text {
            return Ok(());
        }
        let is_blank = self.content.as_str().is_none_or(|text| text.trim().is_empty());
        match self.act {
            Act::Reaction => {
                Reaction::deserialize(&self.content).map(drop).map_err(|why| format!("a reaction's content: {why}"))
            }
            Act::Inform | Act::Request if is_blank && self.steer.is_none() && self.request.is_none() => {
                Err("content is empty; to pass a turn, send the act \"refuse\"".to_owned())
            }
            _ => Ok(()),
        }
    }
}

impl ContentType {
    /// Checks that `content` has the shape of this type.
    pub fn check(self, content: &Value) -> Result<(), String> {
        match self {
            Self::Text if !content.is_string() && !content.is_null() => {
                Err("text/plain content must be a string; for other JSON set contentType to application/json".into())
            }
            Self::Text if content.as_str().is_some_and(|text| text.contains('\0')) => {
                Err("text must not contain the NUL character".into())
            }
            Self::AudioRef if !content.get("url").is_some_and(Value::is_string) => {
                Err("audio/ref content must be an object with a url".into())
            }
            _ if depth(content) > limits::CONTENT_DEPTH => {
                Err(format!("content is nested more than {} levels deep", limits::CONTENT_DEPTH))
            }
            _ => Ok(()),
        }
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
