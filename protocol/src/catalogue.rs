//! The Fluent files under `locales/`, each parsed when it is first needed.

use std::sync::OnceLock;

use fluent_bundle::{FluentResource, concurrent::FluentBundle};
use include_dir::{Dir, File, include_dir};

use crate::Language;

type Bundle = FluentBundle<FluentResource>;

/// The start of an id, and the file that has all such messages. A seat starts a process for each message, which needs
/// only these and should not wait for the rest. They refer to no other file.
const READ_ALONE: [(&str, &str); 3] = [("help-", "help"), ("command-", "commands"), ("seat-", "seat")];

static LOCALES: Dir = include_dir!("$CARGO_MANIFEST_DIR/locales");
static ENGLISH: Catalogue = Catalogue::new("en");
static JAPANESE: Catalogue = Catalogue::new("ja");

/// The messages of one language.
pub(crate) struct Catalogue {
    tag: &'static str,
    alone: [OnceLock<Bundle>; READ_ALONE.len()],
    whole: OnceLock<Bundle>,
}

impl Catalogue {
    pub(crate) fn of(language: Language) -> &'static Self {
        match language {
            Language::Ja => &JAPANESE,
            Language::En => &ENGLISH,
        }
    }

    /// The bundle that has this message, if any has.
    pub(crate) fn bundle_for(&self, id: &str) -> &Bundle {
        match READ_ALONE.iter().zip(&self.alone).find(|((start, _), _)| id.starts_with(start)) {
            Some(((_, name), bundle)) => bundle.get_or_init(|| self.parse(self.file(name))),
            None => self.whole.get_or_init(|| self.parse(self.files())),
        }
    }

    pub(crate) fn source_of(&self, name: &str) -> Option<&'static str> {
        self.file(name)?.contents_utf8()
    }

    const fn new(tag: &'static str) -> Self {
        Self { tag, alone: [const { OnceLock::new() }; READ_ALONE.len()], whole: OnceLock::new() }
    }

    fn file(&self, name: &str) -> Option<&'static File<'static>> {
        LOCALES.get_file(format!("{}/{name}.ftl", self.tag))
    }

    fn files(&self) -> impl Iterator<Item = &'static File<'static>> {
        LOCALES.get_dir(self.tag).into_iter().flat_map(Dir::files)
    }

    fn parse(&self, files: impl IntoIterator<Item = &'static File<'static>>) -> Bundle {
        let mut bundle = Bundle::new_concurrent(vec![self.tag.parse().expect("it is a language's tag")]);
        // Its marks of direction would show in terminals, and reach voices.
        bundle.set_use_isolating(false);
        for file in files {
            // A checkout on Windows may have changed the line ends.
            let source = file.contents_utf8().unwrap_or_default().replace("\r\n", "\n");
            bundle.add_resource_overriding(FluentResource::try_new(source).unwrap_or_else(|(readable, _)| readable));
        }
        bundle
    }
}

#[cfg(test)]
mod tests {
    use fluent_syntax::ast::Entry;

    use super::*;

    #[test]
    fn every_message_reads_as_it_does_in_the_whole_catalogue() {
        let read = |bundle: &Bundle, id: &str| {
            let pattern = bundle.get_message(id)?.value()?;
            Some(bundle.format_pattern(pattern, None, &mut Vec::new()).into_owned())
        };
        for catalogue in [&ENGLISH, &JAPANESE] {
            let whole = catalogue.parse(catalogue.files());
            for file in catalogue.files() {
                let resource = FluentResource::try_new(file.contents_utf8().unwrap().to_owned()).unwrap();
                for entry in resource.entries() {
                    let Entry::Message(message) = entry else { continue };
                    let id = message.id.name;
                    assert_eq!(read(catalogue.bundle_for(id), id), Some(read(&whole, id).unwrap()), "{id}");
                }
            }
        }
    }

    #[test]
    fn a_seat_s_words_leave_the_rest_unparsed() {
        let catalogue = Catalogue::new("en");
        for id in ["help-send", "command-start", "seat-mail-sent"] {
            assert!(catalogue.bundle_for(id).has_message(id), "{id}");
        }
        assert!(catalogue.whole.get().is_none());
    }
}
