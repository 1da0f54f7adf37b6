//! Turns by the lane, and the room beside it under a rate limit.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    federation::{DECISION, EVENT},
    in_the_room::DESK,
    rig::{BUNDLE, Fate, Friend, Person, Robot, Site, Venue, eventually, lines_in, until},
};

const CHATTY: &str = "band: lobby\nlimits: { robot_turns: 100000 }";
const WAY: &str = "/conversations/0/way/by";

/// tokyo hosts, and osaka has come by a link.
pub(crate) async fn two_friends(site: &Site, charter: &str) -> (Friend, Friend) {
    let (mut tokyo, mut osaka) = tokio::join!(Friend::at(site, "tokyo"), Friend::at(site, "osaka"));
    tokyo.hosts(charter).await;
    osaka.joins(&tokyo.venue).await;
    for friend in [&tokyo, &osaka] {
        friend.venue.becomes(WAY, "lane").await;
        friend.venue.becomes("/conversations/0/way/silent", json!([])).await;
    }
    (tokyo, osaka)
}

async fn lines_in_room(reader: &Person) -> Vec<String> {
    let timeline = reader.timeline().await;
    let lines = timeline.iter().flat_map(|event| lines_in(&event["content"]));
    lines.map(|line| line["content"].as_str().unwrap().to_owned()).collect()
}

/// Ends the talk. Each robot's lines must then be in both records and in the room, once each and in order.
async fn assert_all_agree(venues: [&Venue; 2], reader: &Person, robots: [&Robot; 2]) {
    venues[0].run(&["talk", "end"]).await.ok();
    venues[1].becomes("/conversations/0/phase", "ended").await;
    let of = |lines: &[String], name: &str| Vec::from_iter(lines.iter().filter(|line| line.starts_with(name)).cloned());
    for (venue, name) in venues.into_iter().zip(["midoriの", "sakuraの"]) {
        let said = of(&venue.lines().await, name);
        until("every line to be in the room", async || of(&lines_in_room(reader).await, name) == said).await;
        for venue in venues {
            until("every line to be recorded", async || of(&venue.lines().await, name).len() == said.len()).await;
        }
    }
    for venue in venues {
        let is_of_a_robot = |event: &Value| event["content"].as_str().is_some_and(|text| text.ends_with("のせりふ"));
        let lines = Vec::from_iter(venue.log().await.into_iter().filter(is_of_a_robot));
        assert!(!lines.is_empty() && lines.iter().all(|line| line["signed"] == "venue"), "{lines:?}");
    }
    for robot in robots {
        let mut played = robot.played();
        played.sort();
        assert!(played.windows(2).all(|pair| pair[0] != pair[1]), "{played:?}");
    }
}

#[tokio::test]
async fn two_accounts_outrun_the_rate_limit_and_the_room_gets_every_line() {
    let site = Site::with_default_limits().await;
    let (tokyo, osaka) = two_friends(&site, CHATTY).await;
    let owner = tokyo.owner().await;
    let midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    // By the room alone this would take minutes.
    sakura.hears("midori", 15).await;
    assert!(tokyo.venue.run(&["status"]).await.ok().contains("turns go by the lane"));

    let has_several = |event: &Value| event["sender"] == owner.id && lines_in(&event["content"]).len() > 1;
    let bundle = owner.sees("a bundle", has_several).await;
    let lines = lines_in(&bundle["content"]);
    let shown: Vec<_> = lines.iter().map(|line| format!("midori: {}", line["content"].as_str().unwrap())).collect();
    assert_eq!(bundle["content"]["body"], shown.join("\n"));
    assert!(bundle["content"][BUNDLE].as_array().unwrap().iter().any(|part| part["type"] == DECISION));

    // The owner's own client gets through with no retry.
    let typed = json!({"msgtype": "m.text", "body": "sakura, it's me"});
    owner.request(Method::PUT, "ROOM/send/m.room.message/typed", typed).await;
    osaka.venue.records("sakura, it's me").await;
    assert_all_agree([&tokyo.venue, &osaka.venue], &owner, [&midori, &sakura]).await;
    let turns = tokyo.venue.lines().await.len() as f64;
    for venue in [&tokyo.venue, &osaka.venue] {
        assert_eq!(venue.metric("stackchan_matrix_rate_limited_total").await, 0.0);
        assert!(venue.metric("stackchan_matrix_lane_sent_total").await < 1.5 * turns + 10.0);
    }
    assert_eq!(tokyo.proxy.count(|request| request.contains("/sendToDevice/") && request.contains("せりふ")), 0);

    owner.request(Method::PUT, &format!("ROOM/redact/{}/gone", bundle["event_id"].as_str().unwrap()), json!({})).await;
    for venue in [&tokyo.venue, &osaka.venue] {
        let is_of_the_bundle = |line: &String| lines.iter().any(|deleted| deleted["content"] == *line);
        until("its lines to go", async || !venue.lines().await.iter().any(is_of_the_bundle)).await;
        assert!(venue.lines().await.iter().any(|line| line.starts_with("midori")), "and no others");
    }
}

