use std::time::SystemTime;

use ruma::{OwnedRoomId, OwnedUserId, ServerName};
use serde::Deserialize;
use serde_json::Value;

use super::MEMBER;

/// A Matrix event, with its content left as it came.
#[derive(Debug, Clone, Deserialize)]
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

    pub(crate) fn invited_user(&self) -> Option<&str> {
        self.state_key.as_deref().filter(|_| self.kind == MEMBER && self.content["membership"] == "invite")
    }

    /// Whether this is `user` entering the room, rather than changing its name or cards.
    pub(crate) fn is_entry_of(&self, user: &OwnedUserId) -> bool {
        self.kind == MEMBER
            && self.state_key.as_deref() == Some(user.as_str())
            && self.content["membership"] == "join"
            && self.unsigned["prev_content"]["membership"] != "join"
    }
}

fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
