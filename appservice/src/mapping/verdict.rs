//! A yes or a no to a request, as people give one without a command.

use stackchan_protocol::{Language, RequestId};

const YES: [&str; 15] = [
    "yes",
    "y",
    "yes please",
    "ok",
    "okay",
    "approve",
    "approved",
    "はい",
    "うん",
    "いいよ",
    "承認",
    "承認します",
    "どうぞ",
    "お願いします",
    "おねがいします",
];
const NO: [&str; 11] =
    ["no", "n", "no thanks", "reject", "rejected", "いいえ", "だめ", "ダメ", "だめです", "却下", "却下します"];
const YES_SIGNS: [char; 6] = ['✅', '👍', '⭕', '✔', '☑', '🙆'];
const NO_SIGNS: [char; 5] = ['❌', '👎', '✖', '🚫', '🙅'];
const MARKS: [char; 10] = ['.', ',', '!', ':', '。', '、', '，', '！', '：', '\n'];

/// A yes must stand alone, since "yes, but…" is none. What follows a no is its reason.
pub(crate) fn command_for_verdict(words: &str, request: &RequestId) -> Option<String> {
    let words = words.trim();
    let narrow =
        |c: char| if ('Ａ'..='ｚ').contains(&c) { char::from_u32(c as u32 - 0xfee0).unwrap_or(c) } else { c };
    let folded = words.chars().map(narrow).collect::<String>().to_lowercase();
    let whole = folded.trim_end_matches(MARKS).trim().replace(", ", " ");
    let first = folded.split(MARKS).next().unwrap_or_default().trim();
    // A skin tone or a variation selector may follow a sign.
    let is_a_sign = |signs: &[char]| words.starts_with(signs) && !words.contains(char::is_alphanumeric);
    // The host answers in the language of the command.
    let (approve, reject) = Language::of(words).pick(("承認", "却下"), ("approve", "reject"));
    if YES.contains(&whole.as_str()) || (is_a_sign(&YES_SIGNS) && !words.contains(NO_SIGNS)) {
        return Some(format!("{approve} {request}"));
    }
    (NO.contains(&first) || words.starts_with(NO_SIGNS)).then(|| format!("{reject} {request} {words}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_yes_approves_and_a_no_may_have_a_reason() {
        for (words, command) in [
            ("Yes!", Some("approve R-002")),
            ("Yes, please.", Some("approve R-002")),
            ("ＯＫ", Some("approve R-002")),
            ("👍🏽", Some("approve R-002")),
            ("✅️", Some("approve R-002")),
            ("はい。", Some("承認 R-002")),
            ("❌", Some("reject R-002 ❌")),
            ("No, not today", Some("reject R-002 No, not today")),
            ("いいえ、危ないです", Some("却下 R-002 いいえ、危ないです")),
            ("yes, but only after five", None),
            ("yes?", None),
            ("no problem", None),
            ("はいはい、あとで", None),
            ("👍 looks odd though", None),
            ("🎉", None),
        ] {
            assert_eq!(command_for_verdict(words, &RequestId::new(2)).as_deref(), command, "{words}");
        }
    }
}
