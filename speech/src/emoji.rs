//! Emoji, which a voice would read by their names.

use icu_properties::{CodePointSetData, props::ExtendedPictographic};
use stackchan_protocol::Reaction;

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
    for c in line.chars() {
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
            None => words.push(word),
        }
    }
    words.join(" ")
}

fn is_a_picture(c: char) -> bool {
    !c.is_ascii() && ("♪♫☆★♡".contains(c) || CodePointSetData::new::<ExtendedPictographic>().contains(c))
}
