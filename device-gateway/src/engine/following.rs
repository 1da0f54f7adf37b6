//! Rooms that others have made: getting into them, being invited to them, and leaving them.

use std::{sync::Arc, time::Duration};

use stackchan_conversation::Input;
use stackchan_link::{Answer, Backoff, Call, GatewayEnd, Peer};
use stackchan_protocol::{ConversationId, RoomView, ToRoom};
use stackchan_store::Result;
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
};

use super::{Engine, Message, room::Link};
use crate::data::Origin;

const LONGEST_JOIN_WAIT: Duration = Duration::from_secs(10);

impl Engine {
    /// Opens the room's conversation now if the venue has been in it before, and otherwise once it gets in.
    pub(super) fn follow(&mut self, asked: &str) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        let is_it = |origin: &Origin| matches!(origin, Origin::Followed { asked_as, room } if asked == asked_as || asked == room);
        let known = self.data.conversations.all()?.into_iter().find(|(_, origin)| is_it(origin));
        match known.and_then(|(id, origin)| Some((id.parse().ok()?, origin))) {
            Some((id, origin)) => self.open_followed(id, origin)?,
            None => drop(link.awaited().insert(asked.to_owned(), None)),
        }
        Ok(())
    }

    pub(super) fn enter_awaited_rooms(&mut self, to_self: &mpsc::Sender<Message>) {
        let Some(Link { peer: Some(peer), status, tasks, invited, .. }) = &mut self.link else { return };
        *tasks = JoinSet::new();
        for room in status.awaited_rooms.keys() {
            tasks.spawn(keep_knocking(peer.clone(), room.clone(), invited.clone(), to_self.clone()));
        }
    }

    pub(super) fn entered(&mut self, asked_as: String, answer: Answer) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        match answer {
            Answer::Joined { room, name } if link.awaited().remove(&asked_as).is_some() => {
                let is_same = |origin: &Origin| matches!(origin, Origin::Followed { room: known, .. } | Origin::Invited { room: known } if *known == room);
                let id = self.free_id(&name, is_same)?;
                tracing::info!("following {asked_as} as the conversation {id}");
                self.open_followed(id, Origin::Followed { asked_as, room })?;
            }
            Answer::Failed { why } => {
                let last = link.awaited().get_mut(&asked_as);
                if last.is_some_and(|last| last.replace(why.clone()).as_ref() != Some(&why)) {
                    tracing::warn!("not yet in {asked_as}: {why}");
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open_followed(&mut self, id: ConversationId, origin: Origin) -> Result<()> {
        if self.talks.get(&id).is_none() {
            self.open_talk(id.clone(), origin)?;
            self.connect_talks(vec![id]);
        } else if let Some(talk) = self.talks.get_mut(&id).filter(|talk| matches!(talk.origin, Origin::Invited { .. }))
        {
            // The operator now follows a room that the venue was in only as a guest.
            self.data.conversations.put(&mut self.batch, id.as_str(), &origin);
            talk.origin = origin;
            self.invite_all_idle();
        }
        Ok(())
    }

    /// Opens the conversation that a person's invitation names, unless it runs already.
    pub(super) fn open_invited(&mut self, id: &ConversationId, room: &str) -> Result<()> {
        let origin = Origin::Invited { room: room.to_owned() };
        // A charter that the operator no longer runs stays closed.
        if self.talks.get(id).is_some()
            || matches!(self.data.conversations.get(id.as_str())?, Some(Origin::Hosted { .. }))
        {
            return Ok(());
        }
        tracing::info!("an invitation to {room} has opened the conversation {id}");
        let mut invited = self.data.invited()?;
        invited.push(id.clone());
        self.data.set_invited(&mut self.batch, invited);
        self.open_followed(id.clone(), origin)
    }

    pub(super) fn reopen_invited(&mut self) -> Result<()> {
        for id in self.data.invited()?.into_iter().filter(|_| self.link.is_some()).collect::<Vec<_>>() {
            let origin =
                self.data.conversations.get(id.as_str())?.filter(|origin| matches!(origin, Origin::Invited { .. }));
            origin.map_or(Ok(()), |origin| self.open_talk(id, origin))?;
        }
        Ok(())
    }

    /// A room that the venue is in only by invitation is left once its agents are unwanted, or everyone else has gone.
    pub(super) fn is_deserted(&self, id: &ConversationId, view: &RoomView) -> bool {
        let Some(talk) = self.talks.get(id).filter(|talk| matches!(talk.origin, Origin::Invited { .. })) else {
            return false;
        };
        let is_wanted = talk.conversation.guests().any(|guest| !view.removed.contains(guest));
        view.shut_out || !is_wanted || (view.people.is_empty() && view.agents.is_empty())
    }

    /// Leaves the room. The record stays.
    pub(super) fn close_talk(&mut self, id: &ConversationId) -> Result<()> {
        self.feed(id, Input::Close);
        self.publish(id, ToRoom::Close);
        self.talks.remove(id);
        self.take_off_stage(id);
        self.data.set_running(&mut self.batch, self.talks.ids());
        let (mut invited, mut added) = (self.data.invited()?, self.data.added_rooms()?);
        invited.retain(|other| other != id);
        if let Some(Origin::Followed { asked_as, room }) = self.data.conversations.get(id.as_str())? {
            added.retain(|other| ![&asked_as, &room].contains(&other));
        }
        self.data.set_invited(&mut self.batch, invited);
        self.data.set_added_rooms(&mut self.batch, added);
        self.devices.by_agent.values_mut().for_each(|device| device.invitations.retain(|other, _| other != id));
        tracing::info!("the venue has left the room of {id}");
        self.invite_all_idle();
        Ok(())
    }
}

/// Asks to enter a room until that works, at once whenever the venue's host gets an invitation.
async fn keep_knocking(peer: Peer<GatewayEnd>, room: String, invited: Arc<Notify>, engine: mpsc::Sender<Message>) {
    let mut backoff = Backoff::up_to(LONGEST_JOIN_WAIT);
    loop {
        let invitation = invited.notified();
        let answer = peer.call(Call::Join { room: room.clone() }).await;
        let is_in = matches!(answer, Answer::Joined { .. });
        if engine.send(Message::Entered { asked_as: room.clone(), answer }).await.is_err() || is_in {
            return;
        }
        tokio::select! { () = invitation => backoff.reset(), () = backoff.wait() => {} }
    }
}
