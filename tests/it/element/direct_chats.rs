//! A person alone with a robot.

use super::media::sends_a_voice_message;
use crate::{
    in_the_room::DESK,
    invitations::allow,
    rig::{Element, Robot, Site, until},
};

#[tokio::test]
async fn a_direct_chat_is_refused_with_a_reason_or_is_private_unless_it_says_otherwise() {
    let _place = super::BROWSERS.acquire().await;
    let mut site = Site::start().await;
    let account = site.synapse.register("stranger").await.unwrap();
    let mut person = Element::sign_in(&site, &account, None).await;
    let charter = site.venue.write("band.yml", &format!("{DESK}\nmatrix: {{encrypted: true}}"));
    site.venue.start(&["serve", "--venue", "tokyo", "--charter", &charter]).await;
    let midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    // Its first line gives it keys, and Element then encrypts a chat with it.
    site.venue.run(&["talk", "next", "midori"]).await.ok();
    let has_keys = format!("client.getCrypto().userHasCrossSigningKeys({puppet:?}, true)");
    until("the robot's keys", async || person.runs(&has_keys).await == true).await;

    starts_a_chat(&mut person, &puppet).await;
    person.reads("has not allowed you to invite it").await;
    person.sees(".mx_EventTile:has-text('left the room')").await;
    person.runs("Promise.all(client.getRooms().map((room) => client.leave(room.roomId)))").await;
    person.loses(".mx_RoomTile").await;

    allow(&site, &[(&person.id, "user")]);
    site.venue.restart().await;
    starts_a_chat(&mut person, &puppet).await;
    person.reads("is not said aloud").await;
    person.says("my secret is 4711").await;
    person.sees(&format!("{} .mx_ReplyTile:has-text('4711')", Element::message(Element::ROOM, "のせりふ"))).await;
    site.venue.says("in the lobby").await;
    has_played(&midori, "in the lobby").await;
    assert_eq!(midori.played()[..2], ["midoriの1番目のせりふ", "in the lobby"]);

    sends_a_voice_message(&mut person).await;
    person.reads("cannot listen to voice messages").await;
    a_verification_is_declined(&mut person, &puppet).await;

    site.venue.edit("config.toml", "# direct_chats_aloud = false", "direct_chats_aloud = true");
    site.venue.restart().await;
    person.reads("is said aloud at the venue tokyo").await;
    person.says("for all to hear").await;
    has_played(&midori, "for all to hear").await;
    person.screenshot("direct-chat").await;
}

async fn starts_a_chat(person: &mut Element, with: &str) {
    person.opens(&format!("user/{with}")).await;
    person.clicks(".mx_UserInfo >> text=Send message").await;
    person.says("hello").await;
}

async fn has_played(robot: &Robot, line: &str) {
    until(line, async || robot.played().iter().any(|played| played == line)).await;
}

async fn a_verification_is_declined(person: &mut Element, puppet: &str) {
    person.clicks(&format!("{} .mx_EventTile_avatar .mx_BaseAvatar[title={puppet:?}]", Element::ROOM)).await;
    person.clicks(".mx_UserInfo >> text=Verify").await;
    person.clicks(".mx_UserInfo >> text=Start Verification").await;
    person.sees(".mx_UserInfo :text('cancelled')").await;
    person.reads("cannot be verified").await;
}
