//! What the host has made up its mind to, before that is a decision.

use stackchan_protocol::{ConversationEvent, EventId, EventKey, ParticipantRef, Phase, ReasonCode, Topic};

use crate::{Millis, roster::Member};

#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) speaker: Option<ParticipantRef>,
    pub(crate) reason: ReasonCode,
    pub(crate) phase: Phase,
    pub(crate) addressees: Vec<ParticipantRef>,
    pub(crate) answers: Vec<EventId>,
    pub(crate) silence: Option<Silence>,
    /// The topic of the plan that this turn opens.
    pub(crate) topic: Option<Topic>,
}

/// Why nobody is picked.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Silence {
    Ended,
    /// The last words are still being said.
    Closing,
    Paused,
    Resting,
    /// The system voice's plan is through.
    Finale,
    OperatorPicks,
    OnlyAnswers,
    EmptySeats(Vec<String>),
    TooFewAgents,
    /// There would be enough, but for those whose turns keep failing.
    Failing,
    /// The operator has silenced this venue, and too few agents are elsewhere.
    Hushed,
    NothingToSay,
    /// Bids are being taken for this question.
    Calling(EventKey),
    /// A person has been asked something, and has the floor until then.
    Asking {
        until: Millis,
    },
}

impl Choice {
    pub(crate) fn of(speaker: &Member, reason: ReasonCode) -> Self {
        Self { speaker: Some(speaker.to_ref()), ..Self::empty(reason, Phase::Talking) }
    }

    pub(crate) fn nobody(silence: Silence) -> Self {
        let (reason, phase) = match silence {
            Silence::Ended => (ReasonCode::ManualOverride, Phase::Ended),
            Silence::Closing => (ReasonCode::ManualOverride, Phase::Waiting),
            Silence::Paused => (ReasonCode::ManualOverride, Phase::Paused),
            Silence::Resting | Silence::Finale => (ReasonCode::Resting, Phase::Resting),
            Silence::Calling(_) | Silence::Asking { .. } => (ReasonCode::OpenQuestion, Phase::Talking),
            _ => (ReasonCode::Resting, Phase::Waiting),
        };
        Self { silence: Some(silence), ..Self::empty(reason, phase) }
    }

    /// Has the speaker answer these lines of people. The first becomes the turn's `replyTo`.
    pub(crate) fn answering<'a>(mut self, lines: impl IntoIterator<Item = &'a ConversationEvent>) -> Self {
        for line in lines.into_iter().filter(|_| self.speaker.is_some()) {
            if !self.answers.contains(&line.event_id) {
                self.answers.push(line.event_id.clone());
            }
            if !self.addressees.contains(&line.sender) {
                self.addressees.push(line.sender.clone());
            }
        }
        self
    }

    fn empty(reason: ReasonCode, phase: Phase) -> Self {
        Self { speaker: None, reason, phase, addressees: Vec::new(), answers: Vec::new(), silence: None, topic: None }
    }
}
