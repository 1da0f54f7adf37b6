//! A ghost that needs no model and no network: it introduces itself, and passes topics around.

use rand::seq::IndexedRandom;
use stackchan_protocol::{
    Act, ConversationEvent, Emotion, Language, ParticipantId, ParticipantKind, ParticipantRef, Turn,
};

use crate::{
    reply::Reply,
    script::{CALLING, INTRODUCTIONS, PASSING_ON, Phrase, TO_A_QUESTION, TO_A_REMARK, TOPICS},
};

pub(crate) struct ScriptedGhost {
    id: ParticipantId,
    name: String,
    language: Language,
    is_introduced: bool,
    /// The other agents, the one that has been silent longest first.
    others: Vec<ParticipantRef>,
    /// The topic, and how many answers it has had. Every scripted ghost follows it by ear.
    topic: Option<(usize, usize)>,
}

impl ScriptedGhost {
    pub(crate) fn new(id: ParticipantId, name: String, language: Language) -> Self {
        Self { id, name, language, is_introduced: false, others: Vec::new(), topic: None }
    }

    pub(crate) fn go_by(&mut self, name: String, language: Language) {
        self.name = name;
        self.language = language;
    }

    pub(crate) fn see(&mut self, present: &[ParticipantRef]) {
        self.others.retain(|other| present.contains(other));
        let newcomers = present.iter().filter(|agent| agent.id != self.id && !self.others.contains(agent));
        self.others.splice(0..0, newcomers.cloned().collect::<Vec<_>>());
    }

    pub(crate) fn hear(&mut self, event: &ConversationEvent) {
        if event.history {
            return;
        }
        let Some(text) = event.spoken_text() else { return };
        if let Some(place) = self.others.iter().position(|other| other.id == event.sender.id) {
            self.others[place..].rotate_left(1);
        }
        self.follow(text);
    }

    /// Its own line has been released.
    pub(crate) fn said(&mut self, text: &str) {
        self.is_introduced |= INTRODUCTIONS.iter().any(|phrase| phrase.say(self.language, &self.name) == text);
        self.follow(text);
    }

    pub(crate) fn reply(&self, turn: &Turn) -> Reply {
        let person = turn.reply_to.as_ref().filter(|line| line.sender.kind == ParticipantKind::Person);
        if let Some(line) = person {
            return answer_person(line);
        }
        if !self.is_introduced {
            return say(any(&INTRODUCTIONS).say(self.language, &self.name), None, Emotion::Happy);
        }
        let next = self.others.first();
        let answer = self.topic.and_then(|(topic, given)| Some((*TOPICS[topic].answers.get(given)?, given)));
        match (answer, next) {
            (Some((answer, 0)), Some(next)) => {
                let text = answer.say(self.language, "") + &any(&PASSING_ON).say(self.language, &next.name);
                say(text, Some(next), Emotion::Happy)
            }
            (Some((answer, _)), _) => say(answer.say(self.language, ""), None, Emotion::Neutral),
            (None, _) => {
                let topic = &TOPICS[self.topic.map_or(0, |(topic, _)| (topic + 1) % TOPICS.len())];
                let calling = next.map(|next| CALLING.say(self.language, &next.name)).unwrap_or_default();
                let text = calling + &topic.question.say(self.language, "");
                Reply { act: Act::Handoff, ..say(text, next, Emotion::Doubt) }
            }
        }
    }

    fn follow(&mut self, text: &str) {
        for (index, topic) in TOPICS.iter().enumerate() {
            let answers_given = topic.answers.iter().position(|answer| answer.is_in(text)).map(|place| place + 1);
            if let Some(given) = answers_given.or(topic.question.is_in(text).then_some(0)) {
                self.topic = Some((index, given));
            }
        }
    }
}

fn say(text: String, to: Option<&ParticipantRef>, emotion: Emotion) -> Reply {
    Reply { emotion, ..Reply::saying(text, to.map(|to| to.id.to_string())) }
}

/// Answers in the language that the person used.
fn answer_person(line: &ConversationEvent) -> Reply {
    let text = line.text().unwrap_or_default();
    let (phrases, emotion) =
        if text.contains(['?', '？']) { (&TO_A_QUESTION, Emotion::Doubt) } else { (&TO_A_REMARK, Emotion::Happy) };
    say(any(phrases).say(Language::of(text), &line.sender.name), Some(&line.sender), emotion)
}

fn any(phrases: &[Phrase]) -> Phrase {
    *phrases.choose(&mut rand::rng()).expect("no list of phrases is empty")
}
