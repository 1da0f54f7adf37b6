//! Where a conversation stands, for agents and for the operator.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    CapabilityGrant, ConversationId, ConversationStateSummary, GatewayFrame, HostDecision, HostType, ParticipantId,
    ParticipantRef, ParticipantState, Phase, RoomVenue, Seat, shorten,
};

use crate::{Conversation, Effect, Millis, roster::Member, step::Step};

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
    #[serde(default)]
    pub purpose: Option<String>,
    #[serde(default)]
    pub host_type: HostType,
    #[serde(default)]
    pub seats: Vec<SeatStatus>,
    /// Whose line has the venue's ear.
    #[serde(default)]
    pub sounding: Option<ParticipantRef>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeatStatus {
    pub name: String,
    pub role: Option<String>,
    pub holder: Option<ParticipantId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OtherVenue {
    pub name: String,
    pub is_home: bool,
    /// A venue is found to be out of reach only when something is awaited from it.
    pub is_reachable: bool,
    /// `None` if nothing has come from it since the gateway started.
    pub silent_ms: Option<Millis>,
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
    #[serde(default)]
    pub has_shell: bool,
    /// By an operator, whatever its state.
    #[serde(default)]
    pub is_muted: bool,
    /// Turns in a row that failed or timed out.
    #[serde(default)]
    pub misses: u32,
    /// Its shell let the last `play` run out.
    #[serde(default)]
    pub shell_in_doubt: bool,
    /// It is at another venue, and asks for a seat with powers or for minutes for a turn.
    #[serde(default)]
    pub awaits_a_yes: bool,
    /// The seat that its card names, if it does not hold that.
    #[serde(default)]
    pub claimed_seat: Option<String>,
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
            venue: self.venue_of(member),
            seat: member.seat.clone(),
            state: self.state_of(member),
            grant: self.grant_of(member),
            has_shell: member.card.capabilities.shell,
            misses: member.record.misses,
            is_muted: member.muted || member.muted_there,
            shell_in_doubt: member.shell_in_doubt,
            awaits_a_yes: self.awaits_a_yes(member),
            claimed_seat: if member.seat.is_none() { member.claim.clone() } else { None },
        };
        let seat_status = |seat: &Seat| SeatStatus {
            name: seat.name.clone(),
            role: seat.role.clone(),
            holder: self.roster.in_seat(&seat.name).map(|member| member.id.clone()),
        };
        let follower = if self.venues.standing_in() { Hosting::StandIn } else { Hosting::Follower };
        Status {
            id: self.id().clone(),
            phase: self.host.phase,
            hosting: if self.venues.is_home() { Hosting::Home } else { follower },
            hushed: self.playout.is_hushed(),
            topic: self.topics.current.clone(),
            agents: self.roster.iter().map(agent_status).collect(),
            last_decision: self.recent.decisions().next().cloned(),
            purpose: self.charter.purpose.clone(),
            host_type: self.charter.host.kind,
            seats: self.charter.members.iter().map(seat_status).collect(),
            sounding: self.playout.sounding().map(|line| line.sender.clone()),
        }
    }

    pub fn other_venues(&self, now: Millis) -> Vec<OtherVenue> {
        let describe = |venue: &RoomVenue| OtherVenue {
            name: self.names.of_venue(&venue.host).unwrap_or_default(),
            is_home: self.venues.home.as_ref() == Some(&venue.host),
            is_reachable: self.venues.can_reach(&venue.host),
            silent_ms: Some(self.venues.heard_at(&venue.host)).filter(|at| *at > 0).map(|at| now.saturating_sub(at)),
        };
        self.pace.venues.iter().filter(|venue| venue.host != ParticipantId::host()).map(describe).collect()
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
        let is_kept_quiet = (member.is_local() && self.playout.is_hushed()) || !self.grant_of(member).can_speak;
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
