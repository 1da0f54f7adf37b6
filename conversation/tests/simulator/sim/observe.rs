//! What a test can see of a simulation.

use stackchan_conversation::{Entry, Millis, Status};
use stackchan_protocol::{
    Cancel, ConversationEvent, ErrorCode, EventId, GatewayFrame, HostDecision, ProtocolError, Turn, wire_name,
};

use super::Sim;

impl Sim {
    pub(crate) fn status(&self, venue: usize) -> Status {
        self.venues[venue].conversation.status()
    }

    pub(crate) fn events(&self, venue: usize) -> impl DoubleEndedIterator<Item = (Millis, &ConversationEvent)> {
        self.venues[venue].record.iter().filter_map(|(at, entry)| match entry {
            Entry::Event { event, .. } => Some((*at, &**event)),
            _ => None,
        })
    }

    pub(crate) fn lines(&self, venue: usize) -> Vec<&ConversationEvent> {
        self.events(venue).map(|(_, event)| event).filter(|event| event.is_line()).collect()
    }

    pub(crate) fn speakers(&self, venue: usize) -> Vec<&str> {
        self.lines(venue).iter().map(|line| line.sender.name.as_str()).collect()
    }

    pub(crate) fn timed_decisions(&self, venue: usize) -> impl DoubleEndedIterator<Item = (Millis, &HostDecision)> {
        self.venues[venue].record.iter().filter_map(|(at, entry)| match entry {
            Entry::Decision { decision } => Some((*at, &**decision)),
            _ => None,
        })
    }

    pub(crate) fn last_decision(&self, venue: usize) -> &HostDecision {
        self.timed_decisions(venue).next_back().unwrap().1
    }

    /// Each turn that the home gave, as "name reasonCode".
    pub(crate) fn picks(&self) -> Vec<String> {
        let pick = |(_, decision): (_, &HostDecision)| {
            Some(format!("{} {}", decision.selected_speaker.as_ref()?.name, wire_name(&decision.reason_code)))
        };
        self.timed_decisions(super::HOME).filter_map(pick).collect()
    }

    pub(crate) fn last_error(&self, venue: usize, agent: &str) -> &ProtocolError {
        let mut frames = self.frames_to(venue, agent).into_iter().rev();
        frames.find_map(|frame| if let GatewayFrame::Error(error) = frame { Some(error) } else { None }).unwrap()
    }

    pub(crate) fn notices(&self, venue: usize) -> Vec<&str> {
        self.events(venue).filter(|(_, event)| event.notice).filter_map(|(_, event)| event.text()).collect()
    }

    /// Whether the venue's newest decision picks the agent of this name.
    pub(crate) fn has_picked(&self, venue: usize, name: &str) -> bool {
        let speaker = self.timed_decisions(venue).next_back().and_then(|(_, last)| last.selected_speaker.as_ref());
        speaker.is_some_and(|speaker| speaker.name == name)
    }

    pub(crate) fn decision_behind(&self, venue: usize, line: &ConversationEvent) -> Option<&HostDecision> {
        let mut decisions = self.timed_decisions(venue).map(|(_, decision)| decision);
        decisions.find(|decision| line.decision_id.as_ref() == Some(&decision.decision_id))
    }

    /// The line that answered a person's, if one has.
    pub(crate) fn answer_to(&self, venue: usize, question: &EventId) -> Option<&ConversationEvent> {
        let answers = |line: &&ConversationEvent| {
            self.decision_behind(venue, line).is_some_and(|decision| decision.answers.contains(question))
        };
        self.lines(venue).into_iter().find(answers)
    }

    pub(crate) fn frames_to(&self, venue: usize, agent: &str) -> Vec<&GatewayFrame> {
        let frames = self.venues[venue].frames.iter();
        frames.filter(|(_, to, _)| to.as_str() == agent).map(|(_, _, frame)| frame).collect()
    }

    pub(crate) fn turns_of(&self, venue: usize, agent: &str) -> Vec<&Turn> {
        let frames = self.frames_to(venue, agent).into_iter();
        frames.filter_map(|frame| if let GatewayFrame::Turn(turn) = frame { Some(&**turn) } else { None }).collect()
    }

    pub(crate) fn cancels_to(&self, venue: usize, agent: &str) -> Vec<&Cancel> {
        let frames = self.frames_to(venue, agent).into_iter();
        frames.filter_map(|frame| if let GatewayFrame::Cancel(cancel) = frame { Some(cancel) } else { None }).collect()
    }

    pub(crate) fn errors_to(&self, venue: usize, agent: &str) -> Vec<ErrorCode> {
        let frames = self.frames_to(venue, agent).into_iter();
        frames
            .filter_map(|frame| if let GatewayFrame::Error(error) = frame { Some(error.code) } else { None })
            .collect()
    }

    pub(crate) fn events_to(&self, venue: usize, agent: &str) -> Vec<&ConversationEvent> {
        let frames = self.frames_to(venue, agent).into_iter();
        frames
            .filter_map(|frame| if let GatewayFrame::Event { event } = frame { Some(&**event) } else { None })
            .collect()
    }

    /// The silences between the sounds at a venue. An overlap is negative.
    pub(crate) fn gaps(&self, venue: usize) -> Vec<i64> {
        self.venues[venue].sounds.windows(2).map(|pair| pair[1].start as i64 - pair[0].end as i64).collect()
    }

    pub(crate) fn was_played(&self, venue: usize, text: &str) -> bool {
        self.venues[venue].sounds.iter().any(|sound| sound.play.text == text)
    }
}
