//! The settings that several benchmarks share.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Instant,
};

use serde_json::{Value, json};

use crate::{
    ENDLESS, SPEAKING_PACE,
    rig::{Device, Robot, Site, Venue},
};

/// Starts both homeservers and both venues, and returns the room that the first hosts and the second follows.
pub(crate) async fn federate([tokyo, osaka]: &mut [Site; 2]) -> String {
    let started = tokio::join!(tokyo.synapse.start(), osaka.synapse.start());
    started.0.and(started.1).unwrap();
    tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &tokyo.venue.write("band.yml", ENDLESS)]).await;
    let room = tokyo.venue.reports("/conversations/0/room/alias").await;
    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    osaka.venue.reports("/conversations/0/room/id").await;
    room
}

pub(crate) async fn two_sites() -> [Site; 2] {
    [Site::prepare().await, Site::prepare().await]
}

/// Opens conversation `number`, with `size` robots that talk at speaking pace.
pub(crate) async fn add_talk(venue: &Venue, number: usize, size: usize) -> Vec<Robot> {
    let ids: Vec<_> = (0..size).map(|seat| format!("r{number}-{seat}")).collect();
    create(venue, &format!("talk-{number}"), &ids).await;
    ids.iter().map(|id| Robot::start(&venue.url(), id, SPEAKING_PACE)).collect()
}

/// Each agent is invited to the seat that bears its id.
pub(crate) async fn create(venue: &Venue, band: &str, agents: &[String]) {
    let members: Vec<_> = agents.iter().map(|id| json!({ "name": id })).collect();
    let charter = json!({"band": band, "members": members, "limits": {"robot_turns": 1_000_000}});
    venue.operate(json!({"command": "createConversation", "charter": charter.to_string()})).await;
}

/// Skips to the next frame that `is_it`, without the cost of checking each against the schema.
pub(crate) async fn next(device: &mut Device, is_it: impl Fn(&Value) -> bool) -> Value {
    loop {
        let frame = device.receive_anything().await.expect("the gateway hung up");
        assert_ne!(frame["type"], "error", "{frame}");
        if is_it(&frame) {
            return frame;
        }
    }
}

pub(crate) async fn next_turn(device: &mut Device) -> Value {
    next(device, |frame| frame["type"] == "turn").await
}

/// Returns when the line was sent.
pub(crate) async fn answer(device: &mut Device, turn: &Value) -> Instant {
    static SENT: AtomicU64 = AtomicU64::new(0);
    let event = json!({
        "conversationId": turn["conversationId"], "decisionId": turn["decision"]["decisionId"],
        "eventId": format!("k3f9-{}", SENT.fetch_add(1, Ordering::Relaxed)), "content": "そうですね、今日はいい天気だと思います。",
    });
    let sent = Instant::now();
    device.send(&json!({"type": "event", "event": event})).await;
    sent
}

/// Of two ghosts with no shell, the one that has the first turn, with that turn, and the other.
pub(crate) async fn first_turn(mut one: Device, mut other: Device) -> (Device, Value, Device) {
    tokio::select! {
        turn = next_turn(&mut one) => (one, turn, other),
        turn = next_turn(&mut other) => (other, turn, one),
    }
}
