//! Stage directions, such as `*waves*`, `[happy]` and `（笑）`. Other words in brackets are said.

use stackchan_protocol::Reaction::{self, Angry, Doubt, Happy, Neutral, Nod, Sad, Shake, Sleepy};

use crate::{Expression, markdown::EMPHASIS};

const BRACKETS: [(char, char); 6] = [EMPHASIS, ('＊', '＊'), ('(', ')'), ('（', '）'), ('[', ']'), ('【', '】')];
const MOST_WORDS: usize = 8;
const MOST_JAPANESE_CHARS: usize = 16;

/// The stems of the words that an English direction opens with, and words that a Japanese one holds.
const WORDS: [(Option<Reaction>, &str); 9] = [
    (Some(Nod), "nod bow うなず 頷 こくり お辞儀 おじぎ ぺこ"),
    (Some(Shake), "shak 首を振 首を横 首をふ"),
    (
        Some(Happy),
        "happy smil grin laugh giggl chuckl beam wink wav cheer excit clap blush lol 笑 にこ ニコ にっこり ニッコリ 手を振 手をふ 嬉し うれし 照れ わくわく ワクワク",
    ),
    (Some(Sad), "sad sigh cry cries sob sniffl frown 泣 涙 悲し かなし しょんぼり ため息"),
    (Some(Angry), "angry grumbl growl pout huff scowl 怒 ぷんぷん むっ"),
    (Some(Sleepy), "sleepy yawn snor doz 眠 ねむ あくび"),
    (
        Some(Doubt),
        "doubt think ponder tilt shrug confus puzzl curious surpris gasp 首をかしげ 首を傾げ 考え込 考え中 困 驚 びっくり 汗",
    ),
    (Some(Neutral), "neutral"),
    (None, "paus beep boop whirr blink cough whisper 小声 咳払い まばたき"),
];
const ENDINGS: [&str; 7] = ["", "s", "e", "es", "ed", "ing", "ter"];
/// After one of these, the first word was the subject of a remark.
const VERBS: [&str; 10] = ["is", "are", "was", "were", "can", "will", "cost", "costs", "of", "for"];

/// Takes the directions out of one line.
pub(crate) fn without_directions(line: &str, expression: &mut Expression) -> String {
    let mut said = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let closer = BRACKETS.iter().find(|(open, _)| *open == first).map(|(_, close)| *close);
        let direction = closer.and_then(|closer| rest.split_once(closer)).and_then(|(inside, after)| {
            Some((Bracketed { opener: first, before: &said, inside: inside.trim(), after }.direction()?, after))
        });
        match direction {
            Some((reaction, after)) => {
                expression.add(reaction);
                if after.is_empty() || after.starts_with([' ', ',', '.', '!', '?']) {
                    said.truncate(said.trim_end().len());
                }
                rest = after;
            }
            None if [EMPHASIS.0, EMPHASIS.1, '[', ']'].contains(&first) => {}
            None => said.push(first),
        }
    }
    said
}

struct Bracketed<'a> {
    opener: char,
    before: &'a str,
    inside: &'a str,
    after: &'a str,
}

