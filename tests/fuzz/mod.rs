//! A seeded mutation fuzzer for the parsers that are ours. FUZZ_ROUNDS and FUZZ_SEED make a run longer, or another.
//!
//! `scripts/fuzz` runs the same tests under libFuzzer. What that finds is kept in `found/`, and tried on every parser.
#![allow(dead_code, reason = "each crate that includes this uses a part of it")]

#[cfg(fuzzing)]
mod guided;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};

const ROUNDS: u64 = 1500;
const MOST_KEPT: usize = 256;
const MOST_BYTES: usize = 64 * 1024;
/// What tends to break a parser: its own syntax, the ends of ranges, and characters whose case or width changes their length.
const PIECES: [&str; 44] = [
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    ": ",
    "\n",
    "\n  - ",
    "\t",
    "\0",
    " ",
    "@",
    "#",
    "<",
    ">",
    "</",
    "&",
    "*",
    "`",
    "(",
    ")",
    "null",
    "true",
    "-1",
    "0",
    "1e999",
    "18446744073709551615",
    "9007199254740993",
    "\\ud800",
    "https://",
    "@a:b.example",
    "\u{3000}",
    "：",
    "？",
    "ｶﾞ",
    "さん",
    "İ",
    "ß",
    "\u{3099}",
    "\u{202e}",
    "👩‍🔧",
];

/// `parse` says whether it took the input. What it takes is mutated further, so that inputs get past the first checks.
pub(crate) fn with_bytes(seeds: &[&[u8]], mut parse: impl FnMut(&[u8]) -> bool) {
    #[cfg(fuzzing)]
    guided::run(seeds, &mut parse);
    try_what_was_found(&mut parse);
    let setting = |name: &str| std::env::var(name).ok().and_then(|value| value.parse().ok());
    let rounds = setting("FUZZ_ROUNDS").unwrap_or(ROUNDS);
    let mut random = StdRng::seed_from_u64(setting("FUZZ_SEED").unwrap_or(0));
    let mut kept: Vec<_> = seeds.iter().map(|seed| seed.to_vec()).collect();
    let mut taken: u64 = 0;
    for _ in 0..rounds {
        let among = if random.random() { seeds.len() } else { kept.len() };
        let mut input = kept[random.random_range(0..among)].clone();
        for _ in 0..random.random_range(1..=3) {
            mutate(&mut input, seeds, &mut random);
        }
        input.truncate(MOST_BYTES);
        let Ok(is_taken) = catch_unwind(AssertUnwindSafe(|| parse(&input))) else {
            panic!("this input breaks it: {:?}", String::from_utf8_lossy(&input));
        };
        taken += u64::from(is_taken);
        if is_taken && kept.len() < seeds.len() + MOST_KEPT {
            kept.push(input);
        } else if is_taken {
            kept[seeds.len() + random.random_range(0..MOST_KEPT)] = input;
        }
    }
    assert!(taken >= rounds / 100, "only {taken} of {rounds} inputs got past the first checks");
}

pub(crate) fn with_text(seeds: &[impl AsRef<str>], mut parse: impl FnMut(&str) -> bool) {
    let seeds: Vec<_> = seeds.iter().map(|seed| seed.as_ref().as_bytes()).collect();
    with_bytes(&seeds, |bytes| parse(&String::from_utf8_lossy(bytes)));
}

fn try_what_was_found(parse: &mut impl FnMut(&[u8]) -> bool) {
    let mut places = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|folder| folder.join("tests/fuzz/found"));
    let files = places.find_map(|place| std::fs::read_dir(place).ok()).into_iter().flatten();
    for file in files.map(|entry| entry.unwrap().path()) {
        let input = std::fs::read(&file).unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| parse(&input))).is_ok(), "{} breaks it", file.display());
    }
}

fn mutate(input: &mut Vec<u8>, seeds: &[&[u8]], random: &mut StdRng) {
    let stretch = |bytes: &[u8], random: &mut StdRng| {
        let start = random.random_range(0..=bytes.len());
        start..bytes.len().min(start + random.random_range(0..24))
    };
    let at = stretch(input, random);
    let piece = PIECES.choose(random).map_or(&[][..], |piece| piece.as_bytes());
    let (replaced, by) = match random.random_range(0..16) {
        0..4 => (at.start..at.start, piece.to_vec()),
        4..6 => (at, Vec::new()),
        6..8 => (at.start..input.len().min(at.start + 1), vec![random.random()]),
        8..10 => {
            let other = seeds[random.random_range(0..seeds.len())];
            (at.start..at.start, other[stretch(other, random)].to_vec())
        }
        10 => (at.start..at.start, input[at].repeat(random.random_range(1..200))),
        // A whole word or number, so that what is around it stays well formed.
        _ => {
            let is_apart = |byte: &u8| !byte.is_ascii_alphanumeric();
            let start = input[..at.start].iter().rposition(is_apart).map_or(0, |before| before + 1);
            (
                start..input[at.start..].iter().position(is_apart).map_or(input.len(), |length| at.start + length),
                piece.to_vec(),
            )
        }
    };
    input.splice(replaced, by);
}
