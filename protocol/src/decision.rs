use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConversationId, DecisionId, EventId, EventKey, ParticipantId, ParticipantRef, Reaction, is_default};

/// Who speaks next, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HostDecision {
    /// Copy it into the event that answers the turn.
    pub decision_id: DecisionId,
    /// The conversation whose floor it gives.
    pub conversation_id: ConversationId,
    /// What kind of host has decided.
    pub host_type: HostType,
    /// Where that host runs.
    pub host_runtime: HostRuntime,
    /// Left out when nobody speaks; `phase` and `visibleUtterance` then say why.
    #[serde(default, skip_serializing_if = "is_default")]
    pub selected_speaker: Option<ParticipantRef>,
    /// Whom the speaker is answering.
    pub target_participants: Vec<ParticipantRef>,
    /// The rule by which the host has decided.
    pub reason_code: ReasonCode,
    /// The host's own words about it, for people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visible_utterance: Option<String>,
    /// What the listeners are to do meanwhile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub non_speaking_reactions: Vec<NonSpeakingReaction>,
    /// The line that this turn follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Option<EventId>,
    /// The sender of that line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after_sender: Option<ParticipantId>,
    /// The lines of people that this turn answers.
    #[serde(default)]
    pub answers: Vec<EventId>,
    /// Where the conversation stands from this decision on.
    #[serde(default)]
    pub phase: Phase,
    /// What is being talked about. Left out when there is no topic.
    #[serde(default, skip_serializing_if = "is_default")]
    pub topic: Option<String>,
    /// The host asks who can answer the line `after`, and takes bids for this long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bid_window_ms: Option<u64>,
    /// The floor is left to a person for this long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait_ms: Option<u64>,
    /// Made by a venue that is cut off from the home, for its own agents.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stand_in: bool,
    /// Who holds each seat that has powers or that another claims, by the host's word. The host stands for nobody.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat_holders: Option<BTreeMap<String, ParticipantId>>,
    /// Why the host has left the last topic for this one, if the talk had gone stale.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves_on_from: Option<Staleness>,
}

/// How a talk has gone stale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Staleness {
    /// Its lines say again what has been said.
    Repetition,
    /// The agents only praise and thank each other.
    Compliments,
}

/// Who picks the speakers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HostType {
    /// The built-in rules, in silence.
    #[default]
    Policy,
    /// The same rules, with a voice that announces topics and hands over.
    SystemVoice,
    /// The agent in the hosting seat, which gets every other turn.
    AgentParticipant,
    /// A person, who names each speaker.
    Operator,
}

/// Where the host runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HostRuntime {
    /// In the venue's gateway, or on a robot.
    #[default]
    Edge,
    /// On a phone, or in a browser.
    Companion,
    /// Behind a cloud proxy.
    Cloud,
    /// With the person at the console.
    OperatorConsole,
}

/// Why the host has given the turn as it has. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ReasonCode {
    /// The line addressed this speaker.
    ExplicitAddress,
    /// The line was for nobody in particular, or a person who was asked has time to reply.
    OpenQuestion,
    /// The line called for this speaker's role, or it holds the hosting seat.
    RoleMatch,
    /// It made the best bid for the question.
    CapabilityMatch,
    /// It opens a topic of the charter, or a new one for a talk that has gone stale.
    TopicPlan,
    /// A safety rule stopped the last draft.
    SafetyFallback,
    /// An operator, a moderator or a hosting seat said so.
    ManualOverride,
    /// It has gone longest without a turn.
    LongestSilent,
    /// The last turn was not answered in time.
    Timeout,
    /// Nobody speaks for now; `visibleUtterance` says why.
    Resting,
    /// It asked for a turn.
    RaisedHand,
}

/// Where a conversation stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// Turns are being given.
    #[default]
    Talking,
    /// Nobody can take a turn just now. Talk goes on by itself once somebody can.
    Waiting,
    /// The robots have talked long enough with no person.
    Resting,
    /// No turns are given until someone starts the talk again.
    Paused,
    /// The talk is over.
    Ended,
}

/// What one listener is to do during a line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NonSpeakingReaction {
    /// The listener.
    pub participant: ParticipantRef,
    /// Its face, or its move of the head.
    pub reaction: Reaction,
}

impl HostDecision {
    /// Takes out this topic, and words that announce it. Returns whether it had it.
    pub fn forget_topic(&mut self, topic: &str) -> bool {
        let had_it = self.topic.take_if(|own| own == topic).is_some();
        if had_it {
            self.visible_utterance.take_if(|words| words.contains(topic));
        }
        had_it
    }

    /// A policy host's decision that picks nobody.
    pub fn new(decision_id: DecisionId, conversation_id: ConversationId, reason_code: ReasonCode) -> Self {
        Self {
            decision_id,
            conversation_id,
            host_type: HostType::default(),
            host_runtime: HostRuntime::default(),
            selected_speaker: None,
            target_participants: Vec::new(),
            reason_code,
            visible_utterance: None,
            non_speaking_reactions: Vec::new(),
            after: None,
            after_sender: None,
            answers: Vec::new(),
            phase: Phase::default(),
            topic: None,
            bid_window_ms: None,
            wait_ms: None,
            stand_in: false,
            seat_holders: None,
            moves_on_from: None,
        }
    }

    /// Whether `key` is the line that this decision follows.
    pub fn follows(&self, key: &EventKey) -> bool {
        self.after.as_ref() == Some(&key.event_id) && self.after_sender.as_ref().is_none_or(|id| *id == key.sender)
    }
}
