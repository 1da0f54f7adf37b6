//! Reading words as phones and Japanese keyboards really give them.

use crate::language::Folded;
/// What a phone or a habit adds at the end of a command.
pub(super) const FULL_STOPS: [char; 8] = ['.', '。', '．', '!', '！', '?', '？', '、'];

/// What follows `folded` at the start of `text`, whatever the width, kana or case that it was typed in.
pub(super) fn after<'a>(text: &'a str, folded: &str) -> Option<&'a str> {
    // Half-width kana take two characters for one, and a phone may slip in invisible ones.
    let ends = text.char_indices().map(|(start, c)| start + c.len_utf8()).take(2 * folded.chars().count() + 2);
    let end = ends.filter(|end| Folded::new(&text[..*end]).into_text() == folded).last()?;
    let is_latin = |c: char| Folded::new(&c.to_string()).into_text().starts_with(|c: char| c.is_ascii_alphanumeric());
    (!(folded.ends_with(is_latin) && text[end..].starts_with(is_latin))).then_some(&text[end..])
}

/// A name without the marks around it.
pub(super) fn bare(name: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || FULL_STOPS.contains(&c) || "@＠:：,\"'“”‘’「」『』".contains(c);
    name.trim_matches(is_mark)
}

pub(super) fn unquoted(text: &str) -> &str {
    let inside = |(open, close): (char, char)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains([open, close]))
    };
    [('"', '"'), ('“', '”'), ('「', '」')].into_iter().find_map(inside).unwrap_or(text)
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}
