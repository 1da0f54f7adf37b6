//! What people see of the robots, and what the robots get of what people send.

use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Device, Process, Site, eventually, hello, http, hydrogen, until};

/// The robots answer people, and say nothing else.
pub(crate) const DESK: &str = "band: lobby\nlimits: {robot_turns: 0, pause_ms: 0}";

#[tokio::test]
async fn a_puppet_has_a_name_and_a_face_types_while_it_thinks_and_mentions_whom_it_names() {
    let mut site = Site::start().await;
    let guest = site.open("band: lobby\nhost: {type: operator}").await;
    let puppet = site.user("tokyo_a");
    let mut greeting = hello("a");
    greeting["card"]["displayName"] = "みどり".into();
    let mut a = Device::joined(&site.venue.url(), &greeting).await;
    greeting = hello("b");
    greeting["card"]["avatar"] = json!({"kind": "image", "url": "data:image/gif;base64,R0lGODlh"});
    let _b = Device::joined(&site.venue.url(), &greeting).await;
    guest.sees_member(&site.user("tokyo_b"), "join").await;

    let face_of = async |user: &str| {
        let member = guest.state("m.room.member", user).await;
        let profile = guest.request(Method::GET, &format!("profile/{user}"), Value::Null).await;
        assert_eq!((&member["displayname"], &member["avatar_url"]), (&profile["displayname"], &profile["avatar_url"]));
        let media = member["avatar_url"].as_str().unwrap().strip_prefix("mxc://").unwrap();
        let download = http().get(format!("{}/_matrix/client/v1/media/download/{media}", site.synapse.url()));
        download.bearer_auth(guest.client.access_token().unwrap()).send().await.unwrap().bytes().await.unwrap()
    };
    assert_eq!(guest.state("m.room.member", &puppet).await["displayname"], "みどり (tokyo)");
    assert!(
        face_of(&puppet).await.starts_with(b"\x89PNG") && face_of(&puppet).await != face_of(&site.user("tokyo")).await
    );
    assert_eq!(face_of(&site.user("tokyo_b")).await, "GIF89a");
    for kind in ["m.bridge", "uk.half-shot.bridge"] {
        let bridge = guest.sees(kind, |event| event["type"] == kind).await["content"].take();
        assert_eq!((&bridge["bridgebot"], &bridge["channel"]["id"]), (&site.user("tokyo").into(), &"lobby".into()));
    }

    let typists = async || {
        let synced = guest.request(Method::GET, &format!("sync?timeout={}", rand::random::<u16>()), Value::Null).await;
        synced["rooms"]["join"][guest.room().room_id().as_str()]["ephemeral"]["events"][0]["content"]["user_ids"]
            .clone()
    };
    site.venue.run(&["talk", "next", "a"]).await.ok();
    let decision = a.next("turn").await["decision"]["decisionId"].take();
    until("typing", async || typists().await == json!([puppet])).await;
    a.emit(json!({"eventId": "1", "decisionId": decision, "content": "guestさん、どう思う？"})).await;
    assert_eq!(guest.reads("どう思う").await["content"]["m.mentions"], json!({"user_ids": [guest.id]}));
    until("typing to stop", async || typists().await != json!([puppet])).await;
}

