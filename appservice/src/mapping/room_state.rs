//! The part of a room's state that the bridge acts on.

use std::collections::{BTreeMap, BTreeSet};

use ruma::{OwnedUserId, UserId};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::PublicCharter;

use super::{
    BRIDGE, BRIDGE_KEY_START, CONVERSATION, CREATE, ENCRYPTION, HISTORY, HOST_CLAIM, JOIN_RULES, MEMBER, POWER_LEVELS,
    RoomEvent,
};

const ALIAS: &str = "m.room.canonical_alias";

const TOMBSTONE: &str = "m.room.tombstone";

#[derive(Debug, Default)]
pub(crate) struct RoomState {
    members: BTreeMap<OwnedUserId, Held>,
    /// By type and state key.
    others: BTreeMap<(String, String), Held>,
    /// When each unbroken claim to host was first seen. Rewriting a member event does not make its claim younger.
    pub(crate) claims: BTreeMap<OwnedUserId, u64>,
    /// Who a moderator has said is to host, where no state says so.
    pub(crate) preferred_host: Option<OwnedUserId>,
}

#[derive(Debug)]
pub(super) struct Held {
    pub(super) sender: OwnedUserId,
    pub(super) content: Value,
    pub(super) sent_at: u64,
}

impl RoomState {
    /// Returns whether it was taken. A push from a backlog never undoes what a later fetch has shown.
    pub(crate) fn apply(&mut self, event: &RoomEvent) -> bool {
        let sent_at = event.origin_server_ts.unwrap_or(0);
        let new = Held { sender: event.sender.clone(), content: event.content.clone(), sent_at };
        let Some(key) = event.state_key.as_deref() else { return false };
        if event.kind == MEMBER {
            return key.parse().is_ok_and(|user| self.apply_member(user, new));
        }
        Self::is_about(event) && replace(&mut self.others, (event.kind.clone(), key.to_owned()), new)
    }

    /// Whether it is state of a kind that is kept.
    pub(crate) fn is_about(event: &RoomEvent) -> bool {
        event.state_key.as_deref().is_some_and(|key| match event.kind.as_str() {
            MEMBER => true,
            CONVERSATION | JOIN_RULES | ENCRYPTION | ALIAS | POWER_LEVELS | CREATE | HISTORY | TOMBSTONE => {
                key.is_empty()
            }
            kind => BRIDGE.contains(&kind) && key.starts_with(BRIDGE_KEY_START),
        })
    }

    /// Takes in a member event that this appservice has just sent, ahead of its echo.
    pub(crate) fn assume_member(&mut self, user: &UserId, content: Value) {
        let sent_at = self.members.get(user).map_or(0, |held| held.sent_at);
        self.members.insert(user.to_owned(), Held { sender: user.to_owned(), content, sent_at });
    }

