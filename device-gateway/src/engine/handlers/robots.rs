//! The operator's commands for robots: admitting them, settling things for each, and putting them out.

use stackchan_conversation::{Input, fold};
use stackchan_protocol::{AgentId, ErrorCode, ProtocolError, Text, limits, shorten, text};

use super::{
    greeting::welcome,
    listing, memories, seats,
    status::{devices, is_factory},
};
use crate::{
    api::{DEFAULT_GHOST, DeviceState, RobotChange, RobotSettings, Way},
    denial::Denial,
    engine::{admission::Admission, ids::is_visitor, venue::Venue, visitors::Visitors},
};
/// Each is a task that dials, or a ghost.
const MOST_ADDED: usize = 256;

pub(in crate::engine) fn approve(
    venue: &mut Venue,
    admission: &mut Admission,
    agent: &AgentId,
    mut change: RobotChange,
) -> Result<(), Denial> {
    let Some(device) = venue.devices.get(agent).filter(|device| device.pending.is_some()) else {
        return Err(Denial::not_found(text!("refusal-not-waiting", agent)));
    };
    let card = venue.as_settled(device.card.clone());
    if change.name.is_none() {
        change.name = name_if_taken(venue, agent, &card.display_name)?;
    }
    if !card.capabilities.has_ghost() {
        change.ghost.get_or_insert_with(|| DEFAULT_GHOST.to_owned());
    }
    admission.check_room_for_one_more()?;
    settle(venue, agent, venue.robots.get_or_new(agent), change)?;
    Ok(welcome(venue, admission, agent)?)
}

pub(in crate::engine) fn add(venue: &mut Venue, agent: &AgentId, way: Way, change: RobotChange) -> Result<(), Denial> {
    let settings = venue.robots.get_or_new(agent);
    let is_same_kind = settings.way.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(&way));
    if !is_same_kind && (settings.way.is_some() || venue.is_a_device(agent)? || venue.seats.is_a_seat(agent)) {
        return Err(Denial::refused(text!("refusal-id-in-use", agent)));
    }
    // Its id comes from its card, which another robot may have too.
    let is_moved = matches!(way, Way::Websocket { .. }) && settings.way.as_ref() != Some(&way);
    if is_moved && venue.devices.paired(agent).is_some() {
        return Err(Denial::refused(text!("refusal-connected-elsewhere", agent)));
    }
    if !is_same_kind && venue.robots.added().len() >= MOST_ADDED {
        return Err(Denial::refused(text!("refusal-most-added", most = MOST_ADDED)));
    }
    settle(venue, agent, RobotSettings { way: Some(way), times_added: settings.times_added + 1, ..settings }, change)
}

pub(in crate::engine) fn set(venue: &mut Venue, agent: &AgentId, change: RobotChange) -> Result<(), Denial> {
    let is_known = venue.data.pairings.contains(agent.as_str())? || venue.robots.get(agent).way.is_some();
    if !is_known && venue.devices.paired(agent).is_none() {
        return Err(Denial::not_found(text!("refusal-not-approved", agent)));
    }
    settle(venue, agent, venue.robots.get_or_new(agent), change)?;
    record_deed(venue, agent, |name| text!("deed-settings", name));
    venue.show_new_card(agent);
    Ok(())
}

pub(in crate::engine) fn revoke(
    venue: &mut Venue,
    admission: &mut Admission,
    visitors: &mut Visitors,
    agent: &AgentId,
) -> Result<(), Denial> {
    let was_a_seat = seats::revoke(venue, agent)?;
    memories::forget_robot(venue, agent)?;
    venue.signatures.forget(venue.pending.batch(), agent.as_str());
    venue.data.directory.remove(venue.pending.batch(), agent.as_str());
    let had_settings = venue.robots.forget(&venue.data, venue.pending.batch(), agent);
    if !was_a_seat && !had_settings && !visitors.free(agent) && !venue.is_a_device(agent)? {
        return Err(Denial::not_found(text!("refusal-no-device", agent)));
    }
    let was_paired = admission.unpair(venue.pending.batch(), agent)?;
    // Revoking is also how a device that has lost its secret pairs anew.
    let has_lost_its_secret = venue.devices.forget(agent);
    if was_paired && (!has_lost_its_secret || venue.devices.paired(agent).is_some()) {
        admission.keep_out(venue.pending.batch(), agent);
    }
    record_deed(venue, agent, |name| text!("deed-revoke", name));
    let mut talks = venue.talks.of_agent(agent);
    talks.extend(venue.talks.of_guest(agent).into_iter().map(|talk| talk.id().clone()));
    talks.iter().for_each(|id| venue.feed(id, Input::Removed { agent: agent.clone() }));
    venue.hang_up(agent, ProtocolError::because(ErrorCode::Revoked, text!("refusal-revoked")));
    Ok(())
}

