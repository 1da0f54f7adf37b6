//! What a venue's items look like in a room.

use ruma::{OwnedMxcUri, OwnedUserId, UserId};
use serde_json::{Value, json};
use stackchan_protocol::{
    Alive, ConversationEvent, ConversationId, EventKey, HostDecision, NamesParticipants, ParticipantId,
    ParticipantKind, PublicCharter, ToRoom,
};

use super::{
    ALIVE, BRIDGE_KEY_START, CONVERSATION, DECISION, DELETED, EVENT, MESSAGE, PREVIOUS, PROBE, PROFILE, numbers,
};
use crate::{
    names::{self, Names},
    venue_tokens::hash,
};

const MOST_FORMATTED_BYTES: usize = 2000;
pub(super) const HTML: &str = "org.matrix.custom.html";

/// A timeline event to send.
#[derive(Debug)]
pub(crate) struct Outgoing {
    pub(crate) sender: OwnedUserId,
    pub(crate) kind: &'static str,
    pub(crate) content: Value,
}

impl Outgoing {
    /// `None` for an item that is no timeline event.
    pub(crate) fn of(names: &Names, item: &ToRoom, age: Option<u64>) -> Option<Self> {
        match item {
            ToRoom::Decision { decision } => Some(Self::decision(names, decision, age)),
            ToRoom::Event { event, mentions } if !event.private && !event.redacted => {
                Some(Self::event(names, event, mentions, age))
            }
            _ => None,
        }
    }

    pub(crate) fn event(names: &Names, event: &ConversationEvent, people: &[ParticipantId], age: Option<u64>) -> Self {
        let sender = names.user_of(&event.sender.id);
        let is_a_stranger = [ParticipantId::visitor(), ParticipantId::bystander()].contains(&event.sender.id);
        let mut event = event.clone();
        event.rename(&|id| names.to_room(id));
        let mut structured = json!(event);
        structured["ageMs"] = numbers::age_value(age);
        numbers::pack(&mut structured);

        let body = if event.notice { event.text() } else { event.spoken_text() };
        let Some(body) = body else {
            return Self { sender, kind: EVENT, content: structured };
        };
        let targets = event.targets.iter().filter_map(|target| {
            let (user, _) = names::split(&target.id)?;
            // An account's owner is not to be called each time that one of their robots is.
            let is_its_own = target.kind == ParticipantKind::Person || names::is_bridged(user);
            (is_its_own && target.kind != ParticipantKind::Host).then_some(user)
        });
        let mut mentioned: Vec<_> = targets.chain(people.iter().filter_map(|id| Some(names::split(id)?.0))).collect();
        mentioned.sort();
        mentioned.dedup();
        let mut content = json!({
            "msgtype": if event.notice { "m.notice" } else { "m.text" },
            "body": body,
            "m.mentions": if mentioned.is_empty() { json!({}) } else { json!({ "user_ids": mentioned }) },
            EVENT: structured,
        });
        if names.is_account() || is_a_stranger {
            name_the_speaker(&mut content, &event, body);
        }
        Self { sender, kind: MESSAGE, content }
    }

    pub(crate) fn decision(names: &Names, decision: &HostDecision, age: Option<u64>) -> Self {
        Self::of_host(names, DECISION, decision.clone(), age)
    }

    pub(crate) fn alive(names: &Names, alive: &Alive) -> Self {
        Self::of_host(names, ALIVE, alive.clone(), Some(0))
    }

    /// The whole public charter, for rooms whose state cannot hold it.
    pub(crate) fn charter(names: &Names, charter: &PublicCharter) -> Self {
        Self { sender: names.host.clone(), kind: CONVERSATION, content: json!({ "charter": charter }) }
    }

    /// `line` is in the room's terms.
    pub(crate) fn deleted(names: &Names, line: &EventKey) -> Self {
        let content = json!({ "sender": line.sender, "eventId": line.event_id });
        Self { sender: names.host.clone(), kind: DELETED, content }
    }

    pub(crate) fn probe(names: &Names) -> Self {
        Self { sender: names.host.clone(), kind: PROBE, content: json!({}) }
    }

    /// For a message that names its speaker. Any other stays as it is.
    pub(crate) fn with_face(mut self, face: Option<OwnedMxcUri>) -> Self {
        if let Some((profile, face)) = self.content.get_mut(PROFILE).zip(face) {
            profile["avatar_url"] = face.as_str().into();
        }
        self
    }

    /// Whether a person is waiting to read it.
    pub(crate) fn is_awaited(&self) -> bool {
        self.content["msgtype"] == "m.notice" || self.content["m.mentions"]["user_ids"].is_array()
    }

    pub(crate) fn after(mut self, previous: Option<String>) -> Self {
        if let Some(previous) = previous {
            self.content[PREVIOUS] = previous.into();
        }
        self
    }

    fn of_host(
        names: &Names,
        kind: &'static str,
        mut body: impl NamesParticipants + serde::Serialize,
        age: Option<u64>,
    ) -> Self {
        body.rename(&|id| names.to_room(id));
        let mut content = json!(body);
        content["ageMs"] = numbers::age_value(age);
        Self { sender: names.host.clone(), kind, content }
    }
}

/// State is never encrypted, so in an encrypted room it leaves out what the talk is about.
pub(crate) fn conversation_content(host: &UserId, charter: &PublicCharter, is_encrypted: bool) -> Value {
    let charter = if is_encrypted { charter.without_prose() } else { charter.clone() };
    json!({ "host": host, "grants": charter.charter().grants, "charter": charter })
}

pub(crate) fn bridge_key(names: &Names, conversation: &ConversationId) -> String {
    let hash = &hash(&format!("{} {conversation}", names.host))[..16];
    format!("{BRIDGE_KEY_START}stackchan/{hash}")
}

/// What clients show under a room's bridges.
pub(crate) fn bridge_content(names: &Names, conversation: &ConversationId, avatar: Option<OwnedMxcUri>) -> Value {
    let mut protocol = json!({ "id": "stackchan", "displayname": "Stack-chan" });
    if let Some(avatar) = avatar {
        protocol["avatar_url"] = avatar.as_str().into();
    }
    json!({
        "bridgebot": names.host,
        "creator": names.host,
        "protocol": protocol,
        "network": { "id": names.venue, "displayname": names.venue },
        "channel": { "id": conversation, "displayname": conversation },
    })
}

/// An account speaks for several, and so does a venue's host for passers-by, so a message says for whom.
/// A client that knows per-message profiles shows the speaker in place of the sender, and hides the name in front.
fn name_the_speaker(content: &mut Value, event: &ConversationEvent, words: &str) {
    let name = &event.sender.name;
    let id = &hash(&format!("{} {}", event.sender.id, event.visitor.as_deref().unwrap_or_default()))[..16];
    content[PROFILE] = json!({ "id": id, "displayname": name, "has_fallback": true });
    content["body"] = format!("{name}: {words}").into();
    // A third copy of a long text would not fit into an event.
    if words.len() <= MOST_FORMATTED_BYTES {
        content["format"] = HTML.into();
        content["formatted_body"] =
            format!("<strong data-mx-profile-fallback>{}: </strong>{}", as_html(name), as_html(words)).into();
    }
}

pub(super) fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>")
}
