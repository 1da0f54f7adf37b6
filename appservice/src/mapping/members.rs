//! What a venue writes into its own users' member events.

use ruma::{OwnedDeviceId, OwnedMxcUri, UserId};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use stackchan_protocol::StackChanAgentCard;

use super::{ACCOUNT, CARDS, HOST_CLAIM, LANE, RoomState, lane};
use crate::names::Names;

/// An agent that holds a place in the conversation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Puppet {
    pub(crate) card: StackChanAgentCard,
    pub(crate) seat: Option<String>,
}

/// What one of a venue's users is in a room.
#[derive(Debug, Default)]
pub(crate) struct Standing<'a> {
    /// A puppet has one. An account has all of the venue's.
    pub(crate) agents: Vec<&'a Puppet>,
    pub(crate) avatar: Option<OwnedMxcUri>,
    /// The venue is leaving, and the user stays.
    pub(crate) is_retiring: bool,
    pub(crate) lane: Announcement,
}

/// What the host's member event says of the lane.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Announcement {
    /// Its device has not been opened yet, so what is there stays.
    #[default]
    Undecided,
    Device(OwnedDeviceId),
    Off,
}

pub(crate) fn host_name(names: &Names) -> String {
    format!("Host ({})", names.venue)
}

pub(crate) fn puppet_name(names: &Names, card: &StackChanAgentCard) -> String {
    format!("{} ({})", card.display_name, names.venue)
}

/// Keeps what else the event has. An account's name and face are its owner's.
pub(crate) fn member_content(names: &Names, state: &RoomState, user: &UserId, standing: &Standing) -> Value {
    let mut content: Map<_, _> = state.joined_content(user).as_object().cloned().unwrap_or_default();
    let mut set = |key: &str, value: Option<Value>| match value {
        Some(value) if !standing.is_retiring => content.insert(key.to_owned(), value),
        _ => content.remove(key),
    };
    let cards: Vec<_> = standing.agents.iter().map(|puppet| card_entry(names, puppet)).collect();
    set(CARDS, (!cards.is_empty()).then(|| cards.into()));
    if user == names.host {
        set(ACCOUNT, names.is_account().then(|| json!({ "name": names.venue, "paceMs": names.pace_ms() })));
        let device = match &standing.lane {
            Announcement::Undecided => lane::lane_device_of(state, user),
            Announcement::Device(device) => Some(device.clone()),
            Announcement::Off => None,
        };
        set(LANE, device.map(|device| json!({ "version": lane::VERSION, "device": device })));
        if state.appointed_host().is_none() {
            set(
                HOST_CLAIM,
                Some(claim(
                    names,
                    state.preferred_host.as_deref().filter(|host| !state.has_gone(host)).or(state.host()),
                )),
            );
        }
    }
    if standing.is_retiring && state.claims.contains_key(user) {
        content.insert(HOST_CLAIM.to_owned(), false.into());
    }
    if !names.is_account()
        && let Some(puppet) = standing.agents.first()
    {
        content.insert("displayname".to_owned(), puppet_name(names, &puppet.card).into());
        let has_avatar = content.get("avatar_url").is_some_and(Value::is_string);
        if !has_avatar && let Some(avatar) = standing.avatar.as_ref() {
            content.insert("avatar_url".to_owned(), avatar.as_str().into());
        }
    }
    content.into()
}

fn card_entry(names: &Names, puppet: &Puppet) -> Value {
    let mut entry = json!(puppet.card.public());
    entry["venue"] = json!({ "name": names.venue, "host": names.host });
    if let Some(seat) = &puppet.seat {
        entry["seat"] = seat.as_str().into();
    }
    entry
}

fn claim(names: &Names, host: Option<&UserId>) -> Value {
    let mut claim = json!({ "venue": names.venue });
    if let Some(other) = host.filter(|host| *host != names.host) {
        claim["yieldsTo"] = other.as_str().into();
    }
    claim
}
