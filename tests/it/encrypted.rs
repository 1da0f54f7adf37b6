//! Encrypted rooms, with matrix-js-sdk as the person.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    federation::EVENT,
    in_the_room::DESK,
    invitations::allow,
    rig::{JsPerson, Site, Venue, eventually, http, until},
};

/// Says something, and waits for the next line that answers this person.
pub(crate) async fn ask(person: &mut JsPerson, text: &str) -> Value {
    let question = person.say(text).await;
    let me = json!([person.id]);
    eventually(&format!("an answer to {text}"), async || {
        let mut since = person.timeline().await.into_iter().skip_while(|event| event["eventId"] != question);
        since.find(|event| event["content"]["m.mentions"]["user_ids"] == me)
    })
    .await
}

async fn assert_nothing_is_in_clear(person: &mut JsPerson) {
    for event in person.timeline().await.into_iter().filter(|event| event["stateKey"].is_null()) {
        assert!(event["wireType"] == "m.room.encrypted" || event["type"] == "m.room.redaction", "{event}");
    }
}

#[tokio::test]
async fn each_puppet_has_a_signed_device_keys_survive_a_restart_and_late_keys_are_waited_for() {
    let mut site = Site::start().await;
    let mut alice = JsPerson::register(&site, "alice").await;
    alice.does("onlySignedDevices", json!({})).await;
    let users = ["tokyo", "tokyo_midori", "tokyo_ao"].map(|name| site.user(name));
    alice.makes_room(json!({"preset": "private_chat", "power_level_content_override": {"invite": 0}})).await;
    site.venue.start(&["serve", "--venue", "tokyo", "--follow", &alice.room]).await;
    site.venue.process().prints("not yet in").await;
    alice.does("invite", json!({"user": users[0]})).await;
    let midori = site.venue.robot("midori").await;
    let _ao = site.venue.robot("ao").await;
    alice.sees("a line of ao", |event| event["content"]["body"] == "aoの1番目のせりふ").await;
    let mut devices = Vec::new();
    for user in &users {
        devices.extend(alice.signed_devices_of(user).await);
    }
    assert!(devices.len() == 3 && devices[0] != devices[1] && devices[1] != devices[2], "{devices:?}");
    let answer = ask(&mut alice, "midori, can you read this?").await;
    assert_eq!((&answer["sender"], &answer["shield"]), (&users[1].as_str().into(), &0.into()));

    site.venue.kill().await;
    alice.say("while you were away").await;
    site.venue.restart().await;
    site.venue.records("while you were away").await;
    site.venue.becomes("/conversations/0/agents/1/state", "listening").await;
    ask(&mut alice, "ao, and after a restart?").await;
    assert_eq!(alice.signed_devices_of(&users[1]).await, devices[1..2]);

    // The talk goes on around a line that has no key, and that line outlasts a restart.
    let before = site.venue.metric("stackchan_matrix_late_keys_total").await;
    alice.does("holdKeys", json!({})).await;
    alice.say("my key is late").await;
    until("the line to wait", async || site.venue.metric("stackchan_matrix_late_keys_total").await > before).await;
    site.venue.says("anyone there?").await;
    midori.hears("ao", 2).await;
    alice
        .sees("the notice", |event| {
            event["content"]["body"].as_str().is_some_and(|body| body.contains("could not decrypt"))
        })
        .await;
    site.venue.restart().await;
    assert!(!site.venue.lines().await.contains(&"my key is late".to_owned()));
    alice.does("releaseKeys", json!({})).await;
    site.venue.records("my key is late").await;

    let sound = BASE64_STANDARD.encode(b"OggS and then some");
    alice.does("sendVoice", json!({"base64": sound, "mimeType": "audio/ogg"})).await;
    let voice = eventually("the voice", async || {
        midori.heard_from("alice").into_iter().find(|event| event["contentType"] == "audio/ref")
    })
    .await;
    assert_eq!(
        http().get(voice["content"]["url"].as_str().unwrap()).send().await.unwrap().text().await.unwrap(),
        "OggS and then some"
    );
    assert_nothing_is_in_clear(&mut alice).await;

    // With its keys lost, a puppet gets a new device, and the old one goes.
    site.venue.kill().await;
    std::fs::remove_dir_all(site.venue.path().join("keys")).unwrap();
    site.venue.restart().await;
    until("a new device", async || alice.signed_devices_of(&users[0]).await != devices[..1]).await;
    assert_eq!(alice.signed_devices_of(&users[0]).await.len(), 1);
}

