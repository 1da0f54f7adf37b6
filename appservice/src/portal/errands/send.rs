//! The one path into a room. One queue serves all of a venue's puppets, so that no answer overtakes its question.

use std::convert::Infallible;

use reqwest::StatusCode;
use ruma::RoomId;
use stackchan_protocol::{ConversationEvent, ToRoom, text};
use stackchan_store::{Batch, Queued};
use tokio::time::{Instant, sleep_until};

use super::{
    Errands,
    charter::{mend_state, move_host},
    delete::{delete_from_room, key_in_room},
    dress::Dresser,
    gather::gather,
    leave::{close, take_out},
    members::bring_in,
    post::{post, post_once},
    typing,
};
use crate::{
    homeserver::RequestError,
    mapping::{self, Outgoing, Puppet},
    metrics,
    portal::room::members::place_sender,
    setback::{Attempt, Setback},
    venue_tokens::hash,
};
/// How often one event may make the homeserver fail, while it takes others, before it is given up.
const MOST_SERVER_ERRORS: u32 = 5;
/// How far down the queue a newer decision or edit is looked for.
const LOOK_AHEAD: usize = 16;

/// What is known of the item at the head of the queue. It outlives a portal's setbacks.
#[derive(Debug, Default)]
pub(in crate::portal) struct Sender {
    was_refused: bool,
    server_errors: u32,
    /// The homeserver has barred the account, which stays the room's problem until something gets through.
    is_barred: bool,
    /// A bundle with the items up to this number was refused, so they go one by one.
    singly_through: u64,
}

impl Sender {
    pub(in crate::portal) fn is_barred(&self) -> bool {
        self.is_barred
    }

    pub(in crate::portal) fn note_barred(&mut self) {
        self.is_barred = true;
    }

    pub(in crate::portal) async fn send_all(&mut self, errands: &Errands, id: &RoomId) -> Attempt<Infallible> {
        let fixtures = errands.fixtures();
        errands.portal.mend_soon();
        loop {
            let mut queued = tokio::select! {
                biased;
                queued = fixtures.queues.to_room.first() => Some(queued?),
                () = fixtures.bells.chores.notified() => None,
            };
            let newest = fixtures.queues.to_room.last();
            if let Some(first) = &queued
                && let Some(due_at) = self.held_until(errands, first.number).await?
            {
                tokio::select! {
                    () = sleep_until(due_at) => continue,
                    () = fixtures.queues.to_room.wait_past(newest) => continue,
                    () = errands.hub.draining.cancelled() => continue,
                    () = fixtures.bells.chores.notified() => queued = None,
                }
            }
            let has_moved = errands
                .ask(|room| {
                    let has_moved = room.successor().is_some();
                    room.standing.set_busy(!has_moved);
                    has_moved
                })
                .await;
            if has_moved {
                // The receiver reads the old room to its end, and then moves both on.
                return std::future::pending().await;
            }
            match queued {
                Some(first) => self.send_first(errands, id, first).await?,
                None => self.do_chores(errands, id).await?,
            }
            errands.ask(|room| room.standing.set_busy(false)).await;
            errands.venue().activity.notify_one();
        }
    }

    /// Until when the items at the head of the queue wait for more to join them. They do only if no robot waits for them.
    async fn held_until(&self, errands: &Errands, first: u64) -> Attempt<Option<Instant>> {
        let Some(limit) = errands.hub.homeserver.limit() else { return Ok(None) };
        if errands.portal.summary().is_paced
            || errands.hub.draining.is_cancelled()
            || !self.may_bundle(errands, first).await
        {
            return Ok(None);
        }
        let now = Instant::now();
        Ok(gather(errands)
            .await?
            .map(|gathered| gathered.due_at(limit.ample_at().max(now), now))
            .filter(|due_at| *due_at > Instant::now()))
    }

    async fn may_bundle(&self, errands: &Errands, first: u64) -> bool {
        first > self.singly_through
            && errands.names().has_a_tight_limit()
            && errands.ask(|room| room.lane.may_bundle()).await
    }

    /// The items that go as the next event. The homeserver may have taken them at an earlier try, so that is kept to.
    async fn choose(&self, errands: &Errands, first: Queued<ToRoom>) -> Attempt<Vec<Queued<ToRoom>>> {
        let Some(limit) = errands.hub.homeserver.limit() else { return Ok(vec![first]) };
        let number = first.number;
        let through = match errands.ask(|room| room.stored().bundled).await {
            _ if number <= self.singly_through => number,
            Some((tried, through)) if tried == number => through,
            _ => {
                let mut through = number;
                if self.may_bundle(errands, number).await && gather(errands).await?.is_some() {
                    limit.ready().await;
                    through = gather(errands).await?.map_or(number, |gathered| gathered.through);
                }
                errands.update(move |stored| stored.bundled = Some((number, through))).await?;
                through
            }
        };
        Ok(errands.fixtures().queues.to_room.peek(0, (through - number) as usize + 1)?)
    }

