//! The part of a room's state that the bridge acts on.

use std::collections::BTreeMap;

use ruma::{OwnedUserId, UserId};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::{
    ParticipantKind, ParticipantRef, PublicCharter, RoomAgent, RoomView, StackChanAgentCard, Venue, limits, shorten,
};

use super::{CARDS, CONVERSATION, HOST_CLAIM, MEMBER, RoomEvent};
use crate::names::{self, Names};

const JOIN_RULES: &str = "m.room.join_rules";
const ENCRYPTION: &str = "m.room.encryption";
const POWER_LEVELS: &str = "m.room.power_levels";
const CREATE: &str = "m.room.create";
const ALIAS: &str = "m.room.canonical_alias";
/// What a view lists at most, so that no room can swell a gateway.
const MOST_AGENTS: usize = 256;
const MOST_PEOPLE: usize = 256;
const MODERATOR_LEVEL: i64 = 50;

#[derive(Debug, Default)]
pub(crate) struct RoomState {
    members: BTreeMap<OwnedUserId, Held>,
    others: BTreeMap<String, Held>,
}

#[derive(Debug)]
struct Held {
    sender: OwnedUserId,
    content: Value,
    sent_at: u64,
}

impl RoomState {
    /// Returns whether it was taken. A push from a backlog never undoes what a later fetch has shown.
    pub(crate) fn apply(&mut self, event: &RoomEvent) -> bool {
        let sent_at = event.origin_server_ts.unwrap_or(0);
        let new = Held { sender: event.sender.clone(), content: event.content.clone(), sent_at };
        match (event.kind.as_str(), event.state_key.as_deref()) {
            (MEMBER, Some(user)) => user.parse().is_ok_and(|user| replace(&mut self.members, user, new)),
            (CONVERSATION | JOIN_RULES | ENCRYPTION | ALIAS | POWER_LEVELS | CREATE, Some("")) => {
                replace(&mut self.others, event.kind.clone(), new)
            }
            _ => false,
        }
    }

    /// Takes in a member event that this appservice has just sent, ahead of its echo.
    pub(crate) fn assume_member(&mut self, user: &UserId, content: Value) {
        let sent_at = self.members.get(user).map_or(0, |held| held.sent_at);
        self.members.insert(user.to_owned(), Held { sender: user.to_owned(), content, sent_at });
    }

    pub(crate) fn membership(&self, user: &UserId) -> &str {
        self.member_content(user)["membership"].as_str().unwrap_or("leave")
    }

    pub(crate) fn is_joined(&self, user: &UserId) -> bool {
        self.membership(user) == "join"
    }

    /// Whether a moderator has kicked or banned the user.
    pub(crate) fn was_removed(&self, user: &UserId) -> bool {
        let by_another = self.members.get(user).is_some_and(|held| held.sender != user);
        by_another && matches!(self.membership(user), "leave" | "ban")
    }

    pub(crate) fn member_content(&self, user: &UserId) -> &Value {
        self.members.get(user).map_or(&Value::Null, |held| &held.content)
    }

    pub(crate) fn conversation_content(&self) -> &Value {
        self.content(CONVERSATION)
    }

    pub(crate) fn is_public(&self) -> bool {
        self.content(JOIN_RULES)["join_rule"] == "public"
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.others.contains_key(ENCRYPTION)
    }

    pub(crate) fn alias(&self) -> Option<&str> {
        self.content(ALIAS)["alias"].as_str()
    }

    pub(crate) fn charter(&self) -> Option<PublicCharter> {
        PublicCharter::deserialize(&self.conversation_content()["charter"]).ok()
    }

    /// The host that the room's state names, which only moderators can write.
    pub(crate) fn appointed_host(&self) -> Option<&UserId> {
        self.conversation_content()["host"].as_str()?.try_into().ok()
    }

    /// The one user whose decisions count.
    pub(crate) fn host(&self) -> Option<&UserId> {
        // A claim is as old as its event. A time that it stated itself could be anything.
        let claims = self
            .joined()
            .filter(|(_, held)| held.content.get(HOST_CLAIM).is_some_and(|claim| claim.is_object() || *claim == true));
        self.appointed_host().or_else(|| claims.min_by_key(|(user, held)| (held.sent_at, *user)).map(|(user, _)| user))
    }

