//! Who is in a room, in a venue's terms.

use ruma::UserId;
use serde::Deserialize;
use serde_json::Value;
use stackchan_link::Knock;
use stackchan_protocol::{
    ParticipantKind, ParticipantRef, RoomAgent, RoomVenue, RoomView, StackChanAgentCard, Venue, is_layout_control,
    limits, shorten,
};

use super::{ACCOUNT, CARDS, HOST_CLAIM, RoomState};
use crate::names::{self, Names};

/// What a view lists at most, so that no room can swell a gateway.
const MOST_AGENTS: usize = 256;
const MOST_PEOPLE: usize = 256;
const MOST_VENUES: usize = 256;
const MOST_KNOCKS: usize = 64;
const REASON_CHARS: usize = 200;

impl RoomState {
    /// It leaves out the users who are not `heard`.
    pub(crate) fn view(&self, names: &Names, heard: impl Fn(&UserId) -> bool) -> RoomView {
        // Oldest first, so that newcomers with many cards cannot push others out of the view.
        let mut members: Vec<_> = self.joined().filter(|(user, _)| heard(user)).collect();
        members.sort_by_key(|(_, held)| held.sent_at);
        let users = || members.iter().map(|(user, _)| *user);
        let others = || users().filter(|user| !names.owns(user));

        let to_venue = |user| names.to_venue(&names::room_id(user, None));
        let own = RoomVenue { host: to_venue(&names.host), name: names.venue.to_string(), pace_ms: names.pace_ms() };
        RoomView {
            host: self.host().map(to_venue),
            charter: self.charter(),
            agents: others().flat_map(|user| self.agents_of(user)).take(MOST_AGENTS).collect(),
            people: users()
                .filter(|user| self.is_a_person(user))
                .map(|user| self.person(user))
                .take(MOST_PEOPLE)
                .collect(),
            venues: [own]
                .into_iter()
                .chain(others().filter_map(|user| self.venue_of(user)))
                .take(MOST_VENUES)
                .collect(),
            ..RoomView::default()
        }
    }

    /// The newest, so that old ones which nobody has answered keep no one out.
    pub(crate) fn knocks(&self, heard: impl Fn(&UserId) -> bool) -> Vec<Knock> {
        let mut knocking: Vec<_> = self.knocking().filter(|(user, _)| heard(user)).collect();
        knocking.sort_by_key(|(_, held)| std::cmp::Reverse(held.sent_at));
        let mut knocks = Vec::new();
        for (user, held) in knocking.into_iter().take(MOST_KNOCKS) {
            let mut knock = Knock::default();
            knock.user = user.to_string();
            knock.reason = held.content["reason"]
                .as_str()
                .map(|reason| shorten(reason, REASON_CHARS).replace(is_layout_control, " "));
            knock.unix_ms = held.sent_at;
            knocks.push(knock);
        }
        knocks
    }

    /// Other venues' users in the room: their hosts, their accounts and their puppets.
    pub(crate) fn users_of_other_venues<'a>(&'a self, names: &'a Names) -> impl Iterator<Item = &'a UserId> {
        self.joined().map(|(user, _)| user).filter(|user| !names.owns(user) && self.speaks_for_agents(user))
    }

    /// An account that a venue runs on is its owner too.
    pub(crate) fn is_a_person(&self, user: &UserId) -> bool {
        let member = self.member_content(user);
        !names::is_bridged(user) && (member.get(CARDS).is_none() || member.get(ACCOUNT).is_some())
    }

    /// Those of every venue, this one too.
    pub(super) fn all_agents(&self) -> impl Iterator<Item = RoomAgent> {
        self.joined_users().flat_map(|user| self.agents_of(user)).take(MOST_AGENTS)
    }

    pub(crate) fn speaks_for_agents(&self, user: &UserId) -> bool {
        names::is_bridged(user) || [CARDS, ACCOUNT].iter().any(|key| self.member_content(user).get(key).is_some())
    }

    /// The venue that the user stands for, if it does.
    pub(crate) fn venue_of(&self, user: &UserId) -> Option<RoomVenue> {
        let member = self.member_content(user);
        let stated = member[ACCOUNT]["name"].as_str().or(member[HOST_CLAIM]["venue"].as_str());
        let name = tidy_name(&stated.map(str::to_owned).or_else(|| names::venue_of_host(user))?);
        Some(RoomVenue {
            host: names::room_id(user, None),
            name,
            pace_ms: member[ACCOUNT]["paceMs"].as_u64().unwrap_or(0),
        })
    }

    /// The agents that a user's member event lists. A malformed card is left out alone.
    pub(crate) fn agents_of(&self, user: &UserId) -> Vec<RoomAgent> {
        let entries = self.member_content(user)[CARDS].as_array().map_or(&[][..], Vec::as_slice);
        let agent = |entry: &Value| {
            let card = StackChanAgentCard::deserialize(entry).ok().filter(|card| card.validate().is_ok())?;
            let host = self.venue_host_of(user, entry["venue"]["host"].as_str());
            let stated = || tidy_name(entry["venue"]["name"].as_str().unwrap_or(user.localpart()));
            let name = self.venue_of(host).map_or_else(stated, |venue| venue.name);
            Some(RoomAgent {
                id: names::room_id(user, Some(card.agent_id.as_str())),
                venue: Venue { host: names::room_id(host, None), name },
                card: card.public(),
                seat: entry["seat"].as_str().map(tidy_name),
            })
        };
        entries.iter().take(limits::AGENTS_PER_CONVERSATION).filter_map(agent).collect()
    }

    /// A puppet's id shows whose it is. Any other user is a venue by itself, whatever its card says.
    fn venue_host_of<'a>(&self, user: &'a UserId, claimed: Option<&'a str>) -> &'a UserId {
        match claimed.and_then(|host| <&UserId>::try_from(host).ok()) {
            Some(host) if names::host_of_puppet(user).as_deref() == Some(host.as_str()) && self.is_joined(host) => host,
            _ => user,
        }
    }

    pub(crate) fn person(&self, user: &UserId) -> ParticipantRef {
        let name = self.member_content(user)["displayname"].as_str().filter(|name| !name.trim().is_empty());
        let name = tidy_name(name.unwrap_or(user.localpart()));
        ParticipantRef { id: names::room_id(user, None), name, kind: ParticipantKind::Person }
    }
}

/// A name from a room, within the limits of a name from a device.
pub(super) fn tidy_name(name: &str) -> String {
    shorten(name, limits::NAME_CHARS).replace(is_layout_control, " ")
}
