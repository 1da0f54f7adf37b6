//! People inviting puppets: to a room that the venue is in, to another room, or to a direct chat.

use std::{sync::Arc, time::Duration};

use ruma::UserId;
use stackchan_link::{Backoff, DIRECT_CHAT, Level};
use stackchan_protocol::{AgentId, ConversationId, Language, text};
use stackchan_store::{Batch, Result};
use tokio::time::Instant;

use crate::{
    mapping::RoomEvent,
    office::Office,
    portal::{errands::requests, handle::Portal},
    ration::Ration,
    refusal::refuse,
    setback::{Attempt, Setback},
    venue_tokens::hash,
};

const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// One room on a server that is down must not hold up the others for ever.
const MOST_TRIES: u32 = 12;

pub(crate) async fn answer_all(office: Arc<Office>) -> Result<()> {
    let Office { hub, venue, .. } = &*office;
    // Each has a robot enter a stranger's room for a moment.
    let mut explanations = Ration::default();
    loop {
        let queued = venue.invitations.first().await?;
        let mut backoff = Backoff::up_to(LONGEST_WAIT);
        for tries in 1.. {
            match Box::pin(answer(&office, &queued.message, &mut explanations)).await {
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
        venue.invitations.remove_through(&mut batch, queued.number);
        hub.store.apply(batch)?;
    }
}

async fn answer(office: &Office, invitation: &RoomEvent, explanations: &mut Ration) -> Attempt<()> {
    let Office { hub, venue, .. } = office;
    let Some(puppet) = invitation.invited_user() else { return Ok(()) };
    let Some(agent) = venue.profiles.agent_of(puppet)? else { return Ok(()) };
    let room = &invitation.room_id;
    let by = &invitation.sender;
    if let Some(portal) = office.portal_in(room) {
        // A kick just before this invitation may yet take the robot out, or the whole venue.
        portal.settle().await?;
    }
    let portal = office.portal_in(room).or_else(|| office.portal_in(&invitation.predecessor_of_room()?));
    let invited = agent.clone();
    if let Some(portal) = portal
        && portal.ask(move |room| room.has_puppet(&invited)).await
    {
        // It is in the talk already, and only needed a way in: after an upgrade, or where the host may not invite.
        portal.mend_soon();
        return Ok(());
    }
    hub.homeserver.make_ready(puppet).await?;
    if venue.level_of(by) < Level::User {
        tracing::info!("{by} invited {agent}, and was refused; `\"{by}\" = \"user\"` under [permissions] allows that");
        let why = text!("room-invitation-not-allowed");
        // Nothing says which language they read.
        let why = format!("{} {}", why.in_language(Language::Ja), why.in_english());
        let explains = venue.level_of(by) > Level::Block && explanations.take_one(Instant::now());
        return refuse(office, invitation, why, explains).await;
    }
    if let Some(portal) = office.portal_in(room) {
        let invitation = invitation.clone();
        return Ok(portal.ask(move |room| room.readmit(agent, Some(&invitation))).await?);
    }
    match office.check_room_cap(Some(room)) {
        Ok(()) => {
            Ok(open_room(office, invitation, puppet, &agent).await?.ask(|room| room.readmit(agent, None)).await?)
        }
        Err(why) => refuse(office, invitation, why, explanations.take_one(Instant::now())).await,
    }
}

/// The puppet brings its venue's host along. In a direct chat, or where it may not invite, it stands for the venue.
async fn open_room(office: &Office, invitation: &RoomEvent, puppet: &UserId, agent: &AgentId) -> Attempt<Arc<Portal>> {
    let Office { hub, venue, .. } = office;
    let room = &invitation.room_id;
    let names = &venue.names;
    requests::join(hub, puppet, &format!("{room}?via={}", invitation.sender.server_name())).await?;
    let state = requests::fetch_state(hub, puppet, room).await?;
    let is_direct = invitation.content["is_direct"] == true;
    let host_may_come = (state.is_public() || state.may_invite(puppet)) && !state.was_removed(&names.host);
    let alone = (is_direct || !host_may_come).then(|| puppet.to_owned());
    if alone.is_none() {
        venue.profiles.make_ready(hub, names, None).await?;
        if state.is_encrypted() {
            hub.keys.device(&names.host).await?;
        }
        if !state.is_public() && state.membership(&names.host) == "leave" {
            requests::invite(hub, puppet, room, &names.host).await?;
        }
    }
    let (kind, unique) = match &alone {
        Some(_) => (if is_direct { DIRECT_CHAT } else { "guest-" }, format!("{room} {agent}")),
        None => ("room-", room.to_string()),
    };
    let id: ConversationId = format!("{kind}{}", &hash(&unique)[..10]).parse().expect("it is a valid id");
    office.prepare_invited(&id, invitation, alone).await
}
