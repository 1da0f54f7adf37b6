//! People inviting puppets, as the operator's permission map allows.

use reqwest::Method;
use serde_json::json;

use crate::{
    in_the_room::DESK,
    rig::{Device, Fate, Site, hello, until},
};

pub(crate) fn allow(site: &Site, entries: &[(&str, &str)]) {
    let entries: String = entries.iter().map(|(who, level)| format!("\n\"{who}\" = \"{level}\"")).collect();
    site.venue.edit("config.toml", "[permissions]", &format!("[permissions]{entries}"));
}

#[tokio::test]
async fn by_default_a_stranger_cannot_make_a_robot_speak() {
    let mut site = Site::start().await;
    let mut stranger = site.open(DESK).await;
    let midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    stranger.sees_member(&puppet, "join").await;
    stranger.makes_room(json!({"is_direct": true, "invite": [puppet, site.user("tokyo")]})).await;
    stranger.say("say something rude", &[&puppet]).await;
    stranger.sees_member(&puppet, "leave").await;
    assert!(stranger.state("m.room.member", &puppet).await["reason"].as_str().unwrap().contains("not allowed you"));
    site.venue.process().prints("under [permissions]").await;
    assert!(midori.heard_from("guest").is_empty() && midori.frames("invite").len() == 1);
}

#[tokio::test]
async fn a_direct_chat_from_another_server_brings_the_robot_alone_and_ends_when_the_person_leaves() {
    let (mut site, abroad) = Site::two().await;
    allow(&site, &[(&abroad.synapse.server_name(), "user")]);
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    let _midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    let mut other = Device::joined(&site.venue.url(), &hello("other")).await;
    guest.sees_member(&puppet, "join").await;

    let mut friend = abroad.person("friend").await;
    // Element sends the first message along with the invitation.
    proxy.on("/join/", Fate::Hold);
    friend.makes_room(json!({"is_direct": true, "preset": "trusted_private_chat", "invite": [puppet]})).await;
    friend.say("just between us", &[]).await;
    proxy.heal();
    assert_eq!(friend.reads("midoriの1番目").await["sender"], puppet);
    let members = friend.request(Method::GET, "ROOM/joined_members", json!(null)).await;
    assert_eq!(members["joined"].as_object().unwrap().len(), 2);
    let id = site.venue.reports("/conversations/1/id").await;
    other.send(&json!({"type": "join", "conversationId": id})).await;
    other.is_refused("notGranted").await;
    assert!(guest.lines().await.is_empty() && site.venue.lines().await.is_empty());

    site.venue.restart().await;
    site.venue.becomes("/conversations/1/agents/0/state", "available").await;
    friend.asks("and after a restart?", &[]).await;
    assert_eq!(guest.asks("and in the lobby?", &[&puppet]).await["sender"], puppet);

    friend.request(Method::POST, "ROOM/leave", json!({})).await;
    until("the chat to close", async || site.venue.status().await["conversations"][1].is_null()).await;
    until("its room to be left", async || site.venue.metric("stackchan_matrix_rooms").await == 1.0).await;
    assert!(site.venue.run(&["log", "--conversation", &id]).await.ok().contains("just between us"));
}

