//! Rooms that cannot be joined, are replaced, are left, or are made twice.

use reqwest::Method;
use serde_json::json;

use super::QUIET;
use crate::{
    federation::two_venues,
    in_the_room::DESK,
    rig::{Device, Fate, Site, hello, until},
};

#[tokio::test]
async fn f04_a_room_that_cannot_be_joined_does_not_stop_the_start() {
    let mut site = Site::start().await;
    let mut guest = site.person("guest").await;
    let closed = guest.makes_room(json!({"preset": "private_chat"})).await;
    let missing = format!("#nowhere:{}", site.synapse.server_name());
    let open = guest.makes_room(json!({"preset": "public_chat"})).await;
    site.venue.start(&["serve", "--follow", &closed, "--follow", &missing, "--follow", &open]).await;
    let _midori = site.venue.robot("midori").await;
    guest.asks("hello", &[]).await;
    assert_eq!(site.venue.status().await["link"]["awaitedRooms"].as_object().unwrap().len(), 2);
}

#[tokio::test]
async fn f05_the_creators_of_a_version_12_room_may_give_commands() {
    let mut site = Site::start().await;
    let mut creator = site.person("creator").await;
    let mut second = site.person("second").await;
    let options = json!({"preset": "public_chat", "room_version": "12", "creation_content": {"additional_creators": [second.id]}});
    let room = creator.makes_room(options).await;
    second.join(&room).await;
    assert_eq!(creator.state("m.room.power_levels", "").await["users"], json!({}));
    site.venue.start(&["serve", "--follow", &room]).await;
    site.venue.becomes("/conversations/0/hosting", "home").await;
    creator.say("!sc pause", &[]).await;
    site.venue.becomes("/conversations/0/phase", "paused").await;
    second.say("!sc end", &[]).await;
    site.venue.becomes("/conversations/0/phase", "ended").await;
}

#[tokio::test]
async fn f10_a_stale_idea_of_who_is_in_the_room_is_corrected() {
    let mut site = Site::prepare().await;
    site.lose_pushes();
    site.synapse.start().await.unwrap();
    let guest = site.open(QUIET).await;
    let _midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    guest.sees_member(&puppet, "join").await;
    let path = format!("rooms/{}/state/m.room.member/{puppet}", guest.room().room_id());
    site.put_as(&puppet, &path, json!({"membership": "leave"})).await;
    site.venue.run(&["talk", "next", "midori"]).await.ok();
    guest.reads("midoriの1番目").await;
}

#[tokio::test]
async fn f11_both_venues_follow_an_upgrade_and_lose_no_line() {
    let (mut tokyo, osaka, mut guest) = two_venues(&format!("{DESK}\npurpose: tea"), "11").await;
    let _midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    guest.sees_member(&osaka.user("osaka_sakura"), "join").await;
    let mut levels = guest.state("m.room.power_levels", "").await;
    levels["users"][&guest.id] = 100.into();
    tokyo
        .put_as(&tokyo.user("tokyo"), &format!("rooms/{}/state/m.room.power_levels/", guest.room().room_id()), levels)
        .await;
    until("the power to arrive", async || guest.state("m.room.power_levels", "").await["users"][&guest.id] == 100)
        .await;

    tokyo.venue.kill().await;
    guest.say("last in the old room", &[]).await;
    let upgraded = guest.request(Method::POST, "ROOM/upgrade", json!({"new_version": "12"})).await;
    let successor = upgraded["replacement_room"].as_str().unwrap();
    guest.join(successor).await;
    tokyo.venue.restart().await;
    tokyo.venue.process().prints("it has been upgraded; invite").await;
    osaka.venue.says("between the rooms").await;
    // One invitation is enough: a venue that gets in brings the others.
    guest.does("invite", &tokyo.user("tokyo")).await;
    guest.reads("between the rooms").await;
    for site in [&tokyo, &osaka] {
        site.venue.becomes("/conversations/0/room/id", successor).await;
        site.venue.records("last in the old room").await;
    }
    tokyo.venue.becomes("/conversations/0/agents/1/state", "available").await;
    for puppet in [osaka.user("osaka_sakura"), tokyo.user("tokyo_midori")] {
        guest.sees_member(&puppet, "join").await;
        assert_eq!(guest.asks("and here?", &[&puppet]).await["sender"], puppet);
    }
    assert_eq!(guest.state("dev.stackchan-bridge.conversation", "").await["host"], tokyo.user("tokyo"));
    assert!(sakura.frames("joined").last().unwrap()["briefing"].as_str().unwrap().contains("tea"));
}

#[tokio::test]
async fn f14_a_registration_s_url_always_has_a_scheme() {
    let site = Site::prepare().await;
    let fresh = crate::rig::Venue::new();
    let init = [
        "init",
        "--homeserver",
        &site.synapse.url(),
        "--server-name",
        "example.org",
        "--appservice-url",
        "127.0.0.1:9",
    ];
    fresh.run(&init).await.ok();
    assert!(fresh.read("registration.yaml").contains("url: \"http://127.0.0.1:9\""));
    site.venue.edit("registration.yaml", "url: \"http://", "url: \"");
    site.venue.run(&["appservice"]).await.fails_with("url must start with http://");
}

#[tokio::test]
async fn f15_queued_work_does_not_bring_a_puppet_back_into_a_room() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(QUIET).await;
    site.venue.run(&["invite", &guest.id, "--moderator"]).await.ok();
    let mut a = Device::joined(&site.venue.url(), &hello("a")).await;
    let puppet = site.user("tokyo_a");
    guest.sees_member(&puppet, "join").await;
    proxy.on("/send/", Fate::Hold);
    for id in ["1", "2", "3"] {
        a.emit(json!({"eventId": id, "act": "reaction", "content": "nod"})).await;
        a.next("ack").await;
    }
    site.venue.says("behind them").await;
    guest.does("kick", &puppet).await;
    proxy.heal();
    guest.reads("behind them").await;
    let last = guest.sees("its last event", |event| event["sender"] == puppet || event["state_key"] == puppet).await;
    assert_eq!((&last["content"]["membership"], &last["sender"]), (&"leave".into(), &guest.id.as_str().into()));
}

#[tokio::test]
async fn f18_a_conversation_never_gets_a_second_room() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    proxy.on("/createRoom", Fate::LoseAnswer);
    let guest = site.open(QUIET).await;
    let room = guest.room().room_id().to_string();
    site.venue.restart().await;
    site.venue.becomes("/conversations/0/room/id", room.as_str()).await;
    site.venue.kill().await;
    std::fs::remove_dir_all(site.venue.path().join("appservice-data")).unwrap();
    site.venue.restart().await;
    site.venue.becomes("/conversations/0/room/id", room).await;
    assert_eq!(proxy.count(|request| request.contains("/createRoom")), 1);
}
