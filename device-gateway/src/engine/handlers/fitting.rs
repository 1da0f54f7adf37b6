//! Settings that change while the venue runs, and a link that comes or goes.

use stackchan_link::RoomInfo;

use super::{people, rooms, startup};
use crate::{
    Error, Fittings,
    engine::{uplink::LinkKit, venue::Venue},
};

pub(in crate::engine) fn fit(venue: &mut Venue, link_kit: &mut LinkKit, fittings: Fittings) {
    let Fittings { offer, can_speak, readings, rooms, permissions, one_voice, shake_admits, .. } = fittings;
    venue.robots.set_offer(offer);
    venue.stage.set_can_speak(can_speak);
    venue.readings = readings;
    venue.talks.set_one_voice(one_voice);
    venue.meetings.set_admits_strangers(shake_admits);
    people::set_services(venue, rooms);
    if let Some(uplink) = &mut venue.uplink {
        uplink.set_permissions(&mut venue.pending, permissions.clone());
    }
    link_kit.permissions = permissions;
}

pub(in crate::engine) fn link(venue: &mut Venue, link_kit: &LinkKit) -> Result<(), Error> {
    if venue.uplink.is_some() {
        return Ok(());
    }
    venue.uplink = Some(link_kit.make(venue.data.clone()));
    for id in Vec::from(venue.talks.ids()) {
        let members = Vec::from_iter(venue.talks.found(&id).conversation().public_members());
        members.into_iter().for_each(|member| venue.publish(&id, member));
    }
    startup::reopen_rooms(venue)
}

pub(in crate::engine) fn unlink(venue: &mut Venue) -> Result<(), Error> {
    if venue.uplink.take().is_none() {
        return Ok(());
    }
    for id in Vec::from(venue.talks.ids()) {
        if venue.talks.found(&id).is_hosted() {
            venue.talks.set_room(&id, RoomInfo::default());
        } else {
            venue.close_talk(&id);
        }
    }
    rooms::go_on_alone(venue);
    if venue.talks.ids().is_empty() {
        startup::open_lobby(venue)?;
        venue.invite_all_idle();
    }
    Ok(())
}
