//! One venue with no Matrix.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::rig::{Device, Process, Venue, hello, until};

pub(crate) const LOBBY: &str = "band: lobby\nlimits: { robot_turns: 100000, pause_ms: 20 }";

fn with_shell(id: &str) -> Value {
    let mut hello = hello(id);
    hello["card"]["capabilities"] = json!({"ghost": true, "shell": true});
    hello
}

#[tokio::test]
async fn two_robots_take_turns_frame_by_frame() {
    let mut venue = Venue::new();
    venue.start(&["serve"]).await;
    let mut midori = Device::greeting(&venue.url(), &with_shell("みどり")).await;
    let welcome = midori.next("welcome").await;
    assert_eq!((&welcome["sessionNonce"], &welcome["you"]["kind"]), (&json!("n1"), &json!("agent")));
    let invite = midori.next("invite").await;
    assert_eq!(
        (&invite["conversationId"], &invite["capabilityGrant"]["canAccessHostTools"]),
        (&json!("lobby"), &json!(false))
    );
    midori.send(&json!({"type": "join", "conversationId": "lobby"})).await;
    midori.next("joined").await;
    let mut ao = Device::joined(&venue.url(), &with_shell("ao")).await;

    let decision = midori.next("turn").await["decision"]["decisionId"].take();
    midori.emit(json!({"eventId": "1", "decisionId": decision, "content": "こんにちは", "emotion": "happy", "targets": ["ao"]})).await;
    assert_eq!(midori.next("ack").await["eventId"], "1");
    let play = midori.next("play").await;
    assert_eq!((&play["text"], &play["emotion"]), (&json!("こんにちは"), &json!("happy")));

    assert_eq!(ao.next("event").await["event"]["sender"]["name"], "みどり");
    let turn = ao.next("turn").await;
    assert_eq!(
        (&turn["decision"]["reasonCode"], &turn["replyTo"]["content"]),
        (&json!("explicitAddress"), &json!("こんにちは"))
    );
    assert!(turn.to_string().len() < 2048);
    // Event ids are scoped by agent.
    ao.emit(json!({"eventId": "1", "decisionId": turn["decision"]["decisionId"], "content": "hello"})).await;
    ao.send(&json!({"type": "ping"})).await;
    ao.next("pong").await;
    assert_eq!(venue.lines().await, ["こんにちは"], "the draft waits for the line before it");

    midori.send(&json!({"type": "played", "playId": play["playId"]})).await;
    ao.next("ack").await;
    assert_eq!(ao.next("play").await["text"], "hello");
    assert_eq!(venue.lines().await, ["こんにちは", "hello"]);
}

#[tokio::test]
async fn serve_prints_its_address_and_a_join_code_that_lasts() {
    let venue = Venue::new();
    let listen = format!("127.0.0.1:{}", venue.port);
    let mut codes = Vec::new();
    for id in ["first", "second"] {
        let variables = [("STACKCHAN_DIR", venue.dir()), ("STACKCHAN_GATEWAY_LISTEN", listen.as_str())];
        let mut serve = Process::start(&["serve", "--no-mdns"], &variables);
        serve.prints("Folder").await;
        let output = serve.output();
        let last_word =
            |label| output.lines().find(|line| line.contains(label)).unwrap().split(' ').next_back().unwrap();
        let mut greeting = hello(id);
        greeting["joinCode"] = last_word("Join code").into();
        Device::joined(last_word("Robots connect"), &greeting).await;
        codes.push(greeting["joinCode"].take());
        serve.kill().await;
    }
    assert_eq!(codes[0], codes[1]);
}

#[tokio::test]
async fn pairing_binds_an_id_to_its_secret() {
    let mut venue = Venue::hosting(LOBBY).await;
    let with = |key: &str, value: Value| {
        let mut greeting = hello("midori");
        greeting[key] = value;
        greeting
    };
    Device::greeting(&venue.url(), &with("joinCode", "guess".into())).await.is_thrown_out("wrongJoinCode").await;

    let mut waiting = Device::greeting(&venue.url(), &with("joinCode", Value::Null)).await;
    waiting.next("pending").await;
    waiting.send(&json!({"type": "join", "conversationId": "lobby"})).await;
    waiting.is_refused("notPaired").await;
    assert!(venue.run(&["robots"]).await.ok().starts_with("pending"));
    venue.run(&["robots", "approve", "midori"]).await.ok();
    waiting.next("invite").await;

    venue.restart().await;
    Device::greeting(&venue.url(), &with("secret", "other".into())).await.is_thrown_out("wrongSecret").await;
    let mut known = Device::joined(&venue.url(), &with("joinCode", Value::Null)).await;

    venue.run(&["robots", "revoke", "midori"]).await.ok();
    known.is_thrown_out("revoked").await;
    let mut anew = Device::greeting(&venue.url(), &with("secret", "new-secret".into())).await;
    anew.next("pending").await;
    venue.run(&["robots", "approve", "midori"]).await.ok();
    anew.next("invite").await;

    // Revoking is also how a robot that has lost its secret gets back in.
    drop(anew);
    venue.becomes("/devices/0/state", "offline").await;
    Device::greeting(&venue.url(), &with("secret", "after-a-reset".into())).await.is_thrown_out("wrongSecret").await;
    venue.run(&["robots", "revoke", "midori"]).await.ok();
    Device::joined(&venue.url(), &with("secret", "after-a-reset".into())).await;
    let output = venue.process().output();
    assert!(!output.contains("new-secret") && !output.contains(crate::rig::JOIN_CODE), "{output}");
}

