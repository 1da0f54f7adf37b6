//! What a venue's items look like in a room.

use std::collections::BTreeSet;

use ruma::{OwnedMxcUri, OwnedUserId, UserId};
use serde_json::{Value, json};
use stackchan_protocol::{
    Act, Alive, ConversationEvent, ConversationId, EventKey, HostDecision, NamesParticipants, ParticipantId,
    ParticipantKind, PublicCharter, ToRoom, VoiceMessage,
};

use super::{
    ALIVE, BRIDGE_KEY_START, CONVERSATION, DECISION, DELETED, EVENT, MESSAGE, PREVIOUS, PROBE, PROFILE, Relation,
    RoomEvent, SOUND_OF,
    html::{self, as_html},
    numbers,
};
use crate::{
    names::{self, Names},
    venue_tokens::hash,
};

const MOST_FORMATTED_BYTES: usize = 3000;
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
        let Some(body) = (if event.notice { event.text() } else { event.spoken_text() }) else {
            return Self {
                sender: names.user_of(&event.sender.id),
                kind: EVENT,
                content: structured(names, event, age),
            };
        };
        let mut message = Self::message(names, event, body, age);
        // What was heard in a voice message is no news to its sender.
        let targets = if event.transcribes.is_some() { &[][..] } else { &event.targets };
        let targets = targets.iter().filter(|target| target.kind != ParticipantKind::Host).map(|target| &target.id);
        let users = targets.chain(people).filter_map(|id| {
            let id = names.to_room(id);
            let (user, inner) = names::split(&id)?;
            // An account's owner is not to be called each time that one of their robots or visitors is.
            (inner.is_none() || names::host_of_puppet(user).is_some()).then(|| user.to_owned())
        });
        message.mention(users);
        if event.transcribes.is_some() {
            message.format(names, event, &format!("🎤 <em>{}</em>", as_html(body)));
        } else if event.notice && (body.contains("!sc ") || body.contains('\n')) && !event.event_id.is_of_a_summary() {
            message.format(names, event, &html::of_notice(body));
        }
        message
    }

    /// A written move in a request, as a message for people too. `None` for any other event.
    pub(crate) fn written_move(names: &Names, event: &ConversationEvent, age: Option<u64>) -> Option<Self> {
        let request = event.request.as_ref()?;
        // What a person has typed in the room is there already.
        let is_a_copy = request.by.as_ref().is_some_and(|by| !by.id.is_local_person());
        if event.is_line() || event.private || is_a_copy {
            return None;
        }
        let body = event.text()?;
        let mut message = Self::message(names, event, body, age);
        message.format(names, event, &format!("<code>{}</code> {}", request.id.as_ref()?, as_html(body)));
        Some(message)
    }

    /// The sound of a line. `file` has its `url`, or its encrypted `file`.
    pub(crate) fn voice(names: &Names, line: &ConversationEvent, mut file: Value, sound: &VoiceMessage) -> Self {
        // An event with nothing in it, or the first release would take an account's message for its owner's.
        let id = format!("~sound-{}", &hash(&format!("{} {}", line.sender.id, line.event_id))[..24]);
        let id = id.parse().expect("it is a valid id");
        let empty =
            ConversationEvent::new(line.conversation_id.clone(), id, line.sender.clone(), Act::Inform, Value::Null);
        let VoiceMessage { ogg, duration_ms, waveform, .. } = sound;
        file["msgtype"] = "m.audio".into();
        file["body"] = format!("{}.ogg", line.sender.name).into();
        file["info"] = json!({ "mimetype": "audio/ogg", "size": ogg.len(), "duration": duration_ms });
        file["org.matrix.msc1767.audio"] = json!({ "duration": duration_ms, "waveform": waveform });
        file["org.matrix.msc3245.voice"] = json!({});
        file["m.mentions"] = json!({});
        file[EVENT] = structured(names, &empty, Some(0));
        file[SOUND_OF] = line.event_id.as_str().into();
        Self { sender: names.user_of(&line.sender.id), kind: MESSAGE, content: file }
    }

    /// For a room that the venue has no part in.
    pub(crate) fn plain_notice(sender: &UserId, words: &str) -> Self {
        let content = json!({ "msgtype": "m.notice", "body": words, "m.mentions": {} });
        Self { sender: sender.to_owned(), kind: MESSAGE, content }
    }

    /// `None` unless the event asks to verify one of the venue's users. An account's owner answers for themselves.
    pub(crate) fn no_to_verification(names: &Names, event: &RoomEvent) -> Option<Self> {
        let asked = event.asks_to_verify().filter(|user| names.owns(user) && !names.is_account())?;
        let content = json!({
            "code": "m.user",
            "reason": "A robot cannot compare codes.",
            "m.relates_to": { "rel_type": "m.reference", "event_id": event.event_id },
        });
        Some(Self { sender: asked.to_owned(), kind: "m.key.verification.cancel", content })
    }

    pub(crate) fn mention(&mut self, users: impl IntoIterator<Item = OwnedUserId>) {
        let users = BTreeSet::from_iter(users);
        if !users.is_empty() {
            self.content["m.mentions"] = json!({ "user_ids": users });
        }
    }

    pub(crate) fn related(mut self, relation: Option<Relation>) -> Self {
        if let Some(relation) = relation
            && self.kind == MESSAGE
        {
            relation.add_to(&mut self.content);
        }
        self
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

    pub(crate) fn after(mut self, previous: Option<String>) -> Self {
        if let Some(previous) = previous {
            self.content[PREVIOUS] = previous.into();
        }
        self
    }

    fn message(names: &Names, event: &ConversationEvent, body: &str, age: Option<u64>) -> Self {
        let content = json!({
            "msgtype": if event.notice { "m.notice" } else { "m.text" },
            "body": body,
            "m.mentions": {},
            EVENT: structured(names, event, age),
        });
        let mut message = Self { sender: names.user_of(&event.sender.id), kind: MESSAGE, content };
        if needs_a_name(names, event) {
            // A client that knows per-message profiles shows this in place of the sender, and hides the name in front.
            let name = &event.sender.name;
            let speaker =
                format!("{} {}", names.to_room(&event.sender.id), event.visitor.as_deref().unwrap_or_default());
            message.content[PROFILE] = json!({ "id": hash(&speaker)[..16], "displayname": name, "has_fallback": true });
            message.content["body"] = format!("{name}: {body}").into();
            message.format(names, event, &as_html(body));
        }
        message
    }

    fn format(&mut self, names: &Names, event: &ConversationEvent, html: &str) {
        // A third copy of a long text would not fit into an event.
        if event.text().is_some_and(|text| text.len() > MOST_FORMATTED_BYTES) {
            return;
        }
        let name = format!("<strong data-mx-profile-fallback>{}: </strong>", as_html(&event.sender.name));
        self.content["format"] = HTML.into();
        self.content["formatted_body"] =
            format!("{}{html}", if needs_a_name(names, event) { &name } else { "" }).into();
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

fn structured(names: &Names, event: &ConversationEvent, age: Option<u64>) -> Value {
    let mut event = event.clone();
    event.rename(&|id| names.to_room(id));
    let mut structured = json!(event);
    structured["ageMs"] = numbers::age_value(age);
    numbers::pack(&mut structured);
    structured
}

/// An account speaks for several, and so does a venue's host for passers-by, so a message says for whom.
fn needs_a_name(names: &Names, event: &ConversationEvent) -> bool {
    names.is_account() || [ParticipantId::visitor(), ParticipantId::bystander()].contains(&event.sender.id)
}