    /// Skipping an item shows nothing about the account.
    async fn note_it_got_through(&mut self, errands: &Errands) {
        if self.is_barred {
            errands.report(None).await;
            self.is_barred = false;
        }
    }

    async fn do_chores(&mut self, errands: &Errands, id: &RoomId) -> Attempt<()> {
        mend_state(errands, id).await?;
        // However long it has waited, a sign of life is true for as long as the gateway is linked.
        if errands.ask(|room| room.standing.is_alive_due()).await && errands.venue().is_linked() {
            match send_alive(errands, id).await {
                Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => {
                    errands.portal.mend_soon()
                }
                Ok(()) => self.note_it_got_through(errands).await,
                refused => errands.tolerate(&text!("problem-what-sign").in_process_language(), refused).await?,
            }
        }
        Ok(())
    }

    async fn send_first(&mut self, errands: &Errands, id: &RoomId, first: Queued<ToRoom>) -> Attempt<()> {
        let items = self.choose(errands, first).await?;
        let Some(last) = items.last() else { return Ok(()) };
        let dresser = Dresser::new(errands, self.was_refused).await;
        let sent = match &items[..] {
            [only] => send_item(errands, id, &dresser, only).await,
            _ => send_bundle(errands, id, &dresser, &items).await,
        };
        let sent = match sent {
            Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => return Ok(()),
            Err(Setback::Request(error)) => {
                if !self.is_hopeless(errands, id, &error).await? {
                    return Err(error.into());
                }
                if items.len() > 1 {
                    *self = Self { is_barred: self.is_barred, singly_through: last.number, ..Self::default() };
                    return Ok(());
                }
                metrics::GIVEN_UP.inc();
                let is_a_deletion = matches!(&last.message, ToRoom::Event { event, .. } if event.redacted);
                let fate = if is_a_deletion {
                    text!("problem-deletion-unsent", error)
                } else {
                    text!("problem-message-unsent", error)
                };
                errands.report(Some(fate.in_process_language())).await;
                None
            }
            result => result?,
        };
        if sent.is_some() {
            self.note_it_got_through(errands).await;
        }
        let mut batch = Batch::default();
        for queued in &items {
            if let (ToRoom::Event { event, .. }, Some(sent)) = (&queued.message, &sent)
                && !event.private
            {
                // Its deletion may come before its echo.
                errands.fixtures().seen.note_place(&mut batch, &key_in_room(errands, event), sent)?;
            }
        }
        errands.fixtures().queues.to_room.remove_through(&mut batch, last.number);
        *self = Self { is_barred: self.is_barred, singly_through: self.singly_through, ..Self::default() };
        Ok(errands
            .ask(|room| room.update(batch, |stored| stored.place.last_sent = sent.or(stored.place.last_sent.take())))
            .await?)
    }

    /// A first refusal may come from stale state, so the room is entered anew before the second one counts.
    async fn is_hopeless(&mut self, errands: &Errands, id: &RoomId, error: &RequestError) -> Attempt<bool> {
        if error.is_final() {
            let is_about_the_item = matches!(error, RequestError::Unsendable(_));
            return Ok(is_about_the_item || std::mem::replace(&mut self.was_refused, true));
        }
        if error.has_status(StatusCode::INTERNAL_SERVER_ERROR) {
            // A homeserver whose disk is full fails this too, and then the item is not to blame.
            send_alive(errands, id).await?;
            self.server_errors += 1;
        }
        Ok(self.server_errors >= MOST_SERVER_ERRORS)
    }
}

