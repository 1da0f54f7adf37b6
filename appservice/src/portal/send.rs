//! The one path into a room. One queue serves all of a venue's puppets, so that no answer overtakes its question.

use std::{convert::Infallible, sync::Arc, time::Instant};

use reqwest::StatusCode;
use ruma::{
    RoomId,
    api::client::{message::send_message_event, state::get_state_event_for_key},
    events::StateEventType,
};
use stackchan_protocol::{Act, ConversationEvent, StackChanAgentCard, ToRoom};
use stackchan_store::{Batch, Queued};

use super::{Attempt, Portal, Setback};
use crate::{
    crypto::Audience,
    homeserver::RequestError,
    lock,
    mapping::{ENCRYPTED, ENCRYPTION, Outgoing, Puppet},
    metrics, raw,
    venue_tokens::hash,
};

/// How often one event may make the homeserver fail, while it takes others, before it is given up.
const MOST_SERVER_ERRORS: u32 = 5;
/// How far down the queue a newer decision is looked for.
const LOOK_AHEAD: usize = 8;
const STAYS_IN_ROOM: &str = "a line that was deleted here stays in the room";

/// What is known of the item at the head of the queue. It outlives a portal's setbacks.
#[derive(Debug, Default)]
pub(super) struct Sender {
    was_refused: bool,
    server_errors: u32,
    /// The homeserver has barred the account, which stays the room's problem until something gets through.
    pub(super) is_barred: bool,
}

impl Portal {
    pub(super) async fn send_all(self: &Arc<Self>, room: &RoomId, sender: &mut Sender) -> Attempt<Infallible> {
        self.mend_soon();
        loop {
            let queued = tokio::select! {
                biased;
                queued = self.queues.to_room.first() => Some(queued?),
                () = self.sender_has_chores.notified() => None,
            };
            if self.successor().is_some() {
                // The receiver reads the old room to its end, and then moves both on.
                return std::future::pending().await;
            }
            *lock(&self.busy_since) = Some(Instant::now());
            match queued {
                Some(queued) => self.send_first(room, &queued, sender).await?,
                None => self.do_chores(room, sender).await?,
            }
            *lock(&self.busy_since) = None;
            self.venue.activity.notify_one();
        }
    }

    /// For an event that is not queued, and whose loss or repeat does no harm.
    pub(super) async fn send_once(&self, room: &RoomId, outgoing: Outgoing) -> Attempt<()> {
        self.send(room, outgoing, hex::encode(rand::random::<[u8; 16]>())).await.map(drop)
    }

    /// Skipping an item shows nothing about the account.
    fn note_it_got_through(&self, sender: &mut Sender) {
        if std::mem::take(&mut sender.is_barred) {
            self.report(None);
        }
    }

    async fn do_chores(&self, room: &RoomId, sender: &mut Sender) -> Attempt<()> {
        self.mend_state(room).await?;
        // However long it has waited, a sign of life is true for as long as the gateway is linked.
        if lock(&self.alive).1 && self.venue.is_linked() {
            match self.send_alive(room).await {
                Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => self.mend_soon(),
                Ok(()) => self.note_it_got_through(sender),
                refused => self.tolerate("a sign of life", refused)?,
            }
        }
        Ok(())
    }

    async fn send_first(self: &Arc<Self>, room: &RoomId, queued: &Queued<ToRoom>, sender: &mut Sender) -> Attempt<()> {
        let sent = match self.send_item(room, queued).await {
            Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => return Ok(()),
            Err(Setback::Request(error)) => {
                if !self.is_hopeless(room, &error, sender).await? {
                    return Err(error.into());
                }
                metrics::GIVEN_UP.inc();
                let is_a_deletion = matches!(&queued.message, ToRoom::Event { event, .. } if event.redacted);
                let fate = if is_a_deletion { STAYS_IN_ROOM } else { "a message stays in the venue's record only" };
                self.report(Some(format!("{fate}, since {error}")));
                None
            }
            result => result?,
        };
        if sent.is_some() {
            self.note_it_got_through(sender);
        }
        *sender = Sender { is_barred: sender.is_barred, ..Sender::default() };
        let mut batch = Batch::default();
        if let (ToRoom::Event { event, .. }, Some(sent)) = (&queued.message, &sent) {
            // Its deletion may come before its echo.
            self.seen.note_place(&mut batch, &self.key_in_room(event), sent)?;
        }
        self.queues.to_room.remove_through(&mut batch, queued.number);
        Ok(self.update(batch, |stored| stored.place.last_sent = sent.or(stored.place.last_sent.take()))?)
    }

    /// A first refusal may come from stale state, so the room is entered anew before the second one counts.
    async fn is_hopeless(&self, room: &RoomId, error: &RequestError, sender: &mut Sender) -> Attempt<bool> {
        if error.is_final() {
            let is_about_the_item = matches!(error, RequestError::Unsendable(_));
            return Ok(is_about_the_item || std::mem::replace(&mut sender.was_refused, true));
        }
        if error.has_status(StatusCode::INTERNAL_SERVER_ERROR) {
            // A homeserver whose disk is full fails this too, and then the item is not to blame.
            self.send_alive(room).await?;
            sender.server_errors += 1;
        }
        Ok(sender.server_errors >= MOST_SERVER_ERRORS)
    }

