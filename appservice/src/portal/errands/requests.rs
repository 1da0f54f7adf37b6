//! Requests to the homeserver that need no portal.

use reqwest::StatusCode;
use ruma::{
    OwnedRoomId, OwnedRoomOrAliasId, OwnedServerName, RoomId, UserId,
    api::client::{
        alias::get_alias,
        config::{get_room_account_data, set_room_account_data},
        knock::knock_room,
        membership::{
            invite_user::v3::{self as invite_user, InvitationRecipient, InviteUserId},
            join_room_by_id_or_alias,
        },
        message::send_message_event,
        state::get_state_events,
    },
};
use serde_json::json;
use stackchan_protocol::text;

use crate::{
    crypto::Audience,
    homeserver::RequestError,
    hub::Hub,
    mapping::{ENCRYPTED, Outgoing, RoomEvent, RoomState},
    metrics, raw,
    setback::{Attempt, Setback},
};

/// `room` is an alias or an id, with any `?via=` of a matrix.to link: a version 12 id names no server.
pub(crate) async fn join(hub: &Hub, user: &UserId, room: &str) -> Attempt<OwnedRoomId> {
    let (name, via) = address_of(room)?;
    let mut request = join_room_by_id_or_alias::v3::Request::new(name);
    request.via = via;
    match hub.homeserver.as_user(user, request).await {
        Ok(joined) => {
            // A join counts as an event.
            if let Some(limit) = hub.homeserver.limit() {
                limit.spend();
            }
            Ok(joined.room_id)
        }
        Err(error) if error.is_final() && error.has_status(StatusCode::FORBIDDEN) => {
            Err(Setback::Room(text!("problem-not-admitted", user).in_process_language()))
        }
        Err(error) if error.is_final() => {
            Err(Setback::Room(text!("problem-not-found", user, error).in_process_language()))
        }
        Err(error) => Err(error.into()),
    }
}

/// Returns whether the room takes knocks.
pub(crate) async fn knock(hub: &Hub, user: &UserId, room: &str, reason: &str) -> Attempt<bool> {
    let (name, via) = address_of(room)?;
    let mut request = knock_room::v3::Request::new(name);
    request.via = via;
    request.reason = Some(reason.to_owned());
    match hub.homeserver.write_as(user, request).await {
        Ok(_) => Ok(true),
        Err(error) if error.is_passing() => Err(error.into()),
        Err(_) => Ok(false),
    }
}

fn address_of(room: &str) -> Attempt<(OwnedRoomOrAliasId, Vec<OwnedServerName>)> {
    let (name, query) = room.split_once("?via=").unwrap_or((room, ""));
    let name: OwnedRoomOrAliasId =
        name.parse().map_err(|why| Setback::Room(text!("problem-not-a-room", room, why).in_process_language()))?;
    let named = query.split("&via=").filter_map(|server| server.parse().ok());
    let via = named.chain(name.server_name().map(ToOwned::to_owned)).collect();
    Ok((name, via))
}

pub(crate) async fn fetch_state(hub: &Hub, user: &UserId, room: &RoomId) -> Attempt<RoomState> {
    let response = hub.homeserver.as_user(user, get_state_events::v3::Request::new(room.to_owned())).await?;
    let mut state = RoomState::default();
    for event in response.room_state.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
        state.apply(&event);
    }
    Ok(state)
}

pub(crate) async fn resolve(hub: &Hub, room: &str) -> Option<OwnedRoomId> {
    let name = room.split("?via=").next()?;
    let Ok(alias) = name.parse() else { return name.parse().ok() };
    Some(hub.homeserver.as_itself(get_alias::v3::Request::new(alias)).await.ok()?.room_id)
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

/// Encrypted for its `audience`, if it has one. Returns the event's id.
pub(crate) async fn send(
    hub: &Hub,
    room: &RoomId,
    audience: Option<Audience>,
    outgoing: Outgoing,
    transaction: String,
) -> Attempt<String> {
    let hint = outgoing.hint();
    let Outgoing { sender, mut kind, mut content } = outgoing;
    if let Some(audience) = audience {
        content = Box::pin(hub.keys.device(&sender).await?.encrypt(room, audience, kind, &content)).await?;
        kind = ENCRYPTED;
        if let Some((key, value)) = hint {
            content[key] = value;
        }
    }
    let request =
        send_message_event::v3::Request::new_raw(room.to_owned(), transaction.into(), kind.into(), raw(&content));
    let event_id = hub.homeserver.write_as(&sender, request).await?.event_id;
    metrics::SENT.inc();
    Ok(event_id.to_string())
}

/// Nobody is notified of their own events, but their apps do show this mark.
pub(super) async fn mark_unread(hub: &Hub, user: &UserId, room: &RoomId) -> std::result::Result<(), RequestError> {
    // Apps read the new name first, and an older one clears only the old name. So the new is used once an app has.
    let new_name = "m.marked_unread";
    let read = get_room_account_data::v3::Request::new(user.to_owned(), room.to_owned(), new_name.into());
    let kind = if hub.homeserver.as_user(user, read).await.is_ok() { new_name } else { "com.famedly.marked_unread" };
    let mark = raw(&json!({ "unread": true }));
    let write = set_room_account_data::v3::Request::new_raw(user.to_owned(), room.to_owned(), kind.into(), mark);
    hub.homeserver.as_user(user, write).await.map(drop)
}
