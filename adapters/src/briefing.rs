//! What a ghost can tell from its briefing.

use stackchan_protocol::Language;

/// A briefing opens in the conversation's language, whatever that of the names in it.
pub(crate) fn language_of(briefing: &str) -> Language {
    Language::of(&briefing.chars().take(3).collect::<String>())
}
