//! What the host has made up its mind to, before that is a decision.

use stackchan_protocol::{
    ConversationEvent, EventId, EventKey, ParticipantRef, Phase, ReasonCode, Staleness, Text, Topic, text,
};

use crate::{Millis, roster::member::Member};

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
    /// Why this turn leaves the topic early.
    pub(crate) moves_on_from: Option<Staleness>,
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

impl Silence {
    pub(super) fn text(&self) -> Text {
        match self {
            Self::Ended => text!("host-ended"),
            Self::Closing => text!("host-closing"),
            Self::Finale => text!("host-finale"),
            Self::OnlyAnswers => text!("host-only-answers"),
            Self::Calling(_) => text!("host-calling"),
            Self::Asking { .. } => text!("host-asking"),
            Self::Paused => text!("host-paused"),
            Self::Resting => text!("host-resting"),
            Self::OperatorPicks => text!("host-operator-picks"),
            Self::TooFewAgents => text!("host-too-few"),
            Self::Failing => text!("host-failing"),
            Self::Hushed => text!("host-hushed"),
            Self::NothingToSay => text!("host-nothing-to-say"),
            Self::EmptySeats(seats) => {
                let seats = seats.iter().map(Text::verbatim).reduce(|earlier, next| text!("host-list", earlier, next));
                text!("host-empty-seats", seats = seats.unwrap_or_else(|| Text::verbatim("")))
            }
        }
    }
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
            Silence::OperatorPicks
            | Silence::OnlyAnswers
            | Silence::EmptySeats(_)
            | Silence::TooFewAgents
            | Silence::Failing
            | Silence::Hushed
            | Silence::NothingToSay => (ReasonCode::Resting, Phase::Waiting),
        };
        Self { silence: Some(silence), ..Self::empty(reason, phase) }
    }

    /// Has the speaker answer these lines of people. The first becomes the turn's `replyTo`.
    pub(crate) fn answering<'a>(mut self, lines: impl IntoIterator<Item = &'a ConversationEvent>) -> Self {
        if self.speaker.is_none() {
            return self;
        }
        for line in lines {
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
        Self {
            speaker: None,
            reason,
            phase,
            addressees: Vec::new(),
            answers: Vec::new(),
            silence: None,
            topic: None,
            moves_on_from: None,
        }
    }
}
