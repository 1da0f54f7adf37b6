//! Running a talk from a Matrix client: commands, kicks, upgrades, and moving the host.

use reqwest::Method;
use serde_json::json;

use crate::{
    federation::{DECISION, two_venues},
    in_the_room::DESK,
    rig::{Site, until},
};

const HOSTING: &str = "/conversations/0/hosting";

#[tokio::test]
async fn a_moderator_steers_by_chat_and_moves_the_host_and_others_may_only_ask() {
    let (mut tokyo, osaka, guest) = two_venues(DESK, "12").await;
    let _midori = tokyo.venue.robot("midori").await;
    let _sakura = osaka.venue.robot("さくら").await;
    tokyo.venue.reports("/conversations/0/agents/1/venue").await;
    let sakura =
        guest.sees("the puppet", |event| event["content"]["displayname"] == "さくら (osaka)").await["sender"].take();
    let sakura = sakura.as_str().unwrap();
    let commands = async |typed: &str, reply: &str| {
        guest.say(typed, &[]).await;
        guest.reads(reply).await;
    };
    commands("!sc who", "さくら (osaka): ready").await;
    commands("! Sc Pause.", "Only the room's moderators").await;
    assert_eq!(guest.asks("！ｓｃ　ａｓｋ　サクラさん、お茶をください", &[]).await["sender"], sakura);
    commands("!sc requests", "R-001 guest → さくら").await;

    tokyo.venue.run(&["invite", &guest.id, "--moderator"]).await.ok();
    let pill = format!("!sc mute <a href=\"https://matrix.to/#/{sakura}\">さくら (osaka)</a> ");
    guest.send("m.room.message", json!({"msgtype": "m.text", "body": "!sc mute さくら (osaka)", "format": "org.matrix.custom.html", "formatted_body": pill})).await;
    tokyo.venue.becomes("/conversations/0/agents/1/state", "muted").await;
    commands("！ｓｃミュート解除　さくら", "ミュートを解除しました").await;
    commands("!sc topic お茶", "話題を変えました").await;
    commands("!sc next Midori", "midoriの1番目").await;
    commands("!sc why", "運営が指名したから").await;

    commands("!sc host osaka", "osaka が司会").await;
    tokyo.venue.restart().await;
    tokyo.venue.becomes("/link/up", true).await;
    guest.asks("who hosts?", &[sakura]).await;
    assert_eq!(guest.sees("a decision", |event| event["type"] == DECISION).await["sender"], osaka.user("osaka"));
    assert_eq!(guest.state("dev.stackchan-bridge.conversation", "").await["host"], osaka.user("osaka"));
    guest.say("!sc host tokyo", &[]).await;
    // Its language is that of the last line there, and the answer may have overtaken the question.
    let moved = ["ここからは tokyo が司会をします。", "tokyo hosts from now on."];
    guest.sees("the move", |event| moved.iter().any(|words| event["content"]["body"] == *words)).await;

    // The usual reason for a move is that the home has gone.
    tokyo.venue.run(&["invite", &osaka.user("osaka"), "--moderator"]).await.ok();
    until("its power", async || guest.state("m.room.power_levels", "").await["users"][osaka.user("osaka")] == 50).await;
    tokyo.venue.kill().await;
    guest.say("!sc host osaka", &[]).await;
    osaka.venue.becomes(HOSTING, "home").await;
    guest.say("!sc pause", &[]).await;
    osaka.venue.becomes("/conversations/0/phase", "paused").await;

    // A host that leaves hands the talk back.
    tokyo.venue.restart().await;
    tokyo.venue.becomes(HOSTING, "follower").await;
    osaka.venue.run(&["unfollow", "lobby"]).await.ok();
    tokyo.venue.becomes(HOSTING, "home").await;
}

#[tokio::test]
async fn the_host_moves_and_survives_an_upgrade_in_a_room_where_no_venue_has_power() {
    let mut site = Site::start().await;
    let mut owner = site.person("owner").await;
    let room = owner.makes_room(json!({"preset": "public_chat"})).await;
    site.venue.start(&["serve", "--venue", "tokyo", "--follow", &room]).await;
    site.venue.becomes(HOSTING, "home").await;
    let osaka = site.add_venue("osaka", &["--follow", &room]).await;
    let midori = site.venue.robot("midori").await;
    let _sakura = osaka.robot("sakura").await;
    midori.hears("sakura", 1).await;

    owner.say("!sc host osaka", &[]).await;
    osaka.becomes(HOSTING, "home").await;
    site.venue.becomes(HOSTING, "follower").await;

    let upgraded = owner.request(Method::POST, "ROOM/upgrade", json!({"new_version": "12"})).await;
    let successor = upgraded["replacement_room"].as_str().unwrap();
    owner.join(successor).await;
    for puppet in ["tokyo_midori", "osaka_sakura"] {
        owner.sees_member(&site.user(puppet), "join").await;
    }
    osaka.becomes(HOSTING, "home").await;
    site.venue.becomes(HOSTING, "follower").await;
    assert_eq!(owner.asks("still there?", &[&site.user("tokyo_midori")]).await["sender"], site.user("tokyo_midori"));
}

