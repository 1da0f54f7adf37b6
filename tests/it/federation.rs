//! Two venues on two homeservers, and a person.

use serde_json::{Value, json};

use crate::rig::{Device, Person, Site, eventually, hello, until};

/// Slow enough for a busy homeserver. A talk that outruns it is only ever history at other venues.
pub(crate) const ACROSS: &str = "band: lobby\nlimits: { robot_turns: 100000, pause_ms: 1000 }";

pub(crate) const EVENT: &str = "dev.stackchan-bridge.event";
pub(crate) const DECISION: &str = "dev.stackchan-bridge.decision";

/// tokyo hosts an invite-only room, and admits osaka and a person from osaka's homeserver.
pub(crate) async fn two_venues(charter: &str, room_version: &str) -> (Site, Site, Person) {
    let (mut tokyo, mut osaka) = Site::two().await;
    tokyo.venue.edit("config.toml", "# room_version = \"12\"", &format!("room_version = \"{room_version}\""));
    tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &tokyo.venue.write("band.yml", charter)]).await;
    let room = tokyo.venue.reports("/conversations/0/room/alias").await;
    assert_eq!(room, tokyo.lobby_of("tokyo"));

    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    osaka.venue.process().prints(&format!("stackchan-bridge invite '{}'", osaka.user("osaka"))).await;
    let mut guest = osaka.person("guest").await;
    assert!(!guest.try_join(&room).await);
    for user in [&osaka.user("osaka"), &guest.id] {
        tokyo.venue.run(&["invite", user]).await.ok();
    }
    osaka.venue.reports("/conversations/0/room/id").await;
    guest.join(&room).await;
    (tokyo, osaka, guest)
}

async fn robots_and_a_person_talk(room_version: &str) {
    let (tokyo, osaka, guest) = two_venues(ACROSS, room_version).await;
    assert_eq!(guest.state("m.room.create", "").await["room_version"], room_version);
    assert_eq!(guest.state("dev.stackchan-bridge.conversation", "").await["host"], tokyo.user("tokyo"));
    let midori = tokyo.venue.robot("midori").await;
    let _ao = tokyo.venue.robot("ao").await;
    let sakura = osaka.venue.robot("さくら").await;
    let _twin = osaka.venue.robot("ao").await;
    midori.hears("さくら", 2).await;
    sakura.hears("midori", 2).await;

    // Two robots share a name, and the mention tells them apart.
    let mentions_guest = |event: &Value| event["content"]["m.mentions"]["user_ids"] == json!([guest.id]);
    let question = guest.say("おすすめは？", &[&osaka.user("osaka_ao")]).await;
    let answer = guest.sees("the answer", mentions_guest).await;
    assert_eq!(answer["sender"], osaka.user("osaka_ao"));
    assert_eq!(answer["content"]["body"], answer["content"][EVENT]["content"]);
    let decided = |event: &Value| event["type"] == DECISION && event["content"]["answers"] == json!([question]);
    let decision = guest.sees("its decision", decided).await;
    assert_eq!(
        (&decision["sender"], &decision["content"]["reasonCode"]),
        (&tokyo.user("tokyo").into(), &"explicitAddress".into())
    );

    let line = guest.sees("a line of midori", |event| event["content"][EVENT]["sender"]["name"] == "midori").await;
    let reply = json!({"msgtype": "m.text", "body": "> <@x:example.org> quoted\n\nwhy?",
        "m.relates_to": {"m.in_reply_to": {"event_id": line["event_id"]}}});
    guest.send("m.room.message", reply).await;
    guest.sees("midori's answer", |event| mentions_guest(event) && event["sender"] == tokyo.user("tokyo_midori")).await;
    assert_eq!(sakura.heard_from("guest")[1]["content"], "why?");

    tokyo.venue.run(&["talk", "end"]).await.ok();
    guest.sees("the notice of the end", |event| event["content"]["msgtype"] == "m.notice").await;
    until("the venues to agree", async || {
        let mut lines = [tokyo.venue.lines().await, osaka.venue.lines().await];
        lines.iter_mut().for_each(|lines| lines.sort());
        lines[0] == lines[1] && lines[0].len() == guest.lines().await.len()
    })
    .await;
    assert!(midori.heard_from("midori").is_empty(), "a robot never gets its own lines");
    assert!(
        midori.frames("play").iter().any(|play| play["speaker"]["name"] == "さくら" || play["speaker"]["name"] == "ao")
    );
    assert!(sakura.frames("turn").iter().all(|turn| turn.to_string().len() < 2048));
}

