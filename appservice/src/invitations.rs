//! People inviting puppets: to a room that the venue is in, to another room, or to a direct chat.

use std::{sync::Arc, time::Duration};

use ruma::{UserId, api::client::membership::leave_room};
use stackchan_link::{Backoff, Level};
use stackchan_protocol::{AgentId, ConversationId};
use stackchan_store::{Batch, Outbox, Result, Store};

use crate::{
    hub::Hub,
    mapping::RoomEvent,
    names::Names,
    portal::{self, Attempt, Portal, Setback},
    venue::Venue,
    venue_tokens::hash,
};

/// Beyond it, invitations are left unanswered.
const MOST_QUEUED: u64 = 1000;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// One room on a server that is down must not hold up the others for ever.
const MOST_TRIES: u32 = 12;
const NOT_ALLOWED: &str =
    "このロボットの運営者から、招待の許可が出ていません。 The robot's operator has not allowed you to invite it.";

pub(crate) struct Invitations(Outbox<RoomEvent>);

impl Invitations {
    pub(crate) fn open(store: &Store, names: &Names) -> Result<Self> {
        Outbox::open(store, &format!("invitations {}", names.venue)).map(Self)
    }

    pub(crate) fn queue(&self, batch: &mut Batch, invitation: &RoomEvent) {
        if self.0.count() < MOST_QUEUED {
            self.0.push(batch, invitation.clone(), None);
        }
    }
}

pub(crate) async fn answer_all(hub: Arc<Hub>, venue: Arc<Venue>) -> Result<()> {
    loop {
        let queued = venue.invitations.0.first().await?;
        let mut backoff = Backoff::up_to(LONGEST_WAIT);
        for tries in 1.. {
            match Box::pin(answer(&hub, &venue, &queued.message)).await {
                Err(Setback::Store(error)) => return Err(error),
                Err(Setback::Request(error)) if !error.is_final() && tries < MOST_TRIES => backoff.wait().await,
                outcome => {
                    let sender = &queued.message.sender;
                    outcome.unwrap_or_else(|why| tracing::warn!("an invitation from {sender} was not taken up: {why}"));
                    break;
                }
            }
        }
        let mut batch = Batch::default();
        venue.invitations.0.remove_through(&mut batch, queued.number);
        hub.store.apply(batch)?;
    }
}

async fn answer(hub: &Arc<Hub>, venue: &Arc<Venue>, invitation: &RoomEvent) -> Attempt<()> {
    let Some(puppet) = invitation.invited_user() else { return Ok(()) };
    let Some(agent) = venue.profiles.agent_of(puppet)? else { return Ok(()) };
    let (room, by) = (&invitation.room_id, &invitation.sender);
    if let Some(portal) = venue.portal_in(room) {
        // A kick just before this invitation may yet take the robot out, or the whole venue.
        portal.settle().await?;
    }
    let portal = venue.portal_in(room).or_else(|| venue.portal_in(&invitation.predecessor_of_room()?));
    if let Some(portal) = portal.as_ref().filter(|portal| portal.has_puppet(&agent)) {
        // It is in the talk already, and only needed a way in: after an upgrade, or where the host may not invite.
        portal.mend_soon();
        return Ok(());
    }
    hub.homeserver.make_ready(puppet).await?;
    if venue.level_of(by) < Level::User {
        tracing::info!("{by} invited {agent}, and was refused; `\"{by}\" = \"user\"` under [permissions] allows that");
        return decline(hub, invitation, puppet, NOT_ALLOWED).await;
    }
    if let Some(portal) = venue.portal_in(room) {
        return Ok(portal.readmit(agent, Some(invitation))?);
    }
    match venue.check_room_cap(hub, Some(room)) {
        Ok(()) => Ok(open_room(hub, venue, invitation, puppet, &agent).await?.readmit(agent, None)?),
        Err(why) => decline(hub, invitation, puppet, &why).await,
    }
}

/// The puppet brings its venue's host along. In a direct chat, or where it may not invite, it stands for the venue.
async fn open_room(
    hub: &Arc<Hub>,
    venue: &Arc<Venue>,
    invitation: &RoomEvent,
    puppet: &UserId,
    agent: &AgentId,
) -> Attempt<Arc<Portal>> {
    let (room, names) = (&invitation.room_id, &venue.names);
    portal::join(hub, puppet, &format!("{room}?via={}", invitation.sender.server_name())).await?;
    let state = portal::fetch_state(hub, puppet, room).await?;
    let is_direct = invitation.content["is_direct"] == true;
    let host_may_come = (state.is_public() || state.may_invite(puppet)) && !state.was_removed(&names.host);
    let alone = (is_direct || !host_may_come).then(|| puppet.to_owned());
    if alone.is_none() {
        venue.profiles.make_ready(hub, names, None).await?;
        if state.is_encrypted() {
            hub.keys.device(&names.host).await?;
        }
        if !state.is_public() && state.membership(&names.host) == "leave" {
            portal::invite(hub, puppet, room, &names.host).await?;
        }
    }
    let (kind, unique) = if alone.is_some() { ("chat", format!("{room} {agent}")) } else { ("room", room.to_string()) };
    let id: ConversationId = format!("{kind}-{}", &hash(&unique)[..10]).parse().expect("it is a valid id");
    Portal::prepare_invited(hub, venue, &id, invitation, alone)
}

async fn decline(hub: &Hub, invitation: &RoomEvent, puppet: &UserId, why: &str) -> Attempt<()> {
    let mut request = leave_room::v3::Request::new(invitation.room_id.clone());
    request.reason = Some(why.to_owned());
    Ok(hub.homeserver.as_user(puppet, request).await.map(drop)?)
}
