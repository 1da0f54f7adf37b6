//! A charter's numbers, which people also write in quotes or in full-width digits.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{Error, Unexpected, Visitor},
};

struct Number(u64);

pub(super) fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Ok(Number::deserialize(deserializer)?.0)
}

pub(super) fn whole_or_none<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    Ok(Option::<Number>::deserialize(deserializer)?.map(|number| number.0))
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

impl Visitor<'_> for Number {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        Ok(Self(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self, E> {
        number.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        let digits: String = text.trim().chars().map(narrow).collect();
        digits.parse().map(Self).map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }
}

fn narrow(letter: char) -> char {
    ('０'..='９').zip('0'..='9').find(|(wide, _)| *wide == letter).map_or(letter, |(_, digit)| digit)
}
