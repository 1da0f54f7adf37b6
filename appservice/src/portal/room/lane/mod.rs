//! The lane: to-device messages that carry turns to the room's other venues, ahead of the room itself.
//!
//! It is taken to work until the room shows otherwise, so nothing is acknowledged and a resting talk costs nothing.

mod allowance;
mod freight;
mod order;
mod peer;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use ruma::{DeviceId, OwnedDeviceId, OwnedUserId, RoomId, UserId};
use stackchan_link::{Carrier, Way};
use stackchan_protocol::{Alive, Envelope, Text, ToRoom, text};
use tokio::time::Instant;

use self::{allowance::Allowance, freight::Freight, order::Order, peer::Peer};
use crate::{
    mapping::{Announcement, Company, Mark, Outgoing, Parcel, Part, Snag},
    names::{self, Names},
};

const TIMES_KEPT: usize = 64;
/// The gateway is told of each change, so the delay is rounded up to this.
const DELAY_STEP_MS: u64 = 25;

pub(in crate::portal) struct Lane {
    announcement: Announcement,
    is_announced: bool,
    off_lane: Option<String>,
    tracks: BTreeMap<OwnedUserId, Track>,
    freight: Freight,
    /// The last that was given out.
    mark: Mark,
    /// When each of the last parcels left, by its number.
    left_at: VecDeque<(u64, Instant)>,
    failure: Option<Failure>,
}

/// All that concerns one other venue.
struct Track {
    peer: Peer,
    order: Order,
    allowance: Allowance,
    last_sent: Option<u64>,
    /// The count of the last sign of life that it was sent.
    alive_sent: u64,
    last_echo: Option<u64>,
}

/// Why the homeserver takes no parcels.
#[derive(Debug, Clone)]
pub(in crate::portal) struct Failure {
    pub(in crate::portal) why: String,
    /// It takes nothing else either, so the room would be no better.
    pub(in crate::portal) is_cut_off: bool,
}

pub(in crate::portal) struct Packed {
    pub(in crate::portal) user: OwnedUserId,
    pub(in crate::portal) device: OwnedDeviceId,
    pub(in crate::portal) parcel: Parcel,
    through: u64,
}

/// What each parcel of one request says alike.
pub(in crate::portal) struct Label<'a> {
    pub(in crate::portal) names: &'a Names,
    pub(in crate::portal) room: &'a RoomId,
    /// `None` while the gateway is not there to give one.
    pub(in crate::portal) alive: Option<&'a Alive>,
    pub(in crate::portal) unix_ms: u64,
}

impl Lane {
    pub(in crate::portal) fn new(announcement: Announcement) -> Self {
        Self {
            announcement,
            is_announced: false,
            off_lane: None,
            tracks: BTreeMap::new(),
            freight: Freight::default(),
            mark: Mark { boot: rand::random(), ..Mark::default() },
            left_at: VecDeque::new(),
            failure: None,
        }
    }

    pub(in crate::portal) fn announcement(&self) -> &Announcement {
        &self.announcement
    }

    /// A puppet's device costs memory and a connection, so it is opened only once there is someone to send to.
    pub(in crate::portal) fn needs_device(&self) -> bool {
        self.announcement == Announcement::Undecided && (self.is_announced || self.has_company())
    }

    pub(in crate::portal) fn set_device(&mut self, device: OwnedDeviceId) {
        self.announcement = Announcement::Device(device);
        self.failure = None;
    }

    /// `is_announced` is whether the venue's own member event names a device.
    pub(in crate::portal) fn set_company(&mut self, Company { mut on_lane, off_lane }: Company, is_announced: bool) {
        self.is_announced = is_announced;
        self.off_lane = off_lane;
        if self.announcement == Announcement::Off {
            on_lane.clear();
        }
        self.tracks.retain(|user, track| on_lane.get(user) == Some(&track.peer.venue));
        for (user, venue) in on_lane {
            self.tracks.entry(user).or_insert_with(|| Track {
                peer: Peer::new(venue),
                order: Order::default(),
                allowance: Allowance::default(),
                last_sent: None,
                alive_sent: 0,
                last_echo: None,
            });
        }
        self.freight.set_peers(self.tracks.keys());
    }

    pub(in crate::portal) fn has_peers(&self) -> bool {
        !self.tracks.is_empty()
    }

    /// Whether every reader of the room knows bundles.
    pub(in crate::portal) fn may_bundle(&self) -> bool {
        self.announcement != Announcement::Off && self.venue_off_lane().is_none()
    }

