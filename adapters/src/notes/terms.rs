//! What is searched for: the stems of English words, and pairs of letters in Japanese, which has no spaces.

use bm25::Tokenizer;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

const EMPTY_WORDS: &str = "a about an and any are as at be but by can could did do does for from get had has have hello hi how \
    i if in is it its like many me much my of on or please s so some t tell that the there these they this to us was we what \
    when where which who why will with would you your";
/// Kana that are mostly grammar.
const PARTICLES: &str = "のはがをにでとすまかねよただっていもるんこそれしなあり";
/// Visitors ask with the first words, and notes are written with the second.
const OTHER_WORDS: [(&[&str], &str); 8] = [
    (&["how much", "cost", "price", "expensive"], "price cost"),
    (&["what time", "until", "hours", "how late"], "hours open close time"),
    (&["where"], "location"),
    (&["who made", "who built", "who designed", "who created"], "made built designed created maker"),
    (&["いくら", "値段", "価格", "料金"], "価格 値段 料金 円"),
    (&["何時", "いつ"], "時間 時"),
    (&["どこ"], "場所"),
    (&["誰", "だれ"], "作者 開発 製作"),
];

#[derive(Default)]
pub(super) struct Terms;

impl Tokenizer for Terms {
    fn tokenize(&self, text: &str) -> Vec<String> {
        let stemmer = Stemmer::create(Algorithm::English);
        let text = text.nfkc().collect::<String>().to_lowercase();
        let empty_words: Vec<_> = EMPTY_WORDS.split(' ').collect();
        let mut terms = Vec::new();
        for word in text.split(|c: char| !c.is_alphanumeric() || is_japanese(c)) {
            if !word.is_empty() && !empty_words.contains(&word) {
                terms.push(stemmer.stem(word).into_owned());
            }
        }
        for run in text.split(|c: char| !is_japanese(c)) {
            let letters: Vec<char> = run.chars().collect();
            terms.extend(letters.iter().filter(|c| **c >= '\u{3400}').map(char::to_string));
            let pairs = letters.windows(2).filter(|pair| !pair.iter().any(|c| PARTICLES.contains(*c)));
            terms.extend(pairs.map(String::from_iter));
        }
        terms
    }
}

pub(super) fn with_other_words(question: &str) -> String {
    let question = question.to_lowercase();
    let fitting = OTHER_WORDS.iter().filter(|(asked, _)| asked.iter().any(|words| question.contains(words)));
    fitting.fold(question.clone(), |query, (_, written)| format!("{query} {written}"))
}

fn is_japanese(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '\u{3400}'..='\u{9fff}')
}