    /// The same for other state.
    pub(crate) fn assume(&mut self, sender: &UserId, (kind, key): (&str, &str), content: Value) {
        let place = (kind.to_owned(), key.to_owned());
        let sent_at = self.others.get(&place).map_or(0, |held| held.sent_at);
        self.others.insert(place, Held { sender: sender.to_owned(), content, sent_at });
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

    /// Whether the user has been in the room, or invited, and no longer is.
    pub(crate) fn has_gone(&self, user: &UserId) -> bool {
        self.members.contains_key(user) && matches!(self.membership(user), "leave" | "ban")
    }

    /// Who has invited the user, if that invitation is open.
    pub(crate) fn inviter_of(&self, user: &UserId) -> Option<&UserId> {
        if self.membership(user) != "invite" {
            return None;
        }
        self.members.get(user).map(|held| &*held.sender)
    }

    pub(crate) fn joined_users(&self) -> impl Iterator<Item = &UserId> {
        self.joined().map(|(user, _)| user)
    }

    pub(super) fn knocking(&self) -> impl Iterator<Item = (&UserId, &Held)> {
        let all = self.members.iter().map(|(user, held)| (&**user, held));
        all.filter(|(_, held)| held.content["membership"] == "knock")
    }

    pub(crate) fn removed_users(&self) -> impl Iterator<Item = &UserId> {
        self.members.keys().map(AsRef::as_ref).filter(|user| self.was_removed(user))
    }

    pub(crate) fn history_visibility(&self) -> &str {
        self.content(HISTORY)["history_visibility"].as_str().unwrap_or("shared")
    }

    /// Those who may read what is sent now.
    pub(crate) fn readers(&self) -> BTreeSet<OwnedUserId> {
        let invited_too = self.history_visibility() != "joined";
        let reads = |user: &&OwnedUserId| self.is_joined(user) || (invited_too && self.membership(user) == "invite");
        self.members.keys().filter(reads).cloned().collect()
    }

    pub(crate) fn member_content(&self, user: &UserId) -> &Value {
        self.members.get(user).map_or(&Value::Null, |held| &held.content)
    }

    pub(crate) fn content(&self, kind: &str) -> &Value {
        self.content_at((kind, ""))
    }

    pub(crate) fn content_at(&self, (kind, key): (&str, &str)) -> &Value {
        self.others.get(&(kind.to_owned(), key.to_owned())).map_or(&Value::Null, |held| &held.content)
    }

    pub(crate) fn sender_of(&self, kind: &str) -> Option<&UserId> {
        self.others.get(&(kind.to_owned(), String::new())).map(|held| &*held.sender)
    }

    pub(crate) fn is_public(&self) -> bool {
        self.content(JOIN_RULES)["join_rule"] == "public"
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.sender_of(ENCRYPTION).is_some()
    }

    pub(crate) fn alias(&self) -> Option<&str> {
        self.content(ALIAS)["alias"].as_str()
    }

    /// The room that has replaced this one, with a server to join it through.
    pub(crate) fn successor(&self) -> Option<(ruma::OwnedRoomId, String)> {
        let room = self.content(TOMBSTONE)["replacement_room"].as_str()?.parse().ok()?;
        Some((room, self.sender_of(TOMBSTONE)?.server_name().to_string()))
    }

    pub(crate) fn succeeds(&self, room: &ruma::RoomId) -> bool {
        self.content(CREATE)["predecessor"]["room_id"] == room.as_str()
    }

    pub(crate) fn charter(&self) -> Option<PublicCharter> {
        PublicCharter::deserialize(&self.content(CONVERSATION)["charter"]).ok()
    }

    /// The user's member event if it is in the room, or else the bare one that would bring it in.
    pub(super) fn joined_content(&self, user: &UserId) -> Value {
        if self.is_joined(user) { self.member_content(user).clone() } else { json!({ "membership": "join" }) }
    }

    pub(super) fn joined(&self) -> impl Iterator<Item = (&UserId, &Held)> {
        self.members.iter().filter(|(_, held)| held.content["membership"] == "join").map(|(user, held)| (&**user, held))
    }

    /// A change of profile wipes a claim for a moment, and must not move the host.
    fn apply_member(&mut self, user: OwnedUserId, new: Held) -> bool {
        let old = self.member_content(&user);
        let sent_at = new.sent_at;
        let is_a_new_profile = ["displayname", "avatar_url"].iter().any(|key| old[key] != new.content[key]);
        let claims = has_claim(&new.content);
        let is_wiped = is_a_new_profile && lacks_claim(&new.content);
        if !replace(&mut self.members, user.clone(), new) {
            return false;
        }
        if claims {
            self.claims.entry(user).or_insert(sent_at);
        } else if !is_wiped && self.claims.remove(&user).is_some() {
            self.preferred_host.take_if(|preferred| *preferred == user);
        }
        true
    }

    /// Gives a state that has just been fetched the seniority that was known before.
    pub(crate) fn recall_claims(&mut self, known: &BTreeMap<OwnedUserId, u64>) {
        for (user, since) in known {
            if self.claims.contains_key(user) || lacks_claim(self.member_content(user)) {
                self.claims.insert(user.clone(), *since);
            }
        }
    }

    /// The host that the room's state names, which only moderators can write. One that has gone hosts no more.
    pub(crate) fn appointed_host(&self) -> Option<&UserId> {
        <&UserId>::try_from(self.content(CONVERSATION)["host"].as_str()?).ok().filter(|host| !self.has_gone(host))
    }

    /// A claim is as old as its event, since a time that it stated itself could be anything. A venue that comes later
    /// may see only rewritten events, so each claim also names the one that it gives way to.
    pub(crate) fn host(&self) -> Option<&UserId> {
        let claimants = || self.claims.iter().filter(|(user, _)| self.is_joined(user));
        let gives_way = |user: &UserId| {
            let other = self.member_content(user)[HOST_CLAIM]["yieldsTo"].as_str();
            claimants().any(|(claimant, _)| Some(claimant.as_str()) == other && claimant != user)
        };
        let oldest = || claimants().filter(|(user, _)| !gives_way(user)).min_by_key(|(user, since)| (**since, *user));
        let preferred = || claimants().find(|(user, _)| self.preferred_host.as_ref() == Some(*user));
        self.appointed_host()
            .or_else(|| preferred().or_else(oldest).or_else(|| claimants().next()).map(|(user, _)| &**user))
    }
}

fn replace<K: Ord>(map: &mut BTreeMap<K, Held>, key: K, new: Held) -> bool {
    if map.get(&key).is_some_and(|old| old.sent_at > new.sent_at) {
        return false;
    }
    map.insert(key, new);
    true
}

fn has_claim(member: &Value) -> bool {
    member["membership"] == "join" && (member[HOST_CLAIM].is_object() || member[HOST_CLAIM] == true)
}

/// A venue that leaves writes `false` instead.
fn lacks_claim(member: &Value) -> bool {
    member["membership"] == "join" && member[HOST_CLAIM].is_null()
}