    /// From version 12 on, a room's creators are all-powerful yet absent from its power levels.
    pub(super) fn is_moderator(&self, user: &UserId) -> bool {
        let (levels, create) = (self.content(POWER_LEVELS), self.content(CREATE));
        let is_creator = self.others.get(CREATE).is_some_and(|held| held.sender == user)
            || create["additional_creators"].as_array().is_some_and(|others| others.contains(&user.as_str().into()));
        let creators_rule = create["room_version"].as_str().and_then(|version| version.parse::<u32>().ok()) >= Some(12);
        let level = levels["users"][user.as_str()].as_i64().or(levels["users_default"].as_i64());
        (is_creator && creators_rule) || level >= Some(MODERATOR_LEVEL)
    }

    pub(crate) fn view(&self, names: &Names) -> RoomView {
        // Oldest first, so that newcomers with many cards cannot push others out of the view.
        let mut members: Vec<_> = self.joined().collect();
        members.sort_by_key(|(_, held)| held.sent_at);
        let others = || members.iter().map(|(user, _)| *user).filter(|user| !names.owns(user));
        let is_person = |user: &&UserId| {
            !user.localpart().starts_with(names::PREFIX) && self.member_content(user).get(CARDS).is_none()
        };
        RoomView {
            host: self.host().map(|host| names.to_venue(&names::room_id(host, None))),
            charter: self.charter(),
            agents: others().flat_map(|user| self.agents_of(user)).take(MOST_AGENTS).collect(),
            people: others().filter(is_person).map(|user| self.person(user)).take(MOST_PEOPLE).collect(),
        }
    }

    /// The agents that a user's member event lists. A malformed card is left out alone.
    pub(super) fn agents_of(&self, user: &UserId) -> Vec<RoomAgent> {
        let entries = self.member_content(user)[CARDS].as_array().map_or(&[][..], Vec::as_slice);
        let agent = |entry: &Value| {
            let card = StackChanAgentCard::deserialize(entry).ok().filter(|card| card.validate().is_ok())?;
            // A server can speak for its own users anyway, but not for another's.
            let host = entry["venue"]["host"].as_str().and_then(|host| <&UserId>::try_from(host).ok());
            let host =
                host.filter(|host| host.server_name() == user.server_name() && self.is_joined(host)).unwrap_or(user);
            let name = tidy_name(entry["venue"]["name"].as_str().unwrap_or(user.localpart()));
            Some(RoomAgent {
                id: names::room_id(user, Some(card.agent_id.as_str())),
                venue: Venue { host: names::room_id(host, None), name },
                card: card.public(),
                seat: entry["seat"].as_str().map(tidy_name),
            })
        };
        entries.iter().take(limits::AGENTS_PER_CONVERSATION).filter_map(agent).collect()
    }

    pub(super) fn person(&self, user: &UserId) -> ParticipantRef {
        let name = self.member_content(user)["displayname"].as_str().filter(|name| !name.trim().is_empty());
        let name = tidy_name(name.unwrap_or(user.localpart()));
        ParticipantRef { id: names::room_id(user, None), name, kind: ParticipantKind::Person }
    }

    /// The user's member event if it is in the room, or else the bare one that would bring it in.
    pub(super) fn joined_content(&self, user: &UserId) -> Value {
        if self.is_joined(user) { self.member_content(user).clone() } else { json!({ "membership": "join" }) }
    }

    fn joined(&self) -> impl Iterator<Item = (&UserId, &Held)> {
        self.members.iter().filter(|(_, held)| held.content["membership"] == "join").map(|(user, held)| (&**user, held))
    }

    fn content(&self, kind: &str) -> &Value {
        self.others.get(kind).map_or(&Value::Null, |held| &held.content)
    }
}

/// A name from a room, within the limits of a name from a device.
pub(super) fn tidy_name(name: &str) -> String {
    shorten(name, limits::NAME_CHARS).replace(char::is_control, " ")
}

fn replace<K: Ord>(map: &mut BTreeMap<K, Held>, key: K, new: Held) -> bool {
    if map.get(&key).is_some_and(|old| old.sent_at > new.sent_at) {
        return false;
    }
    map.insert(key, new);
    true
}
