//! The venue's stage as a widget in the room.

use ruma::{RoomId, api::client::state::get_state_event_for_key};
use serde_json::{Value, json};
use stackchan_protocol::text;

use super::{Errands, invite::await_room, state};
use crate::{homeserver::RequestError, venue_tokens::hash};

const WIDGET: &str = "im.vector.modular.widgets";
const LAYOUT: &str = "io.element.widgets.layout";

/// With no `url` it is taken away.
pub(crate) async fn set(errands: &Errands, url: Option<String>) -> Result<(), String> {
    let room = await_room(errands).await?;
    let names = errands.names();
    let host = &names.host;
    let id = format!("stackchan-stage-{}", &hash(host.as_str())[..12]);
    let name = format!("Stack-chan ({})", names.venue);
    let content = match &url {
        Some(url) => {
            json!({ "type": "m.custom", "id": id, "url": url, "name": name, "creatorUserId": host, "data": {} })
        }
        None => json!({}),
    };
    let written = state::put(errands, &room, host, (WIDGET, &id), content).await;
    written.map_err(|error| text!("problem-no-widget", host, error).in_process_language())?;
    if url.is_some()
        && let Err(error) = pin(errands, &room, &id).await
    {
        tracing::warn!("the stage is in the room's list of widgets, but could not be pinned: {error}");
    }
    Ok(())
}

/// Above the timeline, beside whatever else is pinned there.
async fn pin(errands: &Errands, room: &RoomId, id: &str) -> Result<(), RequestError> {
    let host = &errands.names().host;
    let request = get_state_event_for_key::v3::Request::new(room.to_owned(), LAYOUT.into(), String::new());
    let layout: Value = match errands.hub.homeserver.as_user(host, request).await {
        Err(error) if error.is("M_NOT_FOUND") => Value::Null,
        found => serde_json::from_str(found?.event_or_content.get()).unwrap_or_default(),
    };
    let mut widgets = layout["widgets"].as_object().cloned().unwrap_or_default();
    widgets.entry(id).or_insert(json!({ "container": "top", "height": 45 }));
    state::put(errands, room, host, (LAYOUT, ""), json!({ "widgets": widgets })).await
}
