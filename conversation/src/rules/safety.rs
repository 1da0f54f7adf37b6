//! The charter's safety rules.

use serde_json::Value;
use stackchan_protocol::{ConversationEvent, ParticipantKind, ParticipantRef, limits, shorten};

use super::saying;
use crate::{scene::Scene, text::wording};

/// Whether an event may be neither spoken nor posted.
pub(crate) fn is_unsafe(scene: &Scene, event: &ConversationEvent) -> bool {
    let rules = &scene.charter().safety;
    let too_long = |most| event.spoken_text().is_some_and(|text| text.chars().count() as u64 > most);
    rules.max_chars.is_some_and(too_long) || has_blocked_word(scene, event)
}

/// Whether it must be neither voiced nor shown. The host's own words are never screened.
pub(crate) fn is_withheld(scene: &Scene, event: &ConversationEvent) -> bool {
    event.sender.kind != ParticipantKind::Host && has_blocked_word(scene, event)
}

pub(crate) fn has_blocked_word(scene: &Scene, event: &ConversationEvent) -> bool {
    if scene.charter().safety.blocked.is_empty() && scene.charter().safety.secrets.is_empty() {
        return false;
    }
    let request = event.request.iter().flat_map(|request| request.kind.iter().chain(&request.tool));
    let mut texts: Vec<_> = event.topic.iter().chain(request).cloned().collect();
    collect_texts(&event.content, &mut texts);
    // Markup can hide a word that is whole once it is said.
    texts.push(saying::words_to_say(scene, event));
    scene.terms.blocks(&texts.join("\n"))
}

/// With another name, if the public may not see its own.
pub(crate) fn as_shown(scene: &Scene, participant: &ParticipantRef) -> ParticipantRef {
    let name = if scene.terms.blocks(&participant.name) {
        wording::bystander_name(scene.language())
    } else {
        participant.name.clone()
    };
    ParticipantRef { name: shorten(&name, limits::NAME_CHARS).into_owned(), ..participant.clone() }
}

fn collect_texts(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) => texts.push(text.clone()),
        Value::Number(number) => texts.push(number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Value::Object(fields) => {
            texts.extend(fields.keys().cloned());
            fields.values().for_each(|field| collect_texts(field, texts));
        }
        Value::Null | Value::Bool(_) => {}
    }
}
