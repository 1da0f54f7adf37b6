//! What the owner has written down for a robot to know, and finding the part of it that a question is about.

mod passages;
mod terms;

use std::sync::Arc;

use bm25::{Document, SearchEngine, SearchEngineBuilder};
use serde::Serialize;

use self::terms::Terms;

const MOST_PASSAGES: usize = 3;
/// Of the best score. A passage below it would only distract.
const LEAST_SHARE: f32 = 0.5;
/// Notes this short are given whole when no word matches, since a model also knows other words for things.
const SHORT_BYTES: usize = 1500;

/// A text or a Markdown file, ready to be searched.
pub struct Notes {
    passages: Vec<Passage>,
    index: SearchEngine<usize, u32, Terms>,
}

/// A piece of some notes that can stand by itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// Whose notes it is from, or which file.
    pub source: String,
    /// The headings above it.
    pub heading: String,
    /// As it was written.
    pub text: String,
}

impl Notes {
    /// It takes a moment for a long text, so call it where blocking does no harm.
    pub fn new(source: &str, text: &str) -> Self {
        let passages = passages::split(source, text);
        let documents =
            passages.iter().enumerate().map(|(place, it)| Document::new(place, format!("{}\n{}", it.heading, it.text)));
        let index = SearchEngineBuilder::<usize, u32, Terms>::with_tokenizer_and_documents(Terms, documents).build();
        Self { passages, index }
    }

    /// The passages of all these that fit best. `context` is tried if nothing fits the question, as with "And on Sunday?".
    pub(crate) fn look_up(all: &[Arc<Self>], question: &str, context: &str) -> Vec<Passage> {
        let found = Self::search(all, question);
        if !found.is_empty() {
            return found;
        }
        let everything = || all.iter().flat_map(|notes| &notes.passages);
        if everything().map(|passage| passage.text.len()).sum::<usize>() <= SHORT_BYTES {
            return everything().cloned().collect();
        }
        Self::search(all, context)
    }

    /// The same for small talk, which can do without.
    pub(crate) fn search(all: &[Arc<Self>], words: &str) -> Vec<Passage> {
        let query = terms::with_other_words(words);
        let mut found = Vec::new();
        for notes in all {
            found.extend(
                notes
                    .index
                    .search(&query, MOST_PASSAGES)
                    .into_iter()
                    .map(|hit| (hit.score, &notes.passages[hit.document.id])),
            );
        }
        found.sort_by(|one, other| other.0.total_cmp(&one.0).then_with(|| one.1.text.cmp(&other.1.text)));
        let least = found.first().map_or(0.0, |(best, _)| best * LEAST_SHARE);
        found
            .into_iter()
            .take(MOST_PASSAGES)
            .filter(|(score, _)| *score >= least)
            .map(|(_, passage)| passage.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOOTH: &str = "# Booth\n## Hours\nWe open at 10 and close at 17.\n\n## Kit\nIts price is $89.\n\n\
        ## 営業時間\n朝10時から夕方5時まで。\n\n## キット\n価格は8900円。\n\nｻｰﾎﾞは2個ついています。\n";

    #[test]
    fn the_right_passage_of_a_megabyte_is_found_in_either_language_and_nothing_for_a_stranger() {
        let filler = |number| format!("\n## Item {number}\nShelf {number} holds boxes. 棚{number}には箱があります。\n");
        let text: String = [BOOTH.to_owned()].into_iter().chain((0..13_500).map(filler)).collect();
        assert!((900_000..1_100_000).contains(&text.len()), "{}", text.len());
        let notes = [Arc::new(Notes::new("booth.md", &text))];
        let cases = [
            ("When are you closing?", Some("close at 17")),
            ("How much is it?", Some("$89")),
            ("何時まで営業していますか？", Some("夕方5時")),
            ("これはいくらですか", Some("8900円")),
            ("サーボはいくつ？", Some("2個")),
            ("What is on shelf 4711?", Some("Shelf 4711")),
            ("Do you like the rain?", None),
            ("雨はすきですか？", None),
        ];
        for (question, expected) in cases {
            let found = Notes::look_up(&notes, question, "");
            assert_eq!(
                found.first().map(|it| it.text.contains(expected.unwrap_or("?"))),
                expected.map(|_| true),
                "{question}: {found:?}"
            );
        }
    }

    #[test]
    fn short_notes_are_given_whole_when_no_word_fits_and_empty_ones_give_nothing() {
        let notes = [BOOTH, ""].map(|text| Arc::new(Notes::new("booth.md", text)));
        assert_eq!(Notes::look_up(&notes, "Is it dear?", "").len(), 5);
    }
}
