use serde_json::json;
use stackchan_store::{Batch, Store, Table};

use crate::{
    rig::{Device, Site, Venue, hello, until},
    venue::LOBBY,
};

/// Joins and events outside a turn share this allowance.
const ACTS_AT_ONCE: usize = 30;

#[tokio::test]
async fn each_mistake_gets_its_error_and_the_socket_stays_usable() {
    let venue = Venue::hosting("band: lobby\nlimits: { turn_timeout_ms: 600000 }").await;
    let mut a = Device::try_connect(&venue.url()).await.unwrap();
    a.send(&json!({"type": "join", "conversationId": "lobby"})).await;
    a.is_refused("helloRequired").await;
    a.send(&hello("a")).await;
    a.emit(json!({"eventId": "0", "content": "early"})).await;
    a.is_refused("notJoined").await;
    a.send(&json!({"type": "join", "conversationId": "elsewhere"})).await;
    a.is_refused("unknownConversation").await;
    a.send(&json!({"type": "join", "conversationId": "lobby"})).await;
    a.next("joined").await;
    let mut b = Device::joined(&venue.url(), &hello("b")).await;
    let turn = a.next("turn").await["decision"]["decisionId"].take();

    b.emit(json!({"eventId": "1", "decisionId": turn, "content": "me first"})).await;
    assert_eq!(b.is_refused("notYourTurn").await["eventId"], "1");
    a.send_raw("{\"type\": ").await;
    a.is_refused("badJson").await;
    a.send_raw(vec![1, 2, 3]).await;
    a.is_refused("badFrame").await;
    for (content, code) in [("x".repeat(70_000), "frameTooLarge"), ("x".repeat(30_000), "eventTooLarge")] {
        a.emit(json!({"eventId": "2", "decisionId": turn, "content": content})).await;
        assert_eq!(a.is_refused(code).await["eventId"], "2");
    }
    a.emit(json!({"eventId": "3", "decisionId": turn, "content": "hi", "targets": ["stranger"]})).await;
    a.is_refused("unknownTarget").await;

    a.emit(json!({"eventId": "4", "decisionId": turn, "content": "fine", "somethingNew": 1})).await;
    a.next("ack").await;
    assert_eq!(b.next("event").await["event"]["content"], "fine");
    assert_eq!(venue.log().await.len(), 1);
}

#[tokio::test]
async fn a_wrong_version_a_huge_frame_or_a_flood_closes_only_that_socket() {
    let venue = Venue::hosting(LOBBY).await;
    let a = venue.robot("a").await;
    let _b = venue.robot("b").await;
    let mut from_the_future = hello("new");
    from_the_future["protocolVersion"] = "2.0".into();
    Device::greeting(&venue.url(), &from_the_future).await.is_thrown_out("unsupportedVersion").await;

    let mut huge = Device::greeting(&venue.url(), &hello("huge")).await;
    huge.send_raw("x".repeat(1_000_000)).await;
    huge.is_thrown_out("frameTooLarge").await;

    let mut listener = hello("noisy");
    listener["card"]["capabilities"] = json!({"ghost": false});
    let mut noisy = Device::joined(&venue.url(), &listener).await;
    for number in 0..3000 {
        noisy.emit(json!({"eventId": format!("r{number}"), "act": "reaction", "content": "nod"})).await;
    }
    let mut codes = Vec::new();

    while let Some(frame) = noisy.receive().await {
        codes.extend(frame["code"].as_str().map(str::to_owned));
    }
    assert_eq!(codes.pop().unwrap(), "flood");
    assert!(codes.iter().all(|code| code == "rateLimited"), "{codes:?}");

    a.hears("b", 3).await;
    let nods = a.frames("event").iter().filter(|frame| frame["event"]["act"] == "reaction").count();
    let recorded = venue.log().await.iter().filter(|event| event["act"] == "reaction").count();
    assert_eq!(nods, recorded, "the others hear each nod that was accepted, and no other");
    assert!((ACTS_AT_ONCE - 1..2 * ACTS_AT_ONCE).contains(&nods), "{nods}");
    assert!(a.frames("error").is_empty() && a.frames("welcome").len() == 1);
}

