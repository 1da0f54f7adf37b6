//! Which agents are in a conversation, here and at other venues.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    AgentId, Charter, EventKey, GrantChange, ParticipantId, ParticipantRef, ParticipantState, RoomAgent,
    StackChanAgentCard, TranscriptVisibility,
};

use super::member::Member;
use crate::{Millis, bounded::push_bounded};
/// Deletions that are kept for an agent that is away.
const MOST_TO_FORGET: usize = 200;

/// Members in the order in which they came.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roster {
    members: Vec<Member>,
    /// People in the room, whom an agent may name as targets.
    #[serde(skip)]
    people: Vec<ParticipantRef>,
    /// This venue's agents that a moderator has put out. They stay out until they are invited again.
    #[serde(default)]
    barred: BTreeSet<AgentId>,
    #[serde(default)]
    is_shut_out: bool,
    /// This venue's agents that people have invited. They are asked in whenever they are there.
    #[serde(default)]
    guests: BTreeSet<AgentId>,
    /// When people invited agents that have yet to join. What is said from then on is meant for them.
    #[serde(skip)]
    invited_at: BTreeMap<AgentId, Millis>,
    /// What the operator had taken from agents that have left, so that leaving and coming back undoes none of it.
    #[serde(default)]
    restraints: BTreeMap<ParticipantId, Restraint>,
    /// Claims and names have to be weighed anew.
    #[serde(skip)]
    has_changed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Restraint {
    muted: bool,
    grant: GrantChange,
}

impl Roster {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter()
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

