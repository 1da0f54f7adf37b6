//! What the lane looks like in Matrix: its to-device messages, and what a room shows of it.

use std::collections::BTreeMap;

use ruma::{OwnedDeviceId, OwnedRoomId, OwnedUserId, UserId};
use serde::{Deserialize, Serialize};
use stackchan_protocol::Envelope;

use super::{ALIVE, BUNDLE, DECISION, EVENT, LANE, Part, RoomEvent, RoomState};
use crate::names::{self, Names};

pub(super) const VERSION: u64 = 1;
/// Each costs every turn one more encryption.
const MOST_ON_LANE: usize = 32;

/// One to-device message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parcel {
    pub(crate) room_id: OwnedRoomId,
    pub(crate) mark: Mark,
    /// The number of the last one to the same device.
    pub(crate) previous: Option<u64>,
    /// By the clock of the sender's homeserver.
    pub(crate) unix_ms: u64,
    /// It wants one back, even an empty one.
    pub(crate) asks: bool,
    pub(crate) echo: Option<Echo>,
    pub(crate) events: Vec<Part>,
    pub(crate) envelopes: Vec<Envelope>,
}

/// How its sender's lane stands. Its events in the room have one too, which is how a dead lane is noticed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Mark {
    /// Random for each start. The numbers count within one.
    pub(crate) boot: u32,
    pub(crate) number: u64,
    /// Every venue on the lane has been sent a parcel with at least this number, or is about to be.
    pub(crate) on_lane: u64,
    /// Counts its signs of life.
    pub(crate) alive: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) snag: Option<Snag>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Snag {
    /// Its homeserver takes no parcels.
    Unsent,
    /// Another venue's parcels do not reach it.
    Unheard,
}

/// The last parcel that came the other way, and how long ago. That gives the round trip with no clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Echo {
    pub(crate) boot: u32,
    pub(crate) number: u64,
    pub(crate) held_ms: u64,
}

/// The other venues in a room.
#[derive(Debug, Default)]
pub(crate) struct Company {
    /// By their hosts.
    pub(crate) on_lane: BTreeMap<OwnedUserId, OnLane>,
    /// The name of one that has only the room, if any has.
    pub(crate) off_lane: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct OnLane {
    pub(crate) name: String,
    pub(crate) device: OwnedDeviceId,
}

impl Mark {
    pub(crate) fn of(event: &RoomEvent) -> Option<Self> {
        Self::deserialize(&event.content[LANE]).ok()
    }
}

impl Company {
    /// It leaves out the users who are not `heard`.
    pub(crate) fn of(state: &RoomState, names: &Names, heard: impl Fn(&UserId) -> bool) -> Company {
        let mut company = Self::default();
        let mut others: Vec<_> = state.users_of_other_venues(names).filter(|user| heard(user)).collect();
        // Hosts first, since a puppet is on the lane if its host is.
        others.sort_by_key(|user| names::host_of_puppet(user).is_some());
        for user in others {
            if company.on_lane.keys().any(|host| names::speaks_for(host, user)) {
                continue;
            }
            let name = state.venue_of(user).map_or_else(|| user.to_string(), |venue| venue.name);
            match lane_device_of(state, user) {
                Some(device) if company.on_lane.len() < MOST_ON_LANE => {
                    company.on_lane.insert(user.to_owned(), OnLane { name, device });
                }
                _ => drop(company.off_lane.get_or_insert(name)),
            }
        }
        company
    }
}

pub(crate) fn lane_device_of(state: &RoomState, user: &UserId) -> Option<OwnedDeviceId> {
    let announced = &state.member_content(user)[LANE];
    let device = announced["device"].as_str().filter(|device| device.len() <= 255)?;
    (announced["version"] == VERSION).then(|| device.into())
}

/// Whether a venue wrote it, rather than a person with the same account.
pub(crate) fn is_of_a_venue(event: &RoomEvent) -> bool {
    let has_our_type = [ALIVE, BUNDLE, DECISION, EVENT].contains(&event.kind.as_str());
    event.state_key.is_none() && (has_our_type || event.content[EVENT].is_object())
}
