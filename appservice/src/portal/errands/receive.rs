//! The one path out of a room: getting its events in order and in clear, whether they were pushed or had to be fetched.

use std::{convert::Infallible, time::Duration};

use ruma::RoomId;
use stackchan_link::Level;
use stackchan_protocol::text;
use stackchan_store::{Batch, Result};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use super::{
    Errands,
    fetch::{Missed, fetch_missed, is_newly_invited},
    holes::Search,
    post::post_once,
    state, until,
};
use crate::{
    crypto::Decrypted,
    mapping::{self, ENCRYPTED, Outgoing, RoomEvent},
    portal::{
        queues::MOST_QUEUED,
        room::{Room, aged::Aged, entering, inbound::gap_before},
    },
    setback::{Attempt, Setback},
};
/// A homeserver that crashes can lose pushes, and never says so.
const CATCH_UP_EVERY: Duration = Duration::from_secs(30);
/// What another server sent just before a puppet joined takes a moment to be there, and is never pushed.
const LOOK_BACK_EVERY: Duration = Duration::from_secs(1);

struct Receiver<'a> {
    errands: &'a Errands,
    id: &'a RoomId,
    new_keys: Option<watch::Receiver<()>>,
    search: Search,
}

pub(in crate::portal) async fn receive_all(errands: &Errands, id: &RoomId) -> Attempt<Infallible> {
    let portal = &errands.portal;
    let bells = &errands.fixtures().bells;
    let mut receiver = Receiver { errands, id, new_keys: None, search: Search::new() };
    portal
        .ask_inbound(|room, inbound| {
            inbound.start_afresh();
            room.show_room()
        })
        .await?;
    receiver.unlock().await?;
    receiver.catch_up().await?;
    let mut catch_up_at = receiver.next_catch_up().await;
    loop {
        receiver.check_still_in().await?;
        errands.venue().outbox.wait_below(MOST_QUEUED).await;
        let (wake_at, has_holes) =
            portal.ask_inbound(|room, inbound| (inbound.wake_at(), !room.stored().place.holes.is_empty())).await;
        let search_at = has_holes.then(|| receiver.search.not_before());
        // A push interrupts the routine fetch, so that a slow one never delays a line.
        let routine_fetch = async {
            sleep_until(catch_up_at).await;
            fetch_missed(errands, id, &[]).await
        };
        tokio::select! {
            biased;
            () = bells.gateway_needs_view.notified() => errands.ask(Room::show_room).await?,
            Some(Ok(())) = async { Some(receiver.new_keys.as_mut()?.changed().await) } => receiver.unlock().await?,
            () = until(wake_at) => portal.ask_inbound(|room, inbound| inbound.tell_of_troubles(room, Instant::now())).await?,
            () = errands.fixtures().queues.from_room.wait_past(0) => receiver.take_pushed().await?,
            () = bells.room_has_news.notified() => receiver.take_announced().await?,
            () = until(search_at) => receiver.look_for_holes().await?,
            missed = routine_fetch => {
                receiver.take_missed(missed?).await?;
                catch_up_at = receiver.next_catch_up().await;
            }
        }
    }
}

