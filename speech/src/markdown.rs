//! Markdown as plain lines.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::formulas::without_latex;

/// Characters of private use that stand around an emphasis, which may yet turn out to be a stage direction.
pub(crate) const EMPHASIS: (char, char) = ('\u{e000}', '\u{e001}');
const TAGS: [&str; 24] = [
    "a", "b", "i", "u", "s", "p", "br", "em", "strong", "span", "div", "ul", "ol", "li", "code", "sub", "sup", "font",
    "img", "speak", "break", "answer", "response", "output",
];

#[derive(Default)]
struct Writer {
    plain: String,
    /// How many of the open elements have no sound.
    hidden: u32,
    is_in_fence: bool,
    /// The number of the list that has just begun.
    number: Option<u64>,
}

pub(crate) fn without_markdown(text: &str) -> String {
    let text = without_latex(&text.replace([EMPHASIS.0, EMPHASIS.1], ""));
    let mut writer = Writer::default();
    for (event, range) in
        Parser::new_ext(&text, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES).into_offset_iter()
    {
        writer.take(event, &text[..range.start], &text[range]);
    }
    // Next to Japanese brackets, the rules of Markdown leave a strong emphasis unread.
    writer.plain.replace("**", "")
}

/// The text up to the first markup of its last line that has been opened and not yet closed.
pub(crate) fn settled(text: &str) -> &str {
    // The rest of a run of these may be still to come.
    let text = text.trim_end_matches(['*', '~', '`']);
    let start = text.rfind('\n').map_or(0, |at| at + 1);
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut previous = ' ';
    for (at, c) in text[start..].char_indices().map(|(at, c)| (start + at, c)) {
        let is_in_a_run = c == previous && matches!(c, '*' | '`' | '~');
        let stands_alone = previous == ' ' && text[at + c.len_utf8()..].starts_with(' ');
        let closer = match c {
            '(' => Some(')'),
            '（' => Some('）'),
            '[' => Some(']'),
            '<' if !stands_alone => Some('>'),
            '*' | '`' | '＊' if !stands_alone && !previous.is_ascii_alphanumeric() => Some(c),
            '~' if text[at..].starts_with("~~") => Some(c),
            _ => None,
        };
        if !is_in_a_run && open.pop_if(|(_, awaited)| *awaited == c).is_none() {
            open.extend(closer.map(|closer| (at, closer)));
        }
        previous = c;
    }
    &text[..open.first().map_or(text.len(), |(at, _)| *at)]
}

impl Writer {
    /// `source` is what the event was made of, and `before` all that stands before that.
    fn take(&mut self, event: Event, before: &str, source: &str) {
        // A single tilde is a drawn-out vowel, or a range.
        let is_struck = source.starts_with("~~");
        // Asterisks inside a word are arithmetic.
        let is_in_a_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                self.is_in_fence = !is_one_plain_line(&language, source);
            }
            Event::End(TagEnd::CodeBlock) => self.is_in_fence = false,
            Event::Start(Tag::Image { .. }) => self.hidden += 1,
            Event::End(TagEnd::Image) => self.hidden -= 1,
            Event::Start(Tag::Strikethrough) if is_struck => self.hidden += 1,
            Event::End(TagEnd::Strikethrough) if is_struck => self.hidden -= 1,
            _ if self.hidden > 0 || self.is_in_fence => {}
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => self.plain.push('~'),
            Event::Start(Tag::Emphasis) => self.plain.push(if is_in_a_word { '*' } else { EMPHASIS.0 }),
            Event::End(TagEnd::Emphasis) => self.plain.push(if is_in_a_word { '*' } else { EMPHASIS.1 }),
            Event::Start(Tag::List(number)) => {
                self.number = number;
                self.plain.push('\n');
            }
            // An answer such as "20. That is all." only looks like a list.
            Event::Start(Tag::Item) => {
                if let Some(number) = self.number.take()
                    && (number != 1 || !source.contains(char::is_alphabetic))
                {
                    self.plain.push_str(&format!("{number}. "));
                }
            }
            Event::Text(words) | Event::Code(words) => self.plain.push_str(&words),
            Event::InlineHtml(html) | Event::Html(html) => self.plain.push_str(&without_tags(&html)),
            Event::End(TagEnd::TableCell) => self.plain.push_str(", "),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                self.plain.truncate(self.plain.trim_end_matches([',', ' ']).len());
                self.plain.push('\n');
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => {
                self.plain.push('\n');
            }
            _ => {}
        }
    }
}

/// Such as a password. Any other fence holds code, which nobody can follow by ear.
fn is_one_plain_line(language: &str, fence: &str) -> bool {
    ["", "text", "plaintext"].contains(&language) && fence.lines().count() == 3 && fence.trim_end().ends_with("```")
}

/// Other words between a less-than and a greater-than stay, in square brackets if they may be a face's name.
fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once('>').unwrap_or((piece, ""));
        let name = inside.split([' ', '/']).next().unwrap_or_default().to_lowercase();
        if name == "br" {
            plain.push('\n');
        } else if inside.contains(['=', '/', '!']) || TAGS.contains(&inside.to_lowercase().as_str()) {
            // It is markup.
        } else if inside.contains(' ') {
            plain.push_str(&format!("<{inside}>"));
        } else {
            plain.push_str(&format!("[{inside}]"));
        }
        plain.push_str(after);
    }
    plain
}
