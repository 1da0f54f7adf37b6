//! A model's answer, taken down while it is written.

use crate::{
    Expression, Names, Reasoning, Utterance, json, markdown::settled, reasoning::answer_in, sentences, speech_time,
};

/// Gives each sentence once nothing that follows can change it.
pub struct Dictation {
    names: Names,
    most_ms: u64,
    /// What is written may be reasoning until a tag ends it, or the answer ends without one.
    is_wary: bool,
    written: String,
    sentences: Vec<String>,
    expression: Expression,
    reasoning: Reasoning,
    ending: Option<Ending>,
}

/// Why no more sentences come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The answer is whole.
    Whole,
    /// The rest would take too long to say.
    TooLong,
    /// It went on with another speaker's line.
    SpeaksForAnother,
    /// The stream or its tokens ran out.
    BrokenOff,
}

impl Dictation {
    /// Its sentences take at most `most_ms` to say, though the first is always taken.
    pub fn new(names: Names, most_ms: u64) -> Self {
        Self {
            names,
            most_ms,
            is_wary: false,
            written: String::new(),
            sentences: Vec::new(),
            expression: Expression::default(),
            reasoning: Reasoning::None,
            ending: None,
        }
    }

    /// For a model that may reason without marking where that starts. It gives nothing until it can tell.
    pub fn wary(self) -> Self {
        Self { is_wary: true, ..self }
    }

    /// Takes the next piece of the answer.
    pub fn push(&mut self, piece: &str) {
        if self.ending.is_none() {
            self.written.push_str(piece);
            self.read(None);
        }
    }

    /// Nothing more comes. Unless the answer `is_whole`, an unfinished last sentence is left out.
    pub fn finish(&mut self, is_whole: bool) {
        if self.ending.is_none() {
            self.read(Some(if is_whole { Ending::Whole } else { Ending::BrokenOff }));
        }
    }

    /// Those that can be said. They only grow, unless they turn out to have been reasoning.
    pub fn sentences(&self) -> &[String] {
        &self.sentences
    }

    /// What it has asked of the body so far.
    pub fn expression(&self) -> Expression {
        self.expression
    }

    /// What it has shown of reasoning so far.
    pub fn reasoning(&self) -> Reasoning {
        self.reasoning
    }

    /// `None` while it takes more.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn read(&mut self, ending: Option<Ending>) {
        let mut answer = answer_in(&self.written);
        if answer.reasoning == Reasoning::Unmarked && self.reasoning != Reasoning::Unmarked {
            self.sentences.clear();
        }
        self.reasoning = answer.reasoning;
        let mut ending = if answer.is_over { Some(Ending::Whole) } else { ending };
        if self.is_wary && self.reasoning == Reasoning::None && ending.is_none() {
            return;
        }
        if json::is_an_object(&answer.text) {
            answer.text = json::unwrapped(&answer.text);
        }
        let text = if ending == Some(Ending::Whole) { &answer.text } else { settled(&answer.text) };
        let utterance = Utterance::of(text, &self.names);
        if utterance.speaks_for_another {
            ending = Some(Ending::SpeaksForAnother);
        }
        self.expression = utterance.expression;
        let mut found = sentences(&utterance.text);
        found.retain(|sentence| sentence.contains(char::is_alphanumeric));
        match ending {
            None => ending = self.hold_back_the_last(&mut found),
            Some(Ending::BrokenOff) => drop(found.pop_if(|last| !last.ends_with(['.', '!', '?', '。', '！', '？']))),
            Some(_) => {}
        }
        self.ending = ending;
        self.take(found);
    }

    fn hold_back_the_last(&self, found: &mut Vec<String>) -> Option<Ending> {
        let last = found.pop()?;
        if found.is_empty() && speech_time(&last) > 2 * self.most_ms {
            // It may never end, so it is cut at a comma or a space.
            let end = last.rfind([',', '、']).filter(|at| *at > last.len() / 2).or(last.rfind(' '));
            found.push(last[..end.unwrap_or(last.len())].to_owned());
            return Some(Ending::TooLong);
        }
        if speech_time(&last) > self.most_ms && !found.is_empty() {
            return Some(Ending::TooLong);
        }
        // Only a letter shows that a full stop has ended a sentence: "10 a.m. 5 days a week".
        if !last.contains(char::is_alphabetic) {
            found.pop();
        }
        None
    }

    fn take(&mut self, found: Vec<String>) {
        for sentence in found.into_iter().skip(self.sentences.len()) {
            let so_far: u64 = self.sentences.iter().map(|said| speech_time(said)).sum();
            if so_far > 0 && so_far + speech_time(&sentence) > self.most_ms {
                self.ending = Some(Ending::TooLong);
                return;
            }
            self.sentences.push(sentence);
        }
    }
}