    /// Returns the id of the timeline event, if the item is one.
    async fn send_item(self: &Arc<Self>, room: &RoomId, queued: &Queued<ToRoom>) -> Attempt<Option<String>> {
        let started = Instant::now();
        // If a crash could still undo the item, its number would be used again for another.
        self.hub.store.sync().await?;
        // The same in every retry and after any restart, and unlike that of any other store, venue or room.
        let transaction = format!("{}-{}-{}", self.hub.stream, &hash(&self.key)[..16], queued.number);
        let has_nothing_to_send = match &queued.message {
            ToRoom::Joined { card, seat } => {
                self.set_puppet(&card.agent_id, Some(Puppet { card: (**card).clone(), seat: seat.clone() }))?;
                self.bring_in(room, &card.agent_id).await.map(|()| true)?
            }
            ToRoom::Left { agent } => self.take_out(room, agent).await.map(|()| true)?,
            ToRoom::MoveHost { venue } => self.move_host(room, venue).await.map(|()| true)?,
            ToRoom::Close if lock(&self.stored).is_closing => match self.close().await? {},
            ToRoom::Close => true,
            ToRoom::Decision { .. } => self.is_overtaken(queued)?,
            ToRoom::Event { event, .. } if event.redacted && !event.private => {
                if let Some(why) = self.delete_from_room(room, event, transaction).await? {
                    self.report(Some(format!("{STAYS_IN_ROOM}, since {why}; a moderator can remove it in Element")));
                }
                return Ok(None);
            }
            ToRoom::Event { event, .. } => event.private || !self.bring_in_sender(room, event).await?,
        };
        if has_nothing_to_send {
            return Ok(None);
        }
        if let Some(limit) = self.hub.homeserver.limit() {
            limit.ready().await;
        }
        let age = queued.age_ms.map(|age| age.saturating_add(started.elapsed().as_millis() as u64));
        let outgoing = match &queued.message {
            ToRoom::Decision { decision } => Outgoing::decision(&self.names, decision, age),
            ToRoom::Event { event, mentions } => Outgoing::event(&self.names, event, mentions, age),
            _ => return Ok(None),
        };

        self.send(room, outgoing, transaction).await.map(Some)
    }

    /// Under a rate limit, a decision with a newer one behind it would only hold up the lines.
    fn is_overtaken(&self, decision: &Queued<ToRoom>) -> Attempt<bool> {
        let is_a_decision = |later: &Queued<ToRoom>| matches!(later.message, ToRoom::Decision { .. });
        Ok(self.names.is_account() && self.queues.to_room.peek(decision.number, LOOK_AHEAD)?.iter().any(is_a_decision))
    }

    /// Returns false for a failure reported in the name of an agent that has left: its leaving says as much.
    async fn bring_in_sender(&self, room: &RoomId, event: &ConversationEvent) -> Attempt<bool> {
        let Some(agent) = event.sender.id.local_agent() else { return Ok(true) };
        if !self.has_puppet(&agent) && event.act == Act::Failure {
            return Ok(false);
        }
        if !lock(&self.puppets).contains_key(&agent) && !lock(&self.stored).removed.contains(&agent) {
            // This store is newer than the agent's joining. The room may still have its card.
            let shown = self.state().agents_of(&self.names.puppet(&agent)).into_iter();
            let shown = shown.filter(|shown| shown.card.agent_id == agent).map(|shown| (shown.card, shown.seat)).next();
            let (card, seat) =
                shown.unwrap_or_else(|| (StackChanAgentCard::new(agent.clone(), &event.sender.name), None));
            self.set_puppet(&agent, Some(Puppet { card, seat }))?;
        }
        self.bring_in(room, &agent).await.map(|()| true)
    }

    async fn send_alive(&self, room: &RoomId) -> Attempt<()> {
        let alive = lock(&self.alive).0.clone();
        self.send_once(room, Outgoing::alive(&self.names, &alive)).await?;
        let (newest, is_due) = &mut *lock(&self.alive);
        *is_due &= *newest != alive;
        Ok(())
    }

    /// Every timeline event goes through here, so this is the one place that keeps clear text out of encrypted rooms.
    async fn send(&self, room: &RoomId, outgoing: Outgoing, transaction: String) -> Attempt<String> {
        let _timer = metrics::SEND_SECONDS.start_timer();
        let Outgoing { sender, mut kind, mut content } = outgoing.after(lock(&self.stored).place.last_sent.clone());
        if self.is_encrypted_now(room).await? {
            let audience = {
                let state = self.state();
                Audience { users: state.readers(), settings: state.content(ENCRYPTION).clone() }
            };
            content = Box::pin(self.hub.keys.device(&sender).await?.encrypt(room, audience, kind, &content)).await?;
            kind = ENCRYPTED;
        }
        let request =
            send_message_event::v3::Request::new_raw(room.to_owned(), transaction.into(), kind.into(), raw(&content));
        let event_id = self.hub.homeserver.write_as(&sender, request).await?.event_id;
        metrics::SENT.inc();
        Ok(event_id.to_string())
    }

    /// The homeserver is asked each time, since the push that would tell of it can be late or lost.
    async fn is_encrypted_now(&self, room: &RoomId) -> Attempt<bool> {
        if lock(&self.stored).is_encrypted {
            return Ok(true);
        }
        let request =
            get_state_event_for_key::v3::Request::new(room.to_owned(), StateEventType::RoomEncryption, String::new());
        match self.hub.homeserver.as_user(&self.names.host, request).await {
            Err(error) if error.is("M_NOT_FOUND") => Ok(false),
            Err(error) => Err(error.into()),
            Ok(_) => self.load_state(room).await.map(|()| true),
        }
    }
}
