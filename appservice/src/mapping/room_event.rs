use std::collections::HashMap;

use ruma::{OwnedRoomId, OwnedUserId, RoomId, ServerName, UserId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use super::{CREATE, MEMBER, MESSAGE, REDACTION};

/// A store wraps an event in a few more levels, and must be able to read it back.
const MOST_DEPTH: usize = 64;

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
    /// Left unread, since it repeats what others wrote, and that must not make this event unreadable.
    unsigned: Option<Box<RawValue>>,
    /// Up to room version 10 it stands here, and from 11 in the content.
    redacts: Option<Box<RawValue>>,
    /// Some homeservers put it here, and others in `unsigned`.
    invite_room_state: Option<Box<RawValue>>,
}

impl RoomEvent {
    pub(crate) fn parse(json: &str) -> Option<Self> {
        let mut event: Self =
            serde_json::from_str(json).inspect_err(|_| tracing::debug!("skipped a malformed Matrix event")).ok()?;
        cut_at_depth(&mut event.content, MOST_DEPTH);
        Some(event)
    }

    /// One from a sync, which leaves its room out.
    pub(crate) fn parse_in(room: &RoomId, json: &str) -> Option<Self> {
        let mut fields: HashMap<String, Box<RawValue>> = serde_json::from_str(json).ok()?;
        fields.insert("room_id".to_owned(), serde_json::value::to_raw_value(room).ok()?);
        Self::parse(&serde_json::to_string(&fields).ok()?)
    }

    /// One that has come inside another, or by the lane, and so has no id.
    pub(super) fn inner(room: &RoomId, sender: OwnedUserId, kind: String, mut content: Value) -> Self {
        cut_at_depth(&mut content, MOST_DEPTH);
        Self {
            event_id: String::new(),
            room_id: room.to_owned(),
            sender,
            kind,
            state_key: None,
            content,
            origin_server_ts: None,
            unsigned: None,
            redacts: None,
            invite_room_state: None,
        }
    }

    /// How long ago its homeserver took it. That needs no clock here for `own_server`'s events; but the time that an
    /// event waited in another server's queue shows only in its timestamp.
    pub(crate) fn age(&self, own_server: &ServerName, unix_ms: u64) -> Option<u64> {
        let stated = field::<u64>(self.unsigned.as_deref(), "age");
        if self.sender.server_name() == own_server && stated.is_some() {
            return stated;
        }
        stated.max(self.origin_server_ts.map(|sent| unix_ms.saturating_sub(sent)))
    }

    /// For an event that is kept for a while: from then on its age comes from its timestamp.
    pub(crate) fn forget_stated_age(&mut self) {
        self.unsigned = None;
    }

    pub(crate) fn invited_user(&self) -> Option<&UserId> {
        if self.kind != MEMBER || self.content["membership"] != "invite" {
            return None;
        }
        self.state_key.as_deref()?.try_into().ok()
    }

    /// The user whom it asks to compare codes.
    pub(crate) fn asks_to_verify(&self) -> Option<&UserId> {
        let is_one = self.kind == MESSAGE && self.content["msgtype"] == "m.key.verification.request";
        if is_one { self.content["to"].as_str()?.try_into().ok() } else { None }
    }

    /// For an invitation: the room that its room is an upgrade of.
    pub(crate) fn predecessor_of_room(&self) -> Option<OwnedRoomId> {
        let beside = || serde_json::from_str(self.invite_room_state.as_ref()?.get()).ok();
        let shown: Vec<Value> = field(self.unsigned.as_deref(), "invite_room_state").or_else(beside)?;
        shown.iter().find(|event| event["type"] == CREATE)?["content"]["predecessor"]["room_id"].as_str()?.parse().ok()
    }

    /// The id of the event that this one deletes. Where the two places disagree, only one has been checked.
    pub(crate) fn redacted_event(&self) -> Option<&str> {
        let outer = self.redacts.as_ref().and_then(|id| serde_json::from_str(id.get()).ok());
        let inner = self.content["redacts"].as_str();
        outer.or(inner).filter(|id| self.kind == REDACTION && inner.is_none_or(|inner| inner == *id))
    }

    /// Whether this is `user` entering the room, rather than changing its name or cards.
    pub(crate) fn is_entry_of(&self, user: &OwnedUserId) -> bool {
        self.kind == MEMBER
            && self.state_key.as_deref() == Some(user.as_str())
            && self.content["membership"] == "join"
            && field::<String>(field(self.unsigned.as_deref(), "prev_content"), "membership").as_deref() != Some("join")
    }
}

fn field<'a, T: Deserialize<'a>>(object: Option<&'a RawValue>, key: &str) -> Option<T> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(object?.get()).ok()?;
    serde_json::from_str(fields.get(key)?.get()).ok()
}

fn cut_at_depth(value: &mut Value, depth: usize) {
    match (value, depth.checked_sub(1)) {
        (value, None) => *value = Value::Null,
        (Value::Array(items), Some(depth)) => items.iter_mut().for_each(|item| cut_at_depth(item, depth)),
        (Value::Object(fields), Some(depth)) => fields.values_mut().for_each(|field| cut_at_depth(field, depth)),
        _ => {}
    }
}
