//! The one path into a room. One queue serves all of a venue's puppets, so that no answer overtakes its question.

use std::{convert::Infallible, time::Instant};

use reqwest::StatusCode;
use ruma::{RoomId, api::client::message::send_message_event};
use stackchan_link::Inbox;
use stackchan_protocol::{Act, ConversationEvent, StackChanAgentCard, ToRoom};
use stackchan_store::{Batch, Queued};

use super::{Attempt, Portal, Setback, enter::raw, members::Puppet};
use crate::{homeserver::RequestError, lock, mapping::Outgoing, venue_tokens::hash};

/// How often one event may make the homeserver fail, while it takes others, before it is given up.
const MOST_SERVER_ERRORS: u32 = 5;

/// What is known of the item at the head of the queue. It outlives a portal's setbacks.
#[derive(Debug, Default)]
pub(super) struct Sender {
    was_refused: bool,
    server_errors: u32,
}

impl Portal {
    pub(super) async fn send_all(&self, room: &RoomId, sender: &mut Sender) -> Attempt<Infallible> {
        self.sender_has_chores.notify_one();
        loop {
            tokio::select! {
                biased;
                queued = self.to_room.first() => self.send_first(room, &queued?, sender).await?,
                () = self.sender_has_chores.notified() => self.do_chores(room).await?,
            }
        }
    }

    async fn do_chores(&self, room: &RoomId) -> Attempt<()> {
        self.mend_members(room).await?;
        // However long it has waited, a sign of life is true for as long as the gateway is linked.
        if lock(&self.alive).1 && self.venue.is_linked() {
            self.tolerate("a sign of life", self.send_alive(room).await)?;
        }
        Ok(())
    }

    async fn send_first(&self, room: &RoomId, queued: &Queued<ToRoom>, sender: &mut Sender) -> Attempt<()> {
        self.check_not_encrypted()?;
        let mut batch = Batch::default();
        let sent = match self.send_item(room, queued, &mut batch).await {
            Err(Setback::Request(error)) if error.has_status(StatusCode::TOO_MANY_REQUESTS) => return Ok(()),
            Err(Setback::Request(error)) => {
                if !self.is_hopeless(room, &error, sender).await? {
                    return Err(error.into());
                }
                self.report(Some(format!("a message stays in the venue's record only, since {error}")));
                None
            }
            result => result?,
        };
        *sender = Sender::default();
        self.to_room.remove_through(&mut batch, queued.number);
        Ok(self.update(batch, |stored| stored.last_sent = sent.or(stored.last_sent.take()))?)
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
    async fn send_item(&self, room: &RoomId, queued: &Queued<ToRoom>, batch: &mut Batch) -> Attempt<Option<String>> {
        let started = Instant::now();
        let age = || queued.age_ms.map(|age| age.saturating_add(started.elapsed().as_millis() as u64));
        let store = &self.hub.store;
        // The same in every retry and after any restart, and unlike that of any other store, venue or room.
        let transaction = format!("{}-{}-{}", Inbox::own_stream(store)?, &hash(&self.key)[..16], queued.number);
        // If a crash could still undo the item, its number would be used again for another.
        store.sync().await?;
        let outgoing = match &queued.message {
            ToRoom::Joined { card, seat } => {
                let puppet = Puppet { card: (**card).clone(), seat: seat.clone() };
                self.puppets().put(batch, card.agent_id.as_str(), &puppet);
                return Ok(self.bring_in(room, &puppet).await.map(|()| None)?);
            }
            ToRoom::Left { agent } => {
                // Stored first, or entering the room again would bring the puppet back.
                let mut now = Batch::default();
                self.puppets().remove(&mut now, agent.as_str());
                store.apply(now)?;
                return Ok(self.take_out(room, agent).await.map(|()| None)?);
            }
            ToRoom::Decision { decision } => Outgoing::decision(self.names(), decision, age()),
            ToRoom::Event { event } if event.private || !self.bring_in_sender(room, event).await? => return Ok(None),
            ToRoom::Event { event } => Outgoing::event(self.names(), event, age()),
        };
        Ok(Some(self.send(room, outgoing, transaction).await?))
    }

    /// Returns false for a failure reported in the name of an agent that has left: its leaving says as much.
    async fn bring_in_sender(&self, room: &RoomId, event: &ConversationEvent) -> Attempt<bool> {
        let Some(agent) = event.sender.id.local_agent() else { return Ok(true) };
        let puppet = match self.puppets().get(agent.as_str())? {
            Some(puppet) => puppet,
            None if event.act == Act::Failure => return Ok(false),
            None => {
                // This store is newer than the agent's joining. The room may still have its card.
                let user = self.names().puppet(&agent);
                if self.state().is_joined(&user) {
                    self.hub.homeserver.make_ready(&user, &event.sender.name).await?;
                    return Ok(true);
                }
                Puppet { card: StackChanAgentCard::new(agent, &event.sender.name), seat: None }
            }
        };
        self.bring_in(room, &puppet).await?;
        Ok(true)
    }

    async fn send_alive(&self, room: &RoomId) -> Result<(), RequestError> {
        let alive = lock(&self.alive).0.clone();
        let transaction = hex::encode(rand::random::<[u8; 16]>());
        self.send(room, Outgoing::alive(self.names(), &alive), transaction).await?;
        let (newest, is_due) = &mut *lock(&self.alive);
        *is_due &= *newest != alive;
        Ok(())
    }

    async fn send(&self, room: &RoomId, outgoing: Outgoing, transaction: String) -> Result<String, RequestError> {
        let Outgoing { sender, kind, content } = outgoing.after(lock(&self.stored).last_sent.clone());
        let request =
            send_message_event::v3::Request::new_raw(room.to_owned(), transaction.into(), kind.into(), raw(&content));
        Ok(self.hub.homeserver.as_user(&sender, request).await?.event_id.to_string())
    }
}
