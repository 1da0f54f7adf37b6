//! The language of whoever runs the command.

use std::sync::LazyLock;

use stackchan_protocol::Language;

/// `STACKCHAN_LANGUAGE`, or else the system's.
pub(crate) fn language() -> Language {
    static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
        // The unit tests match on English, whoever runs them.
        if cfg!(test) {
            return Language::En;
        }
        let tag = std::env::var("STACKCHAN_LANGUAGE").ok().or_else(sys_locale::get_locale);
        Language::of_tag(&tag.unwrap_or_default())
    });
    *LANGUAGE
}

/// A message of the catalogue in that language. It takes what `text!` takes.
macro_rules! words {
    ($($message:tt)*) => {
        stackchan_protocol::text!($($message)*).in_language($crate::words::language())
    };
}

pub(crate) use words;
