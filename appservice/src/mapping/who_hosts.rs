//! Whose decisions count in a room.

use ruma::UserId;
use serde_json::Value;

use super::{CONVERSATION, HOST_CLAIM, RoomState};

impl RoomState {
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

pub(super) fn has_claim(member: &Value) -> bool {
    member["membership"] == "join" && (member[HOST_CLAIM].is_object() || member[HOST_CLAIM] == true)
}

/// A venue that leaves writes `false` instead.
pub(super) fn lacks_claim(member: &Value) -> bool {
    member["membership"] == "join" && member[HOST_CLAIM].is_null()
}
