//! From what was written to what is said aloud. It has no sockets, clock or disk.
//!
//! An [`Utterance`] is a text without reasoning, labels and markup. A [`Dictation`] makes one of a model's answer while
//! that is still being written. [`sentences`] cuts it for a voice.

mod addresses;
mod dictation;
mod directions;
mod emoji;
mod expression;
mod fillers;
mod formulas;
#[cfg(test)]
#[path = "../../tests/fuzz/mod.rs"]
mod fuzz;
mod json;
mod labels;
mod likeness;
mod markdown;
mod readings;
mod reasoning;
mod sentences;
#[cfg(test)]
mod tests;
mod time;
mod utterance;

pub use addresses::without_addresses;
pub use dictation::{Dictation, Ending};
pub use expression::Expression;
pub use fillers::fillers;
pub use labels::Names;
pub use likeness::repeats;
pub use readings::Readings;
pub use reasoning::Reasoning;
pub use sentences::{join, sentences, sentences_for_one_voice};
pub use time::speech_time;
pub use utterance::Utterance;
