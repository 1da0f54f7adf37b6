//! A store that real talk has filled with a million lines, beside one with the same conversations and a line in each.

use std::{
    os::unix::fs::MetadataExt,
    time::{Duration, Instant},
};

use serde_json::json;
use tokio::task::JoinSet;

use crate::{
    UNUSED,
    figures::{Samples, at_most, megabytes, note},
    rally::Rally,
    rig::{Device, Venue, bytes_under, hello, until},
    venues::create,
};

const LINES: usize = 1_000_000;
/// They share their writes to the disk, so the store fills in minutes.
const TALKS: usize = 50;
/// So that both venues' conversations remember as much as one ever does.
const WARM_UP: usize = 200;
const TURNS: usize = 2000;

pub(crate) async fn run() {
    let lines = std::env::var("BENCH_EVENTS").map_or(LINES, |lines| lines.parse().unwrap());
    let started = Instant::now();
    let (mut full, longest) = filled(lines / TALKS).await;
    note(&format!("{lines} lines and as many decisions were stored in"), started.elapsed().as_secs_f64(), " s");
    note("the longest turn meanwhile", longest.as_secs_f64(), " s");
    at_most("peak memory meanwhile", megabytes(full.process(), "VmHWM"), 60.0, " MB");
    note("on disk", bytes_under(full.path()) as f64 / 1e6, " MB");
    at_most("ready after a kill of the run that wrote it all", restart(&mut full).await, 3.0, " s");
    at_most("ready at the start after that", restart(&mut full).await, 3.0, " s");
    at_most("peak memory of that start", megabytes(full.process(), "VmHWM"), 60.0, " MB");

    let (mut empty, _) = filled(1).await;
    note("ready with an empty store", restart(&mut empty).await, " s");
    let mut rallies = [rally_in(&full, 0).await, rally_in(&empty, 0).await];
    let mut turns = [Vec::new(), Vec::new()];
    for _ in 0..WARM_UP + TURNS {
        for (rally, turns) in rallies.iter_mut().zip(&mut turns) {
            turns.push(rally.stroke().await.until_turn);
        }
    }
    let [on_full, on_empty] = turns.map(|mut turns| Samples(turns.split_off(WARM_UP)).median());
    note(&format!("a turn, median of {TURNS}"), on_full, " ms");
    note("a turn on an empty store", on_empty, " ms");
    at_most("slower by", on_full / on_empty, 1.05, "×");
    delete_a_speaker(&full).await;
}

async fn delete_a_speaker(venue: &Venue) {
    let file = venue.path().join("gateway-data/record.sqlite3");
    let started = Instant::now();
    let born = || file.metadata().ok().map(|file| file.ino());
    let old = born();
    venue.operate(json!({"command": "delete", "conversation": "talk-1", "speaker": "a1"})).await;
    note("one speaker's lines were deleted in", started.elapsed().as_secs_f64(), " s");
    until("the record to be rewritten", async || born().is_some_and(|new| Some(new) != old)).await;
    at_most("and had left the files after", started.elapsed().as_secs_f64(), 60.0, " s");
    at_most("peak memory by then", megabytes(venue.process(), "VmHWM"), 60.0, " MB");
}

/// Also returns the longest of its turns.
async fn filled(lines_each: usize) -> (Venue, Duration) {
    let venue = Venue::hosting(UNUSED).await;
    let mut talks = JoinSet::new();
    for number in 0..TALKS {
        create(&venue, &format!("talk-{number}"), &names(number)).await;
        let mut rally = rally_in(&venue, number).await;
        talks.spawn(async move {
            let mut longest = Duration::ZERO;
            for _ in 0..lines_each {
                longest = longest.max(rally.stroke().await.until_turn);
            }
            longest
        });
    }
    let longest = talks.join_all().await.into_iter().max().unwrap();
    (venue, longest)
}

async fn rally_in(venue: &Venue, number: usize) -> Rally {
    let join = async |name: &str| {
        let mut device = Device::greeting(&venue.url(), &hello(name)).await;
        device.send(&json!({"type": "join", "conversationId": format!("talk-{number}")})).await;
        device
    };
    let [one, other] = names(number);
    Rally::between(join(&one).await, join(&other).await).await
}

fn names(number: usize) -> [String; 2] {
    ["a", "b"].map(|name| format!("{name}{number}"))
}

async fn restart(venue: &mut Venue) -> f64 {
    venue.kill().await;
    let started = Instant::now();
    venue.restart().await;
    started.elapsed().as_secs_f64()
}
