//! Invitations: those that the venue sends, and those that bring its agents.

use std::{convert::Infallible, sync::Arc, time::Duration};

use ruma::{
    OwnedUserId, RoomId, UserId,
    api::client::membership::invite_user::v3::{self as invite_user, InvitationRecipient, InviteUserId},
};
use stackchan_link::{Backoff, Binding};
use stackchan_protocol::{AgentId, ConversationId, FromRoom};
use stackchan_store::{Batch, Result};

use super::{Attempt, Portal, Setback, key_of, stored::Stored};
use crate::{
    homeserver::RequestError,
    hub::Hub,
    lock,
    mapping::{POWER_LEVELS, RoomEvent},
    venue::Venue,
};

const ROOM_WAIT: Duration = Duration::from_secs(10);
const LONGEST_INVITE_WAIT: Duration = Duration::from_secs(300);

impl Portal {
    /// Sets up the portal for a room that a puppet was invited to, before the gateway knows of it.
    pub(crate) fn prepare_invited(
        hub: &Arc<Hub>,
        venue: &Arc<Venue>,
        id: &ConversationId,
        invitation: &RoomEvent,
        lone_puppet: Option<OwnedUserId>,
    ) -> Attempt<Arc<Self>> {
        let mut stored = Stored { lone_puppet, ..Stored::new(&venue.names.venue, id) };
        stored.binding = Some(Binding::Follow { room: invitation.room_id.to_string() });
        stored.place.room = Some(invitation.room_id.clone());
        stored.place.via = Some(invitation.sender.server_name().to_string());
        stored.place.invited_at = invitation.origin_server_ts;
        let mut batch = Batch::default();
        Stored::table(&hub.store).put(&mut batch, &key_of(venue, id), &stored);
        hub.store.apply(batch)?;
        let portal =
            venue.portal(hub, id)?.ok_or_else(|| Setback::Room("there are too many conversations".to_owned()))?;
        // The venue may have been in this room before.
        if !portal.has_a_room() {
            hub.route(stored.place.room.clone(), &portal);
            portal.update(Batch::default(), |old| *old = stored)?;
            portal.enter_again();
        }
        Ok(portal)
    }

    /// It lets a host that has been put out come back.
    pub(crate) fn note_invitation_of_host(&self) -> Result<()> {
        self.update(Batch::default(), |stored| stored.place.has_invitation = true)
    }

    /// Has the gateway ask the agent in, even if a moderator has put it out before.
    pub(crate) fn readmit(&self, agent: AgentId, invitation: Option<&RoomEvent>) -> Result<()> {
        if let Some(invitation) = invitation {
            self.state().apply(invitation);
        }
        let Some(room) = self.room() else { return Ok(()) };
        let mut batch = Batch::default();
        self.tell(&mut batch, FromRoom::Invited { agent: agent.clone(), room: room.to_string() }, Some(0));
        self.update(batch, |stored| stored.removed.retain(|removed| *removed != agent))?;
        self.gateway_needs_view.notify_one();
        Ok(())
    }

    pub(crate) async fn invite_on_request(&self, user: &str, moderator: bool) -> std::result::Result<(), String> {
        let user: OwnedUserId =
            user.parse().map_err(|_| format!("{user:?} is not a Matrix user ID such as @alice:example.org"))?;
        // A command may come right after the start, before the room is made.
        let mut info = self.info.subscribe();
        let _ = tokio::time::timeout(ROOM_WAIT, info.wait_for(|info| info.id.is_some())).await.map(drop);
        let Some(room) = self.room() else {
            let why = self.info().problem.unwrap_or_else(|| "try again in a moment".to_owned());
            return Err(format!("{} has no room yet: {why}", self.conversation));
        };
        if !self.state().is_joined(&user)
            && let Err(error) = invite(&self.hub, &self.names.host, &room, &user).await
        {
            // They may have joined a moment ago.
            let is_in = self.load_state(&room).await.is_ok() && self.state().is_joined(&user);
            is_in.then_some(()).ok_or_else(|| format!("cannot invite {user}: {error}"))?;
        }
        self.after_inviting(&room, &user, moderator).await.map_err(|error| format!("{user} is invited, but {error}"))
    }

    /// Sends the charter's invitations. One to a server that is down is tried again later, and holds nothing up.
    pub(super) async fn keep_inviting(&self) -> Attempt<Infallible> {
        let mut backoff = Backoff::up_to(LONGEST_INVITE_WAIT);
        loop {
            let Stored { binding, place, .. } = lock(&self.stored).clone();
            let matrix = if let Some(Binding::Host { matrix, .. }) = binding { matrix } else { Default::default() };
            let guests = matrix.invite.iter().chain(&place.to_bring_along).filter(|user| !place.invited.contains(user));
            let moderators = matrix.moderators.iter().filter(|user| !place.promoted.contains(user));
            let due: Vec<_> = moderators.map(|user| (user, true)).chain(guests.map(|user| (user, false))).collect();
            if due.is_empty() {
                return std::future::pending().await;
            }
            for (user, moderator) in due {
                match self.invite_on_request(user, moderator).await {
                    Ok(()) => self.update(Batch::default(), |stored| {
                        let place = &mut stored.place;
                        if moderator { &mut place.promoted } else { &mut place.invited }.push(user.clone());
                    })?,
                    Err(why) => self.report(Some(why)),
                }
            }
            backoff.wait().await;
        }
    }

    async fn after_inviting(&self, room: &RoomId, user: &UserId, moderator: bool) -> Attempt<()> {
        if let Some(agent) = self.venue.profiles.agent_of(user)? {
            self.load_state(room).await?;
            self.readmit(agent, None)?;
        }
        if moderator {
            // The levels are written whole, so they must be the newest.
            self.load_state(room).await?;
            let levels =
                Some(self.state()).filter(|state| !state.is_moderator(user)).map(|state| state.with_moderator(user));
            if let Some(levels) = levels {
                let written = self.put_state(room, &self.names.host, (POWER_LEVELS, ""), levels).await;
                written
                    .map_err(|error| Setback::Room(format!("this venue could not make them a moderator: {error}")))?;
            }
        }
        Ok(())
    }
}

pub(crate) async fn invite(
    hub: &Hub,
    by: &UserId,
    room: &RoomId,
    user: &UserId,
) -> std::result::Result<(), RequestError> {
    let recipient = InvitationRecipient::UserId(InviteUserId::new(user.to_owned()));
    hub.homeserver.write_as(by, invite_user::Request::new(room.to_owned(), recipient)).await.map(drop)
}
