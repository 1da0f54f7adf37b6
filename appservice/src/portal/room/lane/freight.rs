//! What waits to go on the lane. None of it is stored: the room has each line, and a gateway repeats its asides.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use ruma::{OwnedUserId, UserId};
use serde_json::json;
use stackchan_protocol::{Envelope, ToRoom};
use tokio::time::Instant;

use crate::{
    mapping::{Outgoing, Part},
    names::Names,
};

/// What is older would not be spoken, and is left to the room.
const FRESH_FOR: Duration = Duration::from_secs(15);
const MOST_ITEMS: usize = 256;
const MOST_ENVELOPES: usize = 64;
/// Encrypted, this is near the 65,536 bytes that a to-device message may have.
const PARCEL_BYTES: usize = 42_000;

#[derive(Default)]
pub(super) struct Freight {
    items: VecDeque<Item>,
    last_number: u64,
    by_peer: BTreeMap<OwnedUserId, Share>,
}

struct Item {
    number: u64,
    item: ToRoom,
    age: Duration,
    since: Instant,
}

struct Share {
    /// The items up to this number have gone to it.
    through: u64,
    envelopes: VecDeque<Envelope>,
}

/// What one parcel takes.
#[derive(Default)]
pub(super) struct Load {
    pub(super) events: Vec<Part>,
    pub(super) envelopes: Vec<Envelope>,
    pub(super) through: u64,
}

impl Freight {
    /// A newcomer gets nothing from before it came.
    pub(super) fn set_peers<'a>(&mut self, peers: impl Iterator<Item = &'a OwnedUserId>) {
        let mut before = std::mem::take(&mut self.by_peer);
        for user in peers {
            let new = || Share { through: self.last_number, envelopes: VecDeque::new() };
            self.by_peer.insert(user.clone(), before.remove(user).unwrap_or_else(new));
        }
    }

    /// Returns whether it is to go.
    pub(super) fn add(&mut self, item: ToRoom, age_ms: Option<u64>, now: Instant) -> bool {
        let is_for_the_lane = match &item {
            ToRoom::Event { event, .. } if event.redacted => {
                let is_it =
                    |other: &ToRoom| matches!(other, ToRoom::Event { event: line, .. } if line.key() == event.key());
                self.items.retain(|waiting| !is_it(&waiting.item));
                false
            }
            ToRoom::Event { event, .. } => !event.private,
            ToRoom::Decision { .. } => true,
            ToRoom::Joined { .. } | ToRoom::Left { .. } | ToRoom::MoveHost { .. } | ToRoom::Close => false,
        };
        let Some(age) = age_ms.map(Duration::from_millis).filter(|age| is_for_the_lane && *age <= FRESH_FOR) else {
            return false;
        };
        self.last_number += 1;
        self.items.push_back(Item { number: self.last_number, item, age, since: now });
        if self.items.len() > MOST_ITEMS {
            self.items.pop_front();
        }
        true
    }

    pub(super) fn add_envelope(&mut self, to: &UserId, envelope: Envelope) {
        if let Some(share) = self.by_peer.get_mut(to).filter(|share| share.envelopes.len() < MOST_ENVELOPES) {
            share.envelopes.push_back(envelope);
        }
    }

    /// Also what every venue has had, so that no line's words stay here.
    pub(super) fn drop_stale(&mut self, now: Instant) {
        let sent_to_all = self.by_peer.values().map(|share| share.through).min().unwrap_or(self.last_number);
        self.items.retain(|item| item.number > sent_to_all && item.age_at(now) < FRESH_FOR);
    }

    pub(super) fn wake_at(&self) -> Option<Instant> {
        self.items.front().map(|item| item.since + FRESH_FOR)
    }

    /// The envelopes leave for good. The items stay until [`Freight::note_sent`].
    pub(super) fn load_for(&mut self, names: &Names, user: &UserId, now: Instant) -> Load {
        let Some(share) = self.by_peer.get_mut(user) else { return Load::default() };
        let mut load = Load { through: share.through, ..Load::default() };
        let mut room_left = PARCEL_BYTES;
        for item in self.items.iter().filter(|item| item.number > share.through) {
            let age = Some(item.age_at(now).as_millis() as u64);
            if let Some(part) =
                Outgoing::of(names, &item.item, age).map(Part::of).filter(|part| part.bytes() <= PARCEL_BYTES)
            {
                let Some(left) = room_left.checked_sub(part.bytes()) else { break };
                room_left = left;
                load.events.push(part);
            }
            load.through = item.number;
        }
        while let Some(envelope) = share.envelopes.pop_front() {
            let bytes = json!(envelope).to_string().len();
            if bytes > PARCEL_BYTES {
                tracing::warn!("a brief or a private message for {user} is too long for the lane");
            } else if let Some(left) = room_left.checked_sub(bytes) {
                room_left = left;
                load.envelopes.push(envelope);
            } else {
                share.envelopes.push_front(envelope);
                break;
            }
        }
        load
    }

    pub(super) fn note_sent(&mut self, user: &UserId, through: u64) {
        if let Some(share) = self.by_peer.get_mut(user) {
            share.through = share.through.max(through);
        }
    }
}

impl Item {
    fn age_at(&self, now: Instant) -> Duration {
        self.age + (now - self.since)
    }
}
