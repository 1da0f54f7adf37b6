//! The owner of an ordinary account, whose robots write under their own name.

use super::ghost::Ghost;
use crate::rig::{Element, Site, Venue};

#[tokio::test]
async fn an_account_s_owner_finds_the_room_marked_when_something_waits_for_them() {
    let _place = super::BROWSERS.acquire().await;
    let site = Site::start().await;
    let account = site.synapse.register("owner").await.unwrap();
    let mut owner = Element::sign_in(&site, &account, None).await;
    let mut venue = Venue::signed_in(&site.synapse.url(), &account).await;
    let charter = venue.write("band.yml", "band: lobby\nlimits: {robot_turns: 0, pause_ms: 0}\napprovals: [purchase]");
    venue.start(&["serve", "--charter", &charter]).await;
    let room = venue.reports("/conversations/0/room/id").await;
    let mut midori = Ghost::at(&venue, "Midori").await;
    let mut ao = Ghost::at(&venue, "Ao").await;
    let mark = ".mx_RoomTile .mx_NotificationBadge_level_notification";

    owner.sees(".mx_RoomTile").await;
    owner.clicks(".mx_Toast_toast >> text=Yes, it was me").await;
    owner.opens(&format!("room/{room}")).await;
    owner.says("Midori, are you there?").await;
    midori.answers("Right here.").await;
    owner.reads("Right here.").await;
    owner.sees(mark).await;
    // Element takes the mark away when the room is opened.
    owner.opens("home").await;
    owner.sees(".mx_HomePage").await;
    owner.opens(&format!("room/{room}")).await;
    owner.loses(mark).await;

    midori.asks_to_buy("Buy tea");
    owner.sees(mark).await;
    owner.reacts(&Element::message(Element::ROOM, "⏳ R-001"), "👍").await;
    ao.learns_that_a_request_is("approved").await;
    owner.reads("▶️ R-001").await;
    owner.screenshot("owner").await;
}
