//! What crosses between two venues and never into the room, and a question that outlasts a restart.

use serde_json::{Value, json};

use crate::{
    in_the_room::DESK,
    lane::two_friends,
    rig::{Device, Fate, Friend, Site, Venue, hello, until},
};

async fn next_private(device: &mut Device) -> Value {
    loop {
        let event = device.next("event").await["event"].take();
        if event["private"] == true {
            return event;
        }
    }
}

#[tokio::test]
async fn a_brief_a_private_message_and_a_hand_reach_only_the_venue_that_they_are_for() {
    let site = Site::start().await;
    let charter = "band: lobby\nmembers: [{name: a}, {name: b, brief: hidden-brief}, {name: c}]";
    let (mut tokyo, mut osaka) = two_friends(&site, charter).await;
    let mut nara = Friend::at(&site, "nara").await;
    nara.joins(&tokyo.venue).await;
    tokyo.venue.run(&["talk", "pause"]).await.ok();
    let mut a = Device::joined(&tokyo.venue.url(), &hello("a")).await;
    let mut b = Device::joined(&osaka.venue.url(), &hello("b")).await;
    let _c = Device::joined(&nara.venue.url(), &hello("c")).await;
    let is_briefed = |joined: Value| joined["briefing"].as_str().unwrap().contains("hidden-brief");
    while !is_briefed(b.next("joined").await) {}
    for venue in [&tokyo.venue, &osaka.venue] {
        venue.reports("/conversations/0/agents/2/state").await;
    }

    b.send(&json!({"type": "raiseHand", "conversationId": "lobby"})).await;
    // It follows the hand, and so shows that the hand has arrived.
    b.emit(json!({"eventId": "q", "private": true, "targets": ["a"], "content": "hidden-hello"})).await;
    assert_eq!(next_private(&mut a).await["content"], "hidden-hello");
    tokyo.venue.run(&["talk", "start"]).await.ok();
    let decision = b.next("turn").await["decision"].take();
    assert_eq!(decision["reasonCode"], "raisedHand");
    b.emit(json!({"eventId": "l", "decisionId": decision["decisionId"], "content": "my own line"})).await;
    tokyo.venue.records("my own line").await;
    tokyo.venue.run(&["talk", "pause"]).await.ok();

    a.emit(json!({"eventId": "r", "private": true, "act": "request", "targets": ["b"], "content": "do it"})).await;
    a.is_refused("privateAcrossVenues").await;
    // The lane loses it, and its sender is killed before it is sent again.
    tokyo.proxy.on("/sendToDevice/", Fate::Swallow);
    a.emit(json!({"eventId": "p", "private": true, "targets": ["b"], "content": "hidden-whisper"})).await;
    a.next("ack").await;
    tokyo.proxy.has_struck(1).await;
    assert!(tokyo.venue.run(&["status"]).await.ok().contains("private messages that wait for another venue: 1"));
    tokyo.venue.kill().await;
    tokyo.proxy.heal();
    tokyo.venue.restart().await;
    let whisper = next_private(&mut b).await;
    assert_eq!(
        (&whisper["content"], &whisper["sender"]["name"], &whisper["targets"][0]["id"]),
        (&"hidden-whisper".into(), &"a".into(), &"b".into())
    );
    tokyo.venue.becomes("/conversations/0/privateWaiting", 0).await;
    assert_eq!(osaka.venue.lines().await.iter().filter(|line| *line == "hidden-whisper").count(), 1);

    // The brief outlasts a restart with the home out of reach.
    tokyo.venue.kill().await;
    osaka.venue.restart().await;
    assert!(is_briefed(Device::greeting(&osaka.venue.url(), &hello("b")).await.next("joined").await));
    nara.venue.records("my own line").await;
    assert_eq!(crate::rig::files_with(nara.venue.path(), "hidden-"), Vec::<std::path::PathBuf>::new());
    assert!(!Value::from(nara.venue.log().await).to_string().contains("hidden-"));
    assert!(!Value::from(nara.owner().await.timeline().await).to_string().contains("hidden-"));
    assert_eq!(tokyo.proxy.count(|request| request.contains("hidden-")), 0);
}

#[tokio::test]
async fn a_person_who_was_waiting_when_the_gateway_was_killed_is_answered() {
    let mut venue = Venue::hosting(DESK).await;
    let mut slow = Device::joined(&venue.url(), &hello("midori")).await;
    venue.says("are you still there?").await;
    slow.next("turn").await;
    venue.restart().await;
    let midori = venue.robot("midori").await;
    until("its answer", async || midori.played() == ["midoriの1番目のせりふ"]).await;
    assert_eq!(midori.frames("turn")[0]["replyTo"]["content"], "are you still there?");
}
