use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    ConversationId, Draft, ErrorCode, PROTOCOL_VERSION, PlayId, ProtocolError, Shake, StackChanAgentCard, is_default,
    limits, shorten,
};

/// A frame from a device to the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum DeviceFrame {
    /// The first frame, within 10 s of connecting. Answered with `welcome` or `pending`.
    Hello(Box<Hello>),
    /// Accepts an `invite`, or asks for a place without one. Answered with `joined`.
    Join(Join),
    /// Says or does something. Answered with one of `ack`, `cancel` and `error`.
    Event {
        /// A line in it is a draft: do not say it before `play`.
        event: Box<Draft>,
    },
    /// The whole sentences that a turn's line has so far, so that they can be said while the rest is written.
    /// The `event` with the same `eventId` ends it. It has no answer of its own, unless that is an error.
    Partial {
        /// Its `content` begins with that of the last `partial`.
        event: Box<Draft>,
    },
    /// The sound of a `play` has ended, or could not be made.
    Played(Played),
    /// The sound is made, or cannot be.
    Prepared {
        /// Copied from the `prepare`.
        prepare_id: PlayId,
    },
    /// A bystander has begun to speak. The robots wait for `heard`.
    Hearing,
    /// Passes on a bystander's words. It has no answer, unless that is an error.
    Heard(Heard),
    /// Asks for the next free turn.
    RaiseHand {
        /// One that the agent has joined.
        conversation_id: ConversationId,
    },
    /// Asks for `pong`, for a device whose library hides WebSocket pings.
    Ping,
    /// The device has been shaken. Answered with `met` or `notMet`, about 3 s later.
    Shake(Shake),
}

/// Who a device is, and its proof.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hello {
    /// Any `1.x` is accepted.
    pub protocol_version: String,
    /// Random for each boot. It comes back in `welcome`.
    #[serde(default)]
    pub session_nonce: String,
    /// Chosen by the device, and the same ever after.
    pub secret: String,
    /// Admits a new `agentId` at once. Without it, a new device waits for the operator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub join_code: Option<String>,
    /// Its name, and what it can do.
    pub card: StackChanAgentCard,
}

/// Asks for a place in a conversation. Repeating it is harmless.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Join {
    /// Usually copied from the `invite`.
    pub conversation_id: ConversationId,
    /// The seat to take, where the conversation has seats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
}

/// A shell's answer to `play`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Played {
    /// Copied from the `play`.
    pub play_id: PlayId,
    /// Why the line could not be said, if it could not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<String>,
}

/// What a bystander has said aloud.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Heard {
    /// Left out, the first in which the device has a place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation_id: Option<ConversationId>,
    /// Empty, if it was only noise.
    pub text: String,
    /// How long ago the sentence ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub age_ms: Option<u64>,
}

impl DeviceFrame {
    /// Reads and validates one text frame. The error is ready to send back.
    pub fn parse(text: &str) -> Result<Self, ProtocolError> {
        if text.len() > limits::FRAME_BYTES {
            let message = format!("the frame has {} bytes, and the limit is {}", text.len(), limits::FRAME_BYTES);
            let error = ProtocolError::new(ErrorCode::FrameTooLarge, message);
            return Err(with_event_ids(error, &serde_json::from_str(text).unwrap_or_default()));
        }
        let frame: Value = serde_json::from_str(text)
            .map_err(|why| ProtocolError::new(ErrorCode::BadJson, format!("the frame is not valid JSON: {why}")))?;
        Self::from_value(&frame).map_err(|error| with_event_ids(error, &frame))
    }

