//! The settings that several benchmarks share.

use serde_json::json;

use crate::rig::{ENDLESS, Habits, Robot, Site, Venue};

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
    ids.iter().map(|id| Robot::start(&venue.url(), id, Habits::SPEAKING_PACE)).collect()
}

/// Each agent is invited to the seat that bears its id.
pub(crate) async fn create(venue: &Venue, band: &str, agents: &[String]) {
    let members: Vec<_> = agents.iter().map(|id| json!({ "name": id })).collect();
    let charter = json!({"band": band, "members": members, "limits": {"robot_turns": 1_000_000}});
    venue.operate(json!({"command": "createConversation", "charter": charter.to_string()})).await;
}