#[tokio::test]
async fn a_second_connection_takes_over_the_seat_and_the_open_turn() {
    let venue = Venue::hosting("band: lobby\ntopics: [tea]\nmembers: [{name: a, brief: pour}, {name: b}]").await;
    let mut first = Device::joined(&venue.url(), &hello("a")).await;
    let _other = Device::joined(&venue.url(), &hello("b")).await;
    let turn = first.next("turn").await;

    let mut second = Device::greeting(&venue.url(), &hello("a")).await;
    first.is_thrown_out("replaced").await;
    let joined = second.next("joined").await;
    assert_eq!((&joined["seat"], &joined["summary"]["currentTopic"]), (&json!("a"), &json!("tea")));
    assert_eq!(second.next("turn").await["decision"], turn["decision"]);
}

#[tokio::test]
async fn an_event_sent_again_after_a_crash_gets_its_ack_and_is_not_doubled() {
    let mut venue = Venue::hosting(LOBBY).await;
    let mut a = Device::joined(&venue.url(), &hello("a")).await;
    let _b = Device::joined(&venue.url(), &hello("b")).await;
    let mut line =
        json!({"eventId": "x", "decisionId": a.next("turn").await["decision"]["decisionId"], "content": "once"});
    a.emit(line.clone()).await;
    a.next("ack").await;

    venue.kill().await;
    assert_eq!(venue.lines().await, ["once"], "log works with no gateway running");
    venue.restart().await;
    let mut a = Device::greeting(&venue.url(), &hello("a")).await;
    a.emit(line.clone()).await;
    a.next("ack").await;
    line["content"] = "twice".into();
    a.emit(line).await;
    a.is_refused("eventIdReused").await;
    assert_eq!(venue.lines().await, ["once"]);
}

#[tokio::test]
async fn the_operator_speaks_and_steers_from_the_command_line() {
    let venue = Venue::hosting(LOBBY).await;
    let a = venue.robot("a").await;
    let b = venue.robot("b").await;
    venue.run(&["talk", "say", "\u{1b}[2Jhow are you?", "--to", "b", "--name", "Staff"]).await.ok();
    let answers_staff = |line: &Value| line["targets"][0]["name"] == "Staff";
    until("b's answer", async || a.heard_from("b").iter().any(answers_staff)).await;

    venue.run(&["talk", "mute", "nobody"]).await.fails_with("nobody in this conversation is called");
    venue.run(&["talk", "end"]).await.ok();
    until("the end", async || b.frames("summary").iter().any(|frame| frame["phase"] == "ended")).await;
    venue.run(&["talk", "start"]).await.fails_with("--again");
    let log = venue.run(&["log"]).await.ok();
    assert!(
        log.contains("Staff (person):") && log.contains("b (explicitAddress):") && !log.contains('\u{1b}'),
        "{log}"
    );
    venue.run(&["talk", "start", "--again"]).await.ok();
    a.hears("b", 2).await;
}

#[tokio::test]
async fn a_small_device_gets_frames_within_its_limit() {
    let venue = Venue::hosting(LOBBY).await;
    let mut greeting = with_shell("tiny");
    greeting["card"]["capabilities"]["maxFrameBytes"] = 2048.into();
    let mut tiny = Device::joined(&venue.url(), &greeting).await;
    venue.run(&["talk", "say", &"長い話です。".repeat(500)]).await.ok();
    for kind in ["event", "play", "turn"] {
        assert!(tiny.next(kind).await.to_string().len() <= 2048, "{kind}");
    }
    assert_eq!(venue.lines().await[0].chars().count(), 3000);
}

#[tokio::test]
async fn a_lapsed_invitation_is_refused_until_the_operator_invites_again() {
    let venue = Venue::hosting("band: lobby\nlimits: { invite_ms: 1500 }").await;
    let mut a = Device::greeting(&venue.url(), &hello("a")).await;
    let lifetime = Duration::from_millis(a.next("invite").await["expiresInMs"].as_u64().unwrap());
    let invited_at = Instant::now();
    let join = json!({"type": "join", "conversationId": "lobby"});
    until("the invitation to lapse", async || invited_at.elapsed() > lifetime).await;
    a.send(&join).await;
    a.is_refused("inviteExpired").await;
    let accept = async {
        a.next("invite").await;
        a.send(&join).await;
        a.next("joined").await
    };
    tokio::join!(accept, venue.run(&["robots", "invite", "a"])).1.ok();
}