#[tokio::test]
async fn only_people_s_words_are_read_aloud_and_only_once() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    let midori = site.venue.robot("midori").await;
    let ao = site.venue.robot("ao").await;
    let puppet = site.user("tokyo_ao");
    guest.sees_member(&puppet, "join").await;
    let sends = async |content: Value| guest.send("m.room.message", content).await;

    let html = format!("<a href=\"https://matrix.to/#/{puppet}\">ao (tokyo)</a>: <em>see</em> https://example.org/x");
    let first =
        sends(json!({"msgtype": "m.text", "body": "x", "format": "org.matrix.custom.html", "formatted_body": html}))
            .await;
    midori.hears("ao", 1).await;
    sends(json!({"msgtype": "m.text", "body": "* edited", "m.new_content": {"msgtype": "m.text", "body": "edited"},
        "m.relates_to": {"rel_type": "m.replace", "event_id": first}}))
    .await;
    sends(json!({"msgtype": "m.notice", "body": "midori, are you a bot?"})).await;
    for _ in 0..2 {
        sends(json!({"msgtype": "m.image", "body": "IMG_0001.jpg", "url": "mxc://example.org/a"})).await;
    }
    sends(json!({"msgtype": "m.emote", "body": "waves"})).await;
    guest.reads("midoriの1番目").await;

    let played = || [midori.played(), ao.played()].concat();
    until("the last answer to be played", async || played().len() >= 4).await;
    let mut played = played();
    played.sort();
    assert_eq!(played, ["ao: see a link", "aoの1番目のせりふ", "guest waves", "midoriの1番目のせりふ"]);
    assert_eq!(
        guest.notices().await[1..],
        [
            "The robots get text and voice messages, but no files. Pictures reach only a robot whose operator has let it see them."
        ]
    );
}

#[tokio::test]
async fn a_redaction_takes_a_line_out_of_the_record_and_the_playout() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    site.venue.run(&["invite", &guest.id, "--moderator"]).await.ok();
    let mut greeting = hello("a");
    greeting["card"]["capabilities"] = json!({"ghost": true, "shell": true});
    let mut a = Device::joined(&site.venue.url(), &greeting).await;
    let redacts = async |id: &str| guest.request(Method::PUT, &format!("ROOM/redact/{id}/{id}"), json!({})).await;

    let regretted = guest.say(&"my secret number is 4711. ".repeat(10), &[]).await;
    let play = a.next("play").await;
    redacts(&regretted).await;
    let cancel = a.next("cancel").await;
    assert_eq!((&cancel["playId"], &cancel["reason"]), (&play["playId"], &"redacted".into()));
    assert_eq!(a.next("redact").await["eventId"], regretted);

    site.venue.run(&["talk", "next", "a"]).await.ok();
    let decision = a.next("turn").await["decision"]["decisionId"].take();
    a.emit(json!({"eventId": "1", "decisionId": decision, "content": "a rude 4711"})).await;
    let rude = guest.reads("a rude").await;
    // It holds across a restart too.
    site.venue.kill().await;
    redacts(rude["event_id"].as_str().unwrap()).await;
    site.venue.restart().await;
    until("both to be gone", async || {
        site.venue.log().await.iter().filter(|event| event["redacted"] == true).count() == 2
    })
    .await;
    site.venue.kill().await;
    assert!(!Value::from(site.venue.log().await).to_string().contains("4711"));
    assert!(site.venue.run(&["log"]).await.ok().contains("a message of guest was deleted"));
}

#[tokio::test]
async fn a_voice_message_reaches_a_device_through_its_gateway_until_it_is_deleted() {
    let mut site = Site::start().await;
    let guest = site.open(DESK).await;
    let remote = site.add_venue("osaka", &["--follow", &site.lobby_of("tokyo")]).await;
    let mut a = Device::joined(&remote.url(), &hello("a")).await;
    let sound: Vec<u8> = (0..400_000u32).map(|number| (number % 251) as u8).collect();
    let upload = http().post(format!("{}/_matrix/media/v3/upload", site.synapse.url())).body(sound.clone());
    let upload: Value =
        upload.bearer_auth(guest.client.access_token().unwrap()).send().await.unwrap().json().await.unwrap();
    let mut message = json!({"msgtype": "m.audio", "body": "Voice message", "url": upload["content_uri"],
        "info": {"mimetype": "audio/ogg", "duration": 1200, "size": sound.len()}, "org.matrix.msc3245.voice": {}});
    let id = guest.send("m.room.message", message.clone()).await;

    let event = a.next("event").await["event"].take();
    assert_eq!((&event["contentType"], &event["content"]["durationMs"]), (&"audio/ref".into(), &1200.into()));
    let url = event["content"]["url"].as_str().unwrap();
    let path = url.strip_prefix(&format!("http://127.0.0.1:{}", remote.port)).unwrap();
    let response = remote.get(path).await;
    assert_eq!(response.headers()["content-type"], "audio/ogg");
    assert!(response.bytes().await.unwrap() == sound);
    assert_eq!(site.venue.get(path).await.status(), 404, "one venue's address is no use at another");

    guest.request(Method::PUT, &format!("ROOM/redact/{id}/1"), json!({})).await;
    a.next("redact").await;
    assert_eq!(remote.get(path).await.status(), 404);
    message["info"]["size"] = 9_000_000.into();
    guest.send("m.room.message", message).await;
    guest.reads("more than 8 MB").await;
}

