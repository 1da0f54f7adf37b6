//! How names and terms are said.

use stackchan_protocol::Language;
use unicode_normalization::UnicodeNormalization;

/// Japanese voices spell these out, or skip them.
const USUAL: [(&str, &str); 7] = [
    ("Stack-chan", "スタックチャン"),
    ("StackChan", "スタックチャン"),
    ("M5Stack", "エムファイブスタック"),
    ("CoreS3", "コアエススリー"),
    ("Core2", "コアツー"),
    ("ESP32", "イーエスピーサンジュウニ"),
    ("Wi-Fi", "ワイファイ"),
];

/// A dictionary of readings. The default has a few for Japanese.
#[derive(Debug, Clone)]
pub struct Readings(Vec<Reading>);

#[derive(Debug, Clone)]
struct Reading {
    written: String,
    said: String,
    language: Language,
}

impl Default for Readings {
    fn default() -> Self {
        let mut readings = Self(Vec::new());
        USUAL.into_iter().for_each(|(written, said)| readings.add(written, said));
        readings
    }
}

impl Readings {
    /// It holds in lines of the language that `said` is in, and goes before an earlier one for the same text.
    pub fn add(&mut self, written: &str, said: &str) {
        self.0.insert(
            0,
            Reading { written: in_usual_widths(written), said: said.to_owned(), language: Language::of(said) },
        );
        self.0.sort_by_key(|reading| std::cmp::Reverse(reading.written.len()));
    }

    /// The longest entry wins. One in Latin letters matches whole words, in either case.
    pub fn apply(&self, text: &str) -> String {
        let text = in_usual_widths(text);
        let language = Language::of(&text);
        let mut said = String::new();
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let reading = self.0.iter().find(|reading| reading.holds_in(language) && reading.stands_at(&text, at));
            match reading {
                Some(reading) => said.push_str(&reading.said),
                None => said.push(next),
            }
            at += reading.map_or(next.len_utf8(), |reading| reading.written.len());
        }
        said
    }
}

impl Reading {
    /// A Japanese name makes its line Japanese, so its reading holds whatever that is in.
    fn holds_in(&self, language: Language) -> bool {
        self.language == language || Language::of(&self.written) == Language::Ja
    }

    fn stands_at(&self, text: &str, at: usize) -> bool {
        let end = at + self.written.len();
        let is_latin = |c: char| c.is_ascii_alphanumeric();
        let splits_a_word = |at: usize| text[..at].ends_with(is_latin) && text[at..].starts_with(is_latin);
        let is_there = text.get(at..end).is_some_and(|found| found.eq_ignore_ascii_case(&self.written));
        end > at && is_there && !splits_a_word(at) && !splits_a_word(end)
    }
}

/// Half-width kana and full-width letters as the usual ones. Punctuation stays.
fn in_usual_widths(text: &str) -> String {
    let is_odd = |c: char| matches!(c, '\u{ff66}'..='\u{ff9f}' | '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ');
    let mut usual = String::new();
    for c in text.chars() {
        if is_odd(c) { usual.extend([c].into_iter().nfkc()) } else { usual.push(c) }
    }
    usual.nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_word_is_read_in_the_line_s_language() {
        let mut readings = Readings::default();
        for (written, said) in [("M5", "エムご"), ("翠", "みどり"), ("Ao", "Ah-oh"), ("core2", "コアに")] {
            readings.add(written, said);
        }
        let cases = [
            ("ｽﾀｯｸﾁｬﾝのﾎﾞﾃﾞｨはＭ５Ｓｔａｃｋ！", "スタックチャンのボディはエムファイブスタック！"),
            ("翠はM5とCore2とM55が好き", "みどりはエムごとコアにとM55が好き"),
            ("Ao, ciao. An M5Stack?", "Ah-oh, ciao. An M5Stack?"),
        ];
        cases.iter().for_each(|(written, said)| assert_eq!(readings.apply(written), *said));
    }
}
