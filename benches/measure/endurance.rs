//! Whether memory stays level: under a full hall for a long time, and as robots come and go.

use std::time::Duration;

use serde_json::json;
use tokio::time::sleep;

use crate::{
    UNUSED,
    figures::{at_most, megabytes, note},
    rig::{Device, Habits, Venue, hello, until},
    venues::add_talk,
};

const TALKS: usize = 250;
const IN_EACH: usize = 4;
const MINUTES: usize = 20;
const WAVES: usize = 5;
const IN_A_WAVE: usize = 1000;

pub(crate) async fn hall() {
    let venue = Venue::hosting(UNUSED).await;
    let mut talks = Vec::new();
    for number in 0..TALKS {
        talks.push(add_talk(&venue, number, IN_EACH).await);
        sleep(Duration::from_millis(Habits::SPEAKING_PACE.speaks_ms) / TALKS as u32).await;
    }
    let mut by_minute = Vec::new();
    for _ in 0..MINUTES {
        sleep(Duration::from_secs(60)).await;
        by_minute.push(megabytes(venue.process(), "RssAnon"));
        let heard = talks.iter().map(|robots| robots.iter().map(|robot| robot.forget_frames("play")).sum::<usize>());
        assert!(heard.min() >= Some(15), "a conversation has stalled");
    }
    println!("  Private MB, minute by minute: {by_minute:.1?}");
    let most = by_minute.iter().copied().fold(0.0, f64::max);
    at_most("1000 devices, the most private memory in 20 minutes", most, 60.0, " MB");
    at_most("at the end, beside halfway", by_minute[MINUTES - 1] / by_minute[MINUTES / 2 - 1], 1.03, "×");
}

/// Each wave is new ids that pair, join and vanish. The operator prunes, or the cap would end it after two.
pub(crate) async fn waves() {
    let venue = Venue::hosting("band: lobby\nhost: { type: operator }").await;
    let mut after_each = Vec::new();
    for wave in 0..WAVES {
        let mut devices = Vec::new();
        for number in 0..IN_A_WAVE {
            let mut device = Device::greeting(&venue.url(), &hello(&format!("w{wave}-{number}"))).await;
            device.next("welcome").await;
            device.send(&json!({"type": "join", "conversationId": "lobby"})).await;
            devices.push(device);
        }
        drop(devices);
        until("the leases to end", async || {
            let status = venue.operate(json!({"query": "status"})).await;
            status["devices"].as_array().unwrap().iter().all(|device| device["state"] == "offline")
        })
        .await;
        after_each.push(megabytes(venue.process(), "RssAnon"));
        venue.operate(json!({"command": "forgetOffline"})).await;
    }
    println!("  Private MB after each wave of {IN_A_WAVE} new ids: {after_each:.1?}");
    note("after the last, beside the second", after_each[WAVES - 1] / after_each[1], "×");
}
