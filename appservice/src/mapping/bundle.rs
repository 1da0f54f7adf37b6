//! Several events as one, for an account whose homeserver takes only one every few seconds.

use std::collections::BTreeSet;

use ruma::OwnedUserId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{BUNDLE, EVENT, MESSAGE, Outgoing, RoomEvent, html::as_html, outgoing::HTML};

/// Any further ones of another venue's are ignored.
const MOST_PARTS: usize = 256;

/// An event that travels inside another, or on the lane.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) sender: OwnedUserId,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) content: Value,
}

impl Part {
    /// Without what is only for a chat app.
    pub(crate) fn of(Outgoing { sender, kind, mut content }: Outgoing) -> Self {
        if kind == MESSAGE
            && let Some(fields) = content.as_object_mut()
        {
            fields.retain(|key, _| ["msgtype", "body", EVENT].contains(&key.as_str()));
        }
        Self { sender, kind: kind.to_owned(), content }
    }

    pub(crate) fn bytes(&self) -> usize {
        json!(self).to_string().len()
    }
}

/// They are all from one user. `None` if there is none.
pub(crate) fn bundle(mut events: Vec<Outgoing>) -> Option<Outgoing> {
    if events.len() < 2 {
        return events.pop();
    }
    let messages: Vec<_> = events.iter().filter(|event| event.kind == MESSAGE).map(|event| &event.content).collect();
    let (kind, mut content) = match messages[..] {
        [] => (BUNDLE, json!({})),
        [only] => (MESSAGE, only.clone()),
        _ => (MESSAGE, one_under_another(&messages)),
    };
    let sender = events[0].sender.clone();
    content[BUNDLE] = json!(Vec::from_iter(events.into_iter().map(Part::of)));
    Some(Outgoing { sender, kind, content })
}

/// `None` unless it is a bundle, and people can read in it just what its lines say.
pub(crate) fn unbundle(event: &RoomEvent) -> Option<Vec<Part>> {
    let listed = event.content[BUNDLE].as_array()?;
    let parts = listed.iter().take(MOST_PARTS).map(|part| Part::deserialize(part).ok());
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    let messages: Vec<_> = parts.iter().filter(|part| part.kind == MESSAGE).map(|part| &part.content).collect();
    let is_all_shown = match event.kind.as_str() {
        BUNDLE => messages.is_empty(),
        MESSAGE => event.content["body"] == bodies(&messages) && event.edited_event().is_none(),
        _ => false,
    };
    let is_its_own = event.state_key.is_none() && parts.iter().all(|part| part.sender == event.sender);
    (is_all_shown && is_its_own).then_some(parts)
}

fn one_under_another(messages: &[&Value]) -> Value {
    let has_a_line = messages.iter().any(|message| message["msgtype"] == "m.text");
    let mentions = messages.iter().filter_map(|message| message["m.mentions"]["user_ids"].as_array());
    let mentioned: BTreeSet<_> = mentions.flatten().filter_map(Value::as_str).collect();
    let formatted = messages.iter().map(|message| {
        let name = message[EVENT]["sender"]["name"].as_str().unwrap_or_default();
        let body = message["body"].as_str().unwrap_or_default();
        format!("<strong>{}</strong>{}", as_html(name), as_html(body.strip_prefix(name).unwrap_or(body)))
    });
    json!({
        "msgtype": if has_a_line { "m.text" } else { "m.notice" },
        "body": bodies(messages),
        "format": HTML,
        "formatted_body": Vec::from_iter(formatted).join("<br>"),
        "m.mentions": if mentioned.is_empty() { json!({}) } else { json!({ "user_ids": mentioned }) },
        // A reader that knows no bundles then takes it for one long line, rather than for the owner's words.
        EVENT: messages[0][EVENT],
    })
}

fn bodies(messages: &[&Value]) -> String {
    Vec::from_iter(messages.iter().map(|message| message["body"].as_str().unwrap_or_default())).join("\n")
}