    /// `is_limited` is whether the venue's homeserver holds up a talk that goes by the room.
    pub(in crate::portal) fn way(&self, is_limited: bool, now: Instant) -> Way {
        let why = self.hindrance(now);
        let is_cut_off = self.may_bundle() && self.failure.as_ref().is_some_and(|failure| failure.is_cut_off);
        let peers = || self.tracks.values().map(|track| &track.peer);
        let mut way = Way::default();
        way.by = match why {
            Some(_) => Carrier::Room,
            None if self.tracks.is_empty() => Carrier::Nothing,
            None => Carrier::Lane,
        };
        way.is_paced = is_limited && why.is_some() && !is_cut_off;
        way.why = why.map(|why| why.in_process_language());
        way.venues = self.tracks.keys().map(|user| names::room_id(user, None)).collect();
        way.silent = peers().filter(|peer| peer.is_silent(now)).map(|peer| peer.venue.name.clone()).collect();
        let delay = peers().filter(|peer| !peer.is_silent(now)).filter_map(Peer::delay).max();
        way.delay_ms = delay.map(|delay| (delay.as_millis() as u64).next_multiple_of(DELAY_STEP_MS));
        way
    }

    pub(in crate::portal) fn wake_at(&self, now: Instant) -> Option<Instant> {
        let of_tracks = self.tracks.values().flat_map(|track| [track.peer.wake_at(now), track.order.wake_at()]);
        of_tracks.chain([self.freight.wake_at()]).flatten().min()
    }

    /// Returns whether this end has just run into a snag, or out of one. The others are then owed the news.
    pub(in crate::portal) fn review(&mut self, now: Instant) -> bool {
        self.freight.drop_stale(now);
        let is_unheard = self.tracks.values().any(|track| track.peer.is_unheard(now));
        let snag = if self.failure.is_some() { Some(Snag::Unsent) } else { is_unheard.then_some(Snag::Unheard) };
        if std::mem::replace(&mut self.mark.snag, snag) == snag {
            return false;
        }
        for Track { peer, .. } in self.tracks.values_mut() {
            peer.owe_an_answer();
            // Its session may be the fault, and meeting it again mends that.
            peer.is_met &= !peer.is_unheard(now);
        }
        true
    }

    /// For an event that goes into the room now.
    pub(in crate::portal) fn next_mark(&mut self) -> Option<Mark> {
        self.mark.number += 1;
        (self.announcement != Announcement::Off).then_some(self.mark)
    }

    fn has_company(&self) -> bool {
        self.off_lane.is_some() || !self.tracks.is_empty()
    }

    fn venue_off_lane(&self) -> Option<&String> {
        let unmarked = || self.tracks.values().find(|track| track.peer.is_unmarked());
        self.off_lane.as_ref().or_else(|| Some(&unmarked()?.peer.venue.name))
    }

    /// Why the room must carry the talk.
    fn hindrance(&self, now: Instant) -> Option<Text> {
        if self.announcement == Announcement::Off {
            return Some(text!("lane-off"));
        }
        if !self.has_company() {
            return None;
        }
        if let Some(Failure { why, .. }) = &self.failure {
            return Some(text!("lane-unsent", why));
        }
        if let Some(venue) = self.venue_off_lane() {
            return Some(text!("lane-lacking", venue));
        }
        if !self.is_announced {
            return Some(text!("lane-unannounced"));
        }
        self.tracks.values().find_map(|Track { peer, .. }| {
            let venue = &peer.venue.name;
            match peer.snag(now) {
                Some(Snag::Unsent) => Some(text!("lane-unsent-there", venue)),
                _ if peer.is_unheard(now) => Some(text!("lane-unheard", venue)),
                Some(Snag::Unheard) => Some(text!("lane-unheard-there", venue)),
                None => None,
            }
        })
    }
}

/// Sending.
impl Lane {
    pub(in crate::portal) fn add(&mut self, item: ToRoom, age: Option<u64>, now: Instant) {
        if self.freight.add(item, age, now) {
            // The next parcel has at least this number, and a venue that gets none will know from the room.
            self.mark.number += 1;
            self.mark.on_lane = self.mark.number;
        }
    }

    pub(in crate::portal) fn add_envelope(&mut self, to: &UserId, envelope: Envelope, now: Instant) {
        if self.failure.is_none() && self.tracks.get(to).is_some_and(|track| !track.peer.is_away(now)) {
            self.freight.add_envelope(to, envelope);
        }
    }

    pub(in crate::portal) fn note_new_alive(&mut self) {
        self.mark.alive += 1;
    }

    /// Those with whose devices a session must be set up.
    pub(in crate::portal) fn strangers(&self) -> Vec<(OwnedUserId, OwnedDeviceId)> {
        let unmet = self.tracks.iter().filter(|(_, track)| !track.peer.is_met);
        unmet.map(|(user, track)| (user.clone(), track.peer.venue.device.clone())).collect()
    }

    pub(in crate::portal) fn set_met(&mut self, user: &UserId, is_met: bool) {
        if let Some(track) = self.tracks.get_mut(user) {
            track.peer.is_met = is_met;
        }
    }

