//! The one path out of a room, for events that were pushed and for those that had to be fetched.

use std::{convert::Infallible, time::Duration};

use ruma::{RoomId, api::client::message::get_message_events};
use stackchan_link::Down;
use stackchan_protocol::{FromRoom, ParticipantRef, RoomView};
use stackchan_store::{Batch, Log, Result, Table};
use tokio::time::{Instant, sleep_until};

use super::{Attempt, MOST_QUEUED, Portal, Setback};
use crate::{
    lock,
    mapping::{self, Heard, PREVIOUS, RoomEvent},
};

/// A homeserver that crashes can lose pushes, and never says so.
const CATCH_UP_EVERY: Duration = Duration::from_secs(30);
const FIRST_PAGE: u32 = 20;
const PAGE: u32 = 100;
const MOST_PAGES: usize = 100;
/// More than a catch-up can fetch.
const SEEN_KEPT: u64 = 20_000;

struct Receiver<'a> {
    portal: &'a Portal,
    room: &'a RoomId,
    /// By event id, with the speaker if it had one.
    seen: Table<Option<ParticipantRef>>,
    seen_order: Log<String>,
    shown: Option<RoomView>,
}

/// Events that were not pushed, oldest first, and the newest id in the room.
struct Missed(Vec<(RoomEvent, Option<u64>)>, Option<String>);

impl Portal {
    pub(super) async fn receive_all(&self, room: &RoomId) -> Attempt<Infallible> {
        let store = &self.hub.store;
        let seen = Table::new(store, &format!("seen {}", self.key));
        let seen_order = Log::open(store, &format!("seen {}", self.key))?;
        let mut receiver = Receiver { portal: self, room, seen, seen_order, shown: None };
        receiver.show_room()?;
        receiver.catch_up().await?;
        let mut next_catch_up = Instant::now() + CATCH_UP_EVERY;
        loop {
            self.venue.outbox.wait_below(MOST_QUEUED).await;
            // A push interrupts the routine fetch, so that a slow one never delays a line.
            let routine_fetch = async {
                sleep_until(next_catch_up).await;
                receiver.fetch_missed().await
            };
            tokio::select! {
                biased;
                () = self.gateway_needs_view.notified() => {
                    receiver.shown = None;
                    receiver.show_room()?;
                }
                () = self.from_room.wait_past(0) => receiver.take_pushed().await?,
                missed = routine_fetch => {
                    receiver.take_missed(missed?)?;
                    next_catch_up = Instant::now() + CATCH_UP_EVERY;
                }
            }
            self.check_not_encrypted()?;
            if !self.state().is_joined(&self.names().host) {
                return Err(Setback::Room("the venue's host is no longer in the room".to_owned()));
            }
        }
    }
}

