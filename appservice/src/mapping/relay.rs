//! People whom another bridge relays, such as from Discord. One Matrix user may then speak for several.

use serde_json::Value;
use stackchan_protocol::ParticipantRef;

use super::{EVENT, PROFILE, RoomEvent, RoomState, view::tidy_name};
use crate::venue_tokens::hash;

/// Under the name that this message gives. It is only a claim, as a display name is.
pub(super) fn speaker(state: &RoomState, event: &RoomEvent) -> ParticipantRef {
    let member = state.person(&event.sender);
    ParticipantRef { name: stated_name(event).map_or(member.name, tidy_name), ..member }
}

/// Tells its speaker from the others of the same Matrix user.
pub(super) fn tag(event: &RoomEvent) -> Option<String> {
    let id = profile(event)["id"].as_str()?;
    Some(hash(id)[..16].to_owned())
}

pub(super) fn body(event: &RoomEvent) -> Option<&str> {
    Some(without_name(event, event.content["body"].as_str()?))
}

/// Without the name that stands in front for clients which show no such profile.
pub(super) fn without_name<'a>(event: &RoomEvent, text: &'a str) -> &'a str {
    let rest = stated_name(event).and_then(|name| text.strip_prefix(name)?.strip_prefix(':'));
    if has_a_name_in_front(event) { rest.map_or(text, str::trim_start) } else { text }
}

/// Such a message gives no command: the powers of a relay's Matrix user are not those of all whom it speaks for.
pub(crate) fn has_a_name_in_front(event: &RoomEvent) -> bool {
    profile(event)["has_fallback"] == true
}

fn stated_name(event: &RoomEvent) -> Option<&str> {
    profile(event)["displayname"].as_str().filter(|name| !name.trim().is_empty())
}

/// A message that claims to be a robot's, and was not believed, gets no second try at a name.
fn profile(event: &RoomEvent) -> &Value {
    if event.content.get(EVENT).is_some() { &Value::Null } else { &event.content[PROFILE] }
}
