//! Reading Japanese and English by rule: whom a line is for, whether it asks something, and which words it has.

mod addressing;
mod english;
mod fold;
mod japanese;
mod mention;
mod question;
mod sentence;

pub use addressing::{Addressed, addressed};
pub(crate) use fold::Folded;
pub use mention::Named;
pub(crate) use question::is_question;

/// The items of a word list, which are separated by `|`.
fn words(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split('|')
}

fn is_one_of(word: &str, list: &'static str) -> bool {
    words(list).any(|item| item == word)
}

fn has_any(text: &str, list: &'static str) -> bool {
    words(list).any(|item| text.contains(item))
}

/// `text` after the longest item that it starts with.
fn after_any<'a>(text: &'a str, list: &'static str) -> Option<&'a str> {
    words(list).filter_map(|item| text.strip_prefix(item)).min_by_key(|rest| rest.len())
}

/// `text` before the longest item that it ends with.
fn before_any<'a>(text: &'a str, list: &'static str) -> Option<&'a str> {
    words(list).filter_map(|item| text.strip_suffix(item)).min_by_key(|rest| rest.len())
}

fn starts_with_any(text: &str, list: &'static str) -> bool {
    after_any(text, list).is_some()
}

fn ends_with_any(text: &str, list: &'static str) -> bool {
    before_any(text, list).is_some()
}

/// The text as it is searched, whatever its width, kana or case.
pub fn fold(text: &str) -> String {
    Folded::new(text).into_text()
}
