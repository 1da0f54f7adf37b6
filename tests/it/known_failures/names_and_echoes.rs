//! Users that cannot be made, are shared, or are mistaken for one another.

use super::QUIET;
use crate::{
    in_the_room::DESK,
    rig::{Device, Site, hello, until},
};

#[tokio::test]
async fn f08_any_name_gets_a_puppet() {
    let mut site = Site::start().await;
    let guest = site.open(QUIET).await;
    for name in ["Midori", "[bot]", "ｽﾀｯｸﾁｬﾝ", "みどり", "AA:BB:CC:00:11:22", "a/b+c=d", &"あ".repeat(21)]
    {
        let _device = Device::joined(&site.venue.url(), &hello(name)).await;
        guest.sees(name, |event| event["content"]["displayname"] == format!("{name} (tokyo)")).await;
    }
}

#[tokio::test]
async fn f09_robots_with_one_name_have_a_puppet_each() {
    let mut site = Site::start().await;
    let guest = site.open(QUIET).await;
    let osaka = site.add_venue("osaka", &["--follow", &site.lobby_of("tokyo")]).await;
    let mut devices = Vec::new();
    for (venue, id) in [(&site.venue, "stack"), (&site.venue, "Stack"), (&osaka, "stack")] {
        let mut greeting = hello(id);
        greeting["card"]["displayName"] = "Stack-chan".into();
        devices.push(Device::joined(&venue.url(), &greeting).await);
    }
    for puppet in ["tokyo_stack", "tokyo_=53tack", "osaka_stack"] {
        guest.sees_member(&site.user(puppet), "join").await;
    }
    site.venue.reports("/conversations/0/agents/2/participant/id").await;
}

#[tokio::test]
async fn f12_venues_on_one_appservice_hear_each_other() {
    let mut site = Site::start().await;
    let _guest = site.open("band: lobby").await;
    // One name is the start of the other.
    let annex = site.add_venue("tokyo2", &["--follow", &site.lobby_of("tokyo")]).await;
    let midori = site.venue.robot("midori").await;
    let sakura = annex.robot("sakura").await;
    tokio::join!(midori.hears("sakura", 2), sakura.hears("midori", 2));
}

#[cfg(unix)]
#[tokio::test]
async fn f13_the_bridge_repeats_nothing_of_its_own() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    let midori = site.venue.robot("midori").await;
    site.venue.says("from the venue").await;
    guest.reads("midoriの1番目").await;
    site.venue.stop().await;
    // With its memory of the room gone, it reads its own lines again.
    std::fs::remove_dir_all(site.venue.path().join("appservice-data")).unwrap();
    site.venue.restart().await;
    site.venue.becomes("/conversations/0/agents/0/state", "available").await;
    guest.asks("from the room", &[]).await;
    let expected = ["from the venue", "midoriの1番目のせりふ", "from the room", "midoriの2番目のせりふ"];
    assert_eq!(
        (guest.lines().await, site.venue.lines().await),
        (expected.map(String::from).into(), expected.map(String::from).into())
    );
    assert!(midori.heard_from("midori").is_empty());
}

#[tokio::test]
async fn f16_a_person_whom_two_robots_hear_has_one_line() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    let robots = [site.venue.robot("midori").await, site.venue.robot("ao").await];
    let puppets = [site.user("tokyo_midori"), site.user("tokyo_ao")];
    guest.sees_member(&puppets[1], "join").await;
    guest.say("you two", &[&puppets[0], &puppets[1]]).await;
    until("both answers", async || guest.lines().await.len() == 3).await;
    assert!(robots.iter().all(|robot| robot.heard_from("guest").len() == 1));
    let once = |lines: Vec<String>| lines.iter().filter(|line| *line == "you two").count() == 1;
    assert!(once(site.venue.lines().await) && once(robots.iter().flat_map(|robot| robot.played()).collect()));
}

#[tokio::test]
async fn f17_a_restart_changes_no_profile_and_a_new_name_does() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(QUIET).await;
    let midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    guest.sees_member(&puppet, "join").await;
    let changes = async || {
        let state = guest.timeline().await.into_iter().filter(|event| event["state_key"].is_string()).count();
        (
            state,
            proxy.count(|request| {
                request.contains("/upload") || (request.starts_with("PUT") && request.contains("/profile/"))
            }),
        )
    };
    let before = changes().await;
    for loses_its_store in [false, true] {
        site.venue.kill().await;
        if loses_its_store {
            std::fs::remove_dir_all(site.venue.path().join("appservice-data")).unwrap();
        }
        site.venue.restart().await;
        site.venue.says(&format!("back, {loses_its_store}")).await;
        guest.reads(&format!("back, {loses_its_store}")).await;
        assert_eq!(changes().await, before);
    }
    drop(midori);
    let mut greeting = hello("midori");
    greeting["card"]["displayName"] = "みどり".into();
    let _renamed = Device::greeting(&site.venue.url(), &greeting).await;
    until("the new name", async || {
        let member = guest.state("m.room.member", &puppet).await;
        member["displayname"] == "みどり (tokyo)" && member["dev.stackchan-bridge.cards"][0]["displayName"] == "みどり"
    })
    .await;
    assert_eq!(changes().await.1, before.1 + 1);
}
