//! Events from a room. They are pushed as a homeserver pushes them, so that its own time is no part of the figure.

use std::time::{Instant, SystemTime};

use serde_json::json;

use super::{ROUNDS, THE_SAME, waiting_conversations};
use crate::{
    figures::{Samples, at_most, note},
    rally::next,
    rig::{Device, Site, hello, http},
};

const EVENTS_IN_A_ROUND: usize = 20;

/// A venue in which one conversation has a room and a listener.
struct Hall {
    site: Site,
    room: String,
    listener: Device,
    events: Samples,
}

impl Hall {
    async fn with(conversations: usize) -> Self {
        let mut site = Site::start().await;
        // The homeserver would take many minutes to make the others' rooms.
        site.venue.edit("config.toml", "[appservice]", "[appservice]\nmax_rooms = 1");
        let desk = site.venue.write("desk.yml", "band: desk\nmembers: [{ name: listener }, { name: nobody }]");
        let alone = ["serve", "--venue", "tokyo", "--charter", &desk];
        site.venue.start(&alone).await;
        let room = site.venue.reports("/conversations/0/room/id").await;
        let others = waiting_conversations(&site.venue, conversations - 1);
        let arguments: Vec<_> = alone.into_iter().chain(others.iter().map(String::as_str)).collect();
        site.venue.start(&arguments).await;
        let listener = Device::joined(&site.venue.url(), &hello("listener")).await;
        Self { site, room, listener, events: Samples::default() }
    }

    async fn round(&mut self) {
        let client = http();
        let token = self.site.token("hs_token");
        for _ in 0..EVENTS_IN_A_ROUND {
            let id = format!("event-{}", self.events.0.len());
            let event = json!({
                "event_id": format!("${id}"), "room_id": self.room, "sender": "@guest:example.org",
                "origin_server_ts": SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis(), "unsigned": {"age": 0},
                "type": "m.room.message", "content": {"msgtype": "m.text", "body": id},
            });
            let url = format!("http://127.0.0.1:{}/_matrix/app/v1/transactions/{id}", self.site.appservice_port);
            let push = client.put(url).bearer_auth(&token).json(&json!({"events": [event]}));
            let started = Instant::now();
            push.send().await.unwrap().error_for_status().unwrap();
            next(&mut self.listener, |frame| frame["event"]["content"] == id).await;
            self.events.0.push(started.elapsed());
        }
    }
}

pub(super) async fn run() {
    let mut few = Hall::with(10).await;
    let mut many = Hall::with(1000).await;
    for _ in 0..ROUNDS {
        few.round().await;
        many.round().await;
    }
    note("from a room's event to the device among 10 conversations, median", few.events.median(), " ms");
    at_most("among 1000, beside that", many.events.median() / few.events.median(), THE_SAME, "×");
}
