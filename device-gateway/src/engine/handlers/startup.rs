//! Which conversations a gateway opens as it starts: those that it is given, or else those that it was last given.

use stackchan_protocol::{Charter, text};

use super::{
    hosting::free_id,
    rooms::{follow, keep_secrets},
};
use crate::{
    Config, Error,
    data::{Configured, Data, Origin},
    engine::venue::Venue,
};

/// Returns what it has opened from memory, in words.
pub(in crate::engine) fn open_configured(venue: &mut Venue, config: &Config) -> Result<Vec<String>, Error> {
    if venue.uplink.is_none() && !config.follow.is_empty() {
        let why = text!("start-follow-needs-matrix").in_process_language();
        return Err(Error::Config(why));
    }
    let (mut charters, mut rooms) = remembered(&venue.data)?;
    let given_rooms = keep_secrets(venue, &config.follow)?;
    // Rooms that stand in config.toml are given at every start, and that says nothing against the charters.
    let is_given = !config.charters.is_empty() || (!given_rooms.is_empty() && given_rooms != rooms);
    if is_given {
        charters.clone_from(&config.charters);
        rooms.clone_from(&given_rooms);
    }
    let bands: Vec<_> = charters.iter().map(|charter| charter.band.clone()).collect();
    venue.data.set_configured(venue.pending.batch(), &Configured { bands: bands.clone(), rooms: rooms.clone() });
    if venue.uplink.is_none() {
        rooms.clear();
    }
    let unnamed_rooms = rooms.iter().filter(|room| !given_rooms.contains(room)).cloned();
    let names = bands.iter().map(ToString::to_string).chain(unnamed_rooms);
    let from_memory = if is_given { Vec::new() } else { names.collect() };
    if charters.is_empty() && rooms.is_empty() {
        open_lobby(venue)?;
    }
    charters.into_iter().try_for_each(|charter| open_hosted(venue, charter))?;
    rooms.extend(venue.data.added_rooms()?);
    rooms.iter().try_for_each(|room| follow(venue, room))?;
    reopen_created(venue)?;
    if venue.uplink.is_some() {
        reopen_invited(venue)?;
    }
    Ok(from_memory)
}

pub(super) fn open_lobby(venue: &mut Venue) -> Result<(), Error> {
    let lobby = "lobby".parse().expect("it is a valid id");
    let id = free_id(venue, &lobby, |origin| matches!(origin, Origin::Hosted { .. }))?;
    open_hosted(venue, Charter::open(id))
}

/// For a venue that has started with no link, and now has one.
pub(super) fn reopen_rooms(venue: &mut Venue) -> Result<(), Error> {
    let (_, mut rooms) = remembered(&venue.data)?;
    rooms.extend(venue.data.added_rooms()?);
    rooms.iter().try_for_each(|room| follow(venue, room))?;
    Ok(reopen_invited(venue)?)
}

fn open_hosted(venue: &mut Venue, charter: Charter) -> Result<(), Error> {
    let id = charter.band.clone();
    if venue.talks.get(&id).is_some() {
        return Err(Error::Config(text!("start-same-band", id).in_process_language()));
    }
    if let Some(Origin::Followed { asked_as, .. } | Origin::Invited { room: asked_as }) =
        venue.data.conversations.get(id.as_str())?
    {
        let why = text!("start-band-taken", id, asked_as).in_process_language();
        return Err(Error::Config(why));
    }
    Ok(venue.open_talk(&id, Origin::Hosted { charter: Box::new(charter) })?)
}

/// A charter's file with the same band takes one over.
fn reopen_created(venue: &mut Venue) -> stackchan_store::Result<()> {
    let mut created = venue.data.created()?;
    created.retain(|id| venue.talks.get(id).is_none());
    venue.data.set_created(venue.pending.batch(), created.clone());
    for id in created {
        venue.data.conversations.get(id.as_str())?.map_or(Ok(()), |origin| venue.open_talk(&id, origin))?;
    }
    Ok(())
}

fn reopen_invited(venue: &mut Venue) -> stackchan_store::Result<()> {
    for id in venue.data.invited()? {
        if let Some(origin @ Origin::Invited { .. }) = venue.data.conversations.get(id.as_str())?
            && venue.talks.get(&id).is_none()
        {
            venue.open_talk(&id, origin)?;
        }
    }
    Ok(())
}

fn remembered(data: &Data) -> stackchan_store::Result<(Vec<Charter>, Vec<String>)> {
    let configured = data.configured()?.map_or_else(|| as_it_last_ran(data), Ok)?;
    let mut charters = Vec::new();
    for band in configured.bands {
        charters.extend(data.conversations.get(band.as_str())?.and_then(|origin| origin.charter()));
    }
    Ok((charters, configured.rooms))
}

/// For a folder that has not noted what it was given: all that ran, but for what came while it did.
fn as_it_last_ran(data: &Data) -> stackchan_store::Result<Configured> {
    let created = data.created()?;
    let added = data.added_rooms()?;
    let mut configured = Configured::default();
    for id in data.running()?.into_iter().filter(|id| !created.contains(id)) {
        match data.conversations.get(id.as_str())? {
            Some(Origin::Hosted { .. }) => configured.bands.push(id),
            Some(Origin::Followed { asked_as, .. }) if !added.contains(&asked_as) => configured.rooms.push(asked_as),
            _ => {}
        }
    }
    Ok(configured)
}
