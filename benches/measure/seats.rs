//! Agents at a command line, each command a process of its own.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::{
    figures::{Samples, at_most, note},
    rig::{Seat, Venue, run as run_command},
};

const SENDS: usize = 100;
const GAMES: usize = 5;
const MOVES: usize = 9;
const SHIRITORI: &str = include_str!("../../charters/shiritori.yml");
/// For a `wait` to have reached the gateway.
const HEAD_START: Duration = Duration::from_millis(50);

pub(crate) async fn run() {
    let venue = Venue::hosting("band: desk\nlimits: { robot_turns: 1000 }\nmembers: [{ name: a }, { name: b }]").await;
    let seats = ["a", "b"].map(|name| venue.seat(name));
    for seat in &seats {
        seat.run(&["join"]).await.ok();
    }
    let mut sends = Samples::default();
    let mut starts = Samples::default();
    for number in 0..SENDS {
        let sender = &seats[number % 2];
        let receiver = &seats[(number + 1) % 2];
        let text = format!("line {number}");
        let wait = async { (receiver.run(&["wait", "--until-from", &sender.name]).await.ok(), Instant::now()) };
        let send = async {
            sleep(HEAD_START).await;
            (Instant::now(), sender.run(&["send", &text]).await.ok()).0
        };
        let ((read, returned), sent) = tokio::join!(wait, send);
        assert!(read.contains(&text), "{read}");
        sends.0.push(returned - sent);
        let started = Instant::now();
        run_command(&["--version"]).await.ok();
        starts.0.push(started.elapsed());
    }
    note(&format!("from the start of send to the end of wait, median of {SENDS}"), sends.median(), " ms");
    at_most("the same, p95", sends.percentile(95), 20.0, " ms");
    note("beside a command that does nothing", sends.median() / starts.median(), "×");

    let mut games = Samples::default();
    for _ in 0..GAMES {
        games.0.push(game().await);
    }
    at_most(&format!("nine moves of shiritori, the slowest of {GAMES}"), games.percentile(100), 1000.0, " ms");
}

/// From the first `join` until every player has learnt of the end.
async fn game() -> Duration {
    let venue = Venue::hosting(SHIRITORI).await;
    let [one, two, three, referee] = ["player-1", "player-2", "player-3", "judge"].map(|name| venue.seat(name));
    let started = Instant::now();
    tokio::join!(play(one), play(two), play(three), judge(referee));
    let took = started.elapsed();
    assert_eq!(venue.lines().await.len(), MOVES + 2);
    took
}

async fn play(seat: Seat) {
    seat.run(&["join"]).await.ok();
    while seat.run(&["wait", "--my-turn"]).await.is_ok {
        seat.run(&["send", "りんご"]).await.ok();
    }
}

async fn judge(seat: Seat) {
    seat.run(&["join"]).await.ok();
    seat.run(&["wait"]).await.ok();
    seat.run(&["send", "start"]).await.ok();
    let mut moves = 0;
    while moves < MOVES {
        moves += seat.reads(&["wait"]).await.len();
    }
    seat.run(&["send", "--type", "result", "おしまい"]).await.ok();
}
