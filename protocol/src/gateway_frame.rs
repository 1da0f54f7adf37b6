use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    CancelReason, CapabilityGrant, ContentType, ConversationEvent, ConversationId, ConversationStateSummary,
    DecisionId, Emotion, EventId, HostDecision, HostRuntime, HostType, NotMet, ParticipantId, ParticipantRef, Phase,
    PlayId, ProtocolError, Reaction, RequestId, RequestState, StackChanAgentCard, is_default, shorten,
};

/// A frame from the gateway to a device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum GatewayFrame {
    /// The device is admitted. A `joined` follows for each place that it still holds.
    Welcome {
        /// Copied from the `hello`.
        session_nonce: String,
        /// The agent as events name it.
        you: ParticipantRef,
    },
    /// The device waits for the operator to admit it.
    Pending,
    /// Offers a place in a conversation. Answer with `join`.
    Invite(Invite),
    /// The agent has a place: after its `join`, and again after a reconnect.
    Joined(Joined),
    /// Who is there, the topic or the phase has changed.
    Summary {
        /// Where the change is.
        conversation_id: ConversationId,
        /// Where the talk stands now.
        phase: Phase,
        /// Replaces the last one.
        summary: ConversationStateSummary,
    },
    /// Another participant has said or done something. It needs no answer.
    Event {
        /// Never the agent's own. Do not say it: a shell speaks only on `play`.
        event: Box<ConversationEvent>,
    },
    /// The agent is to speak next. Answer with one `event`.
    Turn(Box<Turn>),
    /// The event is released and on disk.
    Ack {
        /// Copied from the event.
        conversation_id: ConversationId,
        /// Copied from the event, which need not be sent again.
        event_id: EventId,
        /// The request that it opened or moved.
        #[serde(default, skip_serializing_if = "is_default")]
        request_id: Option<RequestId>,
        /// That request's state after the move.
        #[serde(default, skip_serializing_if = "is_default")]
        request_state: Option<RequestState>,
    },
    /// The host asks who can answer. Send `propose` with a `confidence`, or `refuse`.
    Call {
        /// Where the question was asked.
        conversation_id: ConversationId,
        /// Copy it into the bid.
        decision_id: DecisionId,
        /// How long the host waits for bids.
        timeout_ms: u64,
        /// The line that needs an answer.
        question: Box<ConversationEvent>,
    },
    /// The agent's grant has been changed.
    Grant {
        /// The only conversation that the grant holds in.
        conversation_id: ConversationId,
        /// The whole new grant, not only what has changed.
        capability_grant: CapabilityGrant,
    },
    /// For a page: whether it is kept from speaking. It comes when that changes, and after `joined` if it is.
    Hush {
        /// Where that is so.
        conversation_id: ConversationId,
        /// The operator or a moderator has muted this agent.
        muted: bool,
        /// The operator has silenced the venue.
        silenced: bool,
    },
    /// An event has been deleted. Forget its text, and stop showing it.
    Redact {
        /// Where the event was.
        conversation_id: ConversationId,
        /// With `senderId`, it names the deleted event.
        event_id: EventId,
        /// Who sent the event, not who deleted it.
        sender_id: ParticipantId,
    },
    /// For a shell that `prepares`: make a line's sound ahead, and answer with `prepared`.
    Prepare(Prepare),
    /// Say this now, and then send `played`.
    Play(Play),
    /// Whether any robot of the venue is speaking. A microphone must be ignored while one is.
    Sounding {
        /// True as the robots begin, and false as they cease.
        sounding: bool,
    },
    /// Make a face or move the head. It needs no answer, and may be ignored.
    React(React),
    /// Stop thinking, or stop speaking. Ignore one for an id that is no longer in hand.
    Cancel(Cancel),
    /// Something has been refused. Some codes also close the socket.
    Error(ProtocolError),
    /// The answer to `ping`.
    Pong,
    /// The device was shaken together with these. An `invite` follows.
    Met {
        /// Where they are to talk.
        conversation_id: ConversationId,
        /// Their public cards. Where those do not fit, only their ids and names.
        partners: Vec<StackChanAgentCard>,
    },
    /// The device's shake has introduced it to nobody.
    NotMet {
        /// What to tell whoever holds it.
        reason: NotMet,
    },
}

