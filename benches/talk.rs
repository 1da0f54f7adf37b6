//! The silence between lines, beside the same talk with no thinking ahead, and the memory of an idle `serve`.
#![allow(clippy::unwrap_used, reason = "a benchmark may panic, as a test may")]

#[allow(dead_code, unused_imports, reason = "the tests use more of the rig")]
#[path = "../tests/it/rig/mod.rs"]
mod rig;

use std::time::Duration;

use rig::{Habits, Robot, Site, Venue};

const THINKING_AHEAD: Habits = Habits { thinks_ms: 1500, speaks_ms: 2500, speaks_as_it_answers: false };
/// Such a ghost gets its turn only once the last line is over.
const THINKING_IN_SILENCE: Habits = Habits { speaks_as_it_answers: true, ..THINKING_AHEAD };
const LINES: usize = 25;
const CHARTER: &str = "band: lobby\nlimits: { robot_turns: 1000 }\nmatrix: { access: public }";
/// Long enough for every start-up request to be over.
const SETTLING: Duration = Duration::from_secs(10);

#[tokio::main]
async fn main() {
    let (ahead, in_silence) = tokio::join!(one_venue(THINKING_AHEAD), one_venue(THINKING_IN_SILENCE));
    report("in one venue", &ahead, &in_silence);
    let (ahead, in_silence) = (two_venues(THINKING_AHEAD).await, two_venues(THINKING_IN_SILENCE).await);
    report("across two homeservers", &ahead, &in_silence);

    let (mut alone, mut linked) = (Venue::new(), Site::start().await);
    alone.start(&["serve"]).await;
    linked.venue.start(&["serve"]).await;
    linked.venue.reports("/conversations/0/room/id").await;
    tokio::time::sleep(SETTLING).await;
    println!("idle serve: {} on the LAN only, {} with Matrix", resident(&alone), resident(&linked.venue));
}

async fn one_venue(habits: Habits) -> Vec<Duration> {
    let venue = Venue::hosting(CHARTER).await;
    gaps(&["a", "b", "c", "d"].map(|id| Robot::start(&venue.url(), id, habits)), habits).await
}

/// With one robot at each venue, every turn crosses the federation.
async fn two_venues(habits: Habits) -> Vec<Duration> {
    let (mut tokyo, mut osaka) = Site::two().await;
    tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &tokyo.venue.write("band.yml", CHARTER)]).await;
    let room = tokyo.venue.reports("/conversations/0/room/alias").await;
    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    osaka.venue.reports("/conversations/0/room/id").await;
    let robots = [[Robot::start(&tokyo.venue.url(), "a", habits)], [Robot::start(&osaka.venue.url(), "b", habits)]];
    let (here, there) = tokio::join!(gaps(&robots[0], habits), gaps(&robots[1], habits));
    [here, there].concat()
}

/// From the end of each line to the start of the next, as the shells of one venue saw them.
async fn gaps(robots: &[Robot], habits: Habits) -> Vec<Duration> {
    loop {
        let mut starts: Vec<_> = robots.iter().flat_map(|robot| robot.timed_frames("play")).map(|(at, _)| at).collect();
        if starts.len() >= LINES {
            starts.sort();
            let speaking = Duration::from_millis(habits.speaks_ms);
            return starts.windows(2).map(|pair| pair[1] - pair[0] - speaking).collect();
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

fn report(place: &str, ahead: &[Duration], in_silence: &[Duration]) {
    let percentile = |gaps: &[Duration], percent: usize| {
        let mut sorted = gaps.to_vec();
        sorted.sort();
        sorted[(sorted.len() * percent).div_ceil(100) - 1].as_millis()
    };
    let (median, baseline) = (percentile(ahead, 50), percentile(in_silence, 50));
    println!(
        "silence {place}: median {median} ms, p95 {} ms, of {} gaps; with no thinking ahead {baseline} ms, {:.1} times as long",
        percentile(ahead, 95),
        ahead.len(),
        baseline as f64 / median as f64
    );
}

fn resident(venue: &Venue) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", venue.process().id())).unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<f64>().ok());
    kibibytes.map_or("unknown without /proc".to_owned(), |size| format!("{:.1} MB", size * 1024.0 / 1e6))
}