impl Bracketed<'_> {
    /// `None` if its words are to be said. Otherwise what it asks for, if a robot can do that.
    fn direction(&self) -> Option<Option<Reaction>> {
        let is_emphasis = self.opener == EMPHASIS.0 || self.opener == '＊';
        let known = known_direction(self.inside);
        if is_emphasis {
            let is_an_action = self.stands_alone() && self.reads_like_an_action();
            return if self.is_apart() { known.or(is_an_action.then_some(None)) } else { None };
        }
        if matches!(self.opener, '(' | '（') && !self.opens_a_sentence() && !self.is_an_aside() {
            return drawn_face(self.inside);
        }
        let is_a_tag =
            self.opener == '[' && self.opens_a_sentence() && self.inside.chars().all(|c| c.is_ascii_lowercase());
        let is_a_footnote = self.opener == '['
            && self.inside.parse::<u8>().is_ok()
            && self.before.ends_with([' ', '.', '。'])
            && self.ends_a_clause();
        known.or_else(|| drawn_face(self.inside)).or((is_a_tag || is_a_footnote).then_some(None))
    }

    /// Inside a sentence, round brackets mostly explain the word before them. Only a bare "(laughs)" does not.
    fn is_an_aside(&self) -> bool {
        let names_a_face = ["happy", "sad", "angry", "sleepy", "neutral"].contains(&self.inside);
        let is_set_off = self.ends_a_clause() || (self.after.starts_with(' ') && self.is_followed_by_a_sentence());
        is_set_off && !names_a_face && !self.inside.contains([' ', ',', '、', '・'])
    }

    fn opens_a_sentence(&self) -> bool {
        !self.before.trim_end().ends_with(char::is_alphanumeric)
    }

    fn ends_a_clause(&self) -> bool {
        !self.after.trim_start().starts_with(char::is_alphanumeric)
    }

    fn is_followed_by_a_sentence(&self) -> bool {
        self.after.trim_start().chars().next().is_none_or(|c| c.is_uppercase() || !c.is_ascii())
    }

    /// An emphasis inside a sentence is one of its words, whatever it says.
    fn is_apart(&self) -> bool {
        // After a verb these kana open the next sentence, as in なんで and でも.
        let goes_on = self.after.starts_with(['は', 'が', 'を', 'に', 'の', 'と', 'で', 'も', 'な', 'だ'])
            && !self.inside.ends_with(['る', 'す', 'く']);
        let is_in_japanese =
            !self.inside.is_ascii() && (goes_on || !(self.opens_a_sentence() || self.after.is_empty()));
        !is_in_japanese && self.is_followed_by_a_sentence()
    }

    fn stands_alone(&self) -> bool {
        self.opens_a_sentence() && !self.before.trim_end().ends_with(':')
    }

    /// Such as "adjusts its antenna", or 「目を光らせる」.
    fn reads_like_an_action(&self) -> bool {
        let first = self.inside.split(' ').next().unwrap_or_default();
        let is_a_verb = first.len() > 4
            && first.chars().all(|c| c.is_ascii_lowercase())
            && (first.ends_with('s') || first.ends_with("ing"));
        let is_japanese = self.inside.contains('を') && self.inside.ends_with(['る', 'す', 'く', 'う', 'て', 'ら']);
        (is_a_verb || is_japanese) && is_short(self.inside) && first != "thanks"
    }
}

fn known_direction(inside: &str) -> Option<Option<Reaction>> {
    let inside = inside.to_lowercase();
    let inside =
        ["face:", "emotion:", "表情:"].iter().find_map(|key| inside.strip_prefix(key)).unwrap_or(&inside).trim();
    let mut words = inside.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| word.ends_with("ly"));
    let first = words.next()?;
    let is_a_remark = words.next().is_some_and(|second| VERBS.contains(&second))
        || inside.contains("です")
        || inside.contains("ます");
    if is_a_remark || !is_short(inside) {
        return None;
    }
    let is_it = |stem: &str| match stem.is_ascii() {
        true => first
            .strip_prefix(stem)
            .is_some_and(|ending| ENDINGS.contains(&ending) || ["ding", "ping"].contains(&ending)),
        // A single kanji is part of many words, so there must be little else.
        false => inside.contains(stem) && (stem.chars().count() > 1 || has_little_but(inside, stem)),
    };
    WORDS.iter().find(|(_, stems)| stems.split(' ').any(is_it)).map(|(reaction, _)| *reaction)
}

fn has_little_but(inside: &str, kanji: &str) -> bool {
    let is_inflection = |c: char| ('ぁ'..='ゟ').contains(&c) || "微苦爆顔".contains(c);
    inside.replace(kanji, "").chars().all(is_inflection)
}

fn is_short(inside: &str) -> bool {
    let fits = if inside.is_ascii() {
        inside.split(' ').count() <= MOST_WORDS
    } else {
        inside.chars().count() <= MOST_JAPANESE_CHARS
    };
    fits && !inside.contains(char::is_numeric)
}

/// Such as `(^_^)`.
fn drawn_face(inside: &str) -> Option<Option<Reaction>> {
    let is_drawn = inside.chars().all(|c| !c.is_alphanumeric() || "ωдДoOTェεﾟー".contains(c));
    let is_a_face = is_drawn && inside.chars().count() > 1 && inside.contains(|c| "^＾´｀ω∀▽≧_＿Дд".contains(c));
    let reaction = if inside.contains(['T', ';', '；']) {
        Some(Sad)
    } else {
        inside.contains(['^', '＾', '▽', '∀', '≧']).then_some(Happy)
    };
    is_a_face.then_some(reaction)
}
