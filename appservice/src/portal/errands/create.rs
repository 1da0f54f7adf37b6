//! Making a conversation's room.

use ruma::{
    OwnedRoomId,
    api::client::{
        alias::get_alias,
        room::create_room::v3::{self as create_room, RoomPreset},
    },
};
use serde_json::{Value, json};
use stackchan_protocol::{Access, MatrixSpec, PublicCharter, text};

use super::{Errands, charter::public_is_refused, requests::fetch_state};
use crate::{
    mapping::{self, BRIDGE, CONVERSATION, ENCRYPTION, HISTORY, JOIN_RULES},
    portal::room::charter,
    raw,
    setback::{Attempt, Setback},
};

/// The alias is looked up first, so that a crash or a lost store never makes a second room.
pub(super) async fn find_or_create(
    errands: &Errands,
    charter: &PublicCharter,
    matrix: &MatrixSpec,
) -> Attempt<OwnedRoomId> {
    let names = errands.names();
    let homeserver = &errands.hub.homeserver;
    let too_long = || Setback::Room(text!("problem-long-alias").in_process_language());
    let alias = names.alias(&errands.fixtures().conversation).ok_or_else(too_long)?;
    let mut request = new_room(errands, charter, matrix)?;
    match homeserver.as_itself(get_alias::v3::Request::new(alias.clone())).await {
        Err(error) if error.is("M_NOT_FOUND") => request.room_alias_name = Some(alias.alias().to_owned()),
        Err(error) => return Err(error.into()),
        Ok(found) if !names.is_account() => return Ok(found.room_id),
        // Anyone on an account's server may have taken the alias.
        Ok(found) => match fetch_state(&errands.hub, &names.host, &found.room_id).await {
            Ok(state) if state.is_joined(&names.host) && state.is_moderator(&names.host) => {
                return Ok(found.room_id);
            }
            Err(Setback::Request(error)) if !error.is_final() => return Err(error.into()),
            _ => {}
        },
    }
    let with_rules = |rules: Value| {
        let mut request = request.clone();
        request.initial_state.insert(0, raw(&json!({ "type": JOIN_RULES, "state_key": "", "content": rules })));
        homeserver.write_as(&names.host, request)
    };
    let created = match with_rules(charter::join_rules(matrix)).await {
        Err(error) if error.is_final() && matrix.access == Access::Public => {
            return Err(Setback::Room(public_is_refused(&error)));
        }
        // A homeserver that allows no public rooms may allow no knocking either.
        Err(error) if error.is_final() => with_rules(json!({ "join_rule": "invite" })).await,
        created => created,
    };
    Ok(created?.room_id)
}

fn new_room(errands: &Errands, charter: &PublicCharter, matrix: &MatrixSpec) -> Attempt<create_room::Request> {
    let names = errands.names();
    let mut request = create_room::Request::new();
    request.name = Some(format!("{} ({})", errands.fixtures().conversation, names.venue));
    request.topic = charter::topic_of(charter, matrix.encrypted);
    request.room_version.clone_from(&errands.hub.settings.room_version);
    request.preset = Some(RoomPreset::PrivateChat);
    // Any member may invite, so that an admitted venue can bring its own puppets.
    request.power_level_content_override = Some(raw(&json!({ "invite": 0 })));

    let state =
        |kind: &str, key: &str, content: Value| raw(&json!({ "type": kind, "state_key": key, "content": content }));
    let avatar = errands.venue().profiles.avatar_of(&names.host)?;
    let key = mapping::bridge_key(names, &errands.fixtures().conversation);
    let bridge = charter::bridge_content(errands.fixtures())?;
    request.initial_state = vec![
        state("m.room.guest_access", "", json!({ "guest_access": "forbidden" })),
        state(CONVERSATION, "", mapping::conversation_content(&names.host, charter, matrix.encrypted)),
    ];
    if matrix.encrypted {
        request.initial_state.push(state(ENCRYPTION, "", charter::encryption()));
        request.initial_state.push(state(HISTORY, "", charter::hidden_history()));
    }
    if let Some(url) = avatar {
        request.initial_state.push(state("m.room.avatar", "", json!({ "url": url })));
    }
    request.initial_state.extend(BRIDGE.map(|kind| state(kind, &key, bridge.clone())));
    Ok(request)
}
