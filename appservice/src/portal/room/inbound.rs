//! What each event of the room means for the venue, whether it was pushed or had to be fetched.

use stackchan_link::{Level, MEDIA_PATH, withdrawal::deletion_of};
use stackchan_protocol::{EventId, EventKey, FromRoom, ParticipantKind, ParticipantRef};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{Fixtures, Room, charter, locked::Locked, seen::Said, trouble::Troubles};
use crate::{
    mapping::{self, CONVERSATION, Heard, Mark, PREVIOUS, Part, RoomEvent, RoomState},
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
        if is_news && let Some(EventKey { sender, event_id }) = mapping::deleted_line(event) {
            room.tell(&mut batch, FromRoom::Redacted { sender, event_id }, None);
            venue.note_deletion(&mut batch);
        }
        let mark = Mark::of(event);
        if is_news && aged.is_fresh() && mapping::is_of_a_venue(event) {
            room.lane.hear_room(&event.sender, mark, Instant::now());
            fixtures.bells.lane.notify_one();
            fixtures.bells.lane_clock.notify_one();
        }
        if let Some(parts) = mapping::unbundle(event) {
            return take_bundle(room, batch, aged, parts, is_news).map(|()| false);
        }
        let (replied_to, quoted) = line_replied_to(&fixtures, event)?;
        let Some(Heard { mut news, held_ms, origin }) =
            mapping::hear(names, room.state(), conversation, event, replied_to)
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
        let mut said = Said::of(Vec::from_iter(origin.clone()));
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
        delete_if_unwanted(room, &mut batch, origin, &news)?;
        seen.mark(&mut batch, &venue.media, &event.event_id, said)?;
        let is_outdated =
            matches!(news, FromRoom::Alive { .. }) && aged.is_fresh() && !room.lane.takes_alive(&event.sender, mark);
        if is_news && !is_outdated {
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
        let Some(said) = seen.said(redacted)? else { return Ok(()) };
        if !names::split(&said.speaker.id).is_some_and(|(author, _)| room.state().may_redact(&redaction.sender, author))
        {
            return Ok(());
        }
        if let Some(id) = &said.media {
            venue.media.by_id.remove(batch, id);
        }
        for (speaker, event_id) in said.lines() {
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

fn take_bundle(room: &mut Room, mut batch: Batch, aged: &Aged, parts: Vec<Part>, is_news: bool) -> Result<()> {
    let Fixtures { store, venue, names, seen, conversation, .. } = &*room.fixtures.clone();
    let event = &aged.event;
    let mut silent = Vec::new();
    let mut lines = Vec::new();
    for part in parts {
        let has_words = part.kind == mapping::MESSAGE;
        let heard = mapping::hear_part(names, room.state(), conversation, &event.room_id, part);
        let Some(Heard { news, held_ms, origin }) = heard else { continue };
        delete_if_unwanted(room, &mut batch, origin.clone(), &news)?;
        if has_words { &mut lines } else { &mut silent }.extend(origin);
        if is_news {
            room.tell(&mut batch, news, aged.age().zip(held_ms).map(|(age, held)| age.saturating_add(held)));
        }
    }
    // The last stands for the message when someone replies to it, so that must be one that they can read.
    silent.append(&mut lines);
    seen.mark(&mut batch, &venue.media, &event.event_id, Said::of(silent))?;
    store.apply(batch)
}

/// The speaker and the id of the line that this event replies to.
fn line_replied_to(fixtures: &Fixtures, event: &RoomEvent) -> Result<(Option<ParticipantRef>, Option<EventId>)> {
    let Some(said) = event.reply_to().map(|id| fixtures.seen.said(id)).transpose()?.flatten() else {
        return Ok((None, None));
    };
    if said.earlier.is_empty() {
        return Ok((Some(said.speaker), said.event_id));
    }
    let mut lines = said.lines();
    lines.retain(|(speaker, _)| speaker.kind != ParticipantKind::Host);
    let addressee = mapping::addressee_among(event, lines.iter().map(|(speaker, _)| speaker.clone()).collect());
    Ok(lines.into_iter().rfind(|(speaker, _)| Some(speaker) == addressee.as_ref()).unzip())
}

/// For a line that was deleted before the room showed it.
fn delete_if_unwanted(
    room: &mut Room,
    batch: &mut Batch,
    origin: Option<(ParticipantRef, EventId)>,
    news: &FromRoom,
) -> Result<()> {
    if let (Some((speaker, event_id)), FromRoom::Event { event, .. }) = (origin, news)
        && room.fixtures.seen.take_unwanted(batch, &EventKey { sender: speaker.id, event_id })?
    {
        room.queue(batch, deletion_of(event), None);
    }
    Ok(())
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
