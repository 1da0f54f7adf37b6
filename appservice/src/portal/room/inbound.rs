//! What each event of the room means for the venue, whether it was pushed or had to be fetched.

use stackchan_link::{Level, MEDIA_PATH, picture_id, withdrawal::deletion_of};
use stackchan_protocol::{
    Act, ConversationEvent, EventId, EventKey, FromRoom, Language, ParticipantKind, ParticipantRef,
};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use super::{
    Fixtures, Room, aged::Aged, announced::Announced, charter, greetings::Greetings, locked::Locked, meaning,
    poll::TopicPoll, seen::Said, trouble::Troubles,
};
use crate::{
    mapping::{self, CONVERSATION, Heard, Mark, PREVIOUS, Part, RoomEvent, RoomState},
    metrics, names,
};

const MOST_HOLES: usize = 16;

pub(in crate::portal) struct Inbound {
    locked: Locked,
    troubles: Troubles,
    greetings: Greetings,
    poll: TopicPoll,
    pub(in crate::portal) announced: Announced,
    /// A state event has come that its timestamp calls outdated, but a timestamp is whatever a sender's server says.
    doubts_state: bool,
}

impl Inbound {
    pub(in crate::portal) fn open(fixtures: &Fixtures) -> Result<Self> {
        Ok(Self {
            locked: Locked::open(&fixtures.store, &fixtures.key)?,
            troubles: Troubles::default(),
            greetings: Greetings::open(fixtures)?,
            poll: TopicPoll::new(fixtures),
            announced: Announced::default(),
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

    /// Passes an event on, in one batch with the mark that it has been seen.
    pub(in crate::portal) fn take(&mut self, room: &mut Room, aged: &Aged, was_locked: bool) -> Result<()> {
        let fixtures = room.fixtures.clone();
        let Fixtures { store, venue, names, seen, .. } = &*fixtures;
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
            return take_bundle(room, batch, aged, parts, is_news);
        }
        let ended_poll = if is_news { self.poll.take(room, &mut batch, event)? } else { None };
        let heard = match ended_poll {
            Some(news) => Some(Heard { news, held_ms: Some(0), origin: None }),
            None => meaning::of(room, &mut batch, event)?,
        };
        let mut said = Said::of(Vec::from_iter(heard.as_ref().and_then(|heard| heard.origin.clone())));
        meaning::note_links(room, &mut batch, event, said.as_mut())?;
        let mut typed = None;
        if let Some(Heard { mut news, held_ms, origin }) = heard {
            match &mut news {
                FromRoom::Command { is_admin, text, .. } => {
                    *is_admin = level == Level::Admin;
                    self.greetings.remember(&mut batch, &event.sender)?;
                    typed = Some(text.clone());
                }
                FromRoom::Event { venue: None, event: line } if line.act != Act::Reaction => {
                    typed = Some(line.text().unwrap_or_default().to_owned());
                    if let Some(said) = &mut said {
                        said.media = keep_attachment(room, &mut batch, event, line);
                    }
                }
                _ => {}
            }
            delete_if_unwanted(room, &mut batch, origin, &news)?;
            let is_outdated = matches!(news, FromRoom::Alive { .. })
                && aged.is_fresh()
                && !room.lane.takes_alive(&event.sender, mark);
            if is_news && !is_outdated {
                room.tell(&mut batch, news, aged.age().zip(held_ms).map(|(age, held)| age.saturating_add(held)));
            }
        }
        seen.mark(&mut batch, &venue.media, &event.event_id, said)?;
        store.apply(batch)?;
        if is_news { self.mind_manners(room, aged, typed.as_deref()) } else { Ok(()) }
    }

    /// What a person is owed beside the robots' answer. `typed` is what has gone to the gateway, if anything has.
    fn mind_manners(&mut self, room: &mut Room, aged: &Aged, typed: Option<&str>) -> Result<()> {
        let event = &aged.event;
        if let Some(words) = typed {
            self.troubles.watch_delivery(room, aged.is_fresh(), words)?;
        }
        if !aged.is_fresh() {
            return Ok(());
        }
        if typed.is_some() || event.is_entry_of(&event.sender) {
            self.greetings.greet(room, &event.sender, typed.filter(|words| !words.is_empty()).map(Language::of))?;
        }
        match mapping::unheard(room.state(), event) {
            Some(why) => self.troubles.tell_unheard(room, why),
            None => Ok(()),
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
    let has_several_lines = lines.len() > 1;
    silent.append(&mut lines);
    let mut said = Said::of(silent).map(|said| Said { has_several_lines, ..said });
    meaning::note_links(room, &mut batch, event, said.as_mut())?;
    seen.mark(&mut batch, &venue.media, &event.event_id, said)?;
    store.apply(batch)
}

/// Returns the id under which the gateway can fetch the line's sound or picture.
fn keep_attachment(room: &Room, batch: &mut Batch, event: &RoomEvent, line: &mut ConversationEvent) -> Option<String> {
    let (id, attachment) = match mapping::voice_of(event) {
        Some(voice) => {
            // Whoever has the address may fetch it, as a device can show no token.
            let id = hex::encode(rand::random::<[u8; 16]>());
            line.content["url"] = format!("{MEDIA_PATH}/{id}").into();
            (id, voice)
        }
        None if line.replaces.is_none() => (picture_id(&line.event_id), mapping::picture_of(room.state(), event)?),
        None => return None,
    };
    room.fixtures.venue.media.by_id.put(batch, &id, &attachment);
    Some(id)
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