#[tokio::test]
async fn a_kicked_or_banned_robot_leaves_the_talk_and_stays_out() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    site.venue.run(&["invite", &guest.id, "--moderator"]).await.ok();
    let robots = [site.venue.robot("kicked").await, site.venue.robot("banned").await, site.venue.robot("good").await];
    let [kicked, banned, good] = ["tokyo_kicked", "tokyo_banned", "tokyo_good"].map(|name| site.user(name));
    guest.sees_member(&good, "join").await;
    guest.does("kick", &kicked).await;
    guest.does("ban", &banned).await;
    until("both to be told", async || {
        robots[..2].iter().all(|robot| robot.frames("error").iter().any(|error| error["code"] == "removed"))
    })
    .await;

    // Neither a restart, nor an unban, nor an invitation from one whom the operator has not allowed brings them back.
    guest.does("unban", &banned).await;
    guest.does("invite", &kicked).await;
    guest.sees_member(&kicked, "leave").await;
    site.venue.restart().await;
    assert_eq!(guest.asks("kicked and banned, are you there?", &[]).await["sender"], good);
    assert_eq!(site.venue.status().await["conversations"][0]["agents"].as_array().unwrap().len(), 1);
    for user in [&kicked, &banned] {
        assert_eq!(guest.state("m.room.member", user).await["membership"], "leave");
    }
    assert!(robots[..2].iter().all(|robot| robot.played().is_empty() && robot.heard_from("guest").is_empty()));

    site.venue.run(&["invite", &kicked]).await.ok();
    guest.sees_member(&kicked, "join").await;
    assert_eq!(guest.asks("welcome back", &[&kicked]).await["sender"], kicked);
}

#[tokio::test]
async fn kicking_a_venue_s_host_takes_all_its_robots_out_until_it_is_invited() {
    let mut site = Site::start().await;
    let mut owner = site.person("owner").await;
    let room = owner.makes_room(json!({"preset": "public_chat"})).await;
    site.venue.start(&["serve", "--venue", "tokyo", "--follow", &room]).await;
    let _midori = site.venue.robot("midori").await;
    let host = site.user("tokyo");
    let puppet = site.user("tokyo_midori");
    owner.sees_member(&puppet, "join").await;
    for how in ["kick", "ban"] {
        owner.does(how, &host).await;
        owner.sees_member(&puppet, "leave").await;
        site.venue.becomes("/conversations/0/agents", json!([])).await;
        site.venue.restart().await;
        assert!(site.venue.reports("/conversations/0/room/problem").await.contains("no longer in the room"));
        if how == "ban" {
            owner.does("unban", &host).await;
        }
        owner.does("invite", &host).await;
        owner.sees_member(&puppet, "join").await;
        owner.asks("hello again", &[]).await;
    }
    for command in [["unfollow", "room"], ["follow", &room]] {
        site.venue.run(&command).await.ok();
    }
    site.venue.becomes("/conversations/0/agents/0/participant/id", "midori").await;
    owner.sees_member(&puppet, "join").await;
    site.venue.run(&["unfollow", "room"]).await.ok();
    for user in [&puppet, &host] {
        owner.sees_member(user, "leave").await;
    }
}

#[tokio::test]
async fn a_tombstone_cannot_lead_a_venue_into_a_room_that_is_no_successor() {
    let mut site = Site::start().await;
    let mut mallory = site.person("mallory").await;
    let theirs = mallory.makes_room(json!({"preset": "public_chat"})).await;
    let charter = site.venue.write("band.yml", DESK);
    site.venue.start(&["serve", "--venue", "tokyo", "--charter", &charter, "--follow", &theirs]).await;
    let private = site.venue.reports("/conversations/0/room/id").await;
    site.venue.becomes("/conversations/1/hosting", "home").await;
    let as_a_venue = json!({"membership": "join", "dev.stackchan-bridge.venue": {"name": "m"}});
    mallory.request(Method::PUT, &format!("ROOM/state/m.room.member/{}", mallory.id), as_a_venue).await;
    mallory
        .request(Method::PUT, "ROOM/state/m.room.tombstone/", json!({"body": "moved", "replacement_room": private}))
        .await;
    site.venue.process().prints("is no upgrade").await;
    mallory.say("!sc status", &[]).await;
    mallory.reads("Host: tokyo").await;
    assert!(!mallory.try_join(&private).await);
}
