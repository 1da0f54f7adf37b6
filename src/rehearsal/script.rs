//! What a rehearsal plays.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use stackchan_conversation::fold;
use stackchan_protocol::{Charter, Language};

use crate::{charter_file, text_file, words::words};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Script {
    /// Left out, an open conversation.
    charter: Option<PathBuf>,
    language: Option<Language>,
    pub(super) robots: Vec<Robot>,
    #[serde(default)]
    pub(super) notes: String,
    /// Lines among the robots, before the first visitor comes.
    #[serde(default)]
    pub(super) small_talk: u64,
    pub(super) questions: Vec<Question>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Robot {
    pub(super) name: String,
    pub(super) persona: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    pub(super) ask: String,
    pub(super) visitor: Option<String>,
    /// A right answer holds one of these.
    #[serde(default)]
    pub(super) expect: Vec<String>,
}

pub(super) fn example(language: Language) -> &'static str {
    language.pick(include_str!("booth.ja.yml"), include_str!("booth.en.yml"))
}

impl Script {
    pub(super) fn read(file: Option<&Path>) -> Result<Self> {
        let Some(file) = file else { return Ok(text_file::parse_yaml(example(crate::words::language()))?) };
        let text = text_file::tidy(&text_file::read(file)?);
        let mut script: Self = text_file::parse_yaml(&text).map_err(|why| match text_file::look_alike(&text) {
            Some((line, what)) => {
                anyhow!(words!("cli-config-see-line", problem = format!("{}: {why}", file.display()), line, what))
            }
            None => anyhow!("{}: {why}", file.display()),
        })?;
        ensure!(!script.robots.is_empty(), words!("cli-rehearse-no-robots", file = file.display()));
        script.charter = script.charter.map(|charter| file.with_file_name("").join(charter));
        Ok(script)
    }

    pub(super) fn charter(&self) -> Result<Charter> {
        let mut charter = match &self.charter {
            Some(file) => charter_file::read(file)?,
            None => Charter::open("lobby".parse()?),
        };
        charter.language = self.language.or(charter.language);
        Ok(charter)
    }
}

impl Question {
    /// `None` if it expects nothing in particular.
    pub(super) fn is_answered_by(&self, answer: &str) -> Option<bool> {
        let answer = fold(answer);
        let holds = |fact: &String| {
            let fact = fold(fact);
            // "5" is not in "15".
            let splits_a_number =
                |at: usize| answer[..at].ends_with(char::is_numeric) && answer[at..].starts_with(char::is_numeric);
            answer.match_indices(&fact).any(|(at, _)| !splits_a_number(at) && !splits_a_number(at + fact.len()))
        };
        (!self.expect.is_empty()).then(|| self.expect.iter().any(holds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_s_notes_hold_its_facts_and_a_part_of_a_number_is_none() {
        for language in [Language::En, Language::Ja] {
            let script: Script = text_file::parse_yaml(example(language)).unwrap();
            let unanswered =
                script.questions.iter().filter(|question| question.is_answered_by(&script.notes) == Some(false));
            assert_eq!(unanswered.count(), 1, "one asks for what the notes do not have");
        }
        let question = Question { ask: String::new(), visitor: None, expect: vec!["5".into(), "Five".into()] };
        assert_eq!(
            ["At 15.", "５時まで", "At five."].map(|answer| question.is_answered_by(answer)),
            [Some(false), Some(true), Some(true)]
        );
    }
}
