//! Which of the seats that other venues' cards name are really theirs. A card is a claim; the home's word is the fact.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, CapabilityGrant, Charter, HostType, ParticipantId, Seat};

use super::{member::Member, members::Roster};

const MODERATOR_ROLES: [&str; 3] = ["moderator", "モデレーター", "司会"];

pub(crate) type Holders = BTreeMap<String, ParticipantId>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Seating {
    /// The agents to which a person has said yes, each with the seat that it named then.
    allowed: BTreeMap<ParticipantId, Option<String>>,
    /// The name that each had then, which may be that of a tool's owner.
    allowed_names: BTreeMap<ParticipantId, String>,
    /// Those to which a person has said no, and their venues. They get no seat, nor a new agent of theirs without a yes.
    refused: BTreeSet<ParticipantId>,
    /// Who took each seat while the talk was waiting for it.
    awaited: Holders,
    /// The holders of the seats that have powers or are contested, as the home last gave them. An older home gives none.
    word_of_home: Option<Holders>,
}

/// What is the same for every claim.
pub(crate) struct Table<'a> {
    pub(crate) charter: &'a Charter,
    pub(crate) home: Option<&'a ParticipantId>,
    pub(crate) has_started: bool,
}

impl Seating {
    /// For a roster from before claims were weighed, whose ordinary seats stay as they were.
    pub(crate) fn of_older(roster: &mut Roster) -> Self {
        let mut seating = Self::default();
        roster.claim_held_seats();
        for member in roster.iter().filter(|member| !member.is_local()) {
            seating.awaited.extend(member.seat.clone().map(|seat| (seat, member.id.clone())));
        }
        seating
    }

    pub(crate) fn allow(&mut self, member: &Member) {
        self.refused.remove(&member.id);
        self.allowed.retain(|_, seat| seat.is_none() || *seat != member.claim);
        self.allowed.insert(member.id.clone(), member.claim.clone());
        self.allowed_names.insert(member.id.clone(), member.card.display_name.clone());
    }

    pub(crate) fn refuse(&mut self, member: &Member) {
        self.allowed.remove(&member.id);
        self.allowed_names.remove(&member.id);
        self.stop_awaiting(&member.id);
        self.refused.insert(member.id.clone());
        self.refused.extend(member.venue_host().cloned());
    }

    pub(crate) fn stop_awaiting(&mut self, id: &ParticipantId) {
        self.awaited.retain(|_, holder| holder != id);
    }

    /// Whether a tool that the charter gives to its name is its own.
    pub(crate) fn believes_the_name_of(&self, member: &Member) -> bool {
        member.is_local() || self.allowed_names.get(&member.id) == Some(&member.card.display_name)
    }

    /// Returns whether it is news.
    pub(crate) fn hear_home(&mut self, holders: Holders) -> bool {
        self.word_of_home.replace(holders.clone()) != Some(holders)
    }

    /// A new home goes on from its predecessor's word.
    pub(crate) fn change_home(&mut self, charter: &Charter) {
        for (seat, holder) in self.word_of_home.take().unwrap_or_default() {
            if charter.seat(&seat).is_some_and(|seat| has_powers(charter, seat)) {
                self.allowed.insert(holder, Some(seat));
            }
        }
    }

    /// Whether the talk waits for it as long as its card asks.
    pub(crate) fn vouches_for(&self, member: &Member) -> bool {
        let was_awaited = member.seat.as_ref().is_some_and(|seat| self.awaited.get(seat) == Some(&member.id));
        member.is_local() || was_awaited || self.allowed.contains_key(&member.id)
    }

    /// Whether it asks for something that only a person can give, and none has answered.
    pub(crate) fn awaits_a_yes(&self, member: &Member, charter: &Charter) -> bool {
        let wants_powers = member.seat.is_none()
            && member.claim.as_deref().and_then(|seat| charter.seat(seat)).is_some_and(|it| has_powers(charter, it));
        let wants_time = member.card.capabilities.slow
            && !self.vouches_for(member)
            && (member.seat.is_some() || charter.members.is_empty());
        let is_its_name = |owner: &String| *owner == member.card.display_name || owner == member.card.agent_id.as_str();
        let mut owners = charter.tools.iter().filter_map(|tool| tool.owner.as_ref());
        let wants_a_tool =
            !self.believes_the_name_of(member) && owners.any(|it| is_its_name(it) && charter.seat(it).is_none());
        (wants_powers || wants_time || wants_a_tool) && !self.refused.contains(&member.id)
    }

    /// An agent of a venue that follows sits in its seat at once, but has its powers only by the home's word.
    pub(crate) fn has_its_powers(&self, member: &Member) -> bool {
        let Some(seat) = &member.seat else { return false };
        self.word_of_home.as_ref().is_none_or(|holders| holders.get(seat) == Some(&member.id))
    }

