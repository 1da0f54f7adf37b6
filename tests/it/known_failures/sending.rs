//! Events that are refused, reordered or lost on the way.

use serde_json::json;

use super::QUIET;
use crate::{
    federation::EVENT,
    in_the_room::DESK,
    rig::{Device, Fate, Person, Proxy, Site, Venue, hello, until},
};

#[tokio::test]
async fn f01_content_with_a_float_reaches_the_room() {
    let mut site = Site::start().await;
    let guest = site.open(QUIET).await;
    let mut a = Device::joined(&site.venue.url(), &hello("a")).await;
    a.emit(json!({"eventId": "1", "act": "propose", "contentType": "application/json", "content": {"pi": 3.25}, "confidence": 0.5})).await;
    let event = guest.sees("the event", |event| event["type"] == EVENT).await;
    assert_eq!(event["content"]["content"], r#"{"pi":3.25}"#);
}

#[tokio::test]
async fn f02_a_large_structured_part_is_refused_at_once_or_fits_even_when_encrypted() {
    let mut site = Site::start().await;
    let guest = site.open(QUIET).await;
    let path = format!("rooms/{}/state/m.room.encryption/", guest.room().room_id());
    site.put_as(&site.user("tokyo"), &path, json!({"algorithm": "m.megolm.v1.aes-sha2"})).await;
    let mut a = Device::joined(&site.venue.url(), &hello("a")).await;
    site.venue.run(&["talk", "next", "a"]).await.ok();
    let decision = a.next("turn").await["decision"]["decisionId"].take();
    let voice = |id: &str, bytes| {
        let content = json!({"url": "x".repeat(bytes), "transcript": "hi"});
        json!({"eventId": id, "decisionId": decision, "contentType": "audio/ref", "content": content})
    };
    a.emit(voice("1", 41_000)).await;
    a.is_refused("eventTooLarge").await;
    a.emit(voice("2", 38_700)).await;
    a.next("ack").await;
    guest
        .sees("the large event", |event| {
            event["content"]["ciphertext"].as_str().is_some_and(|text| text.len() > 50_000)
        })
        .await;
}

#[tokio::test]
async fn f03_a_send_that_fails_ends_nothing_and_blocks_nothing() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(QUIET).await;
    proxy.set(|request| match request {
        _ if request.contains("refused line") => Fate::Refuse(400, "M_BAD_JSON"),
        _ if request.contains("crashing line") => Fate::Refuse(500, "M_UNKNOWN"),
        _ => Fate::Pass,
    });
    for line in ["refused line", "crashing line", "good line"] {
        site.venue.says(line).await;
    }
    guest.reads("good line").await;
    assert_eq!((guest.lines().await.len(), site.venue.lines().await.len()), (1, 3));
    assert_eq!(site.venue.metric("stackchan_matrix_given_up_total").await, 2.0);
}

#[tokio::test]
async fn f06_an_answer_never_overtakes_its_question() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open("band: lobby\nlimits: {robot_turns: 2, pause_ms: 0}").await;
    proxy.on("1番目", Fate::Hold);
    let _robots = (site.venue.robot("a").await, site.venue.robot("b").await);
    site.venue.becomes("/conversations/0/phase", "resting").await;
    proxy.has_struck(1).await;
    assert_eq!(proxy.count(|request| request.contains("1番目")), 1, "the answer waits behind the slow question");
    proxy.heal();
    until("both lines", async || guest.lines().await.len() == 2).await;
    assert_eq!(guest.lines().await, site.venue.lines().await);
}

#[tokio::test]
async fn f07_after_a_homeserver_s_outage_every_line_is_there_once_and_in_order() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(QUIET).await;
    // The first gets in just before the crash, and the bridge never learns that.
    proxy.on("line 0", Fate::LoseAnswer);
    let lines: Vec<_> = (0..15).map(|number| format!("line {number}")).collect();
    site.venue.says(&lines[0]).await;
    guest.reads("line 0").await;
    site.synapse.kill().await;
    proxy.heal();
    for line in &lines[1..] {
        site.venue.says(line).await;
    }
    site.synapse.start().await.unwrap();
    guest.reads("line 14").await;
    assert_eq!(guest.lines().await, lines);
}

#[tokio::test]
async fn f19_a_burst_of_joins_that_meets_429_is_finished_all_the_same() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let mut refused = std::collections::BTreeSet::new();
    // Each kind of request is refused once for each user.
    proxy.set(move |request| {
        let is_the_first = refused.insert(request.split(['?', '{']).next().unwrap().to_owned());
        if is_the_first && !request.contains("/send/") { Fate::Refuse(429, "M_LIMIT_EXCEEDED") } else { Fate::Pass }
    });
    let guest = site.open(QUIET).await;
    let mut devices = Vec::new();
    for number in 0..6 {
        devices.push(Device::joined(&site.venue.url(), &hello(&format!("r{number}"))).await);
    }
    for user in (0..6).map(|number| site.user(&format!("tokyo_r{number}"))) {
        guest.sees_member(&user, "join").await;
        assert!(guest.state("m.room.member", &user).await["avatar_url"].is_string());
    }
    assert!(site.venue.metric("stackchan_matrix_rate_limited_total").await >= 18.0);
}

#[tokio::test]
async fn f20_after_a_network_outage_both_directions_work_again() {
    let site = Site::start().await;
    let proxy = Proxy::to(site.synapse.url()).await;
    let account = site.synapse.register("owner").await.unwrap();
    let mut venue = Venue::signed_in(&proxy.url, &account).await;
    venue.write("config.toml", "[account]\nmessages_per_second = 50");
    venue
        .start(&["serve", "--charter", &venue.write("band.yml", &format!("{DESK}\nmatrix: {{access: public}}"))])
        .await;
    let mut guest: Person = site.person("guest").await;
    guest.join(&venue.reports("/conversations/0/room/alias").await).await;
    let midori = venue.robot("midori").await;
    guest.asks("before", &[]).await;

    proxy.on("", Fate::Refuse(502, "M_UNKNOWN"));
    guest.say("inward, during", &[]).await;
    venue.says("outward, during").await;
    until("the robot to answer without the homeserver", async || {
        midori.played().contains(&"midoriの2番目のせりふ".to_owned())
    })
    .await;
    proxy.has_struck(10).await;
    let syncs = proxy.count(|request| request.contains("/sync"));
    proxy.heal();
    guest.reads("outward, during").await;
    venue.records("inward, during").await;
    guest.asks("after", &[]).await;
    until("the sync to go on", async || proxy.count(|request| request.contains("/sync")) > syncs + 1).await;
}
