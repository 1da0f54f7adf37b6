//! The one path out of a room, for events that were pushed and for those that had to be fetched.

use std::{convert::Infallible, time::Duration};

use ruma::RoomId;
use stackchan_link::{Level, MEDIA_PATH, withdrawal::deletion_of};
use stackchan_protocol::{FromRoom, ParticipantKind};
use stackchan_store::{Batch, Result};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use super::{
    Attempt, MOST_QUEUED, Portal, Setback,
    fetch::{Aged, Missed},
    holes::Search,
    locked::Locked,
    seen::{Said, Seen},
    trouble::Deliveries,
};
use crate::{
    crypto::Decrypted,
    lock,
    mapping::{self, CONVERSATION, ENCRYPTED, Heard, PREVIOUS, RoomEvent, RoomState},
    metrics, names,
};

/// A homeserver that crashes can lose pushes, and never says so.
const CATCH_UP_EVERY: Duration = Duration::from_secs(30);
/// What another server sent just before a puppet joined takes a moment to be there, and is never pushed.
const LOOK_BACK_EVERY: Duration = Duration::from_secs(1);

struct Receiver<'a> {
    portal: &'a Portal,
    room: &'a RoomId,
    seen: &'a Seen,
    locked: Locked,
    new_keys: Option<watch::Receiver<()>>,
    deliveries: Deliveries,
    doubts_state: bool,
}

impl Portal {
    pub(super) async fn receive_all(&self, room: &RoomId) -> Attempt<Infallible> {
        let (seen, locked) = (&self.seen, Locked::open(&self.hub.store, &self.key)?);
        let mut receiver = Receiver {
            portal: self,
            room,
            seen,
            locked,
            new_keys: None,
            deliveries: Deliveries::default(),
            doubts_state: false,
        };
        self.show_room()?;
        receiver.unlock().await?;
        receiver.catch_up().await?;
        let (mut next_catch_up, mut search) = (self.next_catch_up(), Search::new());
        loop {
            if self.queues.from_room.count() == 0 && std::mem::take(&mut receiver.doubts_state) {
                self.load_state(room).await?;
            }
            self.follow_upgrade()?;
            if !self.state().is_joined(&self.names.host) {
                return Err(Setback::Room("the venue's host is no longer in the room".to_owned()));
            }
            self.venue.outbox.wait_below(MOST_QUEUED).await;
            let Receiver { seen, locked, new_keys, deliveries, .. } = &mut receiver;
            // A push interrupts the routine fetch, so that a slow one never delays a line.
            let routine_fetch = async {
                sleep_until(next_catch_up).await;
                self.fetch_missed(room, seen, &[]).await
            };
            tokio::select! {
                biased;
                () = self.gateway_needs_view.notified() => self.show_room()?,
                Some(Ok(())) = async { Some(new_keys.as_mut()?.changed().await) } => receiver.unlock().await?,
                () = until(locked.overdue_at()) => {
                    locked.note_told();
                    self.tell_of_missing_key()?;
                }
                () = until(deliveries.next_check()) => self.check_delivery(deliveries)?,
                () = self.queues.from_room.wait_past(0) => receiver.take_pushed().await?,
                () = self.room_has_news.notified() => receiver.catch_up().await?,
                () = until(search.due_at(self)) => receiver.look_for_holes(&mut search).await?,
                missed = routine_fetch => {
                    receiver.take_missed(missed?).await?;
                    next_catch_up = self.next_catch_up();
                }
            }
        }
    }

    fn next_catch_up(&self) -> Instant {
        Instant::now() + if self.is_newly_invited() { LOOK_BACK_EVERY } else { CATCH_UP_EVERY }
    }
}