    /// An agent of this venue in a seat that the home has given to another.
    pub(crate) fn displaced<'a>(&self, roster: &'a Roster) -> Option<&'a AgentId> {
        let holders = self.word_of_home.as_ref()?;
        let is_displaced = |member: &&Member| {
            let holder = member.seat.as_ref().and_then(|seat| holders.get(seat));
            holder.and_then(|holder| roster.get(holder)).is_some_and(|holder| holder.claim == member.seat)
        };
        roster.local().find(is_displaced).map(|member| &member.card.agent_id)
    }

    /// Gives other venues' agents the seats that they may have, and takes away the others. Returns whether any changed.
    pub(crate) fn review(&mut self, roster: &mut Roster, table: &Table) -> bool {
        let has_lost_it = |member: &&Member| {
            !member.is_local()
                && member.seat.is_some()
                && (member.seat != member.claim || !self.may_hold(member, table))
        };
        let unseated: Vec<_> = roster.iter().filter(has_lost_it).map(|member| member.id.clone()).collect();
        unseated.iter().for_each(|id| roster.set_seat(id, None));
        let mut has_changed = !unseated.is_empty();
        let claimants = roster.iter().filter(|member| member.seat.is_none() && self.may_hold(member, table));
        let claims: Vec<_> = claimants.filter_map(|member| Some((member.id.clone(), member.claim.clone()?))).collect();
        for (id, seat) in claims {
            if roster.in_seat(&seat).is_some() {
                continue;
            }
            if !table.has_started {
                self.awaited.insert(seat.clone(), id.clone());
            }
            roster.set_seat(&id, Some(seat));
            has_changed = true;
        }
        has_changed
    }

    fn may_hold(&self, member: &Member, table: &Table) -> bool {
        let Some(seat) = member.claim.as_deref().and_then(|name| table.charter.seat(name)) else { return false };
        if !has_powers(table.charter, seat) {
            let is_of_a_refused_venue = member.venue_host().is_some_and(|venue| self.refused.contains(venue));
            let is_held_back = is_of_a_refused_venue && member.seat.is_none() && !self.allowed.contains_key(&member.id);
            let holder = self.word_of_home.as_ref().and_then(|holders| holders.get(&seat.name));
            return !self.refused.contains(&member.id)
                && !is_held_back
                && holder.is_none_or(|holder| *holder == member.id);
        }
        match &self.word_of_home {
            _ if table.home == Some(&ParticipantId::host()) => self.allowed.get(&member.id) == Some(&member.claim),
            Some(holders) => holders.get(&seat.name) == Some(&member.id),
            None => member.venue_host() == table.home,
        }
    }
}

/// What a home tells the other venues: who has each seat with powers, and each seat that someone else's card names.
/// The host stands for nobody. `None` if the charter has no seats.
pub(crate) fn holders_to_tell(charter: &Charter, roster: &Roster) -> Option<Holders> {
    if charter.members.is_empty() {
        return None;
    }
    let unseated = roster.iter().filter(|member| member.seat.is_none());
    let contested: BTreeSet<_> = unseated.filter_map(|member| member.claim.as_ref()).collect();
    let mut holders = Holders::new();
    for seat in &charter.members {
        let holder = roster.in_seat(&seat.name).map(|holder| holder.id.clone());
        if has_powers(charter, seat) {
            holders.extend(holder.map(|holder| (seat.name.clone(), holder)));
        } else if contested.contains(&seat.name) {
            holders.insert(seat.name.clone(), holder.unwrap_or_else(ParticipantId::host));
        }
    }
    Some(holders)
}

pub(crate) fn moderates(seat: &Seat) -> bool {
    seat.role.as_deref().is_some_and(|role| MODERATOR_ROLES.contains(&role))
}

/// Whether its holder can do more than take turns.
fn has_powers(charter: &Charter, seat: &Seat) -> bool {
    let hosts = charter.host.kind == HostType::AgentParticipant && charter.host.seat.as_ref() == Some(&seat.name);
    let owns_a_tool = charter.tools.iter().any(|tool| tool.owner.as_ref() == Some(&seat.name));
    let usual = CapabilityGrant::default().changed_by(&charter.grants);
    let has_wider_grants = usual.changed_by(&seat.grants) != usual.narrowed_by(&seat.grants);
    seat.needs_no_turn() || moderates(seat) || hosts || owns_a_tool || has_wider_grants
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{charter, claimant};

    #[test]
    fn an_ordinary_seat_goes_to_its_first_claimant_and_one_with_powers_only_with_a_yes() {
        let charter = charter(json!({"members": [{"name": "player"}, {"name": "judge", "role": "judge"}]}));
        let table = Table { charter: &charter, home: Some(&ParticipantId::host()), has_started: false };
        let mut roster = Roster::default();
        let mut seating = Seating::default();
        for (name, seat) in [("a", "player"), ("b", "player"), ("c", "judge")] {
            roster.add(claimant(name, seat));
        }
        let seated = |roster: &Roster| Vec::from_iter(roster.iter().map(|member| member.seat.is_some()));

        assert!(seating.review(&mut roster, &table));
        assert_eq!(seated(&roster), [true, false, false]);
        assert!(!seating.review(&mut roster, &table));
        seating.allow(&claimant("c", "judge"));
        seating.review(&mut roster, &table);
        assert_eq!(seated(&roster), [true, false, true]);
    }
}
