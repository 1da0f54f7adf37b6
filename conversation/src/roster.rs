//! Which agents are in a conversation, here and at other venues.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    AgentId, CapabilityGrant, EndpointKind, EventKey, GrantChange, ParticipantId, ParticipantKind, ParticipantRef,
    RoomAgent, StackChanAgentCard, TranscriptVisibility, Venue,
};

use crate::Millis;

/// Members in the order in which they came.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roster {
    members: Vec<Member>,
    /// People in the room, whom an agent may name as targets.
    #[serde(skip)]
    pub(crate) people: Vec<ParticipantRef>,
    /// This venue's agents that a moderator has put out. They stay out until they are invited again.
    #[serde(default)]
    pub(crate) barred: BTreeSet<AgentId>,
    #[serde(default)]
    pub(crate) is_shut_out: bool,
    /// This venue's agents that people have invited. They are asked in whenever they are there.
    #[serde(default)]
    pub(crate) guests: BTreeSet<AgentId>,
    /// When people invited agents that have yet to join. What is said from then on is meant for them.
    #[serde(skip)]
    pub(crate) invited_at: BTreeMap<AgentId, Millis>,
    /// What the operator had taken from agents that have left, so that leaving and coming back undoes none of it.
    #[serde(default)]
    restraints: BTreeMap<ParticipantId, Restraint>,
    /// Claims and names have to be weighed anew.
    #[serde(skip)]
    has_changed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Member {
    pub(crate) id: ParticipantId,
    pub(crate) card: StackChanAgentCard,
    /// The seat that it holds.
    pub(crate) seat: Option<String>,
    /// The seat that the card of an agent elsewhere names.
    #[serde(default)]
    pub(crate) claim: Option<String>,
    /// The room has been told that it waits for a yes.
    #[serde(default)]
    pub(crate) was_announced: bool,
    /// For an agent elsewhere, whose own name could be another's.
    #[serde(skip)]
    pub(crate) shown_name: Option<String>,
    /// What was deleted while it was away, and it has yet to be told to forget.
    #[serde(skip)]
    pub(crate) to_forget: VecDeque<EventKey>,
    /// `None` for an agent of this venue.
    pub(crate) venue: Option<Venue>,
    /// By this venue's operator.
    pub(crate) muted: bool,
    /// It was a seat that muted it, so a seat may unmute it.
    #[serde(skip)]
    pub(crate) muted_by_seat: bool,
    /// By the operator of its own venue, if that is another.
    pub(crate) muted_there: bool,
    /// Connected to its gateway, as far as this venue knows.
    pub(crate) online: bool,
    /// What the operator has changed in its grant.
    pub(crate) grant: GrantChange,
    /// What the home's operator has changed in it, which can only narrow it here.
    #[serde(default)]
    pub(crate) grant_from_home: GrantChange,
    #[serde(skip)]
    pub(crate) told_grant: Option<CapabilityGrant>,
    #[serde(skip)]
    pub(crate) joined_at: Millis,
    #[serde(skip)]
    pub(crate) dropped_out_at: Millis,
    #[serde(skip)]
    pub(crate) record: TurnRecord,
    /// Its shell let the last `play` run out, so it is not lent to others until it answers one.
    #[serde(skip)]
    pub(crate) shell_in_doubt: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Restraint {
    muted: bool,
    grant: GrantChange,
}

/// How a member has used its turns.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct TurnRecord {
    /// Orders members by their last turn; 0 if it has had none.
    pub(crate) last_turn: u64,
    /// Turns of others since its own.
    pub(crate) turns_waited: usize,
    /// It had nothing to say to the last line.
    pub(crate) passed: bool,
    /// Turns in a row that failed or timed out.
    pub(crate) misses: u32,
    pub(crate) retry_at: Millis,
    /// Orders those who have asked for a turn.
    pub(crate) hand: Option<u64>,
}