#[tokio::test]
async fn events_outside_a_turn_are_limited_without_closing_the_socket() {
    let venue = Venue::hosting(LOBBY).await;
    let mut a = Device::joined(&venue.url(), &hello("a")).await;
    for number in 0..100 {
        a.emit(json!({"eventId": format!("r{number}"), "act": "reaction", "content": "nod"})).await;
    }
    let mut answers = Vec::new();
    while answers.len() < 100 {
        let frame = a.receive().await.expect("the socket stays open");
        match frame["type"].as_str().unwrap() {
            "ack" => answers.push("ack".to_owned()),
            "error" => answers.push(frame["code"].as_str().unwrap().to_owned()),
            _ => {}
        }
    }
    let accepted = answers.iter().filter(|answer| *answer == "ack").count();
    let limited = answers.iter().filter(|answer| *answer == "rateLimited").count();
    assert!(accepted >= ACTS_AT_ONCE - 1 && limited > 0 && accepted + limited == 100, "{answers:?}");
    let recorded = venue.log().await.iter().filter(|event| event["act"] == "reaction").count();
    assert_eq!(recorded, accepted);

    // The allowance comes back with time, on the same socket.
    until("a join to be allowed", async || {
        a.send(&json!({"type": "join", "conversationId": "lobby"})).await;
        a.receive().await.unwrap()["type"] == "joined"
    })
    .await;
}

#[tokio::test]
async fn a_device_that_stops_reading_is_dropped_and_the_others_talk_on() {
    let venue = Venue::hosting(LOBBY).await;
    let mut listener = hello("deaf");
    listener["card"]["capabilities"] = json!({"ghost": false});
    let mut deaf = Device::joined(&venue.url(), &listener).await;
    let mut talkers =
        [Device::joined(&venue.url(), &hello("a")).await, Device::joined(&venue.url(), &hello("b")).await];
    let mut said = 0;
    until("the deaf device to be dropped", async || {
        // It still writes, so only its full queue can give it away.
        deaf.send(&json!({"type": "played", "playId": "p"})).await;
        for turn in 0..40 {
            let talker = &mut talkers[turn % 2];
            let decision = talker.next("turn").await["decision"]["decisionId"].take();
            said += 1;
            talker
                .emit(json!({"eventId": format!("e{said}"), "decisionId": decision, "content": "x".repeat(15_000)}))
                .await;
            talker.next("ack").await;
        }
        venue.status().await["conversations"][0]["agents"][0]["state"] == "offline"
    })
    .await;
    talkers[0].next("turn").await;
}

#[tokio::test]
async fn a_room_past_the_limit_is_refused_until_another_is_unfollowed() {
    let site = Site::prepare().await;
    let mut venue = Venue::new();
    let link = site.venue.run(&["venue", "add", "osaka"]).await.ok();
    venue.start(&["gateway", "--link", link.trim()]).await;
    let room = |number: usize| format!("#room-{number}:localhost");
    for number in 0..256 {
        venue.operate(json!({"command": "follow", "room": room(number)})).await;
    }
    venue.run(&["follow", &room(256)]).await.fails_with("at most 256 rooms");
    venue.run(&["follow", &room(0)]).await.ok();
    venue.run(&["unfollow", &room(1)]).await.ok();
    venue.run(&["follow", &room(256)]).await.ok();
}

#[tokio::test]
async fn a_seat_token_past_the_limit_is_refused_until_another_is_revoked() {
    let mut venue = Venue::hosting("band: lobby").await;
    venue.seat("a").run(&["token"]).await.ok();
    venue.kill().await;
    // Asking for each in turn would take a minute.
    let store = Store::open_as_it_is(&venue.path().join("gateway-data")).unwrap();
    let tokens = Table::new(&store, "seat-tokens");
    let mut batch = Batch::default();
    for name in (1..4096).map(|number| format!("seat-{number}")) {
        tokens.put(&mut batch, &name, &("lobby".to_owned(), name.clone()));
    }
    store.commit(batch).await.unwrap();
    drop((tokens, store));
    venue.restart().await;
    venue.seat("b").run(&["token"]).await.fails_with("at most 4096 seat tokens");
    venue.seat("a").run(&["token"]).await.ok();
    venue.run(&["robots", "revoke", "a"]).await.ok();
    venue.seat("b").run(&["token"]).await.ok();
}
