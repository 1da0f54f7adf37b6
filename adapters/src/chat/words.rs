//! Finding the line to say in what a model has written.

use stackchan_protocol::{Emotion, shorten};

const MOST_SENTENCES: usize = 3;
/// About 15 s of speech in either language, since kana take three bytes and three times as long.
const MOST_BYTES: usize = 270;

#[derive(Default)]
pub(super) struct Names {
    pub(super) own: String,
    pub(super) others: std::collections::BTreeSet<String>,
}

/// Whether the rest of the answer would not be said anyway.
pub(super) fn is_enough(answer: &str, names: &Names) -> bool {
    let (own, has_gone_on) = own_part(answer, names);
    has_gone_on || own.len() > MOST_BYTES * 2 || sentence_ends(&own).count() > MOST_SENTENCES
}

pub(super) fn spoken(answer: &str, names: &Names) -> (String, Emotion) {
    let mut text = own_part(answer, names).0;
    let mut emotion = None;
    for face in [Emotion::Happy, Emotion::Sad, Emotion::Angry, Emotion::Sleepy, Emotion::Doubt, Emotion::Neutral] {
        let tag = format!("[{face:?}]").to_lowercase();
        while let Some(at) = text.to_ascii_lowercase().find(&tag) {
            text.replace_range(at..at + tag.len(), "");
            emotion.get_or_insert(face);
        }
    }
    let text = without_asides(text);
    let text = without_label(text.trim(), &names.own).unwrap_or(text.trim());
    let unquoted = [('「', '」'), ('"', '"')].into_iter().find_map(|(open, close)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains([open, close]))
    });
    let text = unquoted.unwrap_or(text);
    let ends: Vec<_> = sentence_ends(text).take(MOST_SENTENCES).take_while(|end| *end <= MOST_BYTES).collect();
    let text = match ends.last() {
        Some(end) if ends.len() == MOST_SENTENCES || text.len() > MOST_BYTES => text[..*end].into(),
        _ => shorten(text, text[..text.floor_char_boundary(MOST_BYTES)].chars().count()),
    };
    (text.trim().to_owned(), emotion.unwrap_or_default())
}

/// Without its reasoning, and up to where it goes on to write others' lines. Also returns whether it does.
fn own_part(answer: &str, names: &Names) -> (String, bool) {
    let answer = answer.rsplit_once("</think>").map_or(answer, |(_, after)| after);
    let answer = answer.split_once("<think>").map_or(answer, |(before, _)| before);
    let mut lines = answer.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let is_own = |line: &&str| names.others.iter().all(|name| without_label(line, name).is_none());
    let own: Vec<_> = std::iter::from_fn(|| lines.next_if(is_own)).collect();
    (own.join(" ").replace(char::is_control, " "), lines.peek().is_some())
}

/// Stage directions, such as "(laughs)".
fn without_asides(mut text: String) -> String {
    for (open, close) in [('[', ']'), ('(', ')'), ('（', '）')] {
        while let Some(start) = text.find(open)
            && let Some(length) = text[start..].find(close)
        {
            text.replace_range(text[..start].trim_end().len()..start + length + close.len_utf8(), "");
        }
    }
    text
}

fn without_label<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    Some(line.strip_prefix(name)?.strip_prefix([':', '：'])?.trim_start())
}

fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['。', '！', '？', '.', '!', '?']).filter_map(|(at, mark)| {
        let next = text[at + mark.len()..].chars().next();
        let goes_on =
            |next: char| if mark.is_ascii() { next.is_ascii_graphic() } else { "。！？」』）".contains(next) };
        (!next.is_some_and(goes_on)).then_some(at + mark.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_short_line_is_said() {
        let names = Names { own: "みどり".to_owned(), others: ["Ao".to_owned()].into() };
        let endless = "word ".repeat(200);
        let cases = [
            (
                "<think>Hm. So. Well. Yes.</think>\n[Happy] みどり：「こんにちは！」",
                "こんにちは！",
                Emotion::Happy,
                false,
            ),
            ("It is 3.5 km. [sad]\n\nAo: Is it?", "It is 3.5 km.", Emotion::Sad, true),
            ("一。二！？三。四。五", "一。二！？三。", Emotion::Neutral, true),
            ("[Laughs] Well (pause), yes（笑）", "Well, yes", Emotion::Neutral, false),
            ("Yes. And no", "Yes. And no", Emotion::Neutral, false),
            (&format!("Well. {endless}"), "Well.", Emotion::Neutral, true),
            ("<think>One. Two. Three. Four.", "", Emotion::Neutral, false),
        ];
        for (answer, line, emotion, enough) in cases {
            assert_eq!(
                (spoken(answer, &names), is_enough(answer, &names)),
                ((line.to_owned(), emotion), enough),
                "{answer}"
            );
        }
        assert!(spoken(&endless, &names).0.len() < 280);
    }

    #[test]
    fn fuzz_answers() {
        let names = Names { own: "みどり".to_owned(), others: ["Ao".to_owned()].into() };
        crate::fuzz::with_text(
            &["<think>a</think>[Happy] みどり：「はい（笑）。」 It is 3.5 km!\nAo: no"],
            |answer| {
                let (line, _) = spoken(answer, &names);
                assert!(line.len() < 280 && !line.contains(char::is_control));
                is_enough(answer, &names)
            },
        );
    }
}
