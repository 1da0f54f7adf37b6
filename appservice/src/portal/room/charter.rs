//! What must be written to keep a room's state in line with the charter.

use ruma::{OwnedUserId, UserId};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::{Access, MatrixSpec, PublicCharter, shorten};
use stackchan_store::{Batch, Result};

use super::{Fixtures, Room};
use crate::{
    mapping::{self, CONVERSATION, ENCRYPTION, HISTORY, JOIN_RULES, RoomEvent},
    venue_tokens::hash,
};
const TOPIC_CHARS: usize = 500;

/// The types and contents of the state events, in order. Some may be so already, or beyond the venue's power.
pub(in crate::portal) fn state_to_write(
    room: &mut Room,
    charter: &PublicCharter,
    matrix: &MatrixSpec,
) -> Result<Vec<(&'static str, Value)>> {
    let mut writes = Vec::new();
    if matrix.encrypted {
        room.update(Batch::default(), |stored| stored.is_encrypted = true)?;
        if !room.state().is_encrypted() {
            writes.push((ENCRYPTION, encryption()));
        }
    }
    if room.stored().is_encrypted && !room.stored().place.has_hidden_history {
        if ["invited", "joined"].contains(&room.state().history_visibility()) {
            room.update(Batch::default(), |stored| stored.place.has_hidden_history = true)?;
        } else {
            writes.push((HISTORY, hidden_history()));
        }
    }
    let state = room.state();
    let own = &room.names().host;
    let is_encrypted = room.stored().is_encrypted;
    // While another venue hosts, only what was written here is this venue's to bring up to date.
    let is_ours_to_write = host_of(room) == *own || state.sender_of(CONVERSATION).is_none_or(|by| by == own);
    if is_ours_to_write && (!room.standing.is_serving() || is_encrypted || state.appointed_host().is_none()) {
        writes.push((CONVERSATION, mapping::conversation_content(&host_of(room), charter, is_encrypted)));
        // A topic that a moderator has set stays until the purpose changes.
        let purpose = if is_encrypted { &None } else { &charter.charter().purpose };
        if state.charter().is_some_and(|old| old.charter().purpose != *purpose) {
            writes.push(("m.room.topic", json!({ "topic": topic_of(charter, is_encrypted).unwrap_or_default() })));
        }
    }
    Ok(writes)
}

/// Only on entering: a moderator who changes them meanwhile is not fought.
pub(in crate::portal) fn needs_other_join_rules(room: &Room, matrix: &MatrixSpec) -> bool {
    let own = &room.names().host;
    host_of(room) == *own
        && !room.standing.is_serving()
        && room.state().is_public() != (matrix.access == Access::Public)
        && room.state().may_set_state(own, JOIN_RULES)
}

/// Where the state lacks all or part of it, the charter goes into the timeline, and again for each venue that comes.
/// Returns the mark to store once it has gone.
pub(in crate::portal) fn mark_if_unsent(room: &Room, charter: &PublicCharter) -> Option<String> {
    let others: Vec<_> = room.state().users_of_other_venues(room.names()).map(ToString::to_string).collect();
    let mark = hash(&json!([charter, others]).to_string());
    let is_known =
        room.state().charter().as_ref() == Some(charter) || room.stored().place.charter_sent.as_ref() == Some(&mark);
    (!is_known && !others.is_empty()).then_some(mark)
}

/// Where the state names no host, the claims give way to this one. Returns the state that would name it.
pub(in crate::portal) fn prefer_host(room: &mut Room, host: &UserId) -> Result<Value> {
    room.state.preferred_host = Some(host.to_owned());
    room.note_lasting_state()?;
    room.fixtures.bells.gateway_needs_view.notify_one();
    let mut content = room.state().content(CONVERSATION).as_object().cloned().unwrap_or_default();
    content.insert("host".to_owned(), host.as_str().into());
    Ok(content.into())
}

/// Takes the charter from whoever hosts, or has the power to say who does.
pub(super) fn take_told(room: &mut Room, event: &RoomEvent) -> Result<()> {
    let counts = room.state().host() == Some(&event.sender) || room.state().may_set_state(&event.sender, CONVERSATION);
    if counts && let Ok(charter) = PublicCharter::deserialize(&event.content["charter"]) {
        room.update(Batch::default(), |stored| stored.told_charter = Some(charter))?;
        room.show_room()?;
    }
    Ok(())
}

pub(in crate::portal) fn bridge_content(Fixtures { venue, names, conversation, .. }: &Fixtures) -> Result<Value> {
    Ok(mapping::bridge_content(names, conversation, venue.profiles.avatar_of(&venue.names.host)?))
}

pub(in crate::portal) fn join_rules(matrix: &MatrixSpec) -> Value {
    json!({ "join_rule": if matrix.access == Access::Public { "public" } else { "knock" } })
}

pub(in crate::portal) fn encryption() -> Value {
    json!({ "algorithm": "m.megolm.v1.aes-sha2" })
}

/// A latecomer has no keys for what was said before, and would see only rows that cannot be decrypted.
pub(in crate::portal) fn hidden_history() -> Value {
    json!({ "history_visibility": "invited" })
}

pub(in crate::portal) fn topic_of(charter: &PublicCharter, is_encrypted: bool) -> Option<String> {
    if is_encrypted {
        return None;
    }
    Some(shorten(charter.charter().purpose.as_ref()?, TOPIC_CHARS).into_owned())
}

fn host_of(room: &Room) -> OwnedUserId {
    let state = room.state();
    let preferred = state.preferred_host.as_deref().filter(|host| !state.has_gone(host));
    state.appointed_host().or(preferred).unwrap_or(&room.names().host).to_owned()
}