#[tokio::test]
async fn a_venue_alone_is_not_slowed_and_a_reply_to_a_bundle_finds_its_robot() {
    let site = Site::with_default_limits().await;
    let mut tokyo = Friend::at(&site, "tokyo").await;
    tokyo.hosts("band: lobby\nlimits: { robot_turns: 16 }").await;
    let owner = tokyo.owner().await;
    let robots = [tokyo.venue.robot("midori").await, tokyo.venue.robot("ao").await];
    tokyo.venue.becomes("/conversations/0/phase", "resting").await;
    let bundle = owner.sees("a bundle", |event| lines_in(&event["content"]).len() > 1).await;
    let lines = lines_in(&bundle["content"]);
    let [.., earlier, last] = &lines[..] else { unreachable!() };
    for (line, words) in
        [(earlier, format!("what did {} mean?", earlier["sender"]["name"].as_str().unwrap())), (last, "why?".into())]
    {
        let reply = json!({"msgtype": "m.text", "body": words, "m.mentions": {"user_ids": [owner.id]},
            "m.relates_to": {"m.in_reply_to": {"event_id": bundle["event_id"]}}});
        owner.send("m.room.message", reply).await;
        let is_asked = |robot: &&Robot| robot.frames("turn").iter().any(|turn| turn["replyTo"]["content"] == words);
        let asked = eventually("a turn for it", async || robots.iter().find(is_asked)).await;
        let turn = asked.frames("turn").into_iter().find(|turn| turn["replyTo"]["content"] == words).unwrap();
        assert_eq!(turn["decision"]["selectedSpeaker"]["name"], line["sender"]["name"]);
        assert_eq!(turn["replyTo"]["quotes"], line["eventId"]);
    }

    // A message with one line shows under that robot's own name and face.
    let profile_of = |event: &Value| event["content"]["com.beeper.per_message_profile"].clone();
    let single = owner.sees("a line by itself", |event| profile_of(event)["avatar_url"].is_string()).await;
    let profile = profile_of(&single);
    assert_eq!(
        (&profile["displayname"], &profile["has_fallback"]),
        (&single["content"][EVENT]["sender"]["name"], &true.into())
    );
    let face = profile["avatar_url"].as_str().unwrap().replace("mxc:/", "_matrix/client/v1/media/download");
    let face =
        crate::rig::http().get(format!("{}/{face}", site.synapse.url())).bearer_auth(&tokyo.account.access_token);
    assert_eq!(face.send().await.unwrap().headers()["content-type"], "image/png");
    assert!(profile_of(&bundle).is_null());
    assert_eq!(tokyo.proxy.count(|request| request.contains("/sendToDevice/")), 0);
}

#[tokio::test]
async fn when_the_lane_fails_the_room_carries_the_talk_and_both_venues_say_why() {
    let site = Site::start().await;
    let (mut tokyo, mut osaka) = tokio::join!(Friend::at(&site, "tokyo"), Friend::at(&site, "osaka"));
    for friend in [&tokyo, &osaka] {
        friend.venue.write("config.toml", "[account]\nmessages_per_second = 2");
    }
    tokyo.hosts(CHATTY).await;
    osaka.joins(&tokyo.venue).await;
    let midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    sakura.hears("midori", 2).await;
    let faults = [
        (Fate::Swallow, ["the lane does not get through to osaka", "what tokyo sends on the lane does not arrive"]),
        (Fate::Refuse(429, "M_LIMIT_EXCEEDED"), ["nothing can be sent on the lane", "tokyo cannot send on the lane"]),
    ];
    for (fate, reasons) in faults {
        tokyo.proxy.on("/sendToDevice/", fate);
        for (venue, why) in [&tokyo.venue, &osaka.venue].into_iter().zip(reasons) {
            let wanted = format!("turns go by the room, at the pace of its rate limit, since {why}");
            until(why, async || venue.run(&["status"]).await.ok().contains(&wanted)).await;
        }
        tokio::join!(sakura.hears("midori", 2), midori.hears("sakura", 2));
        tokyo.proxy.heal();
        tokio::join!(tokyo.venue.becomes(WAY, "lane"), osaka.venue.becomes(WAY, "lane"));
    }

    // A bundle whose answer is lost is not sent twice, and takes no later line with it.
    let mut fates = [Fate::LoseAnswer; 2].into_iter();
    tokyo
        .proxy
        .set(move |request| if request.contains(BUNDLE) { fates.next().unwrap_or(Fate::Pass) } else { Fate::Pass });
    sakura.hears("midori", 5).await;
    assert_all_agree([&tokyo.venue, &osaka.venue], &tokyo.owner().await, [&midori, &sakura]).await;
}

