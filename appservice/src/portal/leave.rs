//! Leaving a room: one agent, all of them, or the whole venue for good.

use std::{convert::Infallible, sync::Arc, time::Duration};

use ruma::{RoomId, UserId, api::client::membership::leave_room};
use serde_json::json;
use stackchan_link::{Backoff, Notice};
use stackchan_protocol::{AgentId, RoomView};
use stackchan_store::{Batch, Result};

use super::{Attempt, Portal, Setback};
use crate::{lock, mapping::RoomState};

const LONGEST_SETTLE_WAIT: Duration = Duration::from_secs(1);

impl Portal {
    /// Waits until what has happened in the room so far has had its effect, which may be that the venue has left it.
    pub(crate) async fn settle(&self) -> Result<()> {
        let (mut backoff, pushed) = (Backoff::up_to(LONGEST_SETTLE_WAIT), self.queues.from_room.last());
        while self.is_serving() && !self.queues.from_room.is_past(pushed) {
            backoff.wait().await;
        }
        // It is the gateway that decides to leave a room where the venue is a guest.
        let (is_a_guest, told) = (|| lock(&self.stored).place.invited_at.is_some(), self.venue.outbox.last());
        while (is_a_guest() && !self.venue.has_acted_on(&self.hub, told)?) || lock(&self.stored).is_closing {
            backoff.wait().await;
        }
        Ok(())
    }

    pub(super) async fn take_out(&self, room: &RoomId, agent: &AgentId) -> Attempt<()> {
        self.set_puppet(agent, None)?;
        let user = self.names.puppet(agent);
        if user == self.names.host {
            return self.put_member(room, &user, false).await;
        }
        if matches!(self.state().membership(&user), "leave" | "ban") {
            return Ok(());
        }
        self.leave(room, &user).await
    }

    /// The venue's host is out, so its puppets follow, and what they had yet to say stays in the venue's record.
    pub(super) async fn withdraw(&self, room: &RoomId) -> Attempt<()> {
        self.take_all_out(room).await?;
        let mut batch = Batch::default();
        self.queues.to_room.remove_through(&mut batch, self.queues.to_room.last());
        self.hub.store.apply(batch)?;
        Ok(self.show(RoomView { shut_out: true, ..RoomView::default() })?)
    }

    /// An account's owner stays in the room.
    pub(super) async fn close(self: &Arc<Self>) -> Attempt<Infallible> {
        if let Some(room) = self.room() {
            self.take_all_out(&room).await?;
            match self.names.is_account() {
                true => self.tolerate("its leaving", self.put_member(&room, &self.names.host, true).await)?,
                false => self.leave(&room, &self.names.host).await?,
            }
        }
        let mut batch = Batch::default();
        self.queues.to_room.remove_through(&mut batch, self.queues.to_room.last());
        self.queues.from_room.remove_through(&mut batch, self.queues.from_room.last());
        self.update(batch, |stored| stored.start_over(None))?;
        *self.state() = RoomState::default();
        *lock(&self.shown) = None;
        self.hub.route(None, self);
        self.venue.notify(&Notice::Closed { conversation: self.conversation.clone() });
        Err(Setback::Moved)
    }

    async fn take_all_out(&self, room: &RoomId) -> Attempt<()> {
        let agents: Vec<_> = lock(&self.puppets).keys().cloned().collect();
        for agent in agents {
            let user = self.names.puppet(&agent);
            if user != self.names.host {
                self.leave(room, &user).await?;
            }
            self.set_puppet(&agent, None)?;
        }
        // One that accepted an invitation while its robot was away holds no place.
        let is_a_puppet = |user: &&UserId| self.names.owns(user) && *user != self.names.host;
        let others: Vec<_> = self.state().joined_users().filter(is_a_puppet).map(ToOwned::to_owned).collect();
        for user in others {
            self.leave(room, &user).await?;
        }
        Ok(())
    }

    /// A user that is not in the room is refused, which is as good.
    pub(super) async fn leave(&self, room: &RoomId, user: &UserId) -> Attempt<()> {
        // Leaving would decline a new invitation. For one that was put out, that may still be on its way here.
        let is_invited = self.state().inviter_of(user).is_some_and(|inviter| !self.names.owns(inviter));
        if is_invited || self.state().was_removed(user) {
            return Ok(());
        }
        self.hub.homeserver.make_ready(user).await?;
        match self.hub.homeserver.as_user(user, leave_room::v3::Request::new(room.to_owned())).await {
            Ok(_) => self.state().assume_member(user, json!({ "membership": "leave" })),
            Err(error) if error.is_final() => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