/// The offer of a place in a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invite {
    /// Copy it into the `join`.
    pub conversation_id: ConversationId,
    /// Who runs the talk.
    pub host_hint: HostHint,
    /// The seat's role, or else `guest`.
    pub requested_role: String,
    /// The seat that is meant for this agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    /// What the agent will be allowed there.
    pub capability_grant: CapabilityGrant,
    /// An RFC 3339 time after which a `join` is too late.
    pub expires_at: String,
    /// The same, counted from now, for a device with no clock.
    pub expires_in_ms: u64,
}

/// What an invitation tells of the conversation's host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostHint {
    /// Who picks the speakers.
    pub host_type: HostType,
    /// Where that happens.
    pub host_runtime: HostRuntime,
}

/// An agent's place in a conversation, with what it needs to catch up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Joined {
    /// Copy it into each event for this conversation.
    pub conversation_id: ConversationId,
    /// Left out when the agent holds none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    /// What the agent is allowed here, until a `grant` changes it.
    pub capability_grant: CapabilityGrant,
    /// The purpose, the rules and this seat's brief, as text for a prompt.
    pub briefing: String,
    /// Where the talk stands now.
    pub phase: Phase,
    /// Stands in for the earlier lines.
    pub summary: ConversationStateSummary,
}

/// The floor, offered while the last speaker may still be heard. The answer is a draft: do not say it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// Copy it into the answer.
    pub conversation_id: ConversationId,
    /// How long is left to answer.
    pub timeout_ms: u64,
    /// The person's line to answer, or else the last line. Left out if there is none that the agent may see.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply_to: Option<ConversationEvent>,
    /// Why it is this agent's turn. Copy its `decisionId` into the answer.
    pub decision: HostDecision,
}

/// A `play` with this text may follow. Make its sound, and neither say nor show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prepare {
    /// Where the line may be said.
    pub conversation_id: ConversationId,
    /// Copy it into `prepared`, also if making the sound fails.
    pub prepare_id: PlayId,
    /// Keep its sound for a `play` with the same text.
    pub text: String,
    /// The face that will go with it.
    pub emotion: Emotion,
    /// Whose line it is: not always the shell's own.
    pub speaker: ParticipantRef,
}

/// A line for a shell to say now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Play {
    /// Where the line was said.
    pub conversation_id: ConversationId,
    /// Copy it into `played`.
    pub play_id: PlayId,
    /// At most 500 characters, with no markup, URLs or Matrix IDs. For a shell that takes `sentences`, one of the line's.
    pub text: String,
    /// The face to make meanwhile.
    pub emotion: Emotion,
    /// Whose line it is: not always the shell's own.
    pub speaker: ParticipantRef,
    /// For a ghost that speaks as it answers: do not say it again, but send `played` when it is over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub already_sounding: bool,
}

/// What a listening shell is to do as a line begins.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct React {
    /// Where the line is being said.
    pub conversation_id: ConversationId,
    /// The face to make, or the move of the head.
    pub reaction: Reaction,
    /// Whose line it reacts to.
    pub toward: ParticipantRef,
    /// Where to turn the head: 0 is straight ahead, and positive is the robot's own left.
    pub yaw_degrees: i16,
}

/// Withdraws a turn (`decisionId`) or a `play` (`playId`).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cancel {
    /// Where the turn or the `play` was.
    pub conversation_id: ConversationId,
    /// The turn to stop thinking about. Its draft appears nowhere.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision_id: Option<DecisionId>,
    /// The draft that is dropped, if the gateway has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub event_id: Option<EventId>,
    /// The line to stop saying, if the shell can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play_id: Option<PlayId>,
    /// Why. A device may treat all reasons alike.
    pub reason: CancelReason,
}

impl GatewayFrame {
    /// The receipt for this event, with its request's number and state if it has them.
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
            Self::Met { partners, .. } => {
                partners.truncate(listed.max(1));
                for card in partners {
                    *card = StackChanAgentCard::new(card.agent_id.clone(), &card.display_name);
                }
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
    event.answers.truncate(listed);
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