    /// The text to send over the socket.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("frames have only string keys")
    }

    fn from_value(frame: &Value) -> Result<Self, ProtocolError> {
        match frame.get("type").and_then(Value::as_str) {
            Some("hello") => Hello::from_value(frame).map(|hello| Self::Hello(Box::new(hello))),
            Some("join") => read_as("join", frame).map(Self::Join),
            Some("played") => read_as("played", frame).map(Self::Played),
            Some("ping") => Ok(Self::Ping),
            Some("shake") => {
                let shake: Shake = read_as("shake", frame)?;
                shake.validate().map_err(bad_frame)?;
                Ok(Self::Shake(shake))
            }
            Some("prepared") => {
                read_as("prepareId", &frame["prepareId"]).map(|prepare_id| Self::Prepared { prepare_id })
            }
            Some("hearing") => Ok(Self::Hearing),
            Some("heard") => match read_as::<Heard>("heard", frame)? {
                heard if heard.text.chars().count() <= limits::HEARD_CHARS => Ok(Self::Heard(heard)),
                _ => Err(bad_frame(format!("the text of heard has at most {} characters", limits::HEARD_CHARS))),
            },
            Some("raiseHand") => read_as("conversationId", &frame["conversationId"])
                .map(|conversation_id| Self::RaiseHand { conversation_id }),
            Some("event") => {
                let event = frame.get("event").ok_or_else(|| bad_frame("an event frame needs the field \"event\""))?;
                let draft: Draft = read_as("event", event)?;
                draft.validate().map_err(bad_frame)?;
                Ok(Self::Event { event: Box::new(draft) })
            }
            Some("partial") => {
                let draft: Draft = read_as("event", &frame["event"])?;
                draft.validate_as_partial().map_err(bad_frame)?;
                Ok(Self::Partial { event: Box::new(draft) })
            }
            Some(other) => Err(ProtocolError::new(
                ErrorCode::UnknownType,
                format!(
                    "the type {:?} is unknown; use hello, join, event, partial, played, prepared, hearing, heard, raiseHand, shake or ping",
                    shorten(other, 40)
                ),
            )),
            None => Err(bad_frame("a frame must be a JSON object with a string \"type\"")),
        }
    }
}

impl Hello {
    /// A hello in this version of the protocol.
    pub fn new(card: StackChanAgentCard, session_nonce: String, secret: String, join_code: Option<String>) -> Self {
        Self { protocol_version: PROTOCOL_VERSION.to_owned(), session_nonce, secret, join_code, card }
    }

    fn from_value(frame: &Value) -> Result<Self, ProtocolError> {
        // The version comes first, because another version may have other fields.
        let version = &frame["protocolVersion"];
        if version.as_str().and_then(|version| version.split('.').next()) != Some("1") {
            let version = version.to_string();
            let message =
                format!("protocolVersion is {}, and this gateway speaks \"{PROTOCOL_VERSION}\"", shorten(&version, 40));
            return Err(ProtocolError::new(ErrorCode::UnsupportedVersion, message));
        }
        // Checked by hand, since the parser's own message would quote the value.
        for field in ["secret", "joinCode", "sessionNonce"] {
            let value = &frame[field];
            if !value.is_null() && value.as_str().is_none_or(|text| text.len() > limits::SECRET_BYTES) {
                return Err(bad_frame(format!("{field} must be a string of at most {} bytes", limits::SECRET_BYTES)));
            }
        }
        let hello: Self = read_as("hello", frame)?;
        if hello.secret.is_empty() {
            return Err(bad_frame("secret must not be empty"));
        }
        hello.card.validate().map_err(bad_frame)?;
        Ok(hello)
    }
}

impl fmt::Debug for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hello").field("card", &self.card).finish_non_exhaustive()
    }
}

fn read_as<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T, ProtocolError> {
    serde_path_to_error::deserialize(value).map_err(|why| bad_frame(format!("in {what}: {why}")))
}

fn bad_frame(message: impl AsRef<str>) -> ProtocolError {
    ProtocolError::new(ErrorCode::BadFrame, shorten(message.as_ref(), 300))
}