impl Receiver<'_> {
    async fn check_still_in(&self) -> Attempt<()> {
        let errands = self.errands;
        if errands.fixtures().queues.from_room.count() == 0
            && errands.portal.ask_inbound(|_, inbound| inbound.take_doubt()).await
        {
            state::load(errands, self.id).await?;
        }
        let (successor, is_in) = errands.ask(|room| (room.successor(), room.is_in())).await;
        if let Some((successor, via)) = successor {
            let is_in_it_already = errands.routes.portal_in(&successor, &errands.names().venue).is_some();
            errands.ask(move |room| entering::follow_upgrade(room, successor, via, is_in_it_already)).await?;
            return Err(Setback::Moved);
        }
        if is_in { Ok(()) } else { Err(Setback::Room(text!("problem-host-out").in_process_language())) }
    }

    async fn next_catch_up(&self) -> Instant {
        Instant::now() + if is_newly_invited(self.errands).await { LOOK_BACK_EVERY } else { CATCH_UP_EVERY }
    }

    async fn take_pushed(&mut self) -> Attempt<()> {
        let fixtures = self.errands.fixtures();
        let queued = fixtures.queues.from_room.first().await?;
        let pushed = RoomEvent::parse(&queued.message).filter(|event| event.room_id == self.id);
        if let Some(pushed) = pushed.map(|event| Aged::new(event, queued.age_ms))
            && let Some(opened) = self.open(pushed).await?
        {
            if gap_before(fixtures, &opened.event)?.is_some() {
                self.catch_up().await?;
            }
            if !fixtures.seen.has(&opened.event.event_id)? {
                self.take(opened, false).await?;
            }
        }
        let mut batch = Batch::default();
        fixtures.queues.from_room.remove_through(&mut batch, queued.number);
        Ok(fixtures.store.apply(batch)?)
    }

    async fn look_for_holes(&mut self) -> Attempt<()> {
        let holes = self.errands.ask(|room| room.stored().place.holes.clone()).await;
        let open = self.those_seen(&holes, false)?;
        self.take_missed(fetch_missed(self.errands, self.id, &open).await?).await?;
        let found = self.those_seen(&holes, true)?;
        let done = self.search.note_try(holes, found);
        Ok(self.errands.update(move |stored| stored.place.holes.retain(|hole| !done.contains(hole))).await?)
    }

    fn those_seen(&self, ids: &[String], is_seen: bool) -> Result<Vec<String>> {
        let mut those = Vec::new();
        for id in ids {
            if self.errands.fixtures().seen.has(id)? == is_seen {
                those.push(id.clone());
            }
        }
        Ok(those)
    }

    async fn take_announced(&mut self) -> Attempt<()> {
        let mut events = self.errands.portal.ask_inbound(|_, inbound| inbound.announced.take()).await;
        events.retain(|aged| aged.event.room_id == self.id);
        self.catch_up().await?;
        self.take_missed(Missed { events, newest: None }).await
    }

    async fn catch_up(&mut self) -> Attempt<()> {
        self.take_missed(fetch_missed(self.errands, self.id, &[]).await?).await
    }

    async fn take_missed(&mut self, Missed { events, newest }: Missed) -> Attempt<()> {
        for missed in events {
            if let Some(opened) = self.open(missed).await? {
                self.take(opened, false).await?;
            }
        }
        let Some(newest) = newest else { return Ok(()) };
        if is_newly_invited(self.errands).await {
            return Ok(());
        }
        let is_account = self.errands.names().is_account();
        let noted = self.errands.update(move |stored| {
            if is_account && stored.place.caught_up_to.is_none() {
                stored.place.began_at = Some(newest.clone());
            }
            stored.place.caught_up_to = Some(newest);
        });
        Ok(noted.await?)
    }

    /// The event in clear, unless it has been seen or must wait for its key.
    async fn open(&mut self, mut aged: Aged) -> Attempt<Option<Aged>> {
        if self.errands.fixtures().seen.has(&aged.event.event_id)? {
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
        self.errands.portal.ask_inbound(|room, inbound| inbound.lock(room, aged)).await?;
        Ok(None)
    }

    /// Returns false if the key is missing. An event that no key will open is left as it is, and means nothing.
    async fn decrypt(&mut self, event: &mut RoomEvent) -> Attempt<bool> {
        let device = self.errands.hub.keys.device(&self.errands.names().host).await?;
        self.new_keys.get_or_insert_with(|| device.watch_keys());
        match device.decrypt(event).await? {
            Decrypted::NoKey => return Ok(false),
            // No homeserver has checked a redaction that hides in an encrypted event.
            Decrypted::Event { kind, content } if kind != mapping::REDACTION => {
                event.kind = kind;
                event.content = content;
            }
            Decrypted::Event { .. } | Decrypted::Broken => tracing::debug!("skipped an event that cannot be decrypted"),
        }
        Ok(true)
    }

    async fn unlock(&mut self) -> Attempt<()> {
        if let Some(keys) = &mut self.new_keys {
            keys.mark_unchanged();
        }
        for mut event in self.errands.portal.ask_inbound(|_, inbound| inbound.locked()).await {
            if self.decrypt(&mut event).await? {
                let homeserver = &self.errands.hub.homeserver;
                let age = event.age(&homeserver.name, homeserver.unix_ms());
                self.take(Aged::new(event, age), true).await?;
            }
        }
        Ok(())
    }

    async fn take(&self, aged: Aged, was_locked: bool) -> Result<()> {
        let errands = self.errands;
        let event = &aged.event;
        // What an account's owner sends draws on its limit too.
        if aged.is_fresh()
            && errands.names().owns(&event.sender)
            && !mapping::is_echo(errands.names(), event)
            && let Some(limit) = errands.hub.homeserver.limit()
        {
            limit.spend();
        }
        let refusal = Outgoing::no_to_verification(errands.names(), event);
        let is_heard = errands.venue().level_of(&event.sender) > Level::Block;
        errands.portal.ask_inbound(move |room, inbound| inbound.take(room, &aged, was_locked)).await?;
        if let Some(refusal) = refusal
            && is_heard
            && let Err(why) = Box::pin(post_once(errands, self.id, refusal)).await
        {
            tracing::warn!("a request to verify a robot could not be declined: {why}");
        }
        Ok(())
    }
}
