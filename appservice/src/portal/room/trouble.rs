//! Telling the room, once, that what people say is not reaching the robots.

use std::{collections::VecDeque, time::Duration};

use stackchan_protocol::{Language, Text, text};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{
    Room,
    notices::{self, speaks_for_all},
    stored::Trouble,
};
use crate::{mapping::Unheard, media};
/// A gateway that is back within this time has missed nothing.
const LINK_PATIENCE: Duration = Duration::from_secs(5);
const MOST_WATCHED: usize = 64;

#[derive(Default)]
pub(super) struct Troubles {
    /// People's messages on their way to the gateway, oldest first. A link can be dead for seconds before that shows,
    /// so only the gateway's acknowledgement counts.
    deliveries: VecDeque<Delivery>,
    people_s_language: Option<Language>,
}

struct Delivery {
    /// In the venue's outbox.
    number: u64,
    due: Instant,
    language: Language,
}

impl Troubles {
    pub(super) fn next_check(&self) -> Option<Instant> {
        self.deliveries.front().map(|delivery| delivery.due)
    }

    pub(super) fn forget_deliveries(&mut self) {
        self.deliveries.clear();
    }

    /// Call it once a person's `words` have been queued for the gateway.
    pub(super) fn watch_delivery(&mut self, room: &mut Room, is_fresh: bool, words: &str) -> Result<()> {
        let language = self.language(room, words);
        self.people_s_language = Some(language);
        if !is_fresh && speaks_for_all(room) {
            return tell(room, Trouble::TooLate, language);
        }
        if is_fresh && self.deliveries.len() < MOST_WATCHED {
            self.deliveries.push_back(Delivery {
                number: room.fixtures.venue.outbox.last(),
                due: Instant::now() + LINK_PATIENCE,
                language,
            });
        }
        Ok(())
    }

    pub(super) fn check_delivery(&mut self, room: &mut Room) -> Result<()> {
        let Some(delivery) = self.deliveries.pop_front() else { return Ok(()) };
        if room.fixtures.venue.outbox.is_past(delivery.number) && room.is_running {
            // A later failure is news again. That pictures are not read stays told.
            return room.update(Batch::default(), |stored| stored.told.retain(|trouble| *trouble == Trouble::NoWords));
        }
        let has_a_part = speaks_for_all(room) || room.puppets.iter().next().is_some();
        if has_a_part { tell(room, Trouble::Offline, delivery.language) } else { Ok(()) }
    }

    pub(super) fn tell_unheard(&self, room: &mut Room, why: Unheard) -> Result<()> {
        let trouble = match why {
            Unheard::NoWords => Trouble::NoWords,
            Unheard::VoiceTooLarge => Trouble::VoiceTooLarge,
            Unheard::EditedCommand => Trouble::EditedCommand,
            Unheard::Verification => Trouble::Verification,
        };
        if speaks_for_all(room) { tell(room, trouble, self.language(room, "")) } else { Ok(()) }
    }

    pub(super) fn tell_of_missing_key(&self, room: &mut Room) -> Result<()> {
        tell(room, Trouble::NoKey, self.language(room, ""))
    }

    /// `sample` shows which language the people use.
    fn language(&self, room: &Room, sample: &str) -> Language {
        notices::language(room, if sample.is_empty() { self.people_s_language } else { Some(Language::of(sample)) })
    }
}

fn tell(room: &mut Room, trouble: Trouble, language: Language) -> Result<()> {
    let told = &room.stored().told;
    // What waited for the gateway is late for the same reason.
    if told.contains(&trouble) || (trouble == Trouble::TooLate && told.contains(&Trouble::Offline)) {
        return Ok(());
    }
    let mut batch = Batch::default();
    notices::queue(room, &mut batch, words(trouble, room.names().venue.as_str()).in_language(language));
    room.update(batch, |stored| stored.told.extend([trouble]))
}

fn words(trouble: Trouble, venue: &str) -> Text {
    match trouble {
        Trouble::Offline => text!("trouble-offline", venue),
        Trouble::TooLate => text!("trouble-too-late"),
        Trouble::NoKey => text!("trouble-no-key", venue),
        Trouble::NoWords => text!("trouble-no-words"),
        Trouble::EditedCommand => text!("trouble-edited-command"),
        Trouble::Verification => text!("trouble-verification"),
        Trouble::VoiceTooLarge => text!("trouble-voice-too-large", megabytes = media::MOST_BYTES / (1024 * 1024)),
    }
}
