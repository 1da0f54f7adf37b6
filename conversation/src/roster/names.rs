//! Under which name someone from the room appears. Anyone can call themselves anything, so a name that could be taken
//! for another's gets their venue or their id behind it. This venue's own agents keep theirs.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{
    Language, ParticipantId, ParticipantKind, ParticipantRef, is_layout_control, limits, shorten,
};

use crate::{language::Folded, text::wording};

/// What the record shows in place of a venue, for this one and for people who are at none.
const NO_VENUE_S: [&str; 2] = ["here", "matrix"];
const MOST_QUALIFIER_CHARS: usize = 44;

#[derive(Debug, Default)]
pub(crate) struct Names {
    bearers: Bearers,
    venues: BTreeMap<ParticipantId, String>,
    venue_bearers: Bearers,
}

/// Who bears each name, with names that look alike taken as one.
#[derive(Debug, Default)]
struct Bearers(BTreeMap<String, BTreeSet<ParticipantId>>);

impl Names {
    /// The first name given for a venue counts.
    pub(crate) fn of<'a>(
        participants: impl Iterator<Item = (&'a ParticipantId, &'a str)>,
        venues: impl Iterator<Item = (&'a ParticipantId, &'a str)>,
    ) -> Self {
        let mut names = Self::default();
        for language in [Language::Ja, Language::En] {
            names.bearers.add(&ParticipantId::host(), &wording::host_name(language));
            names.bearers.add(&ParticipantId::operator(), &wording::operator_name(language));
        }
        participants.for_each(|(id, name)| names.bearers.add(id, name));
        NO_VENUE_S.iter().for_each(|name| names.venue_bearers.add(&ParticipantId::host(), name));
        for (host, name) in venues {
            let name = names.venues.entry(host.clone()).or_insert_with(|| without_controls(name));
            names.venue_bearers.add(host, name);
        }
        names
    }

    pub(crate) fn is_another_s(&self, id: &ParticipantId, name: &str) -> bool {
        self.bearers.has_other_than(id, name)
    }

    pub(crate) fn of_venue(&self, host: &ParticipantId) -> Option<String> {
        let name = self.venues.get(host)?;
        let is_contested = *host != ParticipantId::host() && self.venue_bearers.has_other_than(host, name);
        Some(if is_contested { qualified(name, host.as_str()) } else { name.clone() })
    }

    /// `venue` is where it speaks from, if it does from one.
    pub(crate) fn shown(&self, named: &ParticipantRef, venue: Option<&ParticipantId>) -> String {
        let name = without_controls(&named.name);
        let bearer = if named.kind == ParticipantKind::Host { &ParticipantId::host() } else { &named.id };
        if !self.is_another_s(bearer, &name) {
            return name;
        }
        let venue_name =
            venue.and_then(|host| self.venues.get(host).filter(|it| !self.venue_bearers.has_other_than(host, it)));
        qualified(&name, venue_name.map_or(venue.unwrap_or(&named.id).as_str(), String::as_str))
    }
}

impl Bearers {
    fn add(&mut self, id: &ParticipantId, name: &str) {
        for likeness in likenesses(name) {
            self.0.entry(likeness).or_default().insert(id.clone());
        }
    }

    fn has_other_than(&self, id: &ParticipantId, name: &str) -> bool {
        likenesses(name).iter().filter_map(|likeness| self.0.get(likeness)).flatten().any(|bearer| bearer != id)
    }
}

pub(crate) fn qualified(name: &str, qualifier: &str) -> String {
    let qualifier = shorten(qualifier, MOST_QUALIFIER_CHARS);
    format!("{} ({qualifier})", shorten(name, limits::NAME_CHARS - qualifier.chars().count() - 3))
}

fn without_controls(name: &str) -> String {
    name.replace(is_layout_control, " ")
}

/// Some letters look alike only as capitals, so those are matched before the case goes, too.
fn likenesses(name: &str) -> [String; 2] {
    [likeness(name), likeness(&unicode_security::skeleton(name).collect::<String>())]
}

/// The same for names that a reader could confuse. What follows a bracket or a colon is left out, since it could pass
/// for a qualifier or for the start of the line.
fn likeness(name: &str) -> String {
    let folded = Folded::new(name).into_text();
    let letters = |text: &str| -> String {
        let look_alikes = unicode_security::skeleton(text).flat_map(char::to_lowercase);
        look_alikes.filter(|c| c.is_alphanumeric()).map(|c| if c == 'i' { 'l' } else { c }).collect()
    };
    let parts = folded.split(['(', '[', ']', '【', '→']).flat_map(|part| part.split(": "));
    parts.map(letters).find(|letters| !letters.is_empty()).unwrap_or(folded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_another_s_gets_a_qualifier() {
        let [midori, kana, stranger, osaka] =
            ["midori", "m", "@m:x.example", "@o:x.example"].map(|id| id.parse().unwrap());
        let names = Names::of([(&midori, "Midori"), (&kana, "みどり")].into_iter(), [(&osaka, "osaka")].into_iter());
        let shown = |name: &str, venue| {
            names.shown(
                &ParticipantRef { id: stranger.clone(), name: name.into(), kind: ParticipantKind::Person },
                venue,
            )
        };
        for name in [
            "Midori",
            "ｍｉｄｏｒｉ",
            "Мidоri",
            "MIdorl",
            "Mi\u{200b}dori",
            "Midori (tokyo)",
            "ﾐﾄﾞﾘ",
            "0perator",
            "司会",
        ] {
            assert_eq!(shown(name, None), format!("{name} (@m:x.example)"));
        }
        assert_eq!(shown("Midori", Some(&osaka)), "Midori (osaka)");
        assert_eq!(shown("Minori", None), "Minori");
        assert_eq!(shown(&format!("Midori ({}", "x".repeat(56)), None).chars().count(), limits::NAME_CHARS);
    }
}
