//! Web addresses and Matrix ids, which are for the eye.

use linkify::{LinkFinder, LinkKind};
use stackchan_protocol::{Language, MatrixId, text};

/// With a word for each address, and a name for each id. `name_of` gives the name for a Matrix user's id.
pub fn without_addresses(text: &str, name_of: &dyn Fn(&str) -> Option<String>) -> String {
    MatrixId::replace_in(&without_urls(text), |id| {
        id.localpart().map_or(String::new(), |name| name_of(id.text).unwrap_or_else(|| name.to_owned()))
    })
}

/// A word stands in for each, so that the sentence holds. A line of nothing else is not said.
fn without_urls(text: &str) -> String {
    let word = text!("host-a-link").in_language(Language::of(text));
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    let mut said = String::new();
    let mut has_words = false;
    let mut has_urls = false;
    // Japanese runs on after an address with no space, so only stretches of ASCII are searched.
    for stretch in text.split_inclusive(|c: char| !c.is_ascii()) {
        let (ascii, rest) = stretch.split_at(stretch.trim_end_matches(|c: char| !c.is_ascii()).len());
        for span in finder.spans(ascii) {
            let piece = span.as_str();
            let is_url = span.kind().is_some() && (piece.contains('/') || piece.starts_with("www."));
            has_urls |= is_url;
            has_words |= !is_url && piece.contains(char::is_alphanumeric);
            said.push_str(if is_url { &word } else { piece });
        }
        has_words |= rest.contains(char::is_alphanumeric);
        said.push_str(rest);
    }
    if has_urls && !has_words { String::new() } else { said }
}
