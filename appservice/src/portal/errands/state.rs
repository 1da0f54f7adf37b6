//! Reading and writing a room's state.

use ruma::{RoomId, UserId, api::client::state::send_state_event};
use serde_json::Value;

use super::{Errands, requests::fetch_state};
use crate::{homeserver::RequestError, mapping::MEMBER, portal::room::Room, raw, setback::Attempt};

/// So that a member who never stops changing state cannot keep the venue fetching.
const MOST_FETCHES: usize = 3;

pub(super) async fn load(errands: &Errands, id: &RoomId) -> Attempt<()> {
    for fetches in 1..=MOST_FETCHES {
        let number = errands.ask(Room::begin_load).await;
        let fetched = fetch_state(&errands.hub, &errands.names().host, id).await?;
        if errands.ask(move |room| room.finish_load(number, fetched, fetches == MOST_FETCHES)).await? {
            break;
        }
    }
    Ok(())
}

/// Writes the state unless it is so already.
pub(super) async fn put(
    errands: &Errands,
    id: &RoomId,
    sender: &UserId,
    (kind, key): (&'static str, &str),
    content: Value,
) -> Result<(), RequestError> {
    if kind != MEMBER
        && errands.ask_about(key, move |room, key| room.state().content_at((kind, key)).clone()).await == content
    {
        return Ok(());
    }
    let key = key.to_owned();
    let request = send_state_event::v3::Request::new_raw(id.to_owned(), kind.into(), key.clone(), raw(&content));
    errands.hub.homeserver.write_as(sender, request).await?;
    errands.ask_about(sender, move |room, sender| room.assume(sender, (kind, &key), content)).await;
    Ok(())
}

/// As the venue's host. What that has no power to write, the talk does without.
pub(super) async fn put_if_allowed(
    errands: &Errands,
    id: &RoomId,
    (kind, key): (&'static str, &str),
    content: Value,
) -> Attempt<()> {
    if !errands.ask(move |room| room.state().may_set_state(&room.names().host, kind)).await {
        return Ok(());
    }
    let written = put(errands, id, &errands.names().host, (kind, key), content).await;
    errands.tolerate(kind, written.map_err(Into::into)).await
}
