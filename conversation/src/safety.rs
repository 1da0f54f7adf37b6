//! The charter's safety rules.

use serde_json::Value;
use stackchan_protocol::{ConversationEvent, ParticipantKind, ParticipantRef};

use crate::{Conversation, language::Folded, wording};

impl Conversation {
    /// Whether an event may be neither spoken nor posted.
    pub(crate) fn is_unsafe(&self, event: &ConversationEvent) -> bool {
        let rules = &self.charter.safety;
        let too_long = |most| event.spoken_text().is_some_and(|text| text.chars().count() as u64 > most);
        rules.max_chars.is_some_and(too_long) || self.has_blocked_word(event)
    }

    /// Whether it must be neither voiced nor shown. The host's own words are never screened.
    pub(crate) fn is_withheld(&self, event: &ConversationEvent) -> bool {
        event.sender.kind != ParticipantKind::Host && self.has_blocked_word(event)
    }

    pub(crate) fn has_blocked_word(&self, event: &ConversationEvent) -> bool {
        if self.charter.safety.blocked.is_empty() && self.charter.safety.secrets.is_empty() {
            return false;
        }
        let request = event.request.iter().flat_map(|request| request.kind.iter().chain(&request.tool));
        let mut texts: Vec<_> = event.topic.iter().chain(request).cloned().collect();
        collect_texts(&event.content, &mut texts);
        // Markup can hide a word that is whole once it is said.
        texts.push(self.words_to_say(event));
        self.blocks(&texts.join("\n"))
    }

    /// Whether the text has a blocked word or a secret of the charter.
    pub fn blocks(&self, text: &str) -> bool {
        let text = Folded::new(text);
        self.charter.safety.blocked.iter().chain(&self.charter.safety.secrets).any(|word| text.has_word(word))
    }

    /// The charter's notes, and the last line that was stopped. Which rule stopped it is not told.
    pub(crate) fn safety_notes(&self) -> Vec<String> {
        let incident = |speaker: &ParticipantRef| wording::stopped_by_safety(self.language(), &speaker.name);
        self.charter.safety.notes.iter().cloned().chain(self.host.last_stopped.iter().map(incident)).collect()
    }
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
