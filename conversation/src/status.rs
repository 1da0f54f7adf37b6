//! Where a conversation stands, for agents and for the operator.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    CapabilityGrant, ConversationId, ConversationStateSummary, GatewayFrame, HostDecision, ParticipantId,
    ParticipantRef, ParticipantState, Phase, shorten,
};

use crate::{Conversation, Effect, roster::Member, step::Step};

/// Keeps a summary within a routine frame.
const MOST_LISTED: usize = 12;
const QUESTION_CHARS: usize = 120;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    pub id: ConversationId,
    pub phase: Phase,
    pub hosting: Hosting,
    /// The operator has silenced this venue.
    pub hushed: bool,
    pub topic: Option<String>,
    pub agents: Vec<AgentStatus>,
    pub last_decision: Option<HostDecision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Hosting {
    Home,
    Follower,
    StandIn,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentStatus {
    pub participant: ParticipantRef,
    /// The name of its venue, if that is another.
    pub venue: Option<String>,
    pub seat: Option<String>,
    pub state: ParticipantState,
    pub grant: CapabilityGrant,
}

/// What the agents here were last told.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Announced {
    phase: Phase,
    topic: Option<String>,
    active: Vec<ParticipantId>,
    last_stopped: Option<ParticipantRef>,
}

impl Conversation {
    pub fn status(&self) -> Status {
        let agent_status = |member: &Member| AgentStatus {
            participant: member.to_ref(),
            venue: member.venue.as_ref().map(|venue| venue.name.clone()),
            seat: member.seat.clone(),
            state: self.state_of(member),
            grant: self.grant_of(member),
        };
        let follower = if self.venues.standing_in() { Hosting::StandIn } else { Hosting::Follower };
        Status {
            id: self.id().clone(),
            phase: self.host.phase,
            hosting: if self.venues.is_home() { Hosting::Home } else { follower },
            hushed: self.playout.hushed,
            topic: self.topics.current.clone(),
            agents: self.roster.iter().map(agent_status).collect(),
            last_decision: self.recent.decisions().next().cloned(),
        }
    }

    /// A follower does not, until it has seen its room.
    pub fn knows_its_home(&self) -> bool {
        self.venues.home.is_some()
    }

    pub fn phase(&self) -> Phase {
        self.host.phase
    }

    pub(crate) fn state_of(&self, member: &Member) -> ParticipantState {
        let sounding = self.playout.sounding().map(|line| &line.sender.id);
        let speaker = sounding.or(self.host.open.as_ref().map(|open| &open.speaker));
        match speaker {
            _ if !self.is_reachable(member) => ParticipantState::Offline,
            _ if self.is_muted(member) => ParticipantState::Muted,
            Some(id) if *id == member.id => ParticipantState::Speaking,
            Some(_) => ParticipantState::Listening,
            None => ParticipantState::Available,
        }
    }

    pub(crate) fn is_muted(&self, member: &Member) -> bool {
        let is_kept_quiet = (member.is_local() && self.playout.hushed) || !self.grant_of(member).can_speak;
        member.muted || member.muted_there || is_kept_quiet
    }

    pub(crate) fn summary_for(&self, member: &Member) -> ConversationStateSummary {
        let last_question = self.recent.last_said().filter(|line| line.address.is_question);
        let open_line = self.people.waiting().last().or(last_question).map(|line| &line.event);
        // The one line that a newcomer may learn from before it came, since it may be asked to answer it.
        let open_line = open_line.filter(|line| self.may_know(&member.id, line, u64::MAX));
        ConversationStateSummary {
            current_topic: self.topics.current.clone(),
            last_speaker: self.recent.last_said().map(|line| line.event.sender.clone()),
            unresolved_question: open_line
                .and_then(|line| line.text())
                .map(|text| shorten(text, QUESTION_CHARS).into()),
            active_participants: self.active().take(MOST_LISTED).map(Member::to_ref).collect(),
            safety_notes: self.safety_notes(),
        }
    }

    /// Sends a summary to the agents here when who is there, the topic or the phase has changed.
    pub(crate) fn announce_changes(&mut self, step: &mut Step) {
        let active = self.active().map(|member| member.id.clone()).collect();
        let now = Announced {
            phase: self.host.phase,
            topic: self.topics.current.clone(),
            active,
            last_stopped: self.host.last_stopped.clone(),
        };
        if now == self.announced {
            return;
        }
        self.announced = now;
        for member in self.roster.connected() {
            let has_just_been_told = step.effects.iter().any(|effect| {
                matches!(effect, Effect::Send { agent, frame: GatewayFrame::Joined(_) } if *agent == member.card.agent_id)
            });
            if !has_just_been_told {
                let (conversation_id, summary) = (self.id().clone(), self.summary_for(member));
                let frame = GatewayFrame::Summary { conversation_id, phase: self.host.phase, summary };
                step.send(&member.card.agent_id, frame);
            }
        }
    }

    fn active(&self) -> impl Iterator<Item = &Member> {
        self.roster.iter().filter(|member| self.is_reachable(member))
    }
}
