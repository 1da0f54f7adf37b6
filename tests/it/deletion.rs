//! What the operator deletes, and what retention does, leaves the record, the room, the robots and the files.

use serde_json::{Value, json};

use crate::{
    in_the_room::DESK,
    rig::{Device, Fate, Person, Site, Venue, bytes_under, files_with, hello, until},
};

/// With no repeats in it, so that the files have it as it stands.
const SECRET: &str = "Zq7xKp2Wv9";

impl Venue {
    async fn number_of(&self, words: &str) -> String {
        let found = self.run(&["log", "--numbers", "--text", words]).await.ok();
        found.split_whitespace().next().unwrap().to_owned()
    }

    async fn has_it_in_its_files(&self) {
        until("the text in the files", async || !files_with(self.path(), SECRET).is_empty()).await;
    }

    async fn loses_it_from_its_files(&self) {
        until("the text to leave the files", async || files_with(self.path(), SECRET).is_empty()).await;
    }
}

impl Person {
    async fn no_longer_sees_it(&self) {
        until("it to leave the room", async || !Value::from(self.timeline().await).to_string().contains(SECRET)).await;
    }
}

#[tokio::test]
async fn with_no_matrix_a_line_leaves_the_record_the_robots_and_the_files() {
    let venue = Venue::hosting(DESK).await;
    let mut a = Device::joined(&venue.url(), &hello("a")).await;
    venue.says(&format!("my number is {SECRET}")).await;
    venue.says("this stays").await;
    let heard = a.next("event").await["event"].take();
    venue.has_it_in_its_files().await;

    let number = venue.number_of(SECRET).await;
    assert_eq!(venue.run(&["delete", &number]).await.ok(), "Lines deleted: 1.\n");
    assert_eq!(a.next("redact").await["eventId"], heard["eventId"]);
    venue.loses_it_from_its_files().await;
    assert!(
        venue.run(&["log"]).await.ok().contains("was deleted") && venue.lines().await.contains(&"this stays".into())
    );
    assert!(venue.run(&["delete", &number]).await.ok().contains("nothing left"));
    venue.run(&["delete", "9999"]).await.fails_with("has no line 9999");
    venue.run(&["delete", "--from", "nobody"]).await.fails_with("nothing of anyone called");
}

#[tokio::test]
async fn in_a_stopped_venue_one_visitor_s_lines_go_at_once_and_the_other_s_stay() {
    let mut venue = Venue::hosting(DESK).await;
    for (name, text) in [("Hana", SECRET), ("Ken", "hello"), ("Hana", "again")] {
        venue.run(&["talk", "say", text, "--name", name]).await.ok();
    }
    let visitor = json!({"command": "control", "action": "say", "text": "a robot's name", "name": "a"});
    let _robot = Device::joined(&venue.url(), &hello("a")).await;
    venue.operate(visitor).await;
    assert_eq!(venue.run(&["delete", "--from", "@operator/a"]).await.ok(), "Lines deleted: 1.\n");
    venue.kill().await;
    venue.has_it_in_its_files().await;
    assert_eq!(venue.run(&["delete", "--from", "Hana"]).await.ok(), "Lines deleted: 2.\n");
    assert!(files_with(venue.path(), SECRET).is_empty());
    venue.restart().await;
    assert_eq!(venue.lines().await, ["", "hello", "", ""]);
    Device::greeting(&venue.url(), &hello("a")).await.next("redact").await;
}