impl Roster {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut()
    }

    pub(crate) fn local(&self) -> impl Iterator<Item = &Member> + Clone {
        self.iter().filter(|member| member.is_local())
    }

    /// This venue's agents that can be sent a frame now.
    pub(crate) fn connected(&self) -> impl Iterator<Item = &Member> + Clone {
        self.local().filter(|member| member.online)
    }

    pub(crate) fn get(&self, id: &ParticipantId) -> Option<&Member> {
        self.iter().find(|member| member.id == *id)
    }

    pub(crate) fn get_mut(&mut self, id: &ParticipantId) -> Option<&mut Member> {
        self.iter_mut().find(|member| member.id == *id)
    }

    pub(crate) fn agent(&self, agent: &AgentId) -> Option<&Member> {
        self.iter().find(|member| member.id.as_str() == agent.as_str())
    }

    pub(crate) fn agent_mut(&mut self, agent: &AgentId) -> Option<&mut Member> {
        self.iter_mut().find(|member| member.id.as_str() == agent.as_str())
    }

    pub(crate) fn in_seat(&self, seat: &str) -> Option<&Member> {
        self.iter().find(|member| member.seat.as_deref() == Some(seat))
    }

    /// By id, seat or display name. Of two with one name, a robot is meant before a phone, and one here before others.
    pub(crate) fn find(&self, name_or_id: &str) -> Option<&Member> {
        let named = |member: &&Member| member.card.display_name == name_or_id || member.name() == name_or_id;
        let called = |member: &&Member| {
            member.card.agent_id.as_str() == name_or_id || member.card.aliases.iter().any(|alias| alias == name_or_id)
        };
        (self.iter().find(|member| member.id.as_str() == name_or_id))
            .or_else(|| self.in_seat(name_or_id))
            .or_else(|| self.iter().filter(named).min_by_key(|member| (member.is_a_page(), !member.is_local())))
            .or_else(|| self.iter().find(called))
    }

    pub(crate) fn add(&mut self, mut member: Member) {
        if let Some(restraint) = self.restraints.remove(&member.id) {
            member.muted = restraint.muted;
            member.grant = restraint.grant;
        }
        self.has_changed = true;
        self.members.push(member);
    }

    pub(crate) fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn as_stored(&self) -> Self {
        Self {
            members: self.iter().map(Member::as_stored).collect(),
            barred: self.barred.clone(),
            is_shut_out: self.is_shut_out,
            guests: self.guests.clone(),
            restraints: self.restraints.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn remove(&mut self, id: &ParticipantId) -> Option<Member> {
        let index = self.members.iter().position(|member| member.id == *id)?;
        self.has_changed = true;
        let member = self.members.remove(index);
        let restraint = Restraint { muted: member.muted, grant: restrictions_in(member.grant) };
        // A phone's id goes to the next visitor.
        if restraint != Restraint::default() && !(member.is_local() && member.is_a_page()) {
            self.restraints.insert(member.id.clone(), restraint);
        }
        Some(member)
    }

    /// What was taken from an agent that has left.
    pub(crate) fn restrictions_on(&self, id: &ParticipantId) -> GrantChange {
        self.restraints.get(id).map(|restraint| restraint.grant).unwrap_or_default()
    }

    pub(crate) fn has_venue(&self, host: &ParticipantId) -> bool {
        self.venue(host).is_some()
    }

    pub(crate) fn venue(&self, host: &ParticipantId) -> Option<&Venue> {
        self.iter().filter_map(|member| member.venue.as_ref()).find(|venue| venue.host == *host)
    }
}

impl Member {
    pub(crate) fn local(card: StackChanAgentCard, seat: Option<String>, now: Millis) -> Self {
        Self {
            id: (&card.agent_id).into(),
            card,
            seat,
            claim: None,
            was_announced: false,
            shown_name: None,
            to_forget: VecDeque::new(),
            venue: None,
            muted: false,
            muted_by_seat: false,
            muted_there: false,
            online: true,
            grant: GrantChange::default(),
            grant_from_home: GrantChange::default(),
            told_grant: None,
            joined_at: now,
            dropped_out_at: 0,
            record: TurnRecord::default(),
            shell_in_doubt: false,
        }
    }

    pub(crate) fn remote(agent: RoomAgent, now: Millis) -> Self {
        Self { id: agent.id, venue: Some(agent.venue), claim: agent.seat, ..Self::local(agent.card, None, now) }
    }

    /// Without what a restart forgets, so that a turn does not change it.
    fn as_stored(&self) -> Self {
        Self {
            id: self.id.clone(),
            claim: self.claim.clone(),
            was_announced: self.was_announced,
            venue: self.venue.clone(),
            muted: self.muted,
            muted_there: self.muted_there,
            online: self.online,
            grant: self.grant,
            grant_from_home: self.grant_from_home,
            ..Self::local(self.card.clone(), self.seat.clone(), 0)
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.shown_name.as_ref().unwrap_or(&self.card.display_name)
    }

    pub(crate) fn is_local(&self) -> bool {
        self.venue.is_none()
    }

    /// Its screen is in a stranger's hand, and its sound ends with its tab.
    pub(crate) fn is_a_page(&self) -> bool {
        matches!(self.card.endpoint_kind, EndpointKind::BrowserSimulator | EndpointKind::PhoneCompanion)
    }

    pub(crate) fn venue_host(&self) -> Option<&ParticipantId> {
        self.venue.as_ref().map(|venue| &venue.host)
    }

    pub(crate) fn to_ref(&self) -> ParticipantRef {
        ParticipantRef { id: self.id.clone(), name: self.name().to_owned(), kind: ParticipantKind::Agent }
    }
}

fn restrictions_in(change: GrantChange) -> GrantChange {
    let if_denied = |permission: Option<bool>| permission.filter(|is_granted| !is_granted);
    GrantChange {
        can_speak: if_denied(change.can_speak),
        can_receive_directed_speech: if_denied(change.can_receive_directed_speech),
        can_perform_own_shell_reactions: if_denied(change.can_perform_own_shell_reactions),
        can_use_own_business_tools: if_denied(change.can_use_own_business_tools),
        can_access_host_tools: if_denied(change.can_access_host_tools),
        transcript_visibility: change.transcript_visibility.filter(|it| *it != TranscriptVisibility::Full),
    }
}
