//! What a latecomer is told of the talk: who has spoken, the topics, and people's questions with their answers.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, EventKey, ParticipantKind, ParticipantRef, Text, shorten, text};

use crate::bounded::push_bounded;

const MOST_SPEAKERS: usize = 12;
const MOST_TOPICS: usize = 8;
const MOST_QUESTIONS: usize = 5;
const LAST_LINES: usize = 3;
const QUOTE_CHARS: usize = 160;

#[derive(Debug, Default)]
pub(crate) struct Digest {
    lines: u64,
    /// Each with their count of lines. The one heard longest ago comes first.
    speakers: VecDeque<(ParticipantRef, u64)>,
    topics: VecDeque<String>,
    questions: VecDeque<(Quote, Option<Quote>)>,
    last: VecDeque<Quote>,
}

#[derive(Debug, Clone)]
struct Quote {
    key: EventKey,
    name: String,
    words: String,
}

impl Digest {
    /// For a line that the public may see.
    pub(crate) fn hear(&mut self, line: &ConversationEvent) {
        if line.sender.kind == ParticipantKind::Host {
            return;
        }
        self.lines += 1;
        let known = self.speakers.iter().position(|(speaker, _)| *speaker == line.sender);
        let count = known.and_then(|place| self.speakers.remove(place)).map_or(0, |(_, count)| count);
        push_bounded(&mut self.speakers, (line.sender.clone(), count + 1), MOST_SPEAKERS);
        let quote = Quote::of(line);
        if line.sender.kind == ParticipantKind::Person {
            push_bounded(&mut self.questions, (quote.clone(), None), MOST_QUESTIONS);
        }
        for (_, answer) in self.questions.iter_mut().filter(|(asked, _)| line.answers.contains(&asked.key.event_id)) {
            answer.get_or_insert_with(|| quote.clone());
        }
        push_bounded(&mut self.last, quote, LAST_LINES);
    }

    pub(crate) fn note_topic(&mut self, topic: Option<&String>) {
        if let Some(topic) = topic.filter(|topic| self.topics.back() != Some(topic)) {
            push_bounded(&mut self.topics, topic.clone(), MOST_TOPICS);
        }
    }

    pub(crate) fn correct(&mut self, line: &ConversationEvent) {
        let quotes = self.questions.iter_mut().map(|(asked, _)| asked).chain(&mut self.last);
        quotes.filter(|quote| quote.key == line.key()).for_each(|quote| *quote = Quote::of(line));
    }

    pub(crate) fn forget_line(&mut self, key: &EventKey) {
        self.last.retain(|quote| quote.key != *key);
        self.questions.retain(|(asked, _)| asked.key != *key);
        for (_, answer) in &mut self.questions {
            answer.take_if(|answer| answer.key == *key);
        }
    }

    pub(crate) fn forget_topic(&mut self, topic: &str) {
        self.topics.retain(|known| known != topic);
    }

    pub(crate) fn tell(&self) -> Vec<Text> {
        if self.lines == 0 {
            return vec![text!("answer-summary-nothing")];
        }
        let speakers = self.speakers.iter().map(|(speaker, count)| format!("{} ({count})", speaker.name));
        let speakers = Vec::from_iter(speakers).join(", ");
        let mut told = vec![text!("answer-summary-speakers", speakers, count = self.lines)];
        if !self.topics.is_empty() {
            told.push(text!("answer-summary-topics", topics = Vec::from(self.topics.clone()).join(" → ")));
        }
        if !self.questions.is_empty() {
            told.push(text!("answer-summary-questions"));
        }
        for (asked, answer) in &self.questions {
            told.push(asked.tell("・"));
            told.extend(answer.iter().map(|answer| answer.tell("　↳ ")));
        }
        told.push(text!("answer-summary-last"));
        told.extend(self.last.iter().map(|quote| quote.tell("・")));
        told
    }
}

impl Quote {
    fn of(line: &ConversationEvent) -> Self {
        let words = shorten(line.text().unwrap_or_default(), QUOTE_CHARS).replace(char::is_control, " ");
        Self { key: line.key(), name: line.sender.name.clone(), words }
    }

    fn tell(&self, mark: &str) -> Text {
        Text::verbatim(format!("{mark}{}: {}", self.name, self.words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::line;

    #[test]
    fn a_question_keeps_its_answer_after_the_talk_has_moved_on_and_loses_what_is_deleted() {
        let mut digest = Digest::default();
        let told = |digest: &Digest| Vec::from_iter(digest.tell().iter().map(Text::in_english)).join("\n");
        let mut answer = line("a", "at ten");
        answer.answers.push(line("@p", "when").event_id);
        digest.hear(&line("@p", "when"));
        digest.hear(&answer);
        for topic in ["tea", "tea", "cake"] {
            digest.note_topic(Some(&topic.to_owned()));
            digest.hear(&line("a", topic));
        }
        let expected =
            "In the last 5 lines: @p (1), a (4)\nTopics: tea → cake\nPeople said:\n・@p: when\n　↳ a: at ten\n";
        assert_eq!(told(&digest), format!("{expected}The last lines:\n・a: tea\n・a: tea\n・a: cake"));
        digest.forget_line(&answer.key());
        digest.forget_topic("tea");
        assert!(!told(&digest).contains("at ten") && told(&digest).contains("Topics: cake"));
    }
}
