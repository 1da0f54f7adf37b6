//! How one event of a room refers to another.

use serde_json::{Value, json};

use super::{EVENT, REACTION, RoomEvent};

const RELATES_TO: &str = "m.relates_to";

/// Each names events by their Matrix ids.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Relation {
    Reply(String),
    Thread { root: String, reply_to: Option<String> },
    Edit(String),
}

impl Relation {
    pub(super) fn add_to(&self, content: &mut Value) {
        content[RELATES_TO] = match self {
            Self::Reply(id) => json!({ "m.in_reply_to": { "event_id": id } }),
            Self::Thread { root, reply_to } => json!({
                "rel_type": "m.thread",
                "event_id": root,
                "m.in_reply_to": { "event_id": reply_to.as_ref().unwrap_or(root) },
                "is_falling_back": reply_to.is_none(),
            }),
            Self::Edit(id) => {
                let mut new = content.clone();
                new.as_object_mut().map(|fields| fields.remove(EVENT));
                content["m.new_content"] = new;
                json!({ "rel_type": "m.replace", "event_id": id })
            }
        };
    }

    pub(crate) fn is_in(content: &Value) -> bool {
        content[RELATES_TO].is_object()
    }

    pub(crate) fn is_an_edit(content: &Value) -> bool {
        content[RELATES_TO]["rel_type"] == "m.replace"
    }
}

impl RoomEvent {
    /// The event that this one replies to. A thread's stand-in for a reply is none.
    pub(crate) fn reply_to(&self) -> Option<&str> {
        if self.content[RELATES_TO]["is_falling_back"] == true { None } else { self.follows() }
    }

    /// The event that it replies to, or else the one before it in its thread.
    pub(crate) fn follows(&self) -> Option<&str> {
        self.content[RELATES_TO]["m.in_reply_to"]["event_id"].as_str()
    }

    pub(crate) fn thread(&self) -> Option<&str> {
        self.related_by("m.thread")
    }

    pub(crate) fn edited_event(&self) -> Option<&str> {
        self.related_by("m.replace")
    }

    /// The event that a reaction is on, and its emoji.
    pub(crate) fn reaction(&self) -> Option<(&str, &str)> {
        let on = if self.kind == REACTION { self.related_by("m.annotation") } else { None };
        on.zip(self.content[RELATES_TO]["key"].as_str())
    }

    pub(crate) fn related_by(&self, kind: &str) -> Option<&str> {
        let relation = &self.content[RELATES_TO];
        relation["event_id"].as_str().filter(|id| relation["rel_type"] == kind && id.len() <= 255)
    }
}