impl Receiver<'_> {
    async fn take_pushed(&mut self) -> Attempt<()> {
        let portal = self.portal;
        let queued = portal.queues.from_room.first().await?;
        let pushed = RoomEvent::parse(&queued.message).filter(|event| event.room_id == self.room);
        if let Some(pushed) = pushed.map(|event| Aged::new(event, queued.age_ms))
            && let Some(opened) = self.open(pushed).await?
        {
            if self.gap_before(&opened.event)?.is_some() {
                self.catch_up().await?;
            }
            if !self.seen.has(&opened.event.event_id)? {
                self.take(&opened, Batch::default())?;
            }
        }
        let mut batch = Batch::default();
        portal.queues.from_room.remove_through(&mut batch, queued.number);
        Ok(portal.hub.store.apply(batch)?)
    }

    /// The id of its sender's previous event, if that has not been seen.
    fn gap_before<'a>(&self, event: &'a RoomEvent) -> Result<Option<&'a str>> {
        let previous = event.content[PREVIOUS].as_str().filter(|_| !self.portal.names.owns(&event.sender));
        previous.map_or(Ok(None), |id| Ok((!self.seen.has(id)?).then_some(id)))
    }

    async fn look_for_holes(&mut self, search: &mut Search) -> Attempt<()> {
        let holes = lock(&self.portal.stored).place.holes.clone();
        let mut open = Vec::new();
        for hole in &holes {
            open.extend((!self.seen.has(hole)?).then(|| hole.clone()));
        }
        let missed = self.portal.fetch_missed(self.room, self.seen, &open).await?;
        self.take_missed(missed).await?;
        Ok(search.note_try(self.portal, self.seen, &holes)?)
    }

    async fn catch_up(&mut self) -> Attempt<()> {
        let missed = self.portal.fetch_missed(self.room, self.seen, &[]).await?;
        self.take_missed(missed).await
    }

    async fn take_missed(&mut self, Missed { events, newest }: Missed) -> Attempt<()> {
        for missed in events {
            if let Some(opened) = self.open(missed).await? {
                self.take(&opened, Batch::default())?;
            }
        }
        let Some(newest) = newest.filter(|_| !self.portal.is_newly_invited()) else { return Ok(()) };
        let is_account = self.portal.names.is_account();
        Ok(self.portal.update(Batch::default(), |stored| {
            if is_account && stored.place.caught_up_to.is_none() {
                stored.place.began_at = Some(newest.clone());
            }
            stored.place.caught_up_to = Some(newest);
        })?)
    }

    /// The event in clear, unless it has been seen or must wait for its key.
    async fn open(&mut self, mut aged: Aged) -> Attempt<Option<Aged>> {
        let portal = self.portal;
        if self.seen.has(&aged.event.event_id)? {
            return Ok(None);
        }
        // One that has been redacted has no content.
        if aged.event.kind != ENCRYPTED || aged.event.state_key.is_some() || aged.event.content["ciphertext"].is_null()
        {
            return Ok(Some(aged));
        }
        if self.new_keys.as_ref().is_some_and(|keys| keys.has_changed().unwrap_or(false)) {
            // What waited for these keys came first.
            self.unlock().await?;
        }
        if self.decrypt(&mut aged.event).await? {
            return Ok(Some(aged));
        }
        metrics::LATE_KEYS.inc();
        let sender = &aged.event.sender;
        let is_a_person =
            !portal.state().speaks_for_agents(sender) || (portal.names.is_account() && portal.names.owns(sender));
        let is_awaited = is_a_person && aged.is_fresh() && portal.venue.level_of(sender) > Level::Block;
        let mut batch = Batch::default();
        self.seen.mark(&mut batch, &portal.venue.media, &aged.event.event_id, None)?;
        self.locked.add(&mut batch, aged.event, is_awaited);
        portal.hub.store.apply(batch)?;
        Ok(None)
    }

    /// Returns false if the key is missing. An event that no key will open is left as it is, and means nothing.
    async fn decrypt(&mut self, event: &mut RoomEvent) -> Attempt<bool> {
        let device = self.portal.hub.keys.device(&self.portal.names.host).await?;
        self.new_keys.get_or_insert_with(|| device.watch_keys());
        match device.decrypt(event).await? {
            Decrypted::NoKey => return Ok(false),
            // No homeserver has checked a redaction that hides in an encrypted event.
            Decrypted::Event { kind, content } if kind != mapping::REDACTION => {
                (event.kind, event.content) = (kind, content)
            }
            Decrypted::Event { .. } | Decrypted::Broken => tracing::debug!("skipped an event that cannot be decrypted"),
        }
        Ok(true)
    }

    async fn unlock(&mut self) -> Attempt<()> {
        self.new_keys.iter_mut().for_each(watch::Receiver::mark_unchanged);
        for mut event in self.locked.events().cloned().collect::<Vec<_>>() {
            if self.decrypt(&mut event).await? {
                let homeserver = &self.portal.hub.homeserver;
                let (mut batch, age) = (Batch::default(), event.age(&homeserver.name, homeserver.unix_ms()));
                self.locked.remove(&mut batch, &event.event_id);
                self.take(&Aged::new(event, age), batch)?;
            }
        }
        Ok(())
    }

    /// Passes an event on, in one batch with the mark that it has been seen.
    fn take(&mut self, aged: &Aged, mut batch: Batch) -> Result<()> {
        let (portal, event) = (self.portal, &aged.event);
        metrics::RECEIVED.inc();
        self.gap_before(event)?.map_or(Ok(()), |hole| portal.note_hole(hole))?;
        let level = portal.venue.level_of(&event.sender);
        let is_news = level > Level::Block && !mapping::is_echo(&portal.names, event);
        portal.state_loader.note(event);
        if portal.state().apply(event) {
            portal.show_room()?;
            portal.mend_soon();
        } else if RoomState::is_about(event) {
            // Its timestamp says that it is outdated, but a timestamp is whatever a sender's server says.
            self.doubts_state = true;
        } else if let Some(redacted) = event.redacted_event() {
            self.take_redaction(&mut batch, event, redacted)?;
        } else if event.kind == CONVERSATION && event.state_key.is_none() && is_news {
            portal.take_charter(event)?;
        }

        let replied_to = event.reply_to().map(|id| self.seen.said(id)).transpose()?.flatten().map(|said| said.speaker);
        let heard = mapping::hear(&portal.names, &portal.state(), &portal.conversation, event, replied_to);
        let Some(Heard { mut news, held_ms, origin }) = heard else {
            self.seen.mark(&mut batch, &portal.venue.media, &event.event_id, None)?;
            portal.hub.store.apply(batch)?;
            return mapping::unheard(event)
                .filter(|_| is_news && aged.is_fresh())
                .map_or(Ok(()), |why| portal.tell_unheard(why));
        };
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
                    portal.venue.media.by_id.put(&mut batch, id, &voice);
                    line.content["url"] = format!("{MEDIA_PATH}/{id}").into();
                }
            }
            _ => {}
        }
        if let (Some(line), FromRoom::Event { event, .. }) = (said.as_ref().and_then(Said::key), &news)
            && self.seen.take_unwanted(&mut batch, &line)?
        {
            portal.queue_item(&mut batch, deletion_of(event), None)?;
        }
        self.seen.mark(&mut batch, &portal.venue.media, &event.event_id, said)?;
        if is_news {
            portal.tell(&mut batch, news, aged.age().zip(held_ms).map(|(age, held)| age.saturating_add(held)));
        }
        portal.hub.store.apply(batch)?;
        let Some(words) = typed.filter(|_| is_news) else { return Ok(()) };
        if let Some(limit) =
            portal.hub.homeserver.limit().filter(|_| portal.names.owns(&event.sender) && aged.is_fresh())
        {
            // What the owner types draws on the account's limit too.
            limit.spend();
        }
        portal.watch_delivery(&mut self.deliveries, aged.is_fresh(), &words)
    }

    fn take_redaction(&mut self, batch: &mut Batch, redaction: &RoomEvent, redacted: &str) -> Result<()> {
        let portal = self.portal;
        let may_redact = |author| portal.state().may_redact(&redaction.sender, author);
        if self.locked.events().any(|locked| locked.event_id == redacted && may_redact(&locked.sender)) {
            self.locked.remove(batch, redacted);
        }
        let Some(Said { speaker, event_id: Some(event_id), media }) = self.seen.said(redacted)? else { return Ok(()) };
        if names::split(&speaker.id).is_some_and(|(author, _)| portal.state().may_redact(&redaction.sender, author)) {
            media.into_iter().for_each(|id| portal.venue.media.by_id.remove(batch, &id));
            let sender = match speaker.kind {
                ParticipantKind::Host => portal.names.to_venue(&speaker.id),
                _ => portal.names.speaker_to_venue(&speaker.id),
            };
            portal.tell(batch, FromRoom::Redacted { sender, event_id }, None);
            portal.venue.janitor.note_deletion(batch);
        }
        Ok(())
    }
}

async fn until(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