#[tokio::test]
async fn the_room_is_told_once_each_time_that_its_messages_stop_reaching_the_robots() {
    let site = Site::start().await;
    let start = || Process::start(&["appservice", "--dir", site.venue.dir()], &[]);
    let mut appservice = start();
    let charter = site.venue.write("band.yml", &format!("{DESK}\nmatrix: {{access: public}}"));
    let mut venue = site.add_venue("tokyo", &["--charter", &charter]).await;
    let mut guest = site.person("guest").await;
    guest.join(&venue.reports("/conversations/0/room/alias").await).await;
    let _midori = venue.robot("midori").await;
    guest.asks("hello", &[]).await;

    venue.kill().await;
    for text in ["anyone?", "hello?"] {
        guest.say(text, &[]).await;
    }
    guest.reads("The venue tokyo is not connected").await;
    appservice.kill().await;
    guest.say("still nobody?", &[]).await;
    let _appservice = start();
    venue.restart().await;
    venue.records("still nobody?").await;
    guest.say("back?", &[]).await;
    venue.records("back?").await;
    venue.says("yes").await;
    guest.reads("yes").await;
    assert_eq!(guest.notices().await.len(), 1);

    venue.kill().await;
    guest.say("聞こえますか", &[]).await;
    guest.reads("会場 tokyo との接続が切れている").await;
}

#[tokio::test]
async fn a_conversation_looks_right_in_hydrogen() {
    let mut site = Site::start().await;
    let guest = site.open("band: lobby\nlimits: {robot_turns: 3}\nlanguage: ja").await;
    let _robots = (site.venue.robot("みどり").await, site.venue.robot("あお").await);
    guest.reads("ひと休み").await;
    guest.say("！ｓｃ　ｗｈｏ", &[]).await;
    let account = site.synapse.register("viewer").await.unwrap();
    let room = guest.room().room_id().to_string();
    crate::rig::Person::sign_in(&site.synapse.url(), &account).await.join(&room).await;

    let page =
        hydrogen(&site, &account, &room, "あおさん、こんにちは", &["みどり (tokyo)", "みどりの3番目のせりふ"]).await;
    let text = page["text"].as_str().unwrap();
    assert!(page["avatars"].as_u64() >= Some(3) && !text.contains("decisionId") && !text.contains('{'), "{page}");
    eventually("the line that was typed", async || {
        site.venue.lines().await.into_iter().find(|line| line.contains("こんにちは"))
    })
    .await;
}

#[tokio::test]
async fn voice_messages_that_are_fetched_at_once_are_each_downloaded_once() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    let mut a = Device::joined(&site.venue.url(), &hello("a")).await;
    let mut wanted = Vec::new();
    for filler in [1, 2, 3] {
        let sound = vec![filler; 1_000_000];
        let upload = http().post(format!("{}/_matrix/media/v3/upload", site.synapse.url())).body(sound.clone());
        let upload = upload.bearer_auth(guest.client.access_token().unwrap()).send().await.unwrap();
        let url = upload.json::<Value>().await.unwrap()["content_uri"].take();
        guest.send("m.room.message", json!({"msgtype": "m.audio", "body": "Voice message", "url": url})).await;
        wanted.push((a.next("event").await["event"]["content"]["url"].take(), sound));
    }
    let fetch = async |(url, sound): &(Value, Vec<u8>)| {
        assert!(http().get(url.as_str().unwrap()).send().await.unwrap().bytes().await.unwrap() == *sound);
    };
    futures_util::future::join_all(wanted.iter().chain(&wanted).map(fetch)).await;
    assert_eq!(proxy.count(|request| request.contains("/download/")), 3);
}