pub(in crate::engine) fn forget_offline(venue: &mut Venue, admission: &mut Admission) -> Result<(), Denial> {
    for agent in venue.data.pairings.all()?.into_iter().filter_map(|(agent, _)| agent.parse().ok()) {
        if venue.devices.get(&agent).is_none() && venue.robots.find(&agent).is_none() {
            admission.unpair(venue.pending.batch(), &agent)?;
            venue.devices.forget(&agent);
            venue.signatures.forget(venue.pending.batch(), agent.as_str());
            venue.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
        }
    }
    Ok(())
}

/// `name` may be that of an agent at another venue.
pub(in crate::engine) fn forget_keys(venue: &mut Venue, name: &str) -> Result<(), Denial> {
    let found = venue.talks.iter().find_map(|talk| talk.conversation().find_participant(name));
    let id = found.as_ref().map_or(name, |found| found.id.as_str());
    if !venue.signatures.forget(venue.pending.batch(), id) {
        return Err(Denial::not_found(text!("refusal-no-keys", name = shorten(name, limits::NAME_CHARS))));
    }
    Ok(())
}

/// With a number after it, since a name is how people and robots address each other.
fn name_if_taken(venue: &Venue, agent: &AgentId, name: &str) -> Result<Option<String>, Denial> {
    let mut others = devices(venue)?;
    others.retain(|other| other.agent != *agent && !other.is_visitor);
    if !others.iter().any(|other| other.state != DeviceState::Pending && fold(&other.name) == fold(name)) {
        return Ok(None);
    }
    let mut numbered = (2..).map(|number| format!("{} {number}", shorten(name, limits::NAME_CHARS - 6)));
    Ok(numbered.find(|name| others.iter().all(|other| fold(&other.name) != fold(name))))
}

/// In each conversation where the robot holds a place.
fn record_deed(venue: &mut Venue, agent: &AgentId, words: impl Fn(&str) -> Text) {
    for id in venue.talks.of_agent(agent) {
        let known = venue.talks.found(&id).conversation().find_participant(agent.as_str());
        venue.feed(&id, Input::Deed { words: words(known.as_ref().map_or(agent.as_str(), |it| &it.name)) });
    }
}

fn settle(venue: &mut Venue, agent: &AgentId, settings: RobotSettings, change: RobotChange) -> Result<(), Denial> {
    if is_visitor(agent) {
        return Err(Denial::refused(text!("refusal-visitor-settings", agent)));
    }
    for (setting, is_on) in [("listening", change.listening), ("mirrored", change.mirrored)] {
        if is_on == Some(true) && !is_factory(agent) {
            return Err(Denial::bad_request(text!("refusal-factory-only", setting, agent)));
        }
    }
    if let Some(name) = change.name.as_deref().map(str::trim)
        && let Some(other) =
            devices(venue)?.iter().find(|it| fold(&it.name) == fold(name) && it.agent != *agent && !it.is_visitor)
    {
        return Err(Denial::refused(text!("refusal-name-in-use", name, other = other.agent)));
    }
    let changed = settings.changed(change, venue.robots.offer()).map_err(Denial::bad_request)?;
    venue.robots.keep(&venue.data, venue.pending.batch(), agent, changed);
    Ok(listing::renew(venue, agent)?)
}