#[tokio::test]
async fn a_person_s_and_a_robot_s_lines_leave_the_room_and_the_other_venue() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    let tokyo = &site.venue;
    let osaka = site.add_venue("osaka", &["--follow", &site.lobby_of("tokyo")]).await;
    let mut a = Device::joined(&tokyo.url(), &hello("a")).await;
    osaka.reports("/conversations/0/room/id").await;
    guest.say(&format!("a, my number is {SECRET}"), &[]).await;
    let decision = a.next("turn").await["decision"]["decisionId"].take();
    a.emit(json!({"eventId": "1", "decisionId": decision, "content": format!("so it is {SECRET}")})).await;
    osaka.records(&format!("so it is {SECRET}")).await;
    guest.reads("so it is").await;

    // It is no moderator there, so it can delete only its own copy, and says so.
    osaka.run(&["delete", "--from", "guest"]).await.ok();
    assert!(osaka.reports("/conversations/0/room/problem").await.contains("stays in the room"));
    guest.reads("my number is").await;

    assert!(tokyo.run(&["delete", "--from", &guest.id]).await.ok().contains("Lines deleted: 1. The room is asked"));
    tokyo.run(&["delete", &tokyo.number_of("so it is").await]).await.ok();
    guest.no_longer_sees_it().await;
    tokio::join!(tokyo.loses_it_from_its_files(), osaka.loses_it_from_its_files());
    assert_eq!(tokyo.status().await["conversations"][0]["room"]["problem"], Value::Null);
}

#[tokio::test]
async fn a_line_that_still_waits_for_the_homeserver_leaves_the_queue_and_one_that_slipped_through_the_room() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    let venue = &site.venue;
    guest.reads("Welcome").await;
    proxy.on("/send/m.room.message/", Fate::LoseAnswer);
    venue.says(&format!("first {SECRET}")).await;
    guest.reads("first").await;
    venue.says(&format!("second {SECRET}")).await;
    venue.run(&["delete", "--from", "@operator"]).await.ok();
    venue.loses_it_from_its_files().await;

    proxy.heal();
    venue.says("third").await;
    guest.reads("third").await;
    guest.no_longer_sees_it().await;
    assert_eq!(proxy.count(|request| request.contains("second")), 0);
}

#[tokio::test]
async fn a_line_that_waits_in_a_stopped_venue_s_queue_is_never_sent() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    guest.reads("Welcome").await;
    proxy.on("/send/m.room.message/", Fate::Hold);
    site.venue.says("first").await;
    site.venue.says(&format!("second {SECRET}")).await;
    let queues = site.venue.path().join("appservice-data");
    until("it to be queued", async || !files_with(&queues, SECRET).is_empty()).await;
    site.venue.stop().await;
    site.venue.run(&["delete", &site.venue.number_of(SECRET).await]).await.ok();
    assert!(files_with(site.venue.path(), SECRET).is_empty());

    proxy.heal();
    site.venue.restart().await;
    site.venue.says("third").await;
    guest.reads("third").await;
    assert_eq!(proxy.count(|request| request.contains("second")), 0);
}

#[tokio::test]
async fn a_topic_goes_with_the_line_that_set_it() {
    let venue = Venue::hosting(DESK).await;
    let mut a = Device::joined(&venue.url(), &hello("a")).await;
    venue.says("a, what next?").await;
    let decision = a.next("turn").await["decision"]["decisionId"].take();
    a.emit(json!({"eventId": "1", "decisionId": decision, "act": "handoff", "topic": SECRET, "content": "this"})).await;
    assert_eq!(venue.reports("/conversations/0/lastDecision/topic").await, SECRET);

    venue.run(&["delete", "--from", "a"]).await.ok();
    assert!(!venue.status().await.to_string().contains(SECRET));
    assert!(!venue.run(&["log", "--decisions"]).await.ok().contains(SECRET));
    venue.loses_it_from_its_files().await;
}

#[tokio::test]
async fn retention_empties_every_store_s_files_and_gives_space_back() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    guest.say(SECRET, &[]).await;
    site.venue.records(SECRET).await;
    for _ in 0..60 {
        let text: String = (0..100).map(|_| format!("{:x} ", rand::random::<u64>())).collect();
        site.venue.operate(json!({"command": "control", "action": "say", "text": text})).await;
    }
    site.venue.stop().await;
    let record = site.venue.path().join("gateway-data");
    let before = bytes_under(&record);
    assert!(files_with(&site.venue.path().join("appservice-data"), SECRET).len() == 1);

    site.venue.restart().await;
    site.venue.operate(json!({"action": "setRetention", "span": "2s"})).await;
    site.venue.loses_it_from_its_files().await;
    until("the record to shrink", async || bytes_under(&record) < before / 2).await;
}
