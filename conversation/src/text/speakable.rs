//! What a voice makes of a line. Markup, addresses and raw ids are for the eye.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use stackchan_protocol::{Language, MatrixId, text};

/// `name_of` gives the name for a Matrix user's id.
pub(crate) fn speakable(text: &str, name_of: &dyn Fn(&str) -> Option<String>) -> String {
    let without_addresses = without_urls(&without_markdown(text));
    let said = MatrixId::replace_in(&without_addresses, |id| {
        id.localpart().map_or(String::new(), |name| name_of(id.text).unwrap_or_else(|| name.to_owned()))
    });
    if said == text { said } else { said.split_whitespace().collect::<Vec<_>>().join(" ") }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "most of Markdown has no sound")]
fn without_markdown(text: &str) -> String {
    if !text.contains(['*', '_', '`', '[', '<', '#', '>', '~']) && !text.contains("- ") {
        return text.to_owned();
    }
    // Asterisks inside a word are arithmetic.
    let is_inside_a_word = |start: usize| text[..start].ends_with(|c: char| c.is_ascii_alphanumeric());
    // A single tilde is a drawn-out vowel.
    let is_struck = |start: usize| text[start..].starts_with("~~");
    let mut plain = String::new();
    let mut hidden = 0u32;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image) => hidden -= 1,
            Event::Start(Tag::Strikethrough) if is_struck(range.start) => hidden += 1,
            Event::End(TagEnd::Strikethrough) if is_struck(range.start) => hidden -= 1,
            _ if hidden > 0 => {}
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_inside_a_word(range.start) => {
                plain.push('*');
            }
            Event::Text(words) | Event::Code(words) => plain.push_str(&words),
            // Words between a less-than and a greater-than are no tag.
            Event::InlineHtml(html) if html.contains(' ') && !html.contains(['=', '/']) => plain.push_str(&html),
            Event::Html(html) => plain.push_str(&without_tags(&html)),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => {
                plain.push('\n');
            }
            _ => {}
        }
    }
    // Next to Japanese brackets, the rules of Markdown leave a strong emphasis unread.
    plain.trim().replace("**", "")
}

fn without_tags(html: &str) -> String {
    html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn said(text: &str) -> String {
        speakable(text, &|user| (user == "@_stackchan_tokyo_a:example.org").then(|| "みどり".to_owned()))
    }

    #[test]
    fn markup_addresses_and_ids_are_not_said() {
        let cases = [
            ("**Really** `good`, see [the page](https://example.org/a_b_c)", "Really good, see the page"),
            ("これ見てhttps://example.org/a?b=1どう思う？", "これ見てリンクどう思う？"),
            ("See www.example.org or example.org/x.", "See a link or a link."),
            ("https://example.org/", ""),
            ("これは**「大事」**です", "これは「大事」です"),
            ("# Plan\n- one\n- two\n```sh\nrm x\n```", "Plan one two"),
            ("<p>Hello <b>you</b></p>", "Hello you"),
            ("It is ~~not~~ so", "It is so"),
            ("@_stackchan_tokyo_a:example.orgさん、@bob:localhost:8448, hi", "みどりさん、bob, hi"),
            ("Join #talk:example.org or !abcdef:example.org", "Join talk or"),
            ("about $Rqnc-F-dvnEYJTyHq_iKxU2bZ1CI92-kuZq3a5lr5Zg then", "about then"),
        ];
        cases.iter().for_each(|(written, spoken)| assert_eq!(said(written), *spoken));
    }

    #[test]
    fn ordinary_text_is_left_as_it_is() {
        let texts = [
            "2*3*4 is 24",
            "a<b and c>d",
            "a_b_c <3 (^_^)",
            "It costs $5: cheap!",
            "Node.js at 10:30",
            "#1:first",
            "…",
            "a\nb",
        ];
        texts.iter().for_each(|text| assert_eq!(said(text), *text));
    }
}
