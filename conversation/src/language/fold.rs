//! Text with its differences of width, kana and case taken out.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

#[derive(Debug)]
pub(crate) struct Folded {
    /// In lower case, with katakana as hiragana.
    pub(super) text: String,
    /// With only its width folded. It has the same byte offsets as `text`, so it tells how a match was spelt.
    pub(super) spelt: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Hiragana,
    Katakana,
    Kanji,
    /// Letters and digits of any alphabet that puts spaces between words.
    Latin,
    /// Punctuation, spaces, emoji, and the ends of the text.
    Gap,
}

impl Folded {
    pub(crate) fn new(text: &str) -> Self {
        let is_visible = |c: &char| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{feff}');
        let spelt: String = text.nfkc().filter(is_visible).map(|c| if c == '’' { '\'' } else { c }).collect();
        Self { text: spelt.chars().map(fold).collect(), spelt }
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// Whether `word` is in it. A word in Latin letters must stand alone, but for a plural's s.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        let word = Self::new(word.trim()).text;
        self.places_of(&word).any(|place| {
            let rest = &self.text[place.end..];
            !joins_latin(&self.text[..place.end], rest.strip_prefix('s').unwrap_or(rest))
        })
    }

    /// Where `folded` stands, other than in the middle of a word in Latin letters.
    pub(super) fn places_of<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let places = self.text.match_indices(folded).map(|(start, found)| start..start + found.len());
        places.filter(|place| !place.is_empty() && !joins_latin(&self.text[..place.start], &self.text[place.start..]))
    }
}

pub(super) fn joins_latin(before: &str, after: &str) -> bool {
    Script::ending(before) == Script::Latin && Script::starting(after) == Script::Latin
}

impl Script {
    pub(super) fn of(c: char) -> Self {
        match c {
            'ぁ'..='ゟ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' => Self::Katakana,
            '\u{3400}'..='\u{9fff}' | '々' => Self::Kanji,
            _ if c.is_alphanumeric() || c == '_' => Self::Latin,
            _ => Self::Gap,
        }
    }

    pub(super) fn starting(text: &str) -> Self {
        text.chars().next().map_or(Self::Gap, Self::of)
    }

    pub(super) fn ending(text: &str) -> Self {
        text.chars().next_back().map_or(Self::Gap, Self::of)
    }
}

/// Never changes a character's length in bytes.
fn fold(c: char) -> char {
    let folded = match c {
        'ァ'..='ヶ' => char::from_u32(c as u32 - 0x60),
        _ => c.to_lowercase().next(),
    };
    folded.filter(|folded| folded.len_utf8() == c.len_utf8()).unwrap_or(c)
}
