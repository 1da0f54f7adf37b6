//! A talk among many, told as the chat between two that a model expects.

use serde_json::{Value, json};
use stackchan_protocol::{
    ConversationEvent, ConversationStateSummary, Language, ParticipantKind, ParticipantRef, Turn, shorten, text,
};

use super::words::Names;
use crate::{briefing::language_of, lines::Past};

/// A pasted essay must not fill a small model's context.
const LINE_CHARS: usize = 500;

pub(crate) struct Situation<'a> {
    pub(crate) you: &'a ParticipantRef,
    pub(crate) persona: Option<&'a str>,
    pub(crate) briefing: &'a str,
    pub(crate) summary: &'a ConversationStateSummary,
    pub(crate) lines: &'a Past,
    pub(crate) turn: &'a Turn,
}

impl Situation<'_> {
    /// After the system's message the roles alternate, from the user's to the user's, as some templates insist.
    pub(super) fn messages(&self, usual_persona: Option<&str>) -> Value {
        let language = language_of(self.briefing);
        let your_turn = || text!("adapter-your-turn-aside").in_language(language);
        let mut turns: Vec<(bool, String)> = Vec::new();
        for line in self.lines.iter().chain(self.lines.missing_for(self.turn)) {
            let is_own = line.sender.id == self.you.id;
            // Kept to one line, so that nobody can write a line of another's into their own.
            let text = shorten(line.spoken_text().unwrap_or_default(), LINE_CHARS).replace(char::is_control, " ");
            let text = if is_own { text } else { format!("{}: {text}", line.sender.name) };
            match turns.last_mut() {
                Some((was_own, earlier)) if *was_own == is_own => *earlier = format!("{earlier}\n{text}"),
                _ => turns.push((is_own, text)),
            }
        }
        if turns.first().is_some_and(|(is_own, _)| *is_own) {
            turns.insert(0, (false, your_turn()));
        }
        if turns.last().is_none_or(|(is_own, _)| *is_own) {
            turns.push((false, your_turn()));
        }
        let system = json!({"role": "system", "content": self.instructions(usual_persona, language)});
        let message = |(is_own, text)| json!({"role": if is_own { "assistant" } else { "user" }, "content": text});
        [system].into_iter().chain(turns.into_iter().map(message)).collect()
    }

    pub(super) fn person_to_answer(&self) -> Option<&ConversationEvent> {
        let answers_one = |line: &&ConversationEvent| {
            line.sender.kind == ParticipantKind::Person && !self.turn.decision.answers.is_empty()
        };
        self.turn.reply_to.as_ref().filter(answers_one)
    }

    pub(super) fn names(&self) -> Names {
        let everyone = self.summary.active_participants.iter().chain(self.lines.iter().map(|line| &line.sender));
        let others = everyone.filter(|one| one.name != self.you.name).map(|one| one.name.clone());
        Names { own: self.you.name.clone(), others: others.collect() }
    }

    fn instructions(&self, usual_persona: Option<&str>, language: Language) -> String {
        let mut parts = vec![self.briefing.to_owned()];
        parts.extend(self.persona.or(usual_persona).map(str::to_owned));
        parts.push(text!("adapter-manner").in_language(language));
        let others = self.summary.active_participants.iter().filter(|one| one.id != self.you.id);
        let others: Vec<_> = others.map(|one| one.name.as_str()).collect();
        if !others.is_empty() {
            parts.push(text!("adapter-also-here", names = others.join(", ")).in_language(language));
        }
        if let Some(topic) = &self.summary.current_topic {
            parts.push(text!("adapter-topic", topic).in_language(language));
        }
        parts.join("\n")
    }
}