#[tokio::test]
async fn invited_robots_come_to_a_room_and_the_map_also_blocks_and_promotes() {
    let mut site = Site::start().await;
    let [mut friend, mut pest, mut boss] =
        [site.person("friend").await, site.person("pest").await, site.person("boss").await];
    allow(&site, &[("*", "user"), (&pest.id, "block"), (&boss.id, "admin")]);
    let guest = site.open(DESK).await;
    let midori = site.venue.robot("midori").await;
    let ao = site.venue.robot("ao").await;
    let puppets = [site.user("tokyo_midori"), site.user("tokyo_ao")];
    guest.sees_member(&puppets[1], "join").await;

    let options =
        json!({"preset": "private_chat", "power_level_content_override": {"invite": 0}, "invite": [pest.id, boss.id]});
    let room = friend.makes_room(options).await;
    friend.say("from before the invitation", &[]).await;
    friend.does("invite", &puppets[0]).await;
    friend.asks("hello", &[]).await;
    assert_eq!(midori.heard_from("friend").len(), 1);
    assert!(ao.heard_from("friend").is_empty());

    // One that is away comes once it is back.
    drop(ao);
    site.venue.process().prints("ao has dropped out").await;
    friend.does("invite", &puppets[1]).await;
    pest.join(&room).await;
    boss.join(&room).await;
    let _ao = site.venue.robot("ao").await;
    friend.sees_member(&puppets[1], "join").await;
    pest.say("listen to me", &[]).await;
    boss.say("!sc pause", &[]).await;
    site.venue.becomes("/conversations/1/phase", "paused").await;
    assert!(midori.heard_from("pest").is_empty());

    for puppet in &puppets {
        friend.does("kick", puppet).await;
    }
    friend.sees_member(&site.user("tokyo"), "leave").await;
    friend.does("invite", &puppets[0]).await;
    friend.sees_member(&site.user("tokyo"), "join").await;
    site.venue.becomes("/conversations/1/agents/0/participant/id", "midori").await;

    // Following the room as well makes no second conversation of it.
    site.venue.run(&["follow", &room]).await.ok();
    site.venue.process().prints("as the conversation room-").await;
    assert!(site.venue.status().await["conversations"][2].is_null());
}

#[tokio::test]
async fn a_robot_that_is_invited_again_while_its_venue_is_leaving_comes_back() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    let _midori = site.venue.robot("midori").await;
    // A homeserver pushes in order, so an answer in the lobby shows that what went before has arrived.
    let pushes_arrive = async || drop(guest.asks("anyone?", &[]).await);
    let mut osaka = site.add_venue("osaka", &[]).await;
    osaka.write("config.toml", "[permissions]\n\"*\" = \"user\"");
    osaka.restart().await;
    let ao = osaka.robot("ao").await;
    let puppet = site.user("osaka_ao");
    let host = site.user("osaka");
    let is_its_card = |request: &str| request.contains("/m.room.member/") && request.contains("ao (osaka)");
    until("ao to have a user", async || proxy.count(is_its_card) > 0).await;
    let mut friend = site.person("friend").await;
    friend.makes_room(json!({"power_level_content_override": {"invite": 0}, "invite": [puppet]})).await;
    friend.asks("hello", &[]).await;

    proxy.on("/leave", Fate::Hold);
    friend.does("kick", &puppet).await;
    proxy.has_struck(1).await;
    friend.does("invite", &puppet).await;
    pushes_arrive().await;
    proxy.heal();
    friend.sees_member(&puppet, "join").await;
    assert_eq!(friend.asks("and after the host was slow to leave?", &[]).await["sender"], puppet);

    // The gateway learns of the kick, and so decides to leave, only after the invitation has come.
    osaka.kill().await;
    for what in ["kick", "invite"] {
        friend.does(what, &puppet).await;
        pushes_arrive().await;
    }
    osaka.restart().await;
    // Until its link is up, the gateway shows the robot as it was before the kick.
    friend.sees_member(&puppet, "join").await;
    osaka.becomes("/conversations/1/agents/0/state", "available").await;
    assert_eq!(friend.asks("and after the gateway was away?", &[]).await["sender"], puppet);

    // The user of a robot that was invited while it was away, and never came, leaves with the venue.
    drop(ao);
    friend.does("kick", &puppet).await;
    friend.sees_member(&host, "leave").await;
    friend.does("invite", &puppet).await;
    friend.sees_member(&host, "join").await;
    osaka.run(&["unfollow", &osaka.reports("/conversations/1/id").await]).await.ok();
    friend.sees_member(&host, "leave").await;
    assert_eq!(friend.state("m.room.member", &puppet).await["membership"], "leave");
}
