//! The words of a prompt, which the owner can replace.

use minijinja::{Environment, UndefinedBehavior, value::Serde};
use serde_json::{Value, json};
use stackchan_protocol::{Language, text};

const DIVIDER: &str = "\n---\n";

/// Jinja in two parts, with a line `---` between them: the system's message, and the cue that follows the talk.
#[derive(Debug, Clone)]
pub struct Template {
    system: String,
    cue: String,
}

impl Template {
    /// The text of the usual one.
    pub fn usual_text(language: Language) -> &'static str {
        language.pick(include_str!("prompt.ja.jinja"), include_str!("prompt.en.jinja"))
    }

    /// It is tried with and without everything that a turn can have, so that a mistake shows now and not in a talk.
    pub fn new(text: &str) -> Result<Self, String> {
        let template = Self::split(text).ok_or_else(|| text!("service-template-divider").in_process_language())?;
        let line = json!({"name": "a", "text": "a", "is_own": false});
        let passage = json!({"source": "a", "heading": "a", "text": "a"});
        let everything = json!({"name": "a", "persona": "a", "briefing": "a", "others": ["a"], "summary": "a", "topic": "a",
            "is_new_topic": true, "has_notes": true, "notes": [passage], "notes_fit": true, "question": line, "quoted": line, "has_met": true, "nudge": "repeated"});
        let least = json!({"name": "a", "persona": null, "briefing": "a", "others": [], "summary": null, "topic": null,
            "is_new_topic": false, "has_notes": false, "notes": [], "notes_fit": false, "question": null, "quoted": null, "has_met": false, "nudge": null});
        template.render(&everything).and(template.render(&least)).map(|_| template)
    }

    pub(super) fn usual(language: Language) -> Self {
        Self::split(Self::usual_text(language)).expect("it has a divider")
    }

    /// The system's message, and the cue.
    pub(super) fn render(&self, values: &Value) -> Result<(String, String), String> {
        let mut jinja = Environment::new();
        jinja.set_undefined_behavior(UndefinedBehavior::Strict);
        let render = |source: &str, lines_before: usize| match jinja.render_str(source, Serde(values)) {
            Ok(text) => Ok(without_blank_lines(&text)),
            Err(why) => {
                let line = lines_before + why.line().unwrap_or(1);
                let written = source.lines().nth(line - lines_before - 1).unwrap_or_default().trim();
                let why = why.detail().map_or_else(|| why.kind().to_string(), str::to_owned);
                Err(text!("service-template-mistake", line, written, why).in_process_language())
            }
        };
        Ok((render(&self.system, 0)?, render(&self.cue, self.system.lines().count() + 1)?))
    }

    fn split(text: &str) -> Option<Self> {
        let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        let (system, cue) = text.trim_start_matches('\u{feff}').split_once(DIVIDER)?;
        Some(Self { system: system.to_owned(), cue: cue.to_owned() })
    }
}

/// A line with only a condition on it leaves one. A heading keeps one above it.
fn without_blank_lines(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines.join("\n").replace("\n# ", "\n\n# ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ones_are_sound_however_they_are_saved_and_a_mistake_is_named_by_its_line() {
        for language in [Language::En, Language::Ja] {
            Template::new(&format!("\u{feff}{}", Template::usual_text(language).replace('\n', " \r\n"))).unwrap();
        }
        assert!(Template::new("Be {{ name }}.").unwrap_err().contains("---"));
        assert!(
            Template::new("Be {{ name }}.\n---\nGo,\n{{ nmae }}")
                .unwrap_err()
                .starts_with("line 4 of the template, `{{ nmae }}`:")
        );
        assert!(Template::new("Hi\n---\n{{ question.text }}").unwrap_err().starts_with("line 3"));
    }
}