/// A device that waits for the answer to an event must be able to tell that this is it.
fn with_event_ids(mut error: ProtocolError, frame: &Value) -> ProtocolError {
    error.event_id = frame["event"]["eventId"].as_str().and_then(|id| id.parse().ok());
    error.conversation_id = frame["event"]["conversationId"].as_str().and_then(|id| id.parse().ok());
    error
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn hello(patch: Value) -> String {
        let mut frame = json!({"type": "hello", "protocolVersion": "1.0", "secret": "hunter2",
            "card": {"agentId": "midori", "displayName": "みどり"}});
        frame.as_object_mut().unwrap().extend(patch.as_object().unwrap().clone());
        frame.to_string()
    }

    fn event(patch: Value) -> String {
        let mut event = json!({"conversationId": "lobby", "eventId": "a-1", "content": "hi"});
        event.as_object_mut().unwrap().extend(patch.as_object().unwrap().clone());
        json!({"type": "event", "event": event}).to_string()
    }

    #[test]
    fn newer_minor_versions_and_unknown_fields_pass() {
        let frame = DeviceFrame::parse(&hello(json!({"protocolVersion": "1.7", "battery": 80}))).unwrap();
        assert!(!format!("{frame:?}").contains("hunter2"));
    }

    #[test]
    fn each_mistake_has_its_code_and_names_its_cause() {
        let deep = (0..40).fold(json!(1), |inner, _| json!([inner]));
        let cases = [
            ("{\"type\":".to_owned(), ErrorCode::BadJson, "not valid JSON"),
            ("[".repeat(5000), ErrorCode::BadJson, "recursion limit"),
            ("[1]".to_owned(), ErrorCode::BadFrame, "\"type\""),
            (r#"{"type":"dance"}"#.to_owned(), ErrorCode::UnknownType, "dance"),
            (hello(json!({"protocolVersion": "2.0", "card": 1})), ErrorCode::UnsupportedVersion, "2.0"),
            (hello(json!({"protocolVersion": "10"})), ErrorCode::UnsupportedVersion, "10"),
            (hello(json!({"secret": 987654})), ErrorCode::BadFrame, "secret must be a string"),
            (hello(json!({"card": {"agentId": "a b", "displayName": "x"}})), ErrorCode::BadFrame, "card.agentId"),
            (hello(json!({"card": {"agentId": "a"}})), ErrorCode::BadFrame, "displayName"),
            (json!({"type": "heard", "text": "あ".repeat(501)}).to_string(), ErrorCode::BadFrame, "500 characters"),
            (
                event(json!({})).replace("\"type\":\"event\"", "\"type\":\"partial\""),
                ErrorCode::BadFrame,
                "needs a decisionId",
            ),
            (json!({"type": "shake", "samples": [1, 2]}).to_string(), ErrorCode::BadFrame, "intervalMs"),
            (json!({"type": "shake", "ageMs": 5001}).to_string(), ErrorCode::BadFrame, "ageMs"),
            (event(json!({"act": "sing"})), ErrorCode::BadFrame, "sing"),
            (event(json!({"content": " "})), ErrorCode::BadFrame, "refuse"),
            (event(json!({"confidence": 2})), ErrorCode::BadFrame, "confidence"),
            (event(json!({"act": "reaction"})), ErrorCode::BadFrame, "nod"),
            (event(json!({"private": true, "targets": ["b"], "topic": "t"})), ErrorCode::BadFrame, "topic is public"),
            (event(json!({"act": "leave", "steer": "end"})), ErrorCode::BadFrame, "takes no topic"),
            (event(json!({"private": true})), ErrorCode::BadFrame, "targets"),
            (event(json!({"contentType": "application/json", "content": deep})), ErrorCode::BadFrame, "nested"),
            (event(json!({"content": "x".repeat(70_000)})), ErrorCode::FrameTooLarge, "65536"),
        ];
        for (text, code, cause) in cases {
            let error = DeviceFrame::parse(&text).unwrap_err();
            assert_eq!(error.code, code, "{error}");
            assert!(error.message.contains(cause), "{error}");
            assert_eq!(error.event_id.is_some(), text.contains("eventId"), "{error}");
        }
    }
}
