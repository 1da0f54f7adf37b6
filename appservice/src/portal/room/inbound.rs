//! What each event of the room means for the venue, whether it was pushed or had to be fetched.

use stackchan_link::{Level, MEDIA_PATH, withdrawal::deletion_of};
use stackchan_protocol::{FromRoom, ParticipantKind};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{Fixtures, Room, charter, locked::Locked, seen::Said, trouble::Troubles};
use crate::{
    mapping::{self, CONVERSATION, Heard, PREVIOUS, RoomEvent, RoomState},
    metrics, names,
};

/// Gateways take what is older as history.
pub(in crate::portal) const FRESH_MS: u64 = 15_000;
const MOST_HOLES: usize = 16;

pub(in crate::portal) struct Inbound {
    locked: Locked,
    troubles: Troubles,
    /// A state event has come that its timestamp calls outdated, but a timestamp is whatever a sender's server says.
    doubts_state: bool,
}

pub(in crate::portal) struct Aged {
    pub(in crate::portal) event: RoomEvent,
    age_then: Option<u64>,
    then: Instant,
}

impl Aged {
    pub(in crate::portal) fn new(event: RoomEvent, age: Option<u64>) -> Self {
        Self { event, age_then: age, then: Instant::now() }
    }

    fn age(&self) -> Option<u64> {
        self.age_then.map(|age| age.saturating_add(self.then.elapsed().as_millis() as u64))
    }

    fn is_fresh(&self) -> bool {
        self.age().is_some_and(|age| age <= FRESH_MS)
    }
}

impl Inbound {
    pub(in crate::portal) fn open(fixtures: &Fixtures) -> Result<Self> {
        Ok(Self {
            locked: Locked::open(&fixtures.store, &fixtures.key)?,
            troubles: Troubles::default(),
            doubts_state: false,
        })
    }

    /// For a room that has just been entered.
    pub(in crate::portal) fn start_afresh(&mut self) {
        self.locked.note_told();
        self.troubles.forget_deliveries();
        self.doubts_state = false;
    }

    pub(in crate::portal) fn take_doubt(&mut self) -> bool {
        std::mem::take(&mut self.doubts_state)
    }

    /// Those that wait for their key.
    pub(in crate::portal) fn locked(&self) -> Vec<RoomEvent> {
        self.locked.events().cloned().collect()
    }

    /// When to call [`Inbound::tell_of_troubles`].
    pub(in crate::portal) fn wake_at(&self) -> Option<Instant> {
        self.locked.overdue_at().into_iter().chain(self.troubles.next_check()).min()
    }

    pub(in crate::portal) fn tell_of_troubles(&mut self, room: &mut Room, now: Instant) -> Result<()> {
        if self.locked.overdue_at().is_some_and(|at| at <= now) {
            self.locked.note_told();
            self.troubles.tell_of_missing_key(room)?;
        }
        if self.troubles.next_check().is_some_and(|at| at <= now) {
            self.troubles.check_delivery(room)?;
        }
        Ok(())
    }

    /// Keeps an event until its key comes.
    pub(in crate::portal) fn lock(&mut self, room: &Room, aged: Aged) -> Result<()> {
        let Fixtures { store, venue, names, seen, .. } = &*room.fixtures;
        metrics::LATE_KEYS.inc();
        let sender = &aged.event.sender;
        let is_a_person = !room.state().speaks_for_agents(sender) || (names.is_account() && names.owns(sender));
        let is_awaited = is_a_person && aged.is_fresh() && venue.level_of(sender) > Level::Block;
        let mut batch = Batch::default();
        seen.mark(&mut batch, &venue.media, &aged.event.event_id, None)?;
        self.locked.add(&mut batch, aged.event, is_awaited);
        store.apply(batch)
    }

