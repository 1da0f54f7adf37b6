//! Putting one event into a room's timeline.

use ruma::{
    RoomId,
    api::client::{message::send_message_event, state::get_state_event_for_key},
    events::StateEventType,
};

use serde_json::json;

use super::{Errands, state};
use crate::{
    crypto::Audience,
    mapping::{ENCRYPTED, ENCRYPTION, LANE, Outgoing},
    metrics, raw,
    setback::{Attempt, Setback},
};

/// Every timeline event goes through here, so this is the one place that keeps clear text out of encrypted rooms.
pub(super) async fn post(errands: &Errands, id: &RoomId, outgoing: Outgoing, transaction: String) -> Attempt<String> {
    let _timer = metrics::SEND_SECONDS.start_timer();
    let (last_sent, was_encrypted, mark) = errands
        .ask(|room| (room.stored().place.last_sent.clone(), room.stored().is_encrypted, room.lane.next_mark()))
        .await;
    let Outgoing { sender, mut kind, mut content } = outgoing.after(last_sent);
    if let Some(mark) = mark {
        content[LANE] = json!(mark);
    }
    if was_encrypted || has_become_encrypted(errands, id).await? {
        let audience = errands
            .ask(|room| Audience { users: room.state().readers(), settings: room.state().content(ENCRYPTION).clone() })
            .await;
        content = Box::pin(errands.hub.keys.device(&sender).await?.encrypt(id, audience, kind, &content)).await?;
        kind = ENCRYPTED;
    }
    let request =
        send_message_event::v3::Request::new_raw(id.to_owned(), transaction.into(), kind.into(), raw(&content));
    let event_id = errands.hub.homeserver.write_as(&sender, request).await?.event_id;
    metrics::SENT.inc();
    Ok(event_id.to_string())
}

/// For an event that is not queued, and whose loss or repeat does no harm.
pub(super) async fn post_once(errands: &Errands, id: &RoomId, outgoing: Outgoing) -> Attempt<()> {
    post(errands, id, outgoing, hex::encode(rand::random::<[u8; 16]>())).await.map(drop)
}

/// An event that no client shows, for trying the rate limit.
pub(crate) async fn probe(errands: &Errands) -> Attempt<()> {
    let id = errands.portal.summary().room.ok_or(Setback::Moved)?;
    post_once(errands, &id, Outgoing::probe(errands.names())).await
}

/// The homeserver is asked each time, since the push that would tell of it can be late or lost.
async fn has_become_encrypted(errands: &Errands, id: &RoomId) -> Attempt<bool> {
    let request =
        get_state_event_for_key::v3::Request::new(id.to_owned(), StateEventType::RoomEncryption, String::new());
    match errands.hub.homeserver.as_user(&errands.names().host, request).await {
        Err(error) if error.is("M_NOT_FOUND") => Ok(false),
        Err(error) => Err(error.into()),
        Ok(_) => state::load(errands, id).await.map(|()| true),
    }
}
