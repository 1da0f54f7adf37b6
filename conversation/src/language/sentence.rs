//! Where a sentence ends.

pub(super) const SENTENCE_MARKS: [char; 5] = ['。', '!', '?', '.', '\n'];

/// Up to and including the mark that ends the sentence.
pub(super) fn sentence_from(text: &str) -> &str {
    text.split_inclusive(SENTENCE_MARKS).next().unwrap_or_default()
}