    pub(crate) fn agent(&self, agent: &AgentId) -> Option<&Member> {
        self.iter().find(|member| member.id.as_str() == agent.as_str())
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

    pub(crate) fn has_agent(&self, agent: &AgentId) -> bool {
        self.agent(agent).is_some()
    }

    pub(crate) fn has_others(&self) -> bool {
        self.iter().any(|member| !member.is_local())
    }

    pub(crate) fn has_venue(&self, host: &ParticipantId) -> bool {
        self.iter().any(|member| member.venue_host() == Some(host))
    }

    pub(crate) fn people(&self) -> &[ParticipantRef] {
        &self.people
    }

    pub(crate) fn guests(&self) -> impl Iterator<Item = &AgentId> {
        self.guests.iter()
    }

    pub(crate) fn is_barred(&self, agent: &AgentId) -> bool {
        self.is_shut_out || self.barred.contains(agent)
    }

    /// What was taken from an agent that has left.
    pub(crate) fn restrictions_on(&self, id: &ParticipantId) -> GrantChange {
        self.restraints.get(id).map(|restraint| restraint.grant).unwrap_or_default()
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

    pub(crate) fn add(&mut self, mut member: Member) {
        if let Some(restraint) = self.restraints.remove(&member.id) {
            member.muted = restraint.muted;
            member.grant = restraint.grant;
        }
        self.has_changed = true;
        self.members.push(member);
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

    pub(crate) fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn set_people(&mut self, people: Vec<ParticipantRef>) {
        self.people = people;
    }

    pub(crate) fn put_out(&mut self, agents: Vec<AgentId>, whole_venue: bool) {
        self.guests.retain(|guest| !agents.contains(guest));
        self.barred.extend(agents);
        self.is_shut_out = whole_venue;
    }

    pub(crate) fn readmit(&mut self, agent: &AgentId) {
        self.barred.remove(agent);
        self.guests.insert(agent.clone());
    }

    pub(crate) fn forget_guests(&mut self, is_meant: impl Fn(&AgentId) -> bool) {
        self.guests.retain(|guest| !is_meant(guest));
    }

    pub(crate) fn note_invited(&mut self, agent: &AgentId, now: Millis) {
        self.invited_at.insert(agent.clone(), now);
    }

    pub(crate) fn take_invited_at(&mut self, agent: &AgentId) -> Option<Millis> {
        self.invited_at.remove(agent)
    }

    /// Returns the deletions that it has missed.
    pub(crate) fn reconnect(&mut self, card: StackChanAgentCard) -> VecDeque<EventKey> {
        let Some(member) = self.get_mut(&(&card.agent_id).into()) else { return VecDeque::new() };
        member.card = card;
        member.online = true;
        std::mem::take(&mut member.to_forget)
    }

    pub(crate) fn drop_out(&mut self, id: &ParticipantId, now: Millis) {
        self.change(id, |member| {
            member.online = false;
            member.dropped_out_at = now;
        });
    }

    /// To each agent here that is away.
    pub(crate) fn owe_a_deletion(&mut self, key: &EventKey) {
        for member in self.members.iter_mut().filter(|member| member.is_local() && !member.online) {
            push_bounded(&mut member.to_forget, key.clone(), MOST_TO_FORGET);
        }
    }

    pub(crate) fn set_muted(&mut self, id: &ParticipantId, muted: bool, by_seat: bool) {
        self.change(id, |member| {
            member.muted = muted;
            member.muted_by_seat = muted && by_seat;
        });
    }

    pub(crate) fn change_grant(&mut self, id: &ParticipantId, change: &GrantChange) {
        self.change(id, |member| member.grant = member.grant.then(change));
    }

    pub(super) fn set_seat(&mut self, id: &ParticipantId, seat: Option<String>) {
        self.change(id, |member| member.seat = seat);
    }

    pub(crate) fn note_announced(&mut self, id: &ParticipantId) {
        self.change(id, |member| member.was_announced = true);
    }

    /// Takes what the room now shows of an agent that is known already.
    pub(crate) fn update(&mut self, agent: RoomAgent) {
        let RoomAgent { id, card, seat, venue } = agent;
        self.change(&id, |member| {
            member.was_announced &= member.claim == seat;
            member.card = card;
            member.claim = seat;
            member.venue = Some(venue);
        });
    }

    /// `shown` gives the name for an agent elsewhere, from the one that it states.
    pub(crate) fn rename_others(&mut self, shown: impl Fn(&Member) -> String) {
        for member in self.members.iter_mut().filter(|member| !member.is_local()) {
            member.shown_name = None;
            member.shown_name = Some(shown(member));
        }
    }

    pub(crate) fn hear_grants_of_home(&mut self, grants: &BTreeMap<ParticipantId, GrantChange>) {
        for member in &mut self.members {
            member.grant_from_home = grants.get(&member.id).copied().unwrap_or_default();
        }
    }

    /// Returns the venue's agents that have come back.
    pub(crate) fn hear_states(
        &mut self,
        venue: &ParticipantId,
        unavailable: &BTreeMap<ParticipantId, ParticipantState>,
    ) -> Vec<ParticipantId> {
        let mut returned = Vec::new();
        for member in self.members.iter_mut().filter(|member| member.venue_host() == Some(venue)) {
            let state = unavailable.get(&member.id).copied();
            let online = state != Some(ParticipantState::Offline);
            if online && !member.online {
                returned.push(member.id.clone());
            }
            member.online = online;
            member.muted_there = state == Some(ParticipantState::Muted);
        }
        returned
    }

    /// Format 1 took another venue's word for a seat, and kept no claim apart from it.
    pub(super) fn claim_held_seats(&mut self) {
        for member in self.members.iter_mut().filter(|member| !member.is_local()) {
            member.claim.clone_from(&member.seat);
        }
    }

    /// `newcomers` joined after the last line.
    pub(crate) fn after_restart(&mut self, now: Millis, charter: &Charter, newcomers: &[ParticipantId]) {
        for member in &mut self.members {
            member.seat.take_if(|seat| charter.seat(seat).is_none());
            if member.is_local() {
                member.online = false;
                member.dropped_out_at = now;
                // What is restored was said at time 0.
                member.joined_at = newcomers.contains(&member.id).into();
            }
        }
    }

    fn get_mut(&mut self, id: &ParticipantId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == *id)
    }

    fn change(&mut self, id: &ParticipantId, change: impl FnOnce(&mut Member)) {
        if let Some(member) = self.get_mut(id) {
            change(member);
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{id, line, robot};

    #[test]
    fn leaving_and_coming_back_undoes_no_mute_and_keeps_no_gift() {
        let mut roster = Roster::default();
        roster.add(robot("a"));
        roster.set_muted(&id("a"), true, false);
        roster.change_grant(
            &id("a"),
            &GrantChange { can_speak: Some(false), can_access_host_tools: Some(true), ..Default::default() },
        );
        roster.remove(&id("a"));
        roster.add(robot("a"));
        let member = roster.get(&id("a")).unwrap();
        assert!(member.muted);
        assert_eq!(member.grant, GrantChange { can_speak: Some(false), ..Default::default() });
    }

    #[test]
    fn only_one_that_was_away_is_owed_a_deletion_and_only_once() {
        let mut roster = Roster::default();
        ["a", "b"].into_iter().for_each(|name| roster.add(robot(name)));
        roster.drop_out(&id("a"), 0);
        roster.owe_a_deletion(&line("b", "oops").key());
        assert_eq!(["a", "a", "b"].map(|name| roster.reconnect(robot(name).card).len()), [1, 0, 0]);
    }
}
