use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    Ja,
    En,
}

impl Language {
    /// Japanese if the text has kana or kanji.
    pub fn of(text: &str) -> Self {
        let is_japanese = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ff66}'..='\u{ff9f}');
        if text.chars().any(is_japanese) { Self::Ja } else { Self::En }
    }

    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, japanese: T, english: T) -> T {
        match self {
            Self::Ja => japanese,
            Self::En => english,
        }
    }
}
