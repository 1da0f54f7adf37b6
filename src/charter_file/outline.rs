//! Where a YAML file's keys stand.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_saphyr::Spanned;

use crate::text_file;

/// Where each key and item of a YAML file starts, in the file's order.
#[derive(Default)]
pub(super) struct Outline(Vec<Place>);

struct Place {
    /// Such as `.members[1].name`.
    path: String,
    at: (u64, u64),
}

impl Outline {
    /// `None` if the text is no YAML.
    pub(super) fn of(text: &str) -> Option<Self> {
        text_file::parse_yaml(text).ok()
    }

    /// The last key that starts at or before this line and column, such as `members[1].name`, and its line.
    pub(super) fn key_at(&self, at: (u64, u64)) -> Option<(&str, u64)> {
        self.0.iter().rfind(|place| place.at <= at).map(|place| (place.path.trim_start_matches('.'), place.at.0))
    }

    /// That of the key, or else of the nearest one around it.
    pub(super) fn line_of(&self, key: &str) -> u64 {
        let key = format!(".{key}");
        let around = self.0.iter().filter(|place| key.starts_with(&place.path));
        around.max_by_key(|place| place.path.len()).map_or(1, |place| place.at.0)
    }

    fn add(&mut self, path: &str, at: serde_saphyr::Location, inner: Self) {
        self.0.push(Place { path: path.to_owned(), at: (at.line(), at.column()) });
        self.0.extend(inner.0.into_iter().map(|place| Place { path: format!("{path}{}", place.path), ..place }));
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($visit:ident($($kind:ty)?)),*) => { $(fn $visit<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })* };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    leaves!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str), visit_unit());

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("YAML")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        for index in 0.. {
            let Some(item) = items.next_element::<Spanned<Self>>()? else { break };
            self.add(&format!("[{index}]"), item.referenced, item.value);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, inner)) = entries.next_entry::<Spanned<String>, Self>()? {
            self.add(&format!(".{}", key.value), key.referenced, inner);
        }
        Ok(self)
    }
}
