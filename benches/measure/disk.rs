//! What a line costs on disk, with its decision, in a conversation of few agents and of many.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use tokio::task::JoinSet;

use crate::{
    figures::{at_most, note},
    rally::{answer, next_turn},
    rig::{Device, Venue, bytes_under, hello, until},
};

const LINES: usize = 3000;

pub(crate) async fn run() {
    let few = kilobytes_a_line(2).await;
    let many = kilobytes_a_line(62).await;
    at_most("a line among 2 agents", few, 1.5, " kB");
    at_most("a line among 62 agents", many, 1.5, " kB");
    note("larger by", many / few, "×");
}

/// The whole folder of a stopped venue, with the pairings and the joining in it too.
async fn kilobytes_a_line(agents: usize) -> f64 {
    let mut venue = Venue::hosting("band: lobby\nlimits: { robot_turns: 1000000 }").await;
    let said = Arc::new(AtomicUsize::new(0));
    let mut ghosts = JoinSet::new();
    let mut devices = Vec::new();
    for number in 0..agents {
        devices.push(Device::joined(&venue.url(), &hello(&format!("robot-{number}"))).await);
    }
    for mut device in devices {
        let said = said.clone();
        ghosts.spawn(async move {
            loop {
                let turn = next_turn(&mut device).await;
                answer(&mut device, &turn).await;
                said.fetch_add(1, Ordering::Relaxed);
            }
        });
    }
    until("the lines", async || said.load(Ordering::Relaxed) >= LINES).await;
    ghosts.shutdown().await;
    venue.stop().await;
    bytes_under(venue.path()) as f64 / venue.lines().await.len() as f64 / 1000.0
}
