//! True and false matches on seeded, synthetic shakes. `SEEDS` sets how many rounds each case has.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

mod hand;

use rand::{Rng, SeedableRng, rngs::StdRng};
use stackchan_conversation::{Meeting, Shakes};

use self::hand::Hand;

/// Percentages of all devices.
struct Rates {
    met_their_own: f64,
    met_another: f64,
}

/// Each hand holds so many devices. All begin within `spread` seconds.
fn play(case: &str, hands: &[usize], spread: f64) -> Rates {
    let seeds = std::env::var("SEEDS").map_or(200, |seeds| seeds.parse().unwrap());
    let [mut right, mut wrong] = [0; 2];
    for seed in 0..seeds {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut frames = Vec::new();
        for (number, held) in hands.iter().enumerate() {
            let start = 5.0 + random.random_range(0.0..spread);
            let hand = Hand::new(random, start);
            frames.extend((0..*held).map(|device| (hand.felt_by_a_device(random), format!("{number}-{device}"))));
        }
        frames.sort_by_key(|((arrival, _), _)| *arrival);
        let mut shakes = Shakes::default();
        let mut meetings = Vec::new();
        for ((arrival, shake), name) in frames {
            meetings.extend(shakes.take_due(arrival));
            shakes.add(arrival, name.parse().unwrap(), shake).unwrap();
        }
        meetings.extend(shakes.take_due(60_000));
        for meeting in meetings {
            let Meeting::Of(group) = meeting else { continue };
            let hand_of = |index: usize| group[index].as_str()[..1].parse::<usize>().unwrap();
            if (0..group.len()).any(|index| hand_of(index) != hand_of(0)) {
                wrong += group.len();
            } else if group.len() == hands[hand_of(0)] {
                right += group.len();
            }
        }
    }
    let percent = |count| 100.0 * count as f64 / (seeds as usize * hands.iter().sum::<usize>()) as f64;
    let rates = Rates { met_their_own: percent(right), met_another: percent(wrong) };
    println!("{case}: {:.1}% met their own, {:.2}% another", rates.met_their_own, rates.met_another);
    rates
}

#[test]
fn those_in_one_hand_find_each_other_and_nobody_else() {
    let cases = [
        ("a pair", &[2][..], 1.0),
        ("three", &[3], 1.0),
        ("two pairs in 2 s", &[2, 2], 2.0),
        ("two pairs on a count", &[2, 2], 0.3),
    ];
    for (case, hands, spread) in cases {
        let rates = play(case, hands, spread);
        assert!(rates.met_their_own >= 95.0 && rates.met_another < 1.0, "{case}");
    }
}

#[test]
fn two_that_are_shaken_apart_at_the_same_time_do_not_meet() {
    for (case, spread) in [("two alone in 2 s", 2.0), ("two alone on a count", 0.3)] {
        assert!(play(case, &[1, 1], spread).met_another < 1.0, "{case}");
    }
}