impl Receiver<'_> {
    async fn take_pushed(&mut self) -> Attempt<()> {
        let portal = self.portal;
        let queued = portal.from_room.first().await?;
        let started = Instant::now();
        if let Some(event) = RoomEvent::parse(&queued.message).filter(|event| event.room_id == self.room) {
            if self.follows_a_gap(&event)? {
                self.catch_up().await?;
            }
            let age = queued.age_ms.map(|age| age.saturating_add(started.elapsed().as_millis() as u64));
            self.take(&event, age)?;
        }
        let mut batch = Batch::default();
        portal.from_room.remove_through(&mut batch, queued.number);
        Ok(portal.hub.store.apply(batch)?)
    }

    fn follows_a_gap(&self, event: &RoomEvent) -> Result<bool> {
        let previous = event.content[PREVIOUS].as_str().filter(|_| !self.portal.names().owns(&event.sender));
        previous.map_or(Ok(false), |id| Ok(!self.seen.contains(id)? && !self.seen.contains(&event.event_id)?))
    }

    async fn catch_up(&mut self) -> Attempt<()> {
        let missed = self.fetch_missed().await?;
        Ok(self.take_missed(missed)?)
    }

    /// Reads back to the last catch-up, or to the venue's entry: it gets nothing from before that.
    async fn fetch_missed(&self) -> Attempt<Missed> {
        let (hub, host) = (&self.portal.hub, &self.portal.names().host);
        let caught_up_to = lock(&self.portal.stored).caught_up_to.clone();
        let (mut missed, mut newest, mut from) = (Vec::new(), None, None);
        'pages: for page in 0..MOST_PAGES {
            let mut request = get_message_events::v3::Request::backward(self.room.to_owned()).from(from);
            request.limit = if page == 0 { FIRST_PAGE } else { PAGE }.into();
            let response = match hub.homeserver.as_user(host, request).await {
                // Pushes still work in a room whose history cannot be read.
                Err(error) if error.is_final() => return Ok(Missed(Vec::new(), None)),
                response => response?,
            };
            for event in response.chunk.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
                newest.get_or_insert_with(|| event.event_id.clone());
                if caught_up_to.as_ref() == Some(&event.event_id) || event.is_entry_of(host) {
                    break 'pages;
                }
                if !self.seen.contains(&event.event_id)? {
                    missed.push((Instant::now(), event.age(&hub.server_name), event));
                }
            }
            from = response.end;
            if from.is_none() {
                break;
            }
        }
        let aged = |(fetched, age, event): (Instant, Option<u64>, _)| {
            (event, age.map(|age| age.saturating_add(fetched.elapsed().as_millis() as u64)))
        };
        Ok(Missed(missed.into_iter().rev().map(aged).collect(), newest))
    }

    fn take_missed(&mut self, Missed(events, newest): Missed) -> Result<()> {
        events.iter().try_for_each(|(event, age)| self.take(event, *age))?;
        if newest.is_none() || newest == lock(&self.portal.stored).caught_up_to {
            return Ok(());
        }
        self.portal.update(Batch::default(), |stored| stored.caught_up_to = newest)
    }

    /// Passes an event on, once, in one batch with the mark that it has been seen.
    fn take(&mut self, event: &RoomEvent, age: Option<u64>) -> Result<()> {
        let portal = self.portal;
        if self.seen.contains(&event.event_id)? {
            return Ok(());
        }
        let is_own = portal.names().owns(&event.sender);
        if portal.state().apply(event) {
            self.show_room()?;
            if is_own || event.kind == mapping::CONVERSATION {
                portal.sender_has_chores.notify_one();
            }
        }
        let replied_to = event.reply_to().map(|id| self.seen.get(id)).transpose()?.flatten().flatten();
        let heard = mapping::hear(portal.names(), &portal.state(), &portal.conversation, event, replied_to);

        let mut batch = Batch::default();
        self.mark_seen(&mut batch, event, heard.as_ref())?;
        if let Some(Heard { news, held_ms, .. }) = heard.filter(|_| !is_own) {
            self.tell(&mut batch, news, age.zip(held_ms).map(|(age, held)| age.saturating_add(held)));
        }
        portal.hub.store.apply(batch)
    }

    fn mark_seen(&self, batch: &mut Batch, event: &RoomEvent, heard: Option<&Heard>) -> Result<()> {
        self.seen.put(batch, &event.event_id, &heard.and_then(|heard| heard.speaker.clone()));
        self.seen_order.append(batch, &event.event_id);
        if self.seen_order.count() >= SEEN_KEPT {
            for (number, oldest) in self.seen_order.read(0, 1)? {
                self.seen.remove(batch, &oldest);
                self.seen_order.trim(batch, number);
            }
        }
        Ok(())
    }

    fn show_room(&mut self) -> Result<()> {
        let view = self.portal.state().view(self.portal.names());
        let mut batch = Batch::default();
        if self.shown.replace(view.clone()).as_ref() != Some(&view) {
            self.tell(&mut batch, FromRoom::View { view: Box::new(view) }, Some(0));
        }
        self.portal.hub.store.apply(batch)
    }

    fn tell(&self, batch: &mut Batch, news: FromRoom, age: Option<u64>) {
        self.portal.venue.outbox.push(batch, Down { conversation: self.portal.conversation.clone(), news }, age);
    }
}
