use crate::{
    Expression, Names, directions::without_directions, emoji::without_emoji, labels::Label, markdown::without_markdown,
    reasoning::answer_in,
};

const QUOTES: [(char, char); 4] = [('「', '」'), ('『', '』'), ('"', '"'), ('“', '”')];

/// A text's own words, and what the rest of it meant.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Utterance {
    /// Plain lines, none of them empty.
    pub text: String,
    /// From its emoji and stage directions.
    pub expression: Expression,
    /// It ends where the writer began another speaker's line.
    pub speaks_for_another: bool,
}

impl Utterance {
    /// Takes out reasoning, markup, stage directions, emoji, and the speaker's name in front.
    pub fn of(written: &str, names: &Names) -> Self {
        let mut utterance = Self::default();
        let mut lines = Vec::new();
        for line in without_markdown(&answer_in(written).text).lines() {
            let mut expression = utterance.expression;
            let line = without_emoji(&without_directions(line, &mut expression), &mut expression);
            let Label::Own(line) = names.label_of(line.trim()) else {
                utterance.speaks_for_another = true;
                break;
            };
            utterance.expression = expression;
            let line = unquoted(line.trim_start_matches(['・', '•'])).trim();
            if !line.is_empty() {
                lines.push(line.to_owned());
            }
        }
        utterance.text = lines.join("\n");
        utterance
    }
}

/// Without quotes around all of it. The last may not have been written yet.
fn unquoted(line: &str) -> &str {
    let inside = QUOTES.into_iter().find_map(|(open, close)| {
        let rest = line.strip_prefix(open)?;
        Some(rest.strip_suffix(close).unwrap_or(rest)).filter(|inside| !inside.contains([open, close]))
    });
    inside.unwrap_or(line)
}
