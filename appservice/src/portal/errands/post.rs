//! Putting one event into a room's timeline.

use ruma::{RoomId, TransactionId, api::client::state::get_state_event_for_key, events::StateEventType};

use serde_json::json;

use super::{Errands, requests, state};
use crate::{
    crypto::Audience,
    mapping::{LANE, Outgoing},
    metrics,
    setback::{Attempt, Setback},
};

/// Every timeline event goes through here, so this is the one place that keeps clear text out of encrypted rooms.
pub(super) async fn post(errands: &Errands, id: &RoomId, outgoing: Outgoing, transaction: String) -> Attempt<String> {
    let _timer = metrics::SEND_SECONDS.start_timer();
    let (last_sent, was_encrypted, mark, has_new_readers) = errands
        .ask(|room| {
            let mark = room.lane.next_mark();
            (room.stored().place.last_sent.clone(), room.stored().is_encrypted, mark, room.lane.may_bundle())
        })
        .await;
    let mut outgoing = outgoing.after(last_sent);
    outgoing.set_loudness(has_new_readers);
    if let Some(mark) = mark {
        outgoing.content[LANE] = json!(mark);
    }
    let calls_the_owner = errands.names().is_account() && outgoing.called().any(|user| user == errands.names().host);
    let is_encrypted = was_encrypted || has_become_encrypted(errands, id).await?;
    let audience = if is_encrypted { Some(errands.ask(|room| Audience::of(room.state())).await) } else { None };
    let event_id = requests::send(&errands.hub, id, audience, outgoing, transaction).await?;
    if calls_the_owner && let Err(error) = requests::mark_unread(&errands.hub, &errands.names().host, id).await {
        tracing::warn!("the room could not be marked unread for the account's owner: {error}");
    }
    Ok(event_id)
}

/// For an event that is not queued, and whose loss or repeat does no harm.
pub(super) async fn post_once(errands: &Errands, id: &RoomId, outgoing: Outgoing) -> Attempt<()> {
    post(errands, id, outgoing, TransactionId::new().into()).await.map(drop)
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