    /// Passes an event on, in one batch with the mark that it has been seen. Returns whether a person has just typed it.
    pub(in crate::portal) fn take(&mut self, room: &mut Room, aged: &Aged, was_locked: bool) -> Result<bool> {
        let fixtures = room.fixtures.clone();
        let Fixtures { store, venue, names, seen, conversation, .. } = &*fixtures;
        let event = &aged.event;
        let mut batch = Batch::default();
        if was_locked {
            self.locked.remove(&mut batch, &event.event_id);
        }
        metrics::RECEIVED.inc();
        if let Some(hole) = gap_before(&fixtures, event)? {
            note_hole(room, hole)?;
        }
        let level = venue.level_of(&event.sender);
        let is_news = level > Level::Block && !mapping::is_echo(names, event);
        if room.apply(event) {
            room.show_room()?;
            fixtures.bells.chores.notify_one();
        } else if RoomState::is_about(event) {
            self.doubts_state = true;
        } else if let Some(redacted) = event.redacted_event() {
            self.take_redaction(room, &mut batch, event, redacted)?;
        } else if event.kind == CONVERSATION && event.state_key.is_none() && is_news {
            charter::take_told(room, event)?;
        }
        let replied_to = event.reply_to().map(|id| seen.said(id)).transpose()?.flatten();
        let quoted = replied_to.as_ref().and_then(|said| said.event_id.clone());
        let Some(Heard { mut news, held_ms, origin }) =
            mapping::hear(names, room.state(), conversation, event, replied_to.map(|said| said.speaker))
        else {
            seen.mark(&mut batch, &venue.media, &event.event_id, None)?;
            store.apply(batch)?;
            if is_news
                && aged.is_fresh()
                && let Some(why) = mapping::unheard(event)
            {
                self.troubles.tell_unheard(room, why)?;
            }
            return Ok(false);
        };
        if let FromRoom::Event { event: line, venue: None } = &mut news {
            line.quotes = quoted;
        }
        let mut said = origin.map(|(speaker, id)| Said { speaker, event_id: Some(id), media: None });
        let mut typed = None;
        match &mut news {
            FromRoom::Command { is_admin, text, .. } => {
                *is_admin = level == Level::Admin;
                typed = Some(text.clone());
            }
            FromRoom::Event { venue: None, event: line } => {
                typed = Some(line.text().unwrap_or_default().to_owned());
                if let Some((voice, said)) = mapping::voice_of(event).zip(said.as_mut()) {
                    // Whoever has the address may fetch it, as a device can show no token.
                    let id = said.media.insert(hex::encode(rand::random::<[u8; 16]>()));
                    venue.media.by_id.put(&mut batch, id, &voice);
                    line.content["url"] = format!("{MEDIA_PATH}/{id}").into();
                }
            }
            _ => {}
        }
        if let (Some(line), FromRoom::Event { event, .. }) = (said.as_ref().and_then(Said::key), &news)
            && seen.take_unwanted(&mut batch, &line)?
        {
            room.queue(&mut batch, deletion_of(event), None);
        }
        seen.mark(&mut batch, &venue.media, &event.event_id, said)?;
        if is_news {
            room.tell(&mut batch, news, aged.age().zip(held_ms).map(|(age, held)| age.saturating_add(held)));
        }
        store.apply(batch)?;
        match typed {
            Some(words) if is_news => {
                self.troubles.watch_delivery(room, aged.is_fresh(), &words).map(|()| aged.is_fresh())
            }
            _ => Ok(false),
        }
    }

    fn take_redaction(&mut self, room: &Room, batch: &mut Batch, redaction: &RoomEvent, redacted: &str) -> Result<()> {
        let Fixtures { venue, names, seen, .. } = &*room.fixtures;
        if self
            .locked
            .events()
            .any(|locked| locked.event_id == redacted && room.state().may_redact(&redaction.sender, &locked.sender))
        {
            self.locked.remove(batch, redacted);
        }
        let Some(Said { speaker, event_id: Some(event_id), media }) = seen.said(redacted)? else { return Ok(()) };
        if names::split(&speaker.id).is_some_and(|(author, _)| room.state().may_redact(&redaction.sender, author)) {
            if let Some(id) = media {
                venue.media.by_id.remove(batch, &id);
            }
            let sender = match speaker.kind {
                ParticipantKind::Host => names.to_venue(&speaker.id),
                _ => names.speaker_to_venue(&speaker.id),
            };
            room.tell(batch, FromRoom::Redacted { sender, event_id }, None);
            venue.note_deletion(batch);
        }
        Ok(())
    }
}

/// The id of its sender's previous event, if that has not been seen.
pub(in crate::portal) fn gap_before<'a>(fixtures: &Fixtures, event: &'a RoomEvent) -> Result<Option<&'a str>> {
    match event.content[PREVIOUS].as_str() {
        Some(previous) if !fixtures.names.owns(&event.sender) && !fixtures.seen.has(previous)? => Ok(Some(previous)),
        _ => Ok(None),
    }
}

fn note_hole(room: &mut Room, id: &str) -> Result<()> {
    room.update(Batch::default(), |stored| {
        let holes = &mut stored.place.holes;
        if holes.len() < MOST_HOLES && id.len() <= 255 && !holes.iter().any(|known| known == id) {
            holes.push(id.to_owned());
        }
    })
}
