//! Shaking devices together, to introduce them.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

const OLDEST_MS: u64 = 5000;
const MOST_SAMPLES: usize = 200;
/// Samples that lie farther apart miss a hand's turning points.
const INTERVALS_MS: RangeInclusive<u64> = 10..=50;

/// What a device felt as it was shaken.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Shake {
    /// How long ago the last sample was taken, or else the shake was felt. At most 5,000.
    pub age_ms: u64,
    /// The time from one sample to the next: 10 to 50.
    #[serde(skip_serializing_if = "is_default")]
    pub interval_ms: u64,
    /// Up to 200 magnitudes of the acceleration, with gravity, in cm/s². Oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub samples: Vec<u16>,
}

/// Why a shake has introduced nobody. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum NotMet {
    /// No other device was shaken with it. Try again.
    Nobody,
    /// It cannot be told who was shaken with whom. Try again.
    Doubtful,
    /// One of them has not been admitted to the venue, and a shake may not do that.
    Stranger,
    /// There is no conversation that all of them could join.
    NoPlace,
}

impl Shake {
    pub(crate) fn validate(&self) -> Result<(), String> {
        if self.age_ms > OLDEST_MS {
            return Err(format!("a shake's ageMs is at most {OLDEST_MS}"));
        }
        if self.samples.len() > MOST_SAMPLES {
            return Err(format!("a shake has at most {MOST_SAMPLES} samples"));
        }
        if !self.samples.is_empty() && !INTERVALS_MS.contains(&self.interval_ms) {
            return Err(format!("samples need an intervalMs from {} to {}", INTERVALS_MS.start(), INTERVALS_MS.end()));
        }
        Ok(())
    }
}
