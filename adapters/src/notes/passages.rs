//! Cutting notes where their writer has: at headings, paragraphs, items and rows.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use stackchan_protocol::shorten;
use stackchan_speech::sentences;

use super::Passage;

/// Three of them leave a small model room for the talk.
const MOST_BYTES: usize = 450;
const HEADING_CHARS: usize = 80;

pub(super) fn split(source: &str, text: &str) -> Vec<Passage> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut passages = Vec::new();
    let mut headings: Vec<(HeadingLevel, String)> = Vec::new();
    let mut read_to = 0;
    for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
        if range.start < read_to {
            continue;
        }
        read_to = range.end;
        let block = &text[range];
        let pieces = match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let title = block.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
                headings.retain(|(above, _)| *above < level);
                headings.push((level, shorten(title, HEADING_CHARS).into_owned()));
                // One that nothing follows may be a fact itself, such as a price.
                let stands_alone = text[read_to..].trim_start().chars().next().is_none_or(|next| next == '#');
                if stands_alone && (title.contains(char::is_numeric) || title.chars().count() > HEADING_CHARS) {
                    packed("", title.lines())
                } else {
                    Vec::new()
                }
            }
            Event::Start(Tag::Table(_)) => {
                packed(&shorten(block.lines().next().unwrap_or_default(), MOST_BYTES), block.lines().skip(2))
            }
            Event::Rule => Vec::new(),
            _ => packed("", block.lines()),
        };
        let heading = headings.iter().map(|(_, title)| title.as_str()).collect::<Vec<_>>().join(" > ");
        passages.extend(pieces.into_iter().map(|text| Passage {
            source: source.to_owned(),
            heading: heading.clone(),
            text,
        }));
    }
    passages
}

/// As many lines together as fit, each time under `head`.
fn packed<'a>(head: &str, lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for part in lines.map(str::trim).filter(|line| !line.is_empty()).flat_map(parts_of) {
        match pieces.last_mut() {
            Some(last) if last.len() - head.len() + part.len() <= MOST_BYTES => *last = format!("{last}\n{part}"),
            _ if head.is_empty() => pieces.push(part),
            _ => pieces.push(format!("{head}\n{part}")),
        }
    }
    pieces
}

fn parts_of(line: &str) -> Vec<String> {
    if line.len() <= MOST_BYTES {
        return vec![line.to_owned()];
    }
    let mut parts = Vec::new();
    for sentence in sentences(line) {
        let mut rest = sentence.as_str();
        while !rest.is_empty() {
            let (part, after) = rest.split_at(rest.floor_char_boundary(MOST_BYTES));
            parts.push(part.to_owned());
            rest = after;
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_piece_of_a_table_has_its_head_and_no_word_is_lost() {
        let rows: String = (0..60).map(|number| format!("| cake {number} | {number} yen |\r\n")).collect();
        let text = format!(
            "\u{feff}# Café\r\n## Menu\r\n| Item | Price |\r\n|--|--|\r\n{rows}\r\n## Story\r\n{}\r\n## Tea: 300 yen",
            "あ".repeat(400)
        );
        let passages = split("menu.md", &text);
        let of = |heading: &str| {
            Vec::from_iter(passages.iter().filter(|it| it.heading == heading).map(|it| it.text.as_str()))
        };
        assert!(
            of("Café > Menu").len() > 1
                && of("Café > Menu").iter().all(|text| text.starts_with("| Item | Price |\n| cake"))
        );
        assert_eq!(of("Café > Menu").concat().matches("yen").count(), 60);
        assert_eq!(of("Café > Story").concat(), "あ".repeat(400));
        assert_eq!(passages.last().unwrap().text, "Tea: 300 yen");
    }
}
