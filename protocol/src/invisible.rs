use std::{borrow::Cow, fmt::Write};

/// Whether a character cannot be seen, and yet moves the cursor, breaks the line or turns the text around.
pub fn is_layout_control(character: char) -> bool {
    let turns_text =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}');
    character.is_control() || turns_text || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fff9}'..='\u{fffb}')
}

/// Writes each such character, but for a line feed and a tab, as `\u202e`. In JSON that is still the same text.
pub fn escape_layout_controls(text: &str) -> Cow<'_, str> {
    let is_escaped = |character: char| is_layout_control(character) && !matches!(character, '\n' | '\t');
    if !text.contains(is_escaped) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_escaped(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_turns_or_breaks_a_line_is_shown_and_json_keeps_its_meaning() {
        let text = "a\u{202e}b\u{2066}c\u{2028}d\u{9b}e 👩‍🔧 が\n";
        assert_eq!(escape_layout_controls(text), "a\\u202eb\\u2066c\\u2028d\\u009be 👩‍🔧 が\n");
        let json = serde_json::to_string(text).unwrap();
        assert_eq!(serde_json::from_str::<String>(&escape_layout_controls(&json)).unwrap(), text);
    }
}