#[tokio::test]
async fn two_homeservers_and_an_account_share_an_encrypted_room_whose_state_holds_no_purpose() {
    let (mut tokyo, mut osaka) = Site::two().await;
    let owner = osaka.synapse.register("owner").await.unwrap();
    let mut alice = JsPerson::sign_in(&osaka, &owner).await;
    let charter = format!(
        "{DESK}\npurpose: hidden-purpose\nrules: [hidden-rule]\nmatrix: {{encrypted: true, moderators: ['{}']}}",
        alice.id
    );
    tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &tokyo.venue.write("band.yml", &charter)]).await;
    let room = tokyo.venue.reports("/conversations/0/room/alias").await;
    tokyo.venue.run(&["invite", &alice.id]).await.ok();
    tokyo.venue.run(&["invite", &osaka.user("osaka")]).await.ok();
    alice.joins(&room).await;

    // The owner has set up encryption in their client, so only their recovery key can vouch for the venue.
    let mut home = Venue::signed_in(&osaka.synapse.url(), &owner).await;
    assert!(home.run(&["doctor"]).await.stdout.contains("FAIL  encryption"));
    let verify = ["login", "--recovery-key"];
    home.run_with_input(&verify, "EsTc wrong\n").await.fails_with("not this account's recovery key");
    home.write("config.toml", "[account]\nmessages_per_second = 50");
    home.start(&["serve", "--follow", &room]).await;
    home.becomes("/link/up", true).await;
    // It takes the key while it runs, too.
    home.run_with_input(&verify, "EsTc wrong\n").await.fails_with("not this account's recovery key");
    assert!(home.run_with_input(&verify, &format!("{}\n", alice.recovery_key)).await.ok().contains("is verified"));
    assert_eq!(alice.signed_devices_of(&owner.user_id).await.len(), 2);
    alice.does("onlySignedDevices", json!({})).await;

    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    let robots = [tokyo.venue.robot("midori").await, osaka.venue.robot("sakura").await, home.robot("kiiro").await];
    for robot in &robots {
        let is_briefed = |joined: &Value| joined["briefing"].as_str().unwrap().contains("hidden-rule");
        until("the briefing", async || robot.frames("joined").iter().any(is_briefed)).await;
    }
    tokyo.venue.reports("/conversations/0/agents/2/venue").await;
    alice.signed_devices_of(&osaka.user("osaka")).await;
    for name in ["kiiro", "sakura", "midori"] {
        let answer = ask(&mut alice, &format!("{name}, hello")).await;
        assert_eq!((&answer["content"][EVENT]["sender"]["name"], &answer["shield"]), (&name.into(), &0.into()));
    }
    for venue in [&tokyo.venue, &osaka.venue, &home] {
        until("every line everywhere", async || venue.lines().await.len() == 6).await;
    }
    assert_nothing_is_in_clear(&mut alice).await;
    let state: Vec<_> = alice.timeline().await.into_iter().filter(|event| !event["stateKey"].is_null()).collect();
    assert!(!Value::from(state).to_string().contains("hidden-"));
    let archive = format!("{}/x", home.dir());
    let copy = Venue::new();
    home.run(&["export", &archive]).await.ok();
    copy.run(&["import", &archive]).await.ok();
    assert!(copy.run(&["doctor"]).await.stdout.contains("ok    keys") && copy.lines().await.len() == 6);
}

#[tokio::test]
async fn the_first_message_of_an_encrypted_direct_chat_is_answered() {
    let mut site = Site::start().await;
    let mut alice = JsPerson::register(&site, "alice").await;
    allow(&site, &[(&alice.id, "user")]);
    let guest = site.open(DESK).await;
    let _midori = site.venue.robot("midori").await;
    let puppet = site.user("tokyo_midori");
    guest.sees_member(&puppet, "join").await;
    // Element, too, looks for keys before it encrypts a new chat.
    until("its keys", async || alice.does("devices", json!({"user": puppet})).await != json!([])).await;
    alice.makes_room(json!({"is_direct": true, "preset": "trusted_private_chat", "invite": [puppet]})).await;
    assert_eq!(ask(&mut alice, "hello").await["sender"], puppet);
    assert_nothing_is_in_clear(&mut alice).await;
}

#[tokio::test]
async fn nothing_goes_out_in_clear_even_if_the_news_of_encryption_is_lost_or_keys_cannot_be_shared() {
    let mut site = Site::prepare().await;
    site.lose_pushes();
    site.synapse.start().await.unwrap();
    let proxy = site.proxy().await;
    let guest = site.open("band: lobby\npurpose: hidden-purpose\nhost: {type: operator}").await;
    site.venue.says("in the open").await;
    guest.reads("in the open").await;

    proxy.on("/keys/", crate::rig::Fate::Refuse(400, "M_UNKNOWN"));
    let path = format!("rooms/{}/state/m.room.encryption/", guest.room().room_id());
    site.put_as(&site.user("tokyo"), &path, json!({"algorithm": "m.megolm.v1.aes-sha2"})).await;
    site.venue.says("for members only").await;
    proxy.has_struck(4).await;
    proxy.heal();
    guest.sees("the line, sealed", |event| event["type"] == "m.room.encrypted").await;
    until("the purpose to leave the state", async || {
        guest.state("dev.stackchan-bridge.conversation", "").await["charter"]["purpose"].is_null()
    })
    .await;
    assert_eq!(proxy.count(|request| request.contains("members only")), 0);
    assert_eq!(site.venue.metric("stackchan_matrix_given_up_total").await, 0.0);
}
