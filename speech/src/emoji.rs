//! Emoji, which a voice would read by their names.

use icu_properties::{CodePointSetData, props::ExtendedPictographic};
use stackchan_protocol::{Language, Reaction};

use crate::Expression;

const MEANINGS: [(Reaction, &str); 7] = [
    (Reaction::Happy, "😀😃😄😁😆😊☺🙂😍🥰😘😋😎🤗🤩🥳😂🤣😉😸😺❤💕💖🎉✨👋"),
    (Reaction::Sad, "😢😭😞😔☹🙁😥😿💔🥲🥺"),
    (Reaction::Angry, "😠😡🤬😤💢"),
    (Reaction::Sleepy, "😴😪🥱💤"),
    (Reaction::Doubt, "🤔😕🧐🤨😅😮😲😳❓🤷"),
    (Reaction::Nod, "👍👌🙆🙇"),
    (Reaction::Shake, "👎🙅"),
];
/// Those that stand for a word wherever they are, in Japanese and in English.
const WORDS: [(&str, &str, &str); 3] = [("❌❎🚫⛔", "バツ", " no "), ("⭕", "マル", " yes "), ("🔟", "10", " 10 ")];
/// Those that do so in front of another word, as in "the 🔴 button".
const WORDS_IN_FRONT: [(char, &str); 5] =
    [('❤', "love"), ('🔴', "red"), ('🟢', "green"), ('🔵', "blue"), ('🟡', "yellow")];
const EMOTICONS: [(&str, Reaction); 6] = [
    (":)", Reaction::Happy),
    (":-)", Reaction::Happy),
    (";)", Reaction::Happy),
    (":D", Reaction::Happy),
    (":(", Reaction::Sad),
    (":-(", Reaction::Sad),
];

/// Also leaves one space between words.
pub(crate) fn without_emoji(line: &str, expression: &mut Expression) -> String {
    let mut said = String::new();
    for (at, c) in line.char_indices() {
        if let Some(word) = word_for(c, line, &line[at + c.len_utf8()..]) {
            said.push_str(word);
            continue;
        }
        match c {
            '‼' => said.push('!'),
            '⁉' => said.push_str("!?"),
            // Selectors, joiners, keycaps, tags, skin tones and flags.
            '\u{fe0e}' | '\u{fe0f}' | '\u{200d}' | '\u{20e3}' | '\u{e0020}'..='\u{e007f}' | '🏻'..='🏿' | '🇦'..='🇿' =>
                {}
            _ if is_a_picture(c) => {
                expression.add(MEANINGS.iter().find(|(_, emoji)| emoji.contains(c)).map(|(reaction, _)| *reaction));
                said.truncate(said.trim_end().len());
                said.push(' ');
            }
            ',' | '.' | '!' | '?' | '。' | '！' | '？' | '、' if !line.is_ascii() => {
                said.truncate(said.trim_end().len());
                said.push(c);
            }
            _ if c.is_control() => said.push(' '),
            _ => said.push(c),
        }
    }
    let mut words = Vec::new();
    for word in said.split(' ').filter(|word| !word.is_empty()) {
        match EMOTICONS.iter().find(|(emoticon, _)| *emoticon == word) {
            Some((_, reaction)) => expression.add(Some(*reaction)),
            None if is_a_short_code(word) => {}
            None => words.push(word),
        }
    }
    words.join(" ")
}

fn word_for(emoji: char, line: &str, after: &str) -> Option<&'static str> {
    // A tick is mostly a bullet, but beside a cross it is that one's opposite.
    let emoji = if "✅✔".contains(emoji) && line.contains(|c| WORDS[0].0.contains(c)) { '⭕' } else { emoji };
    if let Some((_, japanese, english)) = WORDS.iter().find(|(all, ..)| all.contains(emoji)) {
        return Some(Language::of(line).pick(japanese, english));
    }
    let (_, word) = WORDS_IN_FRONT.iter().find(|(known, _)| *known == emoji)?;
    let next = after.trim_start_matches('\u{fe0f}').strip_prefix(' ')?;
    next.starts_with(|c: char| c.is_ascii_lowercase()).then_some(word)
}

/// Such as `:smile:`.
fn is_a_short_code(word: &str) -> bool {
    let name = word.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
    name.is_some_and(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'))
}

fn is_a_picture(c: char) -> bool {
    !c.is_ascii() && ("♪♫☆★♡".contains(c) || CodePointSetData::new::<ExtendedPictographic>().contains(c))
}
