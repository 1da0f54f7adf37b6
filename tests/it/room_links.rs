//! Coming into an invite-only room by a link or by a knock, with no restart.

use serde_json::Value;

use crate::rig::{Friend, Site, Venue, tool, until};

const KNOCKS: &str = "/conversations/0/knocks";

/// The link that the command prints, and its id.
async fn printed_link(venue: &Venue, options: &[&str]) -> (String, String) {
    let printed = venue.run(&[&["invite", "--link"], options].concat()).await.ok();
    assert!(printed.contains('█'), "it has a QR code");
    let link = printed.split_whitespace().find(|word| word.starts_with("stackchan://")).unwrap();
    (link.to_owned(), printed.split_whitespace().last().unwrap().to_owned())
}

#[tokio::test]
async fn a_pasted_link_brings_a_running_venue_and_its_robots_in_from_another_homeserver() {
    let (here, there) = Site::two().await;
    let (mut tokyo, mut osaka) = tokio::join!(Friend::at(&here, "hana"), Friend::at(&there, "ken"));
    for friend in [&mut tokyo, &mut osaka] {
        friend.venue.write("config.toml", "[log]\nlevel = 'debug'");
        friend.venue.start(&["serve"]).await;
    }
    let midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    let (link, _) = printed_link(&tokyo.venue, &[]).await;
    osaka.venue.run(&["follow", &link[..link.len() - 1]]).await.fails_with("not whole");
    osaka.venue.run(&["follow", &format!("「{link}」")]).await.ok();
    tokio::join!(sakura.hears("midori", 1), midori.hears("sakura", 1));
    assert_eq!(tokyo.venue.reports("/conversations/0/venues/0/name").await, "ken");
    assert_eq!(osaka.venue.reports("/conversations/0/venues/0/name").await, "hana");
    assert_eq!(tokyo.venue.reports("/conversations/0/links/0/admitted/0").await, osaka.account.user_id);

    let owner = tokyo.owner().await;
    let secret = link.rsplit('/').next().unwrap();
    let seen = [
        Value::from(owner.timeline().await).to_string(),
        tokyo.venue.status().await.to_string(),
        osaka.venue.status().await.to_string(),
        tokyo.venue.process().output(),
        osaka.venue.process().output(),
    ];
    assert!(seen.iter().all(|text| !text.contains(secret)));
    osaka.venue.restart().await;
    assert_eq!(osaka.venue.status().await["conversations"][0]["origin"], "followed");

    // Whoever is put out does not come straight back by the same link.
    owner.does("kick", &osaka.account.user_id).await;
    osaka.venue.reports("/conversations/0/room/problem").await;
    osaka.venue.run(&["follow", &link]).await.ok();
    tokyo.venue.becomes(&format!("{KNOCKS}/0/hasASpentLink"), true).await;
    tokyo.venue.run(&["invite", &osaka.account.user_id]).await.ok();
    osaka.venue.becomes("/conversations/0/room/problem", Value::Null).await;
    osaka.venue.becomes("/conversations/0/way/by", "lane").await;
}

#[tokio::test]
async fn with_no_link_or_a_spent_one_a_knock_waits_for_the_owner() {
    let mut site = Site::start().await;
    site.venue.start(&["serve", "--venue", "tokyo"]).await;
    let room = site.venue.reports("/conversations/0/room/alias").await;
    let tokyo = &site.venue;
    let (expired, _) = printed_link(tokyo, &["--expires", "1s"]).await;
    let (revoked, id) = printed_link(tokyo, &[]).await;
    tokyo.run(&["invite", "--revoke", &id]).await.ok();
    tokyo.run(&["invite", "--revoke", &id]).await.fails_with("no link with that id");
    tokyo.run(&["invite", "--link", "--expires", "2years"]).await.fails_with("a year at most");
    tokyo.becomes("/conversations/0/links", serde_json::json!([])).await;

    for (name, address, is_let_in) in [("plain", &room, true), ("late", &expired, false), ("dropped", &revoked, true)] {
        let mut friend = Friend::at(&site, name).await;
        let user = friend.account.user_id.clone();
        friend.venue.start(&["serve", "--follow", address]).await;
        friend.venue.process().prints("the venue has knocked").await;
        tokyo.becomes(&format!("{KNOCKS}/0/user"), user.as_str()).await;
        let status = tokyo.run(&["status"]).await.ok();
        assert!(status.contains(&format!("{user} knocks")), "{status}");
        assert_eq!(status.contains("their link has expired"), name != "plain");
        if is_let_in {
            tokyo.run(&["invite", &user]).await.ok();
            friend.venue.reports("/conversations/0/room/id").await;
            tokyo.run(&["invite", &user, "--refuse"]).await.fails_with("is not knocking");
        } else {
            tokyo.run(&["invite", &user, "--refuse"]).await.ok();
        }
        tokyo.becomes(KNOCKS, serde_json::json!([])).await;
        assert!(friend.proxy.count(|request| request.contains("/join/")) <= 2, "it waits rather than tries again");
    }
}

#[tokio::test]
async fn a_running_venue_hosts_another_room_and_a_link_opens_one_that_took_no_knocks() {
    let mut site = Site::start().await;
    site.venue.start(&["serve", "--venue", "tokyo"]).await;
    let tokyo = &site.venue;
    tokyo.run(&["host", &tokyo.write("bad.yml", "band: [")]).await.fails_with("bad.yml:1");
    tokyo.run(&["host", &tokyo.write("games.yml", "band: games")]).await.ok();
    let room = tokyo.reports("/conversations/1/room/id").await;
    let rules = format!("rooms/{room}/state/m.room.join_rules/");
    site.put_as(&site.user("tokyo"), &rules, serde_json::json!({"join_rule": "invite"})).await;

    let (link, _) = printed_link(tokyo, &["--conversation", "games"]).await;
    let osaka = site.add_venue("osaka", &["--follow", &link]).await;
    assert_eq!(osaka.reports("/conversations/0/room/id").await, room);
    tokyo.run(&["unhost", "games"]).await.ok();
    until("it to close", async || tokyo.status().await["conversations"][1].is_null()).await;
    Venue::hosting("band: lobby").await.run(&["invite", "--link"]).await.fails_with("LAN");
}

#[tokio::test]
async fn friends_come_in_by_the_console() {
    let site = Site::start().await;
    let (mut hana, mut ken, mut aki) =
        tokio::join!(Friend::at(&site, "hana"), Friend::at(&site, "ken"), Friend::at(&site, "aki"));
    tokio::join!(hana.venue.start(&["serve"]), ken.venue.start(&["serve"]));
    aki.venue.start(&["serve", "--follow", &hana.venue.reports("/conversations/0/room/alias").await]).await;
    let console_of =
        async |venue: &Venue| venue.operate(serde_json::json!({"query": "links"})).await["console"]["url"].take();
    let friends = serde_json::json!({
        "host": console_of(&hana.venue).await,
        "friend": console_of(&ken.venue).await,
        "knocker": aki.account.user_id,
    });
    let suite = "tests/clients/pages/friends.test.js";
    tool("env", &[&format!("FRIENDS={friends}"), "node", "--test", suite], "").await.ok();
    let room = hana.venue.reports("/conversations/0/room/id").await;
    for venue in [&ken.venue, &aki.venue] {
        venue.becomes("/conversations/0/room/id", room.as_str()).await;
    }
}
