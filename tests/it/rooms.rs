//! Rooms that people make, and what they do to them.

use matrix_sdk::ruma::{
    OwnedUserId,
    api::client::room::create_room::v3::{Request as CreateRoom, RoomPreset},
};
use serde_json::json;

use crate::{
    federation::DECISION,
    rig::{Device, Site, hello, until},
    venue::LOBBY,
};

const CARDS: &str = "dev.stackchan-bridge.cards";

#[tokio::test]
async fn in_a_room_that_a_person_made_the_oldest_claim_hosts() {
    let (mut tokyo, mut osaka) = Site::two().await;
    let mut owner = tokyo.person("owner").await;
    let mut request = CreateRoom::new();
    request.preset = Some(RoomPreset::PrivateChat);
    owner.room = Some(owner.client.create_room(request).await.unwrap());
    let room = owner.room().room_id().to_string();

    for (site, name, hosting) in [(&mut osaka, "osaka", "home"), (&mut tokyo, "tokyo", "follower")] {
        site.venue.start(&["serve", "--venue", name, "--follow", &room]).await;
        site.venue.process().prints("not yet in").await;
        owner.room().invite_user_by_id(&site.user(name).parse::<OwnedUserId>().unwrap()).await.unwrap();
        until("its claim", async || {
            owner.state("m.room.member", &site.user(name)).await.get("dev.stackchan-bridge.host").is_some()
        })
        .await;
        until(hosting, async || site.venue.status().await["conversations"][0]["hosting"] == hosting).await;
    }
    let midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    midori.hears("sakura", 2).await;
    sakura.hears("midori", 2).await;
    let decisions: Vec<_> = owner.timeline().await.into_iter().filter(|event| event["type"] == DECISION).collect();
    assert!(decisions.len() >= 4 && decisions.iter().all(|decision| decision["sender"] == osaka.user("osaka")));
}

#[tokio::test]
async fn a_profile_change_loses_no_card_and_a_ban_holds_nothing_up() {
    let mut site = Site::start().await;
    let mut guest = site.person("guest").await;
    let charter = format!("{LOBBY}\nhost: {{type: operator}}\nmatrix: {{invite: ['{}']}}", guest.id);
    site.venue.start(&["serve", "--venue", "tokyo", "--charter", &site.venue.write("band.yml", &charter)]).await;
    let room = site.venue.reports("/conversations/0/room/id").await;
    until("the charter's invitation", async || guest.try_join(&room).await).await;
    let puppet = site.user("tokyo_a");
    let host = site.user("tokyo");
    let member = async || guest.state("m.room.member", &puppet).await;
    let mut a = Device::joined(&site.venue.url(), &hello("a")).await;
    until("the card", async || member().await[CARDS][0]["agentId"] == "a").await;

    site.put_as(&puppet, &format!("profile/{puppet}/avatar_url"), json!({"avatar_url": "mxc://example.org/face"}))
        .await;
    until("the card to be restored", async || {
        let member = member().await;
        member["avatar_url"] == "mxc://example.org/face" && member[CARDS].is_array()
    })
    .await;

    // A puppet that is put out stays out, and what it says holds up nothing behind it.
    site.put_as(&host, &format!("rooms/{room}/state/m.room.member/{puppet}"), json!({"membership": "ban"})).await;
    a.emit(json!({"eventId": "1", "act": "reaction", "content": "nod"})).await;
    site.venue.run(&["talk", "say", "still here"]).await.ok();
    guest.sees("the next line", |event| event["content"]["body"] == "still here").await;
    assert_eq!(member().await["membership"], "ban");
}
