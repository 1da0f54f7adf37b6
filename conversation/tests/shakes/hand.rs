//! A made-up hand, and what a device in it would feel and send. No real sensor has been recorded.

use std::f64::consts::PI;

use rand::{Rng, rngs::StdRng};
use stackchan_conversation::Millis;
use stackchan_protocol::Shake;

type Vector = [f64; 3];

const GRAVITY: f64 = 9.81;

pub(crate) struct Hand {
    strokes: Vec<Stroke>,
}

/// Half of a to-and-fro, in seconds and m/s².
struct Stroke {
    start: f64,
    length: f64,
    peak: Vector,
}

impl Hand {
    /// It shakes three to five times a second, for about three seconds. No two strokes are quite the same.
    pub(crate) fn new(random: &mut StdRng, mut start: f64) -> Self {
        let usual_length = 0.5 / random.random_range(3.0..5.0);
        let usual_peak = random.random_range(25.0..45.0);
        let axis = direction(random);
        let end = start + random.random_range(2.0..3.5);
        let mut strokes = Vec::new();
        while start < end {
            let length = usual_length * random.random_range(0.85..1.15);
            let sign = if strokes.len() % 2 == 0 { 1.0 } else { -1.0 };
            let size = sign * usual_peak * random.random_range(0.7..1.3);
            strokes.push(Stroke {
                start,
                length,
                peak: axis.map(|part| size * (part + random.random_range(-0.15..0.15))),
            });
            start += length;
        }
        Self { strokes }
    }

    fn acceleration(&self, time: f64) -> Vector {
        let stroke = self.strokes.iter().find(|stroke| (stroke.start..stroke.start + stroke.length).contains(&time));
        stroke.map_or([0.0; 3], |stroke| {
            stroke.peak.map(|part| part * (PI * (time - stroke.start) / stroke.length).sin())
        })
    }

    /// When a device's frame reaches the gateway, and the frame.
    pub(crate) fn felt_by_a_device(&self, random: &mut StdRng) -> (Millis, Shake) {
        let mut shake = Shake::default();
        shake.interval_ms = [16, 25, 25, 40][random.random_range(0..4)];
        let skew = random.random_range(0.99..1.01);
        // It is nearer to the wrist or farther from it, and so moves more or less, and not quite in line.
        let lever = [(); 3].map(|()| random.random_range(0.8..1.2));
        let turned_about = direction(random);
        let turned_by = random.random_range(0.0..2.0 * PI);
        let axis_errors = [(); 3].map(|()| random.random_range(0.95..1.05));
        // Each notices the shake at its own third peak, and samples on for a second.
        let end = self.strokes[random.random_range(2..7)].start + 1.0;
        for before_the_end in (0..2000 / shake.interval_ms).rev() {
            let time =
                end - (before_the_end * shake.interval_ms) as f64 / 1000.0 * skew + random.random_range(-0.003..0.003);
            let [x, y, z] = self.acceleration(time);
            let felt = rotated([x * lever[0], y * lever[1], z * lever[2] + GRAVITY], turned_about, turned_by);
            let read = [0, 1, 2].map(|axis| felt[axis] * axis_errors[axis] + random.random_range(-2.0..2.0));
            shake.samples.push((dot(read, read).sqrt() * 100.0) as u16);
        }
        shake.age_ms = random.random_range(0..100);
        let on_the_way = random.random_range(5..400);
        ((end * 1000.0) as Millis + shake.age_ms + on_the_way, shake)
    }
}

fn direction(random: &mut StdRng) -> Vector {
    let any = [(); 3].map(|()| random.random_range(-1.0..1.0));
    any.map(|part| part / dot(any, any).sqrt())
}

fn dot(one: Vector, other: Vector) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Rodrigues' formula.
fn rotated(v: Vector, k: Vector, angle: f64) -> Vector {
    let cross = [k[1] * v[2] - k[2] * v[1], k[2] * v[0] - k[0] * v[2], k[0] * v[1] - k[1] * v[0]];
    [0, 1, 2].map(|i| v[i] * angle.cos() + cross[i] * angle.sin() + k[i] * dot(k, v) * (1.0 - angle.cos()))
}