#[tokio::test]
async fn a_venue_with_no_lane_gets_every_event_by_itself() {
    let site = Site::start().await;
    let (mut tokyo, mut osaka) = tokio::join!(Friend::at(&site, "tokyo"), Friend::at(&site, "osaka"));
    tokyo.venue.write("config.toml", "[account]\nmessages_per_second = 2");
    osaka.venue.write("config.toml", "[account]\nmessages_per_second = 2\nlane = false");
    tokyo.hosts(CHATTY).await;
    osaka.joins(&tokyo.venue).await;
    tokyo.venue.becomes(WAY, "room").await;
    assert!(tokyo.venue.reports("/conversations/0/way/why").await.starts_with("osaka has no lane"));
    let midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    tokio::join!(sakura.hears("midori", 3), midori.hears("sakura", 3));
    let owner = tokyo.owner().await;
    assert_all_agree([&tokyo.venue, &osaka.venue], &owner, [&midori, &sakura]).await;
    assert!(owner.timeline().await.iter().all(|event| event["content"][BUNDLE].is_null()));
    assert_eq!(tokyo.proxy.count(|request| request.contains("/sendToDevice/")), 0);
}

#[tokio::test]
async fn fresh_lines_go_ahead_of_a_backlog_and_one_that_is_deleted_in_it_leaves_the_other_record() {
    let (mut tokyo, mut osaka) = Site::two().await;
    let proxy = tokyo.proxy().await;
    let guest = tokyo.open(DESK).await;
    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &tokyo.lobby_of("tokyo")]).await;
    let _midori = tokyo.venue.robot("midori").await;
    let sakura = osaka.venue.robot("sakura").await;
    tokyo.venue.reports("/conversations/0/agents/1/venue").await;
    osaka.venue.reports("/conversations/0/agents/1/participant/name").await;
    tokyo.venue.becomes(WAY, "lane").await;
    tokyo.venue.becomes("/conversations/0/way/silent", json!([])).await;

    proxy.on("/send/", Fate::Hold);
    tokyo.venue.says("midori, first").await;
    sakura.hears("midori", 1).await;
    tokyo.venue.says("a slip of the tongue").await;
    osaka.venue.records("a slip of the tongue").await;
    assert!(guest.lines().await.is_empty());
    let records = tokyo.venue.operate(json!({"query": "log"})).await["records"].take();
    let slip = records.as_array().unwrap().iter().find(|record| record["event"]["content"] == "a slip of the tongue");
    tokyo.venue.operate(json!({"command": "delete", "line": slip.unwrap()["number"]})).await;
    until("the queues to lose it", async || {
        crate::rig::files_with(&tokyo.venue.path().join("appservice-data"), "slip of the").is_empty()
    })
    .await;

    proxy.heal();
    guest.reads("midoriの1番目のせりふ").await;
    until("the other record to lose it", async || !osaka.venue.lines().await.iter().any(|line| line.contains("slip")))
        .await;
    assert!(!Value::from(guest.timeline().await).to_string().contains("slip of the"));
    assert_eq!(sakura.played().iter().filter(|line| *line == "midoriの1番目のせりふ").count(), 1);
}

#[tokio::test]
async fn a_homeserver_with_no_limit_is_found_out_and_one_with_a_limit_is_tried_once() {
    let (free, limited) = tokio::join!(Site::start(), Site::with_default_limits());
    let (mut on_free, mut on_limited) = tokio::join!(Friend::at(&free, "tokyo"), Friend::at(&limited, "osaka"));
    on_free.hosts(CHATTY).await;
    on_limited.hosts(CHATTY).await;
    on_free.venue.process().prints("sets no rate limit").await;
    on_free.venue.restart().await;
    let owner = on_free.owner().await;
    let pace = async |owner: &Person| {
        owner.state("m.room.member", &owner.id).await["dev.stackchan-bridge.venue"]["paceMs"].take()
    };
    until("its pace to be lifted", async || pace(&owner).await == 0).await;
    let _robots = [on_free.venue.robot("midori").await, on_free.venue.robot("ao").await];
    owner.reads("aoの6番目のせりふ").await;
    assert!(owner.timeline().await.iter().all(|event| event["content"][BUNDLE].is_null()));

    on_free.proxy.on("/send/", Fate::Refuse(429, "M_LIMIT_EXCEEDED"));
    on_free.venue.process().prints("has a rate limit after all").await;
    on_free.proxy.heal();
    on_free.venue.run(&["talk", "end"]).await.ok();
    until("its pace to be back", async || pace(&owner).await == 5000).await;

    until("the try to be refused", async || {
        on_limited.venue.metric("stackchan_matrix_rate_limited_total").await == 1.0
    })
    .await;
    assert_eq!(pace(&on_limited.owner().await).await, 5000);
}
