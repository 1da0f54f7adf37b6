//! The one path into a room. One queue serves all of a venue's puppets, so that no answer overtakes its question.

use std::{convert::Infallible, time::Instant};

use reqwest::StatusCode;
use ruma::RoomId;
use stackchan_protocol::{ConversationEvent, ToRoom, text};
use stackchan_store::{Batch, Queued};

use super::{
    Errands,
    charter::{mend_state, move_host},
    delete::{delete_from_room, key_in_room},
    leave::{close, take_out},
    members::bring_in,
    post::{post, post_once},
};
use crate::{
    homeserver::RequestError,
    mapping::{Outgoing, Puppet},
    metrics,
    portal::room::members::place_sender,
    setback::{Attempt, Setback},
    venue_tokens::hash,
};
/// How often one event may make the homeserver fail, while it takes others, before it is given up.
const MOST_SERVER_ERRORS: u32 = 5;
/// How far down the queue a newer decision is looked for.
const LOOK_AHEAD: usize = 8;

/// What is known of the item at the head of the queue. It outlives a portal's setbacks.
#[derive(Debug, Default)]
pub(in crate::portal) struct Sender {
    was_refused: bool,
    server_errors: u32,
    /// The homeserver has barred the account, which stays the room's problem until something gets through.
    is_barred: bool,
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
            let queued = tokio::select! {
                biased;
                queued = fixtures.queues.to_room.first() => Some(queued?),
                () = fixtures.bells.chores.notified() => None,
            };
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
                Some(queued) => self.send_first(errands, id, &queued).await?,
                None => self.do_chores(errands, id).await?,
            }
            errands.ask(|room| room.standing.set_busy(false)).await;
            errands.venue().activity.notify_one();
        }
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

    async fn send_first(&mut self, errands: &Errands, id: &RoomId, queued: &Queued<ToRoom>) -> Attempt<()> {
        let sent = match send_item(errands, id, queued).await {
            Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => return Ok(()),
            Err(Setback::Request(error)) => {
                if !self.is_hopeless(errands, id, &error).await? {
                    return Err(error.into());
                }
                metrics::GIVEN_UP.inc();
                let is_a_deletion = matches!(&queued.message, ToRoom::Event { event, .. } if event.redacted);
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
        if let (ToRoom::Event { event, .. }, Some(sent)) = (&queued.message, &sent) {
            // Its deletion may come before its echo.
            errands.fixtures().seen.note_place(&mut batch, &key_in_room(errands, event), sent)?;
        }
        errands.fixtures().queues.to_room.remove_through(&mut batch, queued.number);
        *self = Self { is_barred: self.is_barred, ..Self::default() };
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
async fn send_item(errands: &Errands, id: &RoomId, queued: &Queued<ToRoom>) -> Attempt<Option<String>> {
    let hub = &errands.hub;
    let started = Instant::now();
    // If a crash could still undo the item, its number would be used again for another.
    hub.store.sync().await?;
    // The same in every retry and after any restart, and unlike that of any other store, venue or room.
    let transaction = format!("{}-{}-{}", hub.stream, &hash(&errands.fixtures().key)[..16], queued.number);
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
            if let Some(why) = delete_from_room(errands, id, event, transaction).await? {
                errands.report(Some(text!("problem-not-deleted", why).in_process_language())).await;
            }
            return Ok(None);
        }
        ToRoom::Event { event, .. } => event.private || !bring_in_sender(errands, id, event).await?,
    };
    if has_nothing_to_send {
        return Ok(None);
    }
    if let Some(limit) = hub.homeserver.limit() {
        limit.ready().await;
    }
    let age = queued.age_ms.map(|age| age.saturating_add(started.elapsed().as_millis() as u64));
    let outgoing = match &queued.message {
        ToRoom::Decision { decision } => Outgoing::decision(errands.names(), decision, age),
        ToRoom::Event { event, mentions } => Outgoing::event(errands.names(), event, mentions, age),
        _ => return Ok(None),
    };
    post(errands, id, outgoing, transaction).await.map(Some)
}

/// Under a rate limit, a decision with a newer one behind it would only hold up the lines.
fn is_overtaken(errands: &Errands, decision: &Queued<ToRoom>) -> Attempt<bool> {
    let is_a_decision = |later: &Queued<ToRoom>| matches!(later.message, ToRoom::Decision { .. });
    Ok(errands.names().is_account()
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
