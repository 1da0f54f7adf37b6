use std::time::SystemTime;

use ruma::{OwnedRoomId, OwnedUserId, ServerName, UserId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CREATE, MEMBER, REDACTION};

/// A Matrix event, with its content left as it came.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RoomEvent {
    pub(crate) event_id: String,
    pub(crate) room_id: OwnedRoomId,
    pub(crate) sender: OwnedUserId,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) state_key: Option<String>,
    #[serde(default)]
    pub(crate) content: Value,
    pub(crate) origin_server_ts: Option<u64>,
    #[serde(default)]
    unsigned: Value,
    /// Up to room version 10 it stands here, and from 11 in the content.
    redacts: Option<Value>,
    /// Some homeservers put it here, and others in `unsigned`.
    #[serde(default)]
    invite_room_state: Value,
}

impl RoomEvent {
    pub(crate) fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).inspect_err(|_| tracing::debug!("skipped a malformed Matrix event")).ok()
    }

    /// How long ago its homeserver took it. That needs no clock here for `own_server`'s events; but the time that an
    /// event waited in another server's queue shows only in its timestamp.
    pub(crate) fn age(&self, own_server: &ServerName) -> Option<u64> {
        let stated = self.unsigned["age"].as_u64();
        if self.sender.server_name() == own_server && stated.is_some() {
            return stated;
        }
        stated.max(self.origin_server_ts.map(|sent| unix_ms().saturating_sub(sent)))
    }

    /// For an event that is kept for a while: from then on its age comes from its timestamp.
    pub(crate) fn forget_stated_age(&mut self) {
        self.unsigned = Value::Null;
    }

    pub(crate) fn invited_user(&self) -> Option<&UserId> {
        let invited =
            self.state_key.as_deref().filter(|_| self.kind == MEMBER && self.content["membership"] == "invite");
        invited?.try_into().ok()
    }

    /// For an invitation: the room that its room is an upgrade of.
    pub(crate) fn predecessor_of_room(&self) -> Option<OwnedRoomId> {
        let shown = self.unsigned["invite_room_state"].as_array().or(self.invite_room_state.as_array())?;
        shown.iter().find(|event| event["type"] == CREATE)?["content"]["predecessor"]["room_id"].as_str()?.parse().ok()
    }

    /// The id of the event that this one deletes. Where the two places disagree, only one has been checked.
    pub(crate) fn redacted_event(&self) -> Option<&str> {
        let (outer, inner) = (self.redacts.as_ref().and_then(Value::as_str), self.content["redacts"].as_str());
        outer.or(inner).filter(|id| self.kind == REDACTION && inner.is_none_or(|inner| inner == *id))
    }

    /// Whether this is `user` entering the room, rather than changing its name or cards.
    pub(crate) fn is_entry_of(&self, user: &OwnedUserId) -> bool {
        self.kind == MEMBER
            && self.state_key.as_deref() == Some(user.as_str())
            && self.content["membership"] == "join"
            && self.unsigned["prev_content"]["membership"] != "join"
    }
}

pub(crate) fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