#[tokio::test]
async fn robots_and_a_person_talk_in_a_version_12_room() {
    robots_and_a_person_talk("12").await;
}

#[tokio::test]
async fn robots_and_a_person_talk_in_a_version_11_room() {
    robots_and_a_person_talk("11").await;
}

#[tokio::test]
async fn data_arrives_as_it_was_sent_and_secrets_stay_at_the_venue() {
    let charter =
        "band: lobby\nhost: {type: operator}\nmembers: [{name: a, brief: hidden-brief}, {name: a2}, {name: b}]";
    let (tokyo, osaka, guest) = two_venues(charter, "12").await;
    let mut greeting = hello("a");
    greeting["card"]["job"] = json!({"title": "hidden-job"});
    let mut a = Device::joined(&tokyo.venue.url(), &greeting).await;
    let mut neighbour = Device::joined(&tokyo.venue.url(), &hello("a2")).await;
    let mut b = Device::joined(&osaka.venue.url(), &hello("b")).await;
    tokyo.venue.reports("/conversations/0/agents/2/venue").await;

    a.emit(json!({"eventId": "p", "private": true, "targets": ["a2"], "content": "hidden-whisper"})).await;
    assert_eq!(neighbour.next("event").await["event"]["content"], "hidden-whisper");
    let data = json!({"pi": 3.25, "big": 18_446_744_073_709_551_615u64, "nested": [null, {"名前": -0.5}]});
    a.emit(json!({"eventId": "d", "act": "propose", "contentType": "application/json", "content": data,
        "confidence": 0.85, "signature": "c2ln", "targets": ["b"]}))
        .await;
    let mut got = b.next("event").await["event"].take();
    while got["notice"] == true {
        got = b.next("event").await["event"].take();
    }
    assert_eq!((&got["content"], &got["confidence"], &got["signature"]), (&data, &json!(0.85), &json!("c2ln")));
    assert_eq!(got["targets"][0]["id"], "b");

    // The longest line that the gateway takes must get through, and strangers' decisions must not.
    let b_in_room = json!({"id": format!("{}/b", osaka.user("osaka_b")), "name": "b", "kind": "agent"});
    let forged = json!({"decisionId": "d9999999999-00000000", "conversationId": "lobby", "hostType": "policy",
        "hostRuntime": "edge", "selectedSpeaker": b_in_room, "targetParticipants": [], "reasonCode": "manualOverride"});
    guest.send(DECISION, forged).await;
    guest.send(EVENT, json!({"act": 5})).await;
    tokyo.venue.run(&["talk", "next", "b"]).await.ok();
    let decision = b.next("turn").await["decision"].take();
    assert_eq!(decision["hostType"], "operator");
    let long = "あ".repeat(6400);
    b.emit(json!({"eventId": "l", "decisionId": decision["decisionId"], "content": long})).await;
    b.next("ack").await;
    assert_eq!(a.next("event").await["event"]["content"], long);

    let cards = eventually("a's card", async || {
        let member = guest.state("m.room.member", &tokyo.user("tokyo_a")).await;
        member.get("dev.stackchan-bridge.cards").cloned()
    });
    assert_eq!(cards.await[0]["seat"], "a");
    guest.sees("the bid", |event| event["type"] == EVENT && event["content"]["confidence"] == 850_000).await;
    let room = Value::from(guest.timeline().await).to_string();
    assert!(!room.contains("hidden-") && !room.contains("secret-of"), "{room}");
}