    /// The next request's parcels, if anything is due. [`Lane::note_outcome`] must follow for each.
    pub(in crate::portal) fn pack(&mut self, label: &Label, now: Instant) -> Vec<Packed> {
        self.freight.drop_stale(now);
        let mut packed = Vec::new();
        // If it arrives, it was sent.
        let snag = self.mark.snag.filter(|snag| *snag != Snag::Unsent);
        let mark = Mark { number: self.mark.number + 1, snag, ..self.mark };
        for (user, track) in self.tracks.iter_mut().filter(|(_, track)| track.peer.is_met && !track.peer.is_away(now)) {
            let mut load = self.freight.load_for(label.names, user, now);
            let is_owed = track.peer.is_owed_a_parcel();
            let is_alive_due = mark.alive > 0 && (is_owed || track.alive_sent < mark.alive);
            if is_alive_due && let Some(alive) = label.alive {
                load.events.push(Part::of(Outgoing::alive(label.names, alive)));
            }
            if load.events.is_empty() && load.envelopes.is_empty() && !is_owed {
                continue;
            }
            let parcel = Parcel {
                room_id: label.room.to_owned(),
                mark,
                previous: track.last_sent,
                unix_ms: label.unix_ms,
                asks: track.peer.is_to_be_asked(now),
                echo: track.peer.echo(now),
                events: load.events,
                envelopes: load.envelopes,
            };
            track.peer.note_packed(parcel.asks, now);
            packed.push(Packed {
                user: user.clone(),
                device: track.peer.venue.device.clone(),
                parcel,
                through: load.through,
            });
        }
        if !packed.is_empty() {
            self.mark.number = mark.number;
            self.left_at.push_front((mark.number, now));
            self.left_at.truncate(TIMES_KEPT);
        }
        packed
    }

    /// What has not gone is packed again, for as long as it is fresh.
    pub(in crate::portal) fn note_outcome(&mut self, packed: &Packed, has_gone: bool) {
        let Some(track) = self.tracks.get_mut(&packed.user) else { return };
        if !has_gone {
            return track.peer.note_unsent();
        }
        let mark = packed.parcel.mark;
        track.last_sent = Some(mark.number);
        track.alive_sent = mark.alive;
        self.freight.note_sent(&packed.user, packed.through);
    }

    pub(in crate::portal) fn note_failure(&mut self, failure: Option<Failure>) {
        self.failure = failure;
    }
}

/// Receiving.
impl Lane {
    /// Only the device that a member's own event names is believed.
    pub(in crate::portal) fn hear_parcel(&mut self, from: &UserId, device: &DeviceId, parcel: Parcel, now: Instant) {
        let Some(track) = self.tracks.get_mut(from).filter(|track| track.peer.venue.device == device) else { return };
        track.note_boot(&parcel.mark);
        if !track.peer.hear_parcel(&parcel, now) {
            return;
        }
        if let Some(echo) =
            parcel.echo.filter(|echo| echo.boot == self.mark.boot && track.last_echo < Some(echo.number))
            && let Some((_, left_at)) = self.left_at.iter().find(|(number, _)| *number == echo.number)
        {
            track.last_echo = Some(echo.number);
            track.peer.note_trip((now - *left_at).saturating_sub(Duration::from_millis(echo.held_ms)));
        }
        track.order.add(parcel, now);
    }

    /// The parcels whose turn has come, each with no more in it than its venue may bring.
    pub(in crate::portal) fn take_parcels(&mut self, now: Instant) -> Vec<(OwnedUserId, Parcel)> {
        let mut parcels = Vec::new();
        for (user, track) in &mut self.tracks {
            while let Some(mut parcel) = track.order.take_next(now) {
                parcel.events.retain(|_| track.allowance.take_one(now));
                parcel.envelopes.retain(|_| track.allowance.take_one(now));
                parcels.push((user.clone(), parcel));
            }
        }
        parcels
    }

    /// For a fresh event that a venue has put into the room.
    pub(in crate::portal) fn hear_room(&mut self, sender: &UserId, mark: Option<Mark>, now: Instant) {
        if let Some(track) = self.track_of(sender) {
            mark.iter().for_each(|mark| track.note_boot(mark));
            track.peer.hear_room(mark, now);
        }
    }

    pub(in crate::portal) fn takes_alive(&mut self, sender: &UserId, mark: Option<Mark>) -> bool {
        self.track_of(sender).zip(mark).is_none_or(|(track, mark)| track.peer.takes_alive(&mark))
    }

    fn track_of(&mut self, user: &UserId) -> Option<&mut Track> {
        self.tracks.iter_mut().find(|(host, _)| names::speaks_for(host, user)).map(|(_, track)| track)
    }
}

impl Track {
    /// A venue that has started anew counts from the beginning.
    fn note_boot(&mut self, mark: &Mark) {
        if self.peer.has_restarted(mark) {
            self.order = Order::default();
        }
    }
}
