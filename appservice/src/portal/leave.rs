//! Leaving a room: one agent, all of them, or the whole venue for good.

use std::{convert::Infallible, sync::Arc};

use ruma::{RoomId, UserId, api::client::membership::leave_room};
use serde_json::json;
use stackchan_link::Notice;
use stackchan_protocol::{AgentId, RoomView};
use stackchan_store::Batch;

use super::{Attempt, Portal, Setback};
use crate::{lock, mapping::RoomState};

impl Portal {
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
        self.to_room.remove_through(&mut batch, self.to_room.last());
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
        self.to_room.remove_through(&mut batch, self.to_room.last());
        self.from_room.remove_through(&mut batch, self.from_room.last());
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
        Ok(())
    }

    /// A user that is not in the room is refused, which is as good.
    pub(super) async fn leave(&self, room: &RoomId, user: &UserId) -> Attempt<()> {
        self.hub.homeserver.make_ready(user).await?;
        match self.hub.homeserver.as_user(user, leave_room::v3::Request::new(room.to_owned())).await {
            Ok(_) => self.state().assume_member(user, json!({ "membership": "leave" })),
            Err(error) if error.is_final() => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
