//! Words for people. Every sentence stands in the Fluent catalogue under `locales/`, in both languages.

use std::{
    fmt::Display,
    sync::{PoisonError, RwLock},
};

use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::{Language, catalogue::Catalogue};

static PROCESS_LANGUAGE: RwLock<Language> = RwLock::new(Language::En);

/// Sets the language of [`Text::in_process_language`], which is English until then.
///
/// The errors and findings that the libraries return as strings follow it. So do the reasons that a log line
/// quotes, and those that this process sends over the link.
pub fn set_process_language(language: Language) {
    *PROCESS_LANGUAGE.write().unwrap_or_else(PoisonError::into_inner) = language;
}

/// A message of the catalogue with its values, for a reader whose language is not yet known.
///
/// ```
/// use stackchan_protocol::{Language, text};
///
/// let name = "Midori";
/// assert_eq!(text!("test-greeting", name).in_language(Language::En), "Hello, this is Midori.");
/// ```
#[macro_export]
macro_rules! text {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Text::new($id)$(.with(stringify!($name), &$crate::text!(@value $name $($value)?)))*
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// What [`text!`] makes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text(Words);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Words {
    Message { id: &'static str, values: Vec<(&'static str, Text)> },
    Verbatim(String),
}

impl Text {
    /// Use [`text!`], whose ids the tests check.
    pub fn new(id: &'static str) -> Self {
        Self(Words::Message { id, values: Vec::new() })
    }

    /// Words that are not ours to translate, such as a name or another program's error.
    pub fn verbatim(words: impl Display) -> Self {
        Self(Words::Verbatim(words.to_string()))
    }

    /// Gives a variable of the message its value, which may be another text.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<Self>) -> Self {
        if let Words::Message { values, .. } = &mut self.0 {
            values.push((name, value.into()));
        }
        self
    }

    /// The words themselves.
    pub fn in_language(&self, language: Language) -> String {
        match &self.0 {
            Words::Verbatim(words) => words.clone(),
            Words::Message { id, values } => {
                let values = values.iter().map(|(name, value)| (*name, value.in_language(language)));
                format(language, id, values).unwrap_or_else(|| (*id).to_owned())
            }
        }
    }

    /// For someone at one of the gateway's pages. A message that names a command has a twin, whose id ends in
    /// `-on-a-page`, that names a button.
    pub fn on_a_page(&self, language: Language) -> String {
        let Words::Message { id, values } = &self.0 else { return self.in_language(language) };
        let values = values.iter().map(|(name, value)| (*name, value.in_language(language)));
        format(language, &format!("{id}-on-a-page"), values).unwrap_or_else(|| self.in_language(language))
    }

    /// Tells programs which message it is: its id, without the first word. `None` for verbatim words.
    pub fn code(&self) -> Option<&'static str> {
        let Words::Message { id, .. } = &self.0 else { return None };
        Some(id.split_once('-').map_or(id, |(_, rest)| rest))
    }

    /// For a `String` that whoever runs this process will read. See [`set_process_language`].
    pub fn in_process_language(&self) -> String {
        let language = *PROCESS_LANGUAGE.read().unwrap_or_else(PoisonError::into_inner);
        self.in_language(language)
    }

    /// For a log, and for a reader who has not said what they read.
    pub fn in_english(&self) -> String {
        self.in_language(Language::En)
    }
}

impl<T: Display + ?Sized> From<&T> for Text {
    fn from(words: &T) -> Self {
        Self::verbatim(words)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

/// A message whose id is worked out while the program runs. `None` if the catalogue has none.
pub fn look_up(language: Language, id: &str) -> Option<String> {
    format(language, id, [].into_iter())
}

/// The messages of one file of the catalogue, for a page to fill in: each variable stands as `{name}`.
pub fn templates(language: Language, file: &str) -> Option<Vec<(String, String)>> {
    let source = Catalogue::of(language).source_of(file)?;
    let resource = FluentResource::try_new(source.to_owned()).ok()?;
    let variables = source.split('$').skip(1).map(|rest| {
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        &rest[..end]
    });
    let variables = std::collections::BTreeSet::from_iter(variables);
    let mut templates = Vec::new();
    for entry in resource.entries() {
        if let fluent_syntax::ast::Entry::Message(message) = entry {
            let placeholders = variables.iter().map(|name| (*name, format!("{{{name}}}")));
            templates.push((message.id.name.to_owned(), format(language, message.id.name, placeholders)?));
        }
    }
    Some(templates)
}

fn format<'a>(language: Language, id: &str, values: impl Iterator<Item = (&'a str, String)>) -> Option<String> {
    let bundle = Catalogue::of(language).bundle_for(id);
    let mut arguments = FluentArgs::new();
    for (name, value) in values {
        // As a number it can choose a plural. One that would be printed differently, such as 007, stays text.
        match value.parse::<u32>() {
            Ok(number) if number.to_string() == value => arguments.set(name, number),
            _ => arguments.set(name, FluentValue::from(value)),
        }
    }
    let pattern = bundle.get_message(id)?.value()?;
    Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_as_it_was_written() {
        for name in ["007", "1e3", "12345", "{ $name }", " a\nb "] {
            assert_eq!(text!("test-greeting", name).in_english(), format!("Hello, this is {name}."));
        }
    }

    #[test]
    fn a_text_inside_another_follows_its_language() {
        let greeting = text!("test-greeting", name = text!("host-name"));
        assert_eq!(greeting.in_language(Language::Ja), "こんにちは、司会です。");
    }
}
