//! Declining an invitation. Element does not show the reason for that, so the robot also steps in to say it.

use std::time::Duration;

use ruma::{
    RoomId, TransactionId, UserId,
    api::client::{membership::leave_room, message::get_message_events},
};
use tokio::time::{sleep, timeout};

use crate::{
    crypto::{Audience, Decrypted},
    hub::Hub,
    mapping::{ENCRYPTED, Outgoing, RoomEvent},
    office::Office,
    portal::{errands::requests, room::notices},
    setback::Attempt,
};

/// An app that wants to verify someone makes a direct chat first, and asks in that a moment later.
const WAIT_FOR_VERIFICATION: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(300);

/// With no `explains`, only the membership event has the reason.
pub(crate) async fn refuse(office: &Office, invitation: &RoomEvent, why: String, explains: bool) -> Attempt<()> {
    let hub = &office.hub;
    let Some(puppet) = invitation.invited_user() else { return Ok(()) };
    match office.portal_in(&invitation.room_id) {
        _ if !explains => {}
        Some(portal) => {
            let why = why.clone();
            portal.ask(|room| notices::tell(room, why)).await?
        }
        None => {
            if let Err(failure) = Box::pin(step_in(office, invitation, puppet, &why)).await {
                tracing::info!("{} could not be told why {puppet} declines: {failure}", invitation.sender);
            }
        }
    }
    let mut request = leave_room::v3::Request::new(invitation.room_id.clone());
    request.reason = Some(why);
    Ok(hub.homeserver.as_user(puppet, request).await.map(drop)?)
}

async fn step_in(office: &Office, invitation: &RoomEvent, puppet: &UserId, why: &str) -> Attempt<()> {
    let hub = &office.hub;
    let room = &invitation.room_id;
    requests::join(hub, puppet, &format!("{room}?via={}", invitation.sender.server_name())).await?;
    let state = requests::fetch_state(hub, puppet, room).await?;
    let send = |outgoing| {
        let audience = state.is_encrypted().then(|| Audience::of(&state));
        requests::send(hub, room, audience, outgoing, TransactionId::new().into())
    };
    send(Outgoing::plain_notice(puppet, why)).await?;
    if invitation.content["is_direct"] == true
        && let Ok(request) = timeout(WAIT_FOR_VERIFICATION, await_verification(hub, puppet, room)).await
        && let Some(no) = Outgoing::no_to_verification(&office.venue.names, &request?)
    {
        send(no).await?;
    }
    Ok(())
}

async fn await_verification(hub: &Hub, puppet: &UserId, room: &RoomId) -> Attempt<RoomEvent> {
    loop {
        let newest = hub.homeserver.as_user(puppet, get_message_events::v3::Request::backward(room.to_owned())).await?;
        for mut event in newest.chunk.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
            if event.kind == ENCRYPTED
                && event.sender != puppet
                && let Decrypted::Event { kind, content } = hub.keys.device(puppet).await?.decrypt(&event).await?
            {
                event.kind = kind;
                event.content = content;
            }
            if event.asks_to_verify() == Some(puppet) {
                return Ok(event);
            }
        }
        sleep(LOOK_EVERY).await;
    }
}
