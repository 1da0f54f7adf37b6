//! The pages in Chromium, and what the gateway lets each link do.

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Error, client::IntoClientRequest};

use crate::rig::{Device, Site, Venue, binary, hello, http, tool, until};

async fn passes_in_chromium(page: &str) {
    let suites = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/pages")).unwrap();
    let suites = suites.map(|file| file.unwrap().file_name().into_string().unwrap());
    let suites: Vec<_> = suites.filter(|name| name.starts_with(page) && name.ends_with(".test.js")).collect();
    assert!(!suites.is_empty());
    for suite in suites {
        run_suite(&[], &suite).await;
    }
}

/// `within` is a command that runs another. The flag is for the suites that load the MOD.
async fn run_suite(within: &[&str], suite: &str) {
    let program = format!("BRIDGE_BINARY={}", binary());
    let node = ["node", "--experimental-vm-modules", "--test", &format!("tests/clients/pages/{suite}")];
    tool("env", &[&[program.as_str()], within, &node].concat(), "").await.ok();
}

#[tokio::test]
async fn a_phone_hosts_robots_with_the_mod_and_no_gateway() {
    passes_in_chromium("host").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_browser_robot_talks_by_webrtc() {
    // Chromium announces its candidates by mDNS, which stays off this machine's own network.
    run_suite(&["scripts/two-hosts"], "webrtc.test.js").await;
}

#[tokio::test]
async fn the_stage_passes_its_suite() {
    passes_in_chromium("stage").await;
}

#[tokio::test]
async fn the_browser_robot_passes_its_suite() {
    passes_in_chromium("robot").await;
}

#[tokio::test]
async fn the_console_passes_its_suite() {
    passes_in_chromium("console").await;
}

#[tokio::test]
async fn the_three_pages_agree_with_the_gateway_through_a_seeded_day() {
    passes_in_chromium("booth").await;
}

fn feed_of(venue: &Venue) -> String {
    format!("ws://127.0.0.1:{}/api/v1/stage", venue.port)
}

async fn watch(venue: &Venue, token: &str) -> Device {
    Device::greeting(&feed_of(venue), &json!({"type": "hello", "token": token})).await
}

async fn next(screen: &mut Device, is_it: impl Fn(&Value) -> bool) -> Value {
    loop {
        let frame = tokio::time::timeout(crate::rig::PATIENCE, screen.receive_anything()).await.unwrap().unwrap();
        if is_it(&frame) {
            return frame;
        }
    }
}

#[tokio::test]
async fn each_secret_opens_only_its_own_doors_and_no_other_site_opens_any() {
    let venue = Venue::hosting("band: lobby\nmembers: [{ name: judge, role: judge }]").await;
    let key = venue.secret_of("stage").await;
    let pass = venue.secret_of("robot").await;
    let for_the_operator = [
        json!({"query": "status"}),
        json!({"query": "log"}),
        json!({"query": "links"}),
        json!({"command": "silence", "on": true}),
        json!({"command": "control", "action": "end"}),
        json!({"command": "seat", "seat": "judge", "action": "join"}),
    ];
    for body in for_the_operator {
        for token in [&key, &pass, ""] {
            assert_eq!(venue.call(token, body.clone()).await.0, 401, "{body}");
        }
    }
    assert_eq!(venue.call(&key, json!({"command": "ask", "text": "hello"})).await.0, 401);
    assert_eq!(next(&mut watch(&venue, "a guess").await, |_| true).await["code"], "unauthorized");

    let mut phone = watch(&venue, &pass).await;
    phone.send(&json!({"type": "sound", "on": true})).await;
    phone.send(&json!({"type": "ping"})).await;
    next(&mut phone, |frame| frame["type"] == "pong").await;
    let stage = &venue.status().await["stage"];
    assert_eq!((&stage["phones"], &stage["hasSound"]), (&json!(1), &json!(false)));

    let request = http().post(format!("http://127.0.0.1:{}/api/v1/query", venue.port)).bearer_auth(venue.token());
    let answer = request.header("origin", "http://127.0.0.1:1").json(&json!({"query": "status"})).send().await;
    assert_eq!(answer.unwrap().status(), 403);
    let mut request = feed_of(&venue).into_client_request().unwrap();
    request.headers_mut().insert("origin", "http://127.0.0.1:1".parse().unwrap());
    assert!(matches!(tokio_tungstenite::connect_async(request).await, Err(Error::Http(it)) if it.status() == 403));
    for path in ["/web/..%2fCargo.toml", "/web/..%2f..%2ftests%2fclients%2funtil.js", "/web/stage"] {
        assert_eq!(venue.get(path).await.status(), 404, "{path}");
    }

    let mut screen = watch(&venue, &key).await;
    next(&mut screen, |frame| frame["type"] == "scene").await;
    let printed = venue.run(&["pages", "--renew"]).await.ok();
    assert!(printed.contains("/stage#key=") && !printed.contains(&key) && !printed.contains(&pass), "{printed}");
    for old in [&mut screen, &mut phone] {
        assert_eq!(next(old, |frame| frame["type"] == "error").await["code"], "unauthorized");
    }
    assert!([key, pass, venue.token()].iter().all(|secret| !venue.process().output().contains(secret)));
}

#[tokio::test]
async fn the_last_screen_with_sound_voices_with_a_real_synthesiser() {
    let venue = Venue::hosting("band: lobby").await;
    let key = venue.secret_of("stage").await;
    let mut first = watch(&venue, &key).await;
    let mut second = watch(&venue, &key).await;
    for screen in [&mut first, &mut second] {
        screen.send(&json!({"type": "sound", "on": true})).await;
        next(screen, |frame| frame["voicing"] == true).await;
    }
    venue.says("Good morning").await;
    assert_eq!(next(&mut first, |frame| frame["type"] == "line").await["voice"], false);
    let line = next(&mut second, |frame| frame["type"] == "line").await;
    assert_eq!((&line["voice"], &line["gatewaySpeech"]), (&json!(true), &json!(true)));
    let speech = next(&mut second, |frame| frame["type"] == "speech").await;
    assert!(speech["key"] == line["line"]["key"] && speech["wav"].as_str().unwrap().starts_with("UklGR"));

    first.send(&json!({"type": "played", "playId": line["playId"]})).await;
    drop(second);
    next(&mut first, |frame| frame["voicing"] == true).await;
    assert_eq!(next(&mut first, |frame| frame["type"] == "done").await["isCut"], true);
}

#[tokio::test]
async fn the_stop_button_and_a_created_conversation_outlast_a_restart() {
    let mut venue = Venue::hosting("band: lobby\nlimits: { robot_turns: 1000 }").await;
    let ao = venue.robot("ao").await;
    let _midori = venue.robot("midori").await;
    let create = |charter: &str| json!({"command": "createConversation", "charter": charter});
    let (status, mistake) = venue.call(&venue.token(), create("band: tea\npurpos: x")).await;
    assert!(status == 400 && mistake["message"].as_str().unwrap().starts_with("line 2: purpos"), "{mistake}");
    assert_eq!(venue.call(&venue.token(), create("band: lobby")).await.0, 409);
    venue.operate(create("band: tea\nlimits: { robot_turns: 1000 }")).await;
    for agent in ["ao", "midori"] {
        venue.operate(json!({"command": "inviteAgent", "conversation": "tea", "agent": agent, "only": true})).await;
    }
    venue.becomes("/conversations/1/phase", "talking").await;
    venue.becomes("/conversations/0/agents", json!([])).await;

    venue.run(&["silence"]).await.ok();
    venue.restart().await;
    venue.becomes("/conversations/1/origin", "console").await;
    for agent in 0..2 {
        venue.becomes(&format!("/conversations/1/agents/{agent}/state"), "muted").await;
    }
    let played = ao.played().len();
    venue.run(&["talk", "say", "ao, hello", "--conversation", "tea"]).await.ok();
    venue.run(&["robots", "test", "ao"]).await.fails_with("silenced");
    assert_eq!(ao.played().len(), played);
    venue.run(&["silence", "--off"]).await.ok();
    ao.hears("midori", 2).await;

    let close = json!({"command": "closeConversation", "conversation": "tea"});
    venue.operate(json!({"command": "setStage", "conversation": "tea"})).await;
    venue.run(&["talk", "end", "--conversation", "tea"]).await.ok();
    venue.operate(close.clone()).await;
    venue.operate(create("band: tea")).await;
    let status = venue.status().await;
    assert_eq!([&status["stage"]["conversation"], &status["conversations"][1]["phase"]], ["lobby", "waiting"]);
    venue.operate(close).await;
    venue.becomes("/conversations/0/phase", "talking").await;
    venue.restart().await;
    assert_eq!(venue.status().await["conversations"].as_array().unwrap().len(), 1);
    assert!(venue.run(&["log", "--conversation", "tea"]).await.ok().contains("ao, hello"));
}

#[tokio::test]
async fn the_stop_button_keeps_another_venue_s_lines_off_the_stage() {
    let mut site = Site::start().await;
    let _guest = site.open("band: lobby\nlimits: { robot_turns: 1000 }").await;
    let osaka = site.add_venue("osaka", &["--follow", &site.lobby_of("tokyo")]).await;
    let _robots = [osaka.robot("sakura").await, osaka.robot("kiiro").await];
    let key = site.venue.secret_of("stage").await;
    let mut screen = watch(&site.venue, &key).await;
    next(&mut screen, |frame| frame["type"] == "line").await;

    site.venue.run(&["silence"]).await.ok();
    next(&mut screen, |frame| frame["silenced"] == true).await;
    let so_far = site.venue.lines().await.len();
    until("osaka to talk on", async || site.venue.lines().await.len() > so_far + 1).await;
    let mut reloaded = watch(&site.venue, &key).await;
    assert_eq!(next(&mut reloaded, |frame| frame["type"] == "recap").await["frames"], json!([]));
    site.venue.run(&["silence", "--off"]).await.ok();
    let is_news = |frame: &Value| frame["line"].is_object() || frame["silenced"] == false;
    assert_eq!(next(&mut screen, is_news).await["type"], "scene");
    next(&mut screen, |frame| frame["type"] == "line").await;
}

#[tokio::test]
async fn the_command_line_tells_thinking_from_speaking_and_a_line_that_will_not_be_said() {
    let venue = Venue::hosting("band: lobby\nhost: { type: operator }\nsafety: { blocked: [password] }").await;
    let mut ao = Device::joined(&venue.url(), &hello("ao")).await;
    venue.run(&["talk", "next", "ao"]).await.ok();
    let turn = ao.next("turn").await;
    let status = venue.run(&["status"]).await.ok();
    assert!(status.contains("thinking   ao") && !status.contains("speaking"), "{status}");
    ao.emit(json!({"eventId": "1", "decisionId": turn["decision"]["decisionId"], "act": "refuse"})).await;
    ao.next("ack").await;

    assert!(venue.run(&["talk", "say", "The password"]).await.ok().contains("blocked word"));
    assert_eq!(venue.run(&["talk", "say", "Hello"]).await.ok(), "");
    venue.run(&["talk", "pause"]).await.ok();
    assert!(venue.run(&["talk", "say", "Hello"]).await.ok().contains("the talk is paused"));
    let log = venue.run(&["log"]).await.ok();
    let told = ["-- Operator gave ao the floor.", "-- ao passed", "-- Operator paused the talk."];
    assert!(told.iter().all(|line| log.contains(line)) && !log.contains("<refuse>"), "{log}");
}
