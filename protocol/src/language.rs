use serde::{Deserialize, Serialize};

/// A language that the product speaks to people.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    /// Japanese.
    Ja,
    /// English.
    En,
}

impl Language {
    /// Japanese if the text has kana or kanji.
    pub fn of(text: &str) -> Self {
        let is_japanese = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ff66}'..='\u{ff9f}');
        if text.chars().any(is_japanese) { Self::Ja } else { Self::En }
    }

    /// Japanese for a tag such as `ja-JP`, or an `Accept-Language` that starts with one.
    pub fn of_tag(tag: &str) -> Self {
        let primary = tag.trim().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        if primary.eq_ignore_ascii_case("ja") { Self::Ja } else { Self::En }
    }

    /// The one of two things that is for this language. Words for people go through [`text!`](crate::text!).
    pub fn pick<T>(self, japanese: T, english: T) -> T {
        match self {
            Self::Ja => japanese,
            Self::En => english,
        }
    }
}
