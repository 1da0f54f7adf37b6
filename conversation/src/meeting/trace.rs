//! How alike two devices' accelerations are. Magnitudes are compared, so it does not matter how each was held.

use stackchan_protocol::Shake;

/// How far one trace is slid along the other, since the frames may have been on the way for different times.
const SLIDE_MS: i64 = 500;
const STEP_MS: usize = 8;
/// Over a shorter stretch, any two hands look alike.
const LEAST_OVERLAP_MS: i64 = 1000;

#[derive(Debug)]
pub(super) struct Trace {
    start: i64,
    end: i64,
    interval: i64,
    samples: Vec<u16>,
}

impl Trace {
    /// `None` if it has too few samples to compare. `end` is when the last was taken.
    pub(super) fn of(shake: Shake, end: i64) -> Option<Self> {
        let interval = i64::from(u16::try_from(shake.interval_ms).ok()?);
        let length = interval * (shake.samples.len() as i64 - 1);
        (length >= LEAST_OVERLAP_MS).then_some(Self { start: end - length, end, interval, samples: shake.samples })
    }

    /// Their correlation where they fit best: 1 for the same pattern.
    pub(super) fn likeness(&self, other: &Self) -> f64 {
        (-SLIDE_MS..=SLIDE_MS).step_by(STEP_MS).map(|slide| self.likeness_at(other, slide)).fold(0.0, f64::max)
    }

    fn likeness_at(&self, other: &Self, slide: i64) -> f64 {
        let start = self.start.max(other.start + slide);
        let end = self.end.min(other.end + slide);
        if end - start < LEAST_OVERLAP_MS {
            return 0.0;
        }
        let times = (start..end).step_by(self.interval.max(other.interval) as usize);
        correlation(times.map(|time| (self.at(time), other.at(time - slide))))
    }

    /// For a time from `start` to just before `end`.
    fn at(&self, time: i64) -> f64 {
        let index = ((time - self.start) / self.interval) as usize;
        let onward = ((time - self.start) % self.interval) as f64 / self.interval as f64;
        f64::from(self.samples[index]) * (1.0 - onward) + f64::from(self.samples[index + 1]) * onward
    }
}

/// Pearson's, and 0 where either side does not move.
fn correlation(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let [mut count, mut x, mut y, mut xx, mut yy, mut xy] = [0.0; 6];
    for (one, other) in pairs {
        count += 1.0;
        x += one;
        y += other;
        xx += one * one;
        yy += other * other;
        xy += one * other;
    }
    let spreads = [xx - x * x / count, yy - y * y / count];
    if spreads.iter().any(|spread| *spread < 1.0) {
        return 0.0;
    }
    (xy - x * y / count) / (spreads[0] * spreads[1]).sqrt()
}
