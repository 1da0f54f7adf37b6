//! The events that an account's sync has shown. A homeserver files one that crossed another on its way before that
//! other, where reading back to the last catch-up never finds it.

use super::{Room, aged::Aged};

const MOST: usize = 64;

#[derive(Default)]
pub(in crate::portal) struct Announced(Vec<Aged>);

impl Announced {
    /// `events` are oldest first. Those from before the venue came are left out.
    pub(in crate::portal) fn add(&mut self, room: &Room, mut events: Vec<Aged>) {
        let place = &room.stored().place;
        if place.caught_up_to.is_none() {
            return;
        }
        let is_the_start = |aged: &Aged| {
            place.began_at.as_ref() == Some(&aged.event.event_id) || aged.event.is_entry_of(&room.names().host)
        };
        events.drain(..events.iter().rposition(is_the_start).map_or(0, |start| start + 1));
        self.0.extend(events.into_iter().filter(Aged::is_fresh));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub(in crate::portal) fn take(&mut self) -> Vec<Aged> {
        std::mem::take(&mut self.0)
    }
}
