//! A store that real talk has filled with a million lines, beside an empty one.

use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::task::JoinSet;

use crate::{
    figures::{Samples, at_most, megabytes, note},
    rig::{Device, Venue, hello},
    venues::{answer, create, first_turn, next_turn},
};

const EVENTS: usize = 1_000_000;
/// They share their writes to the disk, so the store fills in minutes.
const TALKS: usize = 50;
const TURNS: usize = 2000;
const UNUSED: &str = "band: unused\nmembers: [{ name: nobody }]";

struct Pair(Device, Value, Device);

impl Pair {
    async fn in_talk(venue: &Venue, number: usize) -> Self {
        let [one, other] = names(number);
        let mut devices = Vec::new();
        for name in [one, other] {
            let mut device = Device::greeting(&venue.url(), &hello(&name)).await;
            let conversation = format!("talk-{number}");
            device.send(&serde_json::json!({"type": "join", "conversationId": conversation})).await;
            devices.push(device);
        }
        let (speaker, turn, listener) = first_turn(devices.remove(0), devices.remove(0)).await;
        Self(speaker, turn, listener)
    }

    /// From one's line to the other's turn.
    async fn take_turn(&mut self) -> Duration {
        let sent = answer(&mut self.0, &self.1).await;
        self.1 = next_turn(&mut self.2).await;
        std::mem::swap(&mut self.0, &mut self.2);
        sent.elapsed()
    }
}

fn names(number: usize) -> [String; 2] {
    ["a", "b"].map(|name| format!("{name}{number}"))
}

pub(crate) async fn run() {
    let events = std::env::var("BENCH_EVENTS").map_or(EVENTS, |events| events.parse().unwrap());
    let (mut full, started) = (Venue::hosting(UNUSED).await, Instant::now());
    let mut talks = JoinSet::new();
    for number in 0..TALKS {
        create(&full, &format!("talk-{number}"), &names(number)).await;
        let mut pair = Pair::in_talk(&full, number).await;
        talks.spawn(async move {
            for _ in 0..events / TALKS {
                pair.take_turn().await;
            }
        });
    }
    talks.join_all().await;
    note(&format!("{events} lines and as many decisions were stored in"), started.elapsed().as_secs_f64(), " s");
    note("memory meanwhile", megabytes(full.process(), "VmHWM"), " MB");
    let size = std::fs::metadata(full.path().join("gateway-data/db")).unwrap().len();
    note("on disk", size as f64 / 1e6, " MB");
    at_most("ready after a kill of the run that wrote it all", restart(&mut full).await, 3.0, " s");
    at_most("ready at the start after that", restart(&mut full).await, 3.0, " s");
    note("memory then", megabytes(full.process(), "VmRSS"), " MB");

    let mut empty = Venue::hosting(UNUSED).await;
    note("ready with an empty store", restart(&mut empty).await, " s");
    create(&empty, "talk-0", &names(0)).await;
    let mut pairs = [Pair::in_talk(&full, 0).await, Pair::in_talk(&empty, 0).await];
    let mut turns = [Samples::default(), Samples::default()];
    for _ in 0..TURNS {
        for (pair, turns) in pairs.iter_mut().zip(&mut turns) {
            turns.0.push(pair.take_turn().await);
        }
    }
    note(&format!("a turn, median of {TURNS}"), turns[0].median(), " ms");
    note("a turn on an empty store", turns[1].median(), " ms");
    at_most("slower by", turns[0].median() / turns[1].median(), 1.05, "×");
}

async fn restart(venue: &mut Venue) -> f64 {
    venue.kill().await;
    let started = Instant::now();
    venue.restart().await;
    started.elapsed().as_secs_f64()
}
