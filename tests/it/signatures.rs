//! Signatures, made and checked by npm's `jose` too, and a homeserver that forges.

use serde_json::{Value, json};

use crate::{
    federation::EVENT,
    rig::{Device, Site, Venue, eventually, hello, tool},
};

const BY_HAND: &str = "band: lobby\nhost: { type: operator }";

async fn signer(args: &[&str], input: &Value) -> Value {
    let printed = tool("node", &[&["tests/clients/signer.js"], args].concat(), &input.to_string()).await.ok();
    serde_json::from_str(&printed).unwrap()
}

/// A message that needs no turn, signed with a new key.
async fn signed(agent: &str, id: &str, content: Value) -> Value {
    let kind = if content.is_string() { "text/plain" } else { "application/json" };
    let draft = json!({"conversationId": "lobby", "eventId": id, "messageKind": "broadcast", "contentType": kind, "content": content});
    signer(&["sign", agent], &draft).await
}

async fn recorded(venue: &Venue, id: &str) -> Value {
    eventually(id, async || venue.log().await.into_iter().find(|event| event["eventId"] == id)).await
}

#[tokio::test]
async fn a_robot_is_held_to_the_key_of_its_card_also_after_a_restart() {
    let mut venue = Venue::hosting(BY_HAND).await;
    let first = signed("midori", "1", json!({"b": [1.5, 1e21], "あ": "\u{7f}\n", "a": null})).await;
    let second = signed("midori", "2", json!("With another key")).await;
    let mut greeting = hello("midori");
    greeting["card"]["publicKey"] = first["publicKey"].clone();
    drop(Device::joined(&venue.url(), &greeting).await);
    venue.restart().await;

    greeting["card"]["publicKey"] = second["publicKey"].clone();
    let mut midori = Device::greeting(&venue.url(), &greeting).await;
    midori.next("joined").await;
    venue.process().prints("midori has another key than before").await;
    let mut changed = first["event"].clone();
    changed["content"]["a"] = 1.into();
    for wrong in [changed, second["event"].clone()] {
        midori.emit(wrong).await;
        midori.is_refused("wrongSignature").await;
    }
    let opaque =
        json!({"eventId": "3", "messageKind": "broadcast", "content": "Hi", "signature": "mine", "signed": "robot"});
    for good in [first["event"].clone(), opaque] {
        midori.emit(good).await;
        midori.next("ack").await;
    }
    let log = venue.log().await;
    assert_eq!([&log[0]["signed"], &log[1]["signed"], &log[1]["signature"]], ["robot", "venue", "mine"]);
    assert_eq!(signer(&["verify"], &log[0]).await["agentId"], "midori");

    venue.run(&["robots", "forget-keys", "nobody"]).await.fails_with("no key is known");
    venue.run(&["robots", "forget-keys", "midori"]).await.ok();
    midori.emit(second["event"].clone()).await;
    midori.next("ack").await;
}

#[tokio::test]
async fn another_venue_checks_them_and_notices_what_the_homeserver_has_forged() {
    let mut site = Site::start().await;
    let guest = site.open(BY_HAND).await;
    let mut osaka = site.add_venue("osaka", &["--follow", &site.lobby_of("tokyo")]).await;
    let mut listener = Device::joined(&site.venue.url(), &hello("listener")).await;
    let mut sakura = Device::joined(&osaka.url(), &hello("sakura")).await;
    sakura.emit(signed("sakura", "own", json!({"temperature": 21.5})).await["event"].take()).await;
    assert_eq!(recorded(&site.venue, "own").await["signed"], "robot");

    site.venue.run(&["talk", "next", "sakura"]).await.ok();
    let turn = sakura.next("turn").await;
    sakura
        .emit(json!({"eventId": "line", "decisionId": turn["decision"]["decisionId"], "content": "sakura: おはよう"}))
        .await;
    assert_eq!(recorded(&site.venue, "line").await["signed"], "venue");
    assert!(
        site.venue.run(&["log", "--verify"]).await.ok().contains("robot: 1. By its venue: 1. Unsigned: 0. Wrong: 0.")
    );

    let real = guest.reads("おはよう").await["content"].take();
    for (id, keeps_the_signature) in [("changed", true), ("stripped", false)] {
        let mut forged = real.clone();
        forged["body"] = "I take it all back".into();
        forged[EVENT]["eventId"] = id.into();
        forged[EVENT]["signed"] = "robot".into();
        if !keeps_the_signature {
            forged[EVENT]["venueSignature"].take();
        }
        let path = format!("rooms/{}/send/m.room.message/{id}", guest.room().room_id());
        site.put_as(&site.user("osaka_sakura"), &path, forged).await;
        assert_eq!(recorded(&site.venue, id).await["signed"], "wrong");
    }
    let mut told = Vec::new();
    while told.len() < 4 {
        let event = listener.next("event").await["event"].take();
        assert!(event["venueSignature"].is_null());
        told.extend((event["sender"]["name"] == "sakura").then(|| event["signed"].clone()));
    }
    assert_eq!(json!(told), json!(["robot", null, "wrong", "wrong"]));

    site.venue.stop().await;
    osaka.stop().await;
    assert!(site.venue.run(&["log"]).await.ok().contains("WRONG SIGNATURE): I take it all back"));
    site.venue.run(&["log", "--verify"]).await.fails_with("a line was changed or forged");
    assert!(osaka.run(&["log", "--verify"]).await.ok().contains("robot: 1. By its venue: 1."));
}
