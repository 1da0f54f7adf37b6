use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    CapabilityGrant, ContentType, ConversationEvent, ConversationId, ConversationStateSummary, DecisionId, Emotion,
    EventId, HostDecision, HostRuntime, HostType, ParticipantId, ParticipantRef, Phase, PlayId, ProtocolError,
    Reaction, RequestId, RequestState, is_default, shorten,
};

/// A frame from the gateway to a device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum GatewayFrame {
    Welcome {
        session_nonce: String,
        you: ParticipantRef,
    },
    /// The device waits for the operator to admit it.
    Pending,
    Invite(Invite),
    Joined(Joined),
    /// Who is there, the topic or the phase has changed.
    Summary {
        conversation_id: ConversationId,
        phase: Phase,
        summary: ConversationStateSummary,
    },
    Event {
        event: Box<ConversationEvent>,
    },
    Turn(Box<Turn>),
    /// The event is released and on disk.
    Ack {
        conversation_id: ConversationId,
        event_id: EventId,
        /// The request that it opened or moved.
        #[serde(default, skip_serializing_if = "is_default")]
        request_id: Option<RequestId>,
        #[serde(default, skip_serializing_if = "is_default")]
        request_state: Option<RequestState>,
    },
    /// The host asks who can answer. Send `propose` with a `confidence`, or `refuse`.
    Call {
        conversation_id: ConversationId,
        decision_id: DecisionId,
        timeout_ms: u64,
        question: Box<ConversationEvent>,
    },
    /// The agent's grant has been changed.
    Grant {
        conversation_id: ConversationId,
        capability_grant: CapabilityGrant,
    },
    /// An event has been deleted. Forget its text, and stop showing it.
    Redact {
        conversation_id: ConversationId,
        event_id: EventId,
        sender_id: ParticipantId,
    },
    Prepare(Prepare),
    Play(Play),
    /// Whether any robot of the venue is speaking. A microphone must be ignored while one is.
    Sounding {
        sounding: bool,
    },
    React(React),
    Cancel(Cancel),
    Error(ProtocolError),
    Pong,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invite {
    pub conversation_id: ConversationId,
    pub host_hint: HostHint,
    pub requested_role: String,
    /// The seat that is meant for this agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    pub capability_grant: CapabilityGrant,
    pub expires_at: String,
    pub expires_in_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostHint {
    pub host_type: HostType,
    pub host_runtime: HostRuntime,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Joined {
    pub conversation_id: ConversationId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    pub capability_grant: CapabilityGrant,
    /// The purpose, the rules and this seat's brief, as text for a prompt.
    pub briefing: String,
    pub phase: Phase,
    pub summary: ConversationStateSummary,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub conversation_id: ConversationId,
    /// How long is left to answer.
    pub timeout_ms: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply_to: Option<ConversationEvent>,
    pub decision: HostDecision,
}

/// A `play` with this text may follow. Make its sound, and neither say nor show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prepare {
    pub conversation_id: ConversationId,
    pub prepare_id: PlayId,
    pub text: String,
    pub emotion: Emotion,
    pub speaker: ParticipantRef,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Play {
    pub conversation_id: ConversationId,
    pub play_id: PlayId,
    pub text: String,
    pub emotion: Emotion,
    /// Whose line it is: not always the shell's own.
    pub speaker: ParticipantRef,
    /// For a ghost that speaks as it answers: do not say it again, but send `played` when it is over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub already_sounding: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct React {
    pub conversation_id: ConversationId,
    pub reaction: Reaction,
    pub toward: ParticipantRef,
    /// Where to turn the head: 0 is straight ahead, and positive is the robot's own left.
    pub yaw_degrees: i16,
}

/// Withdraws a turn (`decisionId`) or a `play` (`playId`).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cancel {
    pub conversation_id: ConversationId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision_id: Option<DecisionId>,
    /// The draft that is dropped, if the gateway has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub event_id: Option<EventId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub play_id: Option<PlayId>,
    pub reason: CancelReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CancelReason {
    PersonSpoke,
    NewerDecision,
    Timeout,
    Disconnected,
    Restarted,
    Stopped,
    Skipped,
    Muted,
    Left,
    Ended,
    Safety,
    Expired,
    Redacted,
}

impl GatewayFrame {
    pub fn ack(event: &ConversationEvent) -> Self {
        let (request_id, request_state) =
            event.request.as_ref().map_or((None, None), |request| (request.id.clone(), request.state));
        Self::Ack {
            conversation_id: event.conversation_id.clone(),
            event_id: event.event_id.clone(),
            request_id,
            request_state,
        }
    }

    /// The frame as JSON, with its text cut until it fits `max_bytes`. Ids are never cut.
    pub fn to_json_within(&self, max_bytes: usize) -> String {
        let mut json = self.to_json();
        let mut text_chars = max_bytes / 2;
        while json.len() > max_bytes && text_chars > 0 {
            let mut smaller = self.clone();
            smaller.cut(text_chars);
            json = smaller.to_json();
            text_chars = text_chars * 3 / 4;
        }
        json
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("frames have only string keys")
    }

    fn cut(&mut self, chars: usize) {
        // A listed participant takes about as much room as this many characters of text.
        let listed = chars / 48;
        match self {
            Self::Event { event } | Self::Call { question: event, .. } => cut_event(event, chars, listed),
            Self::Play(Play { text, .. }) | Self::Prepare(Prepare { text, .. }) => cut_text(text, chars),
            Self::Error(error) => cut_text(&mut error.message, chars),
            Self::Summary { summary, .. } => cut_summary(summary, chars, listed),
            Self::Joined(joined) => {
                cut_text(&mut joined.briefing, chars);
                cut_summary(&mut joined.summary, chars, listed);
            }
            Self::Turn(turn) => {
                let decision = &mut turn.decision;
                decision.non_speaking_reactions.clear();
                decision.target_participants.truncate(listed);
                decision.answers.truncate(listed.max(1));
                decision.topic.iter_mut().chain(&mut decision.visible_utterance).for_each(|text| cut_text(text, chars));
                if let Some(event) = &mut turn.reply_to {
                    cut_event(event, chars, listed);
                }
            }
            _ => {}
        }
    }
}

fn cut_text(text: &mut String, chars: usize) {
    *text = shorten(text, chars).into_owned();
}

fn cut_summary(summary: &mut ConversationStateSummary, chars: usize, listed: usize) {
    summary.active_participants.truncate(listed);
    summary.safety_notes.truncate(listed);
    let texts = summary.current_topic.iter_mut().chain(&mut summary.unresolved_question);
    texts.chain(&mut summary.safety_notes).for_each(|text| cut_text(text, chars));
}

fn cut_event(event: &mut ConversationEvent, chars: usize, listed: usize) {
    let whole = event.clone();
    match &mut event.content {
        Value::String(text) if event.content_type == ContentType::Text => cut_text(text, chars),
        // Half of a JSON value is no value.
        content if content.to_string().len() > chars => *content = Value::Null,
        _ => {}
    }
    event.targets.truncate(listed);
    event.signature.take_if(|signature| signature.len() > chars);
    event.expires_at.take_if(|time| time.len() > chars);
    event.truncated |= *event != whole;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Act, ParticipantId, ParticipantKind};

    #[test]
    fn long_text_is_cut_to_the_limit_of_a_small_device() {
        let sender =
            ParticipantRef { id: ParticipantId::operator(), name: "運営".into(), kind: ParticipantKind::Person };
        let text = "長い話。".repeat(2000);
        let event =
            ConversationEvent::new("lobby".parse().unwrap(), "e".parse().unwrap(), sender, Act::Inform, text.into());
        let frame = GatewayFrame::Event { event: Box::new(event) };

        let json = frame.to_json_within(2048);
        assert!((1024..=2048).contains(&json.len()), "{}", json.len());
        let GatewayFrame::Event { event } = serde_json::from_str(&json).unwrap() else { panic!("{json}") };
        assert!(event.truncated && event.text().unwrap().starts_with("長い話。"));
        assert_eq!(serde_json::from_str::<GatewayFrame>(&frame.to_json_within(65536)).unwrap(), frame);
    }
}
