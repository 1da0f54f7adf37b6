//! Words: what is said aloud of a line, how long that takes, and what the host says.

pub(crate) mod speakable;
pub(crate) mod speech_time;
pub(crate) mod wording;
