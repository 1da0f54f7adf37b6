//! Letting others knock at a room, and saying no to one who has.

use ruma::{OwnedUserId, api::client::membership::kick_user};
use serde_json::json;
use stackchan_protocol::text;

use super::{Errands, invite::await_room, state};
use crate::mapping::JOIN_RULES;

/// Returns the room's id, with a server to join it through.
pub(crate) async fn open(errands: &Errands) -> Result<String, String> {
    let id = await_room(errands).await?;
    let host = &errands.names().host;
    state::load(errands, &id).await.map_err(|why| why.to_string())?;
    let (mut rules, may_invite) = errands
        .ask(|room| (room.state().content(JOIN_RULES).clone(), room.state().may_invite(&room.names().host)))
        .await;
    let wanted = match rules["join_rule"].as_str() {
        Some("public") => None,
        _ if !may_invite => return Err(text!("problem-may-not-invite", host).in_process_language()),
        Some("knock" | "knock_restricted") => None,
        Some("restricted") => Some("knock_restricted"),
        _ => Some("knock"),
    };
    if let Some(rule) = wanted {
        rules = if rules["allow"].is_array() {
            json!({ "join_rule": rule, "allow": rules["allow"] })
        } else {
            json!({ "join_rule": rule })
        };
        let written = state::put(errands, &id, host, (JOIN_RULES, ""), rules).await;
        written.map_err(|error| text!("problem-no-knocking", host, error).in_process_language())?;
    }
    Ok(format!("{id}?via={}", host.server_name()))
}

pub(crate) async fn turn_away(errands: &Errands, user: &str) -> Result<(), String> {
    let user: OwnedUserId =
        user.parse().map_err(|_| text!("problem-bad-user", user = format!("{user:?}")).in_process_language())?;
    let id = await_room(errands).await?;
    // To Matrix a no is a kick, which must not hit someone who has been let in meanwhile.
    state::load(errands, &id).await.map_err(|why| why.to_string())?;
    if !errands.ask_about(&*user, |room, user| room.state().membership(user) == "knock").await {
        return Err(text!("problem-not-knocking", user).in_process_language());
    }
    let kicked = errands
        .hub
        .homeserver
        .write_as(&errands.names().host, kick_user::v3::Request::new(id.clone(), user.clone()))
        .await;
    kicked.map_err(|error| text!("problem-cannot-turn-away", user, error).in_process_language())?;
    state::load(errands, &id).await.map_err(|why| why.to_string())
}
