//! The language of whoever runs the command.

use std::sync::LazyLock;

use stackchan_protocol::{Language, Text, text};
use stackchan_store::Error as StoreError;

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

/// An error with its causes, as `{:#}` gives them, but with a store's and a gateway's errors in that language.
pub(crate) fn describe_error(error: &anyhow::Error) -> String {
    let describe = |cause: &(dyn std::error::Error + 'static)| match store_error_in(cause) {
        Some(error) => store_text(error).in_language(language()),
        None => match cause.downcast_ref::<stackchan_gateway::Error>() {
            Some(stackchan_gateway::Error::Listen(address, error)) => {
                words!("start-gateway-cannot-listen", address, error)
            }
            _ => cause.to_string(),
        },
    };
    error.chain().map(describe).collect::<Vec<_>>().join(": ")
}

/// The gateway and the appservice wrap it transparently, which leaves it out of the chain of causes.
fn store_error_in<'a>(cause: &'a (dyn std::error::Error + 'static)) -> Option<&'a StoreError> {
    if let Some(stackchan_gateway::Error::Store(error)) = cause.downcast_ref::<stackchan_gateway::Error>() {
        return Some(error);
    }
    if let Some(stackchan_appservice::Error::Store(error)) = cause.downcast_ref::<stackchan_appservice::Error>() {
        return Some(error);
    }
    cause.downcast_ref::<StoreError>()
}

/// The store does not know the catalogue.
fn store_text(error: &StoreError) -> Text {
    match error {
        StoreError::InUse(path) => text!("store-in-use", path = path.display()),
        StoreError::Missing(path) => text!("store-missing", path = path.display()),
        StoreError::NewerFormat { path, found, known } => text!("store-newer", path = path.display(), found, known),
        StoreError::Disk(why) => text!("store-disk", why),
        StoreError::Damaged(why) => text!("store-damaged-value", why),
        StoreError::DamagedFile { path, why } => text!("store-damaged", path = path.display(), why),
        other => Text::verbatim(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_says_what_a_gateway_that_cannot_listen_says() {
        let address = std::net::SocketAddr::from(([127, 0, 0, 1], 1));
        let error = anyhow::Error::new(stackchan_gateway::Error::Listen(address, std::io::Error::other("taken")));
        assert_eq!(describe_error(&error), format!("{error:#}"));
    }

    #[test]
    fn the_catalogue_says_what_the_store_says() {
        let errors = [
            StoreError::InUse("data".into()),
            StoreError::Missing("data".into()),
            StoreError::NewerFormat { path: "data".into(), found: 9, known: 2 },
            StoreError::Disk("full".to_owned()),
            StoreError::Damaged("cut short".to_owned()),
            StoreError::DamagedFile { path: "data".into(), why: "cut short".to_owned() },
        ];
        for error in errors {
            assert_ne!(store_text(&error).in_language(Language::Ja), error.to_string());
            let error = anyhow::Error::new(error).context("opening");
            assert_eq!(describe_error(&error), format!("{error:#}"));
        }
    }
}
