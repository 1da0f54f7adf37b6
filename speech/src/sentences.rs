//! Sentences by Unicode's rules, less the breaks that those make in the wrong place.

use stackchan_protocol::Language;
use unicode_segmentation::UnicodeSegmentation;

/// Short forms that a capital or a number follows.
const SHORT_FORMS: [&str; 19] = [
    "mr.", "mrs.", "ms.", "dr.", "prof.", "st.", "mt.", "vs.", "e.g.", "i.e.", "approx.", "ca.", "cf.", "fig.", "ver.",
    "vol.", "u.s.", "u.k.", "tel.",
];
/// The same before a number only, since these can also end a sentence.
const BEFORE_NUMBERS: [&str; 13] =
    ["no.", "jan.", "feb.", "mar.", "apr.", "jun.", "jul.", "aug.", "sep.", "sept.", "oct.", "nov.", "dec."];
const OPENERS: [char; 5] = ['「', '『', '（', '【', '“'];
/// A Japanese voice gets by with so many letters of English.
const FOREIGN_CHARS: usize = 24;

/// None is empty, and a line break always ends one.
pub fn sentences(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for line in text.lines() {
        let mut start = 0;
        for (at, _) in line.split_sentence_bound_indices().skip(1) {
            // The rules leave a bracket that opens the next sentence with this one.
            let end = line[..at].trim_end_matches(OPENERS).len().max(start);
            if is_a_break(&line[start..end], &line[end..]) {
                all.push(line[start..end].trim().to_owned());
                start = end;
            }
        }
        all.extend(Some(line[start..].trim()).filter(|last| !last.is_empty()).map(str::to_owned));
    }
    all
}

/// As [`sentences`], but in Japanese an "OK!" stays with its neighbour, or it would get an English voice.
pub fn sentences_for_one_voice(text: &str) -> Vec<String> {
    let is_japanese = Language::of(text) == Language::Ja;
    let is_stray =
        |piece: &str| is_japanese && Language::of(piece) != Language::Ja && piece.chars().count() <= FOREIGN_CHARS;
    let mut pieces: Vec<String> = Vec::new();
    for sentence in sentences(text) {
        match pieces.last_mut() {
            Some(last) if is_stray(last) || is_stray(&sentence) => *last = format!("{last} {sentence}"),
            _ => pieces.push(sentence),
        }
    }
    pieces
}

/// One text of them, in which [`sentences`] finds them again.
pub fn join(sentences: &[String]) -> String {
    let mut text = String::new();
    for sentence in sentences {
        match text.trim_end_matches(['"', '\'', ')', '”', '」', '』', '）']).chars().next_back() {
            None | Some('。' | '！' | '？') => {}
            Some('.' | '!' | '?') if !sentence.starts_with(char::is_lowercase) => text.push(' '),
            Some(_) => text.push('\n'),
        }
        text.push_str(sentence);
    }
    text
}

fn is_a_break(before: &str, after: &str) -> bool {
    if !before.contains(char::is_alphanumeric) || !after.contains(char::is_alphanumeric) {
        return false;
    }
    let last_word = before.split_whitespace().next_back().unwrap_or_default().trim_start_matches(['(', '"']);
    let is_an_initial =
        last_word.len() == 2 && last_word.starts_with(|c: char| c.is_ascii_uppercase()) && last_word.ends_with('.');
    let last_word = last_word.to_lowercase();
    let is_a_short_form = SHORT_FORMS.contains(&last_word.as_str())
        || (BEFORE_NUMBERS.contains(&last_word.as_str()) && after.starts_with(char::is_numeric));
    let is_in_an_address =
        before.ends_with(|c: char| c.is_ascii_graphic()) && after.starts_with(|c: char| c.is_ascii_graphic());
    let is_quoted_in_japanese =
        before.ends_with(['」', '』', '）']) && after.starts_with(['と', 'っ', 'の', 'が', 'を']);
    !(is_an_initial || is_a_short_form || is_in_an_address || is_quoted_in_japanese)
}
