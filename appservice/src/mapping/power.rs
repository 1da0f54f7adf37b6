//! What a room's power levels allow.

use ruma::UserId;
use serde_json::Value;

use super::{CREATE, ENCRYPTED, POWER_LEVELS, RoomState};

const MODERATOR_LEVEL: i64 = 50;

impl RoomState {
    pub(crate) fn is_moderator(&self, user: &UserId) -> bool {
        self.level_of(user) >= MODERATOR_LEVEL
    }

    /// The people among them who are in the room.
    pub(crate) fn moderators(&self) -> impl Iterator<Item = &UserId> {
        self.joined_users().filter(|user| self.is_moderator(user) && self.is_a_person(user))
    }

    pub(crate) fn may_invite(&self, user: &UserId) -> bool {
        self.level_of(user) >= number(&self.content(POWER_LEVELS)["invite"]).unwrap_or(0)
    }

    /// The homeserver sees to this for the room, and nobody but the receiver does for the lane.
    pub(crate) fn may_send(&self, user: &UserId, kind: &str) -> bool {
        let levels = self.content(POWER_LEVELS);
        let kind = if self.is_encrypted() { ENCRYPTED } else { kind };
        let needed = number(&levels["events"][kind]).or(number(&levels["events_default"])).unwrap_or(0);
        self.is_joined(user) && self.level_of(user) >= needed
    }

    pub(crate) fn may_set_state(&self, user: &UserId, kind: &str) -> bool {
        let levels = self.content(POWER_LEVELS);
        self.level_of(user)
            >= number(&levels["events"][kind]).or(number(&levels["state_default"])).unwrap_or(MODERATOR_LEVEL)
    }

    /// A homeserver may pass on a redaction that it does not honour. It does check those of its own users.
    pub(crate) fn may_redact(&self, user: &UserId, author: &UserId) -> bool {
        user.server_name() == author.server_name() || self.may_redact_others(user)
    }

    pub(crate) fn may_redact_others(&self, user: &UserId) -> bool {
        self.level_of(user) >= number(&self.content(POWER_LEVELS)["redact"]).unwrap_or(MODERATOR_LEVEL)
    }

    /// The power levels that make `user` a moderator.
    pub(crate) fn with_moderator(&self, user: &UserId) -> Value {
        let mut levels = self.content(POWER_LEVELS).as_object().cloned().unwrap_or_default();
        let mut users = levels.get("users").and_then(Value::as_object).cloned().unwrap_or_default();
        users.insert(user.to_string(), MODERATOR_LEVEL.into());
        levels.insert("users".to_owned(), users.into());
        levels.into()
    }

    /// From version 12 on, a room's creators are all-powerful yet absent from its power levels.
    fn level_of(&self, user: &UserId) -> i64 {
        let levels = self.content(POWER_LEVELS);
        let create = self.content(CREATE);
        let is_creator = self.sender_of(CREATE) == Some(user)
            || create["additional_creators"].as_array().is_some_and(|others| others.contains(&user.as_str().into()));
        let creators_rule = create["room_version"].as_str().and_then(|version| version.parse::<u32>().ok()) >= Some(12);
        if is_creator && creators_rule {
            return i64::MAX;
        }
        number(&levels["users"][user.as_str()]).or(number(&levels["users_default"])).unwrap_or(0)
    }
}

/// Rooms older than version 10 may have it as a string.
fn number(level: &Value) -> Option<i64> {
    level.as_i64().or_else(|| level.as_str()?.trim().parse().ok())
}
