//! Which conversations a gateway opens as it starts: those that it is given, or else those that it was last given.

use stackchan_protocol::Charter;

use super::Engine;
use crate::{
    Config, Error,
    data::{Configured, Data, Origin},
};

impl Engine {
    /// Returns what it has opened from memory, in words.
    pub(super) fn open_configured(&mut self, config: &Config) -> Result<Vec<String>, Error> {
        if self.link.is_none() && !config.follow.is_empty() {
            let why = "following a room needs Matrix: run `init` for this folder, or give `gateway` a --link";
            return Err(Error::Config(why.to_owned()));
        }
        let (mut charters, mut rooms) = remembered(&self.data)?;
        // Rooms that stand in config.toml are given at every start, and that says nothing against the charters.
        let is_given = !config.charters.is_empty() || (!config.follow.is_empty() && config.follow != rooms);
        if is_given {
            charters.clone_from(&config.charters);
            rooms.clone_from(&config.follow);
        }
        let bands: Vec<_> = charters.iter().map(|charter| charter.band.clone()).collect();
        self.data.set_configured(&mut self.batch, &Configured { bands: bands.clone(), rooms: rooms.clone() });
        if self.link.is_none() {
            rooms.clear();
        }
        let unnamed_rooms = rooms.iter().filter(|room| !config.follow.contains(room)).cloned();
        let names = bands.iter().map(ToString::to_string).chain(unnamed_rooms);
        let from_memory = if is_given { Vec::new() } else { names.collect() };
        if charters.is_empty() && rooms.is_empty() {
            let lobby = "lobby".parse().expect("it is a valid id");
            charters.push(Charter::open(self.free_id(&lobby, |origin| matches!(origin, Origin::Hosted { .. }))?));
        }
        charters.into_iter().try_for_each(|charter| self.open_hosted(charter))?;
        rooms.extend(self.data.added_rooms()?);
        rooms.iter().try_for_each(|room| self.follow(room))?;
        self.reopen_created()?;
        self.reopen_invited()?;
        Ok(from_memory)
    }

    fn open_hosted(&mut self, charter: Charter) -> Result<(), Error> {
        let id = charter.band.clone();
        if self.talks.get(&id).is_some() {
            return Err(Error::Config(format!("two charters have the band {id}")));
        }
        if let Some(Origin::Followed { asked_as, .. } | Origin::Invited { room: asked_as }) =
            self.data.conversations.get(id.as_str())?
        {
            let why = format!("in this folder, {id} is the record of the room {asked_as}; choose another band");
            return Err(Error::Config(why));
        }
        Ok(self.open_talk(id, Origin::Hosted { charter: Box::new(charter) })?)
    }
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
    let (created, added, mut configured) = (data.created()?, data.added_rooms()?, Configured::default());
    for id in data.running()?.into_iter().filter(|id| !created.contains(id)) {
        match data.conversations.get(id.as_str())? {
            Some(Origin::Hosted { .. }) => configured.bands.push(id),
            Some(Origin::Followed { asked_as, .. }) if !added.contains(&asked_as) => configured.rooms.push(asked_as),
            _ => {}
        }
    }
    Ok(configured)
}
