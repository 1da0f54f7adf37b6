//! Where a conversation stands, for the operator.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    CapabilityGrant, ConversationId, HostDecision, HostType, ParticipantId, ParticipantKind, ParticipantRef,
    ParticipantState, Phase, RoomVenue, Seat,
};

use crate::{
    Millis, Request, RequestStatus, host::Host, requests::status::status_of, roster::member::Member, scene::Scene,
    signs::unavailability, voice::Voice,
};

/// One conversation as this venue sees it just now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// At its home, the charter's `band`.
    pub id: ConversationId,
    /// Whether turns are being given, and if not, why.
    pub phase: Phase,
    /// This venue's part in giving turns.
    pub hosting: Hosting,
    /// The operator has silenced this venue.
    pub hushed: bool,
    /// The current topic's title. `None` if none has been set, or it has been deleted.
    pub topic: Option<String>,
    /// All that hold a place, with those that are offline or of other venues.
    pub agents: Vec<AgentStatus>,
    /// The newest that this venue knows of. `None` before the first.
    pub last_decision: Option<HostDecision>,
    /// What the talk is for, if the charter says.
    #[serde(default)]
    pub purpose: Option<String>,
    /// Who picks the speakers, by the charter.
    #[serde(default)]
    pub host_type: HostType,
    /// The charter's seats, free or taken, in its order.
    #[serde(default)]
    pub seats: Vec<SeatStatus>,
    /// Whose line has the venue's ear.
    #[serde(default)]
    pub sounding: Option<ParticipantRef>,
}

/// A seat of the charter, and who is in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeatStatus {
    /// Unique in the charter.
    pub name: String,
    /// What its holder is there for, if the charter says.
    pub role: Option<String>,
    /// `None` while the seat is free.
    pub holder: Option<ParticipantId>,
}

/// Another venue in the conversation's room.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OtherVenue {
    /// As it is shown to people. Empty if it is not known.
    pub name: String,
    /// It is the conversation's home, whose charter holds.
    pub is_home: bool,
    /// A venue is found to be out of reach only when something is awaited from it.
    pub is_reachable: bool,
    /// `None` if nothing has come from it since the gateway started.
    pub silent_ms: Option<Millis>,
}

/// A venue's part in giving a conversation's turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Hosting {
    /// The conversation is this venue's own, and it gives the turns.
    Home,
    /// Another venue gives the turns.
    Follower,
    /// A follower that gives the turns while the home is out of reach.
    StandIn,
}

/// An agent that holds a place in the conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentStatus {
    /// Its id and its name, by either of which a [`Control`](crate::Control) can name it.
    pub participant: ParticipantRef,
    /// The name of its venue, if that is another.
    pub venue: Option<String>,
    /// `None` if the charter has no seats, or it has not been given the one that it claims.
    pub seat: Option<String>,
    /// What it is doing just now.
    pub state: ParticipantState,
    /// What it may do now: the charter's and the seat's grants, with all changes made since.
    pub grant: CapabilityGrant,
    /// Its card says that it can play lines aloud.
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
    /// Its `state` is `speaking`, but it only has the turn, and nothing of it sounds yet.
    #[serde(default)]
    pub is_thinking: bool,
    /// The host could have it answer a question now.
    #[serde(default)]
    pub can_be_asked: bool,
    /// Its place in the row of this venue's robots, counted from the audience's left.
    #[serde(default)]
    pub position: Option<i16>,
}

/// Reads the parts, and changes none.
pub(crate) struct Overview<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) host: &'a Host,
    pub(crate) voice: &'a Voice,
}

impl Overview<'_> {
    pub(crate) fn status(&self) -> Status {
        let agent_status = |member: &Member| AgentStatus {
            participant: member.to_ref(),
            venue: self.scene.venue_of(member),
            seat: member.seat.clone(),
            state: self.state_of(member),
            grant: self.scene.grant_of(member),
            has_shell: member.card.capabilities.shell,
            misses: self.host.turns.of(&member.id).misses,
            is_muted: member.muted || member.muted_there,
            shell_in_doubt: member.is_local() && self.voice.doubts(&member.card.agent_id),
            awaits_a_yes: self.scene.awaits_a_yes(member),
            claimed_seat: if member.seat.is_none() { member.claim.clone() } else { None },
            is_thinking: self.is_thinking(member),
            can_be_asked: self.scene.can_be_asked(member),
            position: member.card.position,
        };
        let seat_status = |seat: &Seat| SeatStatus {
            name: seat.name.clone(),
            role: seat.role.clone(),
            holder: self.scene.roster.in_seat(&seat.name).map(|member| member.id.clone()),
        };
        let follower = if self.scene.venues.standing_in() { Hosting::StandIn } else { Hosting::Follower };
        Status {
            id: self.scene.id().clone(),
            phase: self.host.course.phase(),
            hosting: if self.scene.venues.is_home() { Hosting::Home } else { follower },
            hushed: self.scene.hush.is_on(),
            topic: self.host.topics.current().cloned(),
            agents: self.scene.roster.iter().map(agent_status).collect(),
            last_decision: self.scene.recent.decisions().next().cloned(),
            purpose: self.scene.charter().purpose.clone(),
            host_type: self.scene.charter().host.kind,
            seats: self.scene.charter().members.iter().map(seat_status).collect(),
            sounding: self.voice.sounding().map(|line| line.sender.clone()),
        }
    }

    pub(crate) fn other_venues(&self, now: Millis) -> Vec<OtherVenue> {
        let describe = |venue: &RoomVenue| OtherVenue {
            name: self.scene.names.of_venue(&venue.host).unwrap_or_default(),
            is_home: self.scene.venues.home() == Some(&venue.host),
            is_reachable: self.scene.venues.can_reach(&venue.host),
            silent_ms: Some(self.scene.venues.heard_at(&venue.host))
                .filter(|at| *at > 0)
                .map(|at| now.saturating_sub(at)),
        };
        self.scene.pace.venues().iter().filter(|venue| venue.host != ParticipantId::host()).map(describe).collect()
    }

    pub(crate) fn is_thinking(&self, member: &Member) -> bool {
        self.state_of(member) == ParticipantState::Speaking && self.voice.sounding().is_none()
    }

    pub(crate) fn state_of(&self, member: &Member) -> ParticipantState {
        let sounding = self.voice.sounding().map(|line| &line.sender.id);
        let speaker = sounding.or(self.host.course.open().map(|open| &open.speaker));
        unavailability(self.scene, member).unwrap_or(match speaker {
            Some(id) if *id == member.id => ParticipantState::Speaking,
            Some(_) => ParticipantState::Listening,
            None => ParticipantState::Available,
        })
    }
}

pub(crate) fn request_status(scene: &Scene, now: Millis, request: &Request) -> Option<RequestStatus> {
    let is_away = |party: &ParticipantRef| {
        party.kind == ParticipantKind::Agent
            && scene.roster.get(&party.id).is_none_or(|member| !scene.is_reachable(member))
    };
    status_of(request, scene.clock.unix_ms(now), is_away)
}