/// Returns the id of the timeline event, if the item is one.
async fn send_item(
    errands: &Errands,
    id: &RoomId,
    dresser: &Dresser<'_>,
    queued: &Queued<ToRoom>,
) -> Attempt<Option<String>> {
    let hub = &errands.hub;
    let started = Instant::now();
    let transaction = transaction_for(errands, &queued.number.to_string()).await?;
    let has_nothing_to_send = match &queued.message {
        ToRoom::Joined { card, seat } => {
            let puppet = Puppet { card: (**card).clone(), seat: seat.clone() };
            errands.ask(|room| room.puppets.put(puppet)).await?;
            bring_in(errands, id, &card.agent_id).await.map(|()| true)?
        }
        ToRoom::Left { agent } => take_out(errands, id, agent).await.map(|()| true)?,
        ToRoom::MoveHost { venue } => move_host(errands, id, venue).await.map(|()| true)?,
        ToRoom::Close if errands.portal.summary().is_closing => match close(errands).await? {},
        ToRoom::Close => true,
        ToRoom::Decision { .. } => is_overtaken(errands, queued)?,
        ToRoom::Event { event, .. } if event.redacted && !event.private => {
            if let Some(problem) = delete_from_room(errands, id, event, transaction).await? {
                errands.report(Some(problem.in_process_language())).await;
            }
            return Ok(None);
        }
        ToRoom::Event { event, .. } => {
            event.private || has_a_newer_edit(errands, queued)? || !bring_in_sender(errands, id, event).await?
        }
    };
    if has_nothing_to_send {
        return Ok(None);
    }
    if let Some(limit) = hub.homeserver.limit() {
        limit.ready().await;
    }
    let Some(outgoing) = dresser.dress(&queued.message, age_of(queued, started)).await? else { return Ok(None) };
    typing::let_end(errands, &outgoing.sender).await;
    post(errands, id, outgoing, transaction).await.map(Some)
}

async fn send_bundle(
    errands: &Errands,
    id: &RoomId,
    dresser: &Dresser<'_>,
    items: &[Queued<ToRoom>],
) -> Attempt<Option<String>> {
    let started = Instant::now();
    let transaction = transaction_for(errands, &format!("{}+{}", items[0].number, items.len())).await?;
    let mut kept = Vec::new();
    for queued in items {
        match &queued.message {
            ToRoom::Event { event, .. } if event.private || !bring_in_sender(errands, id, event).await? => {}
            _ => kept.push(queued),
        }
    }
    if let Some(limit) = errands.hub.homeserver.limit() {
        limit.ready().await;
    }
    let mut events = Vec::new();
    for queued in kept {
        events.extend(dresser.dress(&queued.message, age_of(queued, started)).await?);
    }
    let Some(bundle) = mapping::bundle(events) else { return Ok(None) };
    post(errands, id, bundle, transaction).await.map(Some)
}

/// The same in every retry and after any restart, and unlike that of any other store, venue or room.
async fn transaction_for(errands: &Errands, numbers: &str) -> Attempt<String> {
    // If a crash could still undo an item, its number would be used again for another.
    errands.hub.store.sync().await?;
    Ok(format!("{}-{}-{numbers}", errands.hub.stream, &hash(&errands.fixtures().key)[..16]))
}

/// `peeked_at` is when the item's age was read.
fn age_of(queued: &Queued<ToRoom>, peeked_at: Instant) -> Option<u64> {
    queued.age_ms.map(|age| age.saturating_add(peeked_at.elapsed().as_millis() as u64))
}

/// Only the newest state of a request's card need be shown.
fn has_a_newer_edit(errands: &Errands, queued: &Queued<ToRoom>) -> Attempt<bool> {
    let edited = |queued: &Queued<ToRoom>| {
        if let ToRoom::Event { event, .. } = &queued.message { event.replaces.clone() } else { None }
    };
    let Some(card) = edited(queued) else { return Ok(false) };
    let later = errands.fixtures().queues.to_room.peek(queued.number, LOOK_AHEAD)?;
    Ok(later.iter().any(|later| edited(later).as_ref() == Some(&card)))
}

/// Under a rate limit, a decision with a newer one behind it would only hold up the lines.
fn is_overtaken(errands: &Errands, decision: &Queued<ToRoom>) -> Attempt<bool> {
    let is_a_decision = |later: &Queued<ToRoom>| matches!(later.message, ToRoom::Decision { .. });
    Ok(errands.names().has_a_tight_limit()
        && errands.portal.summary().is_paced
        && errands.fixtures().queues.to_room.peek(decision.number, LOOK_AHEAD)?.iter().any(is_a_decision))
}

/// Returns whether the event is to be sent.
async fn bring_in_sender(errands: &Errands, id: &RoomId, event: &ConversationEvent) -> Attempt<bool> {
    let Some(agent) = event.sender.id.local_agent() else { return Ok(true) };
    let event = event.clone();
    if !errands.ask_about(&agent, move |room, agent| place_sender(room, agent, &event)).await? {
        return Ok(false);
    }
    bring_in(errands, id, &agent).await.map(|()| true)
}

async fn send_alive(errands: &Errands, id: &RoomId) -> Attempt<()> {
    let alive = errands.ask(|room| room.standing.alive().clone()).await;
    post_once(errands, id, Outgoing::alive(errands.names(), &alive)).await?;
    errands.ask(move |room| room.standing.note_sent(&alive)).await;
    Ok(())
}
