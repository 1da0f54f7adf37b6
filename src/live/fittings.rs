//! What the gateway is told of a configuration.

use anyhow::Result;
use stackchan_gateway::Fittings;

use crate::{certificate, config::Config, folder::Folder, robots::Services, room_services};

pub(crate) fn fittings(folder: &Folder, config: &Config, services: &Services) -> Result<Fittings> {
    let mut fittings = Fittings::default();
    fittings.offer = services.offer();
    fittings.can_speak = !fittings.offer.voices.is_empty();
    fittings.readings = services.readings.clone();
    fittings.rooms = room_services::with(&config.rooms, services);
    fittings.permissions = config.permissions.clone();
    fittings.retention = config.gateway.retention;
    fittings.one_voice = config.gateway.one_voice;
    fittings.shake_admits = config.gateway.shake_admits;
    fittings.https = certificate::for_pages(folder, config)?;
    Ok(fittings)
}
