//! The command line and the operator API, with no homeserver.

use serde_json::{Value, json};

use crate::{
    rig::{Venue, http, run},
    venue::LOBBY,
};

const INIT: [&str; 5] = ["init", "--homeserver", "http://127.0.0.1:9", "--server-name", "example.org"];

#[tokio::test]
async fn init_makes_fresh_tokens_and_never_overwrites() {
    let one = Venue::new();
    let other = Venue::new();
    assert!(one.run(&INIT).await.ok().contains("app_service_config_files"));
    other.run(&INIT).await.ok();
    let registration = one.read("registration.yaml");
    assert!(!registration.contains("REPLACE_ME") && registration != other.read("registration.yaml"));
    one.run(&INIT).await.fails_with("exists already");
    assert_eq!(one.read("registration.yaml"), registration);
}

#[tokio::test]
async fn a_registration_that_cannot_work_is_refused_with_the_fix() {
    let venue = Venue::new();
    venue.run(&["appservice"]).await.fails_with("set one up with `init`");
    venue.run(&INIT).await.ok();
    venue.edit("registration.yaml", "\"http://", "\"");
    venue.run(&["appservice"]).await.fails_with("url must start with http");
    venue.write("registration.yaml", include_str!("../../registration.yaml"));
    venue.run(&["appservice"]).await.fails_with("placeholders");
}

#[tokio::test]
async fn a_mistake_in_a_charter_or_a_flag_is_named() {
    let venue = Venue::new();
    let serve =
        async |more: &[&str]| venue.run(&[&["serve", "--listen", "127.0.0.1:0", "--no-mdns"], more].concat()).await;
    let cases = [
        ("purpose: none", "band"),
        ("band: a\nlimits: { robot_turn: 3 }", "robot_turn"),
        ("band: a\nlimits: { turn_timeout_ms: 0 }", "limits.turn_timeout_ms"),
        ("band: a\ntopics: [{title: a, turn: 2}]", "turn"),
        ("band: a\nmembers: [{name: x}, {name: x}]", "two seats"),
        ("band: a\nrules:\n  - [", "band.yml:3"),
    ];
    for (charter, words) in cases {
        serve(&["--charter", &venue.write("band.yml", charter)]).await.fails_with(words);
    }
    serve(&["--follow", "lobby"]).await.fails_with("is not a room");
    serve(&["--follow", "#lobby:example.org"]).await.fails_with("needs Matrix");
    venue.run(&["gateway", "--link", "ws://127.0.0.1:9/link"]).await.fails_with("venue add");
    venue.run(&["status"]).await.fails_with("no gateway is running");
}

#[tokio::test]
async fn a_folder_or_a_port_in_use_is_named() {
    let venue = Venue::hosting(LOBBY).await;
    venue.run(&["serve", "--listen", "127.0.0.1:0", "--no-mdns"]).await.fails_with("in use by another process");
    let port = format!("127.0.0.1:{}", venue.port);
    Venue::new().run(&["serve", "--listen", &port, "--no-mdns"]).await.fails_with("cannot listen");
    venue.run(&["log", "--conversation", "other"]).await.fails_with("this venue has: lobby");
    venue.run(&["invite", "@alice:example.org"]).await.fails_with("LAN-only");
}

#[tokio::test]
async fn a_position_can_be_taken_away_and_a_setting_that_cannot_apply_is_refused() {
    let venue = Venue::hosting("band: lobby").await;
    let _ao = venue.robot("ao").await;
    let set = async |option: &str, value: &str| venue.run(&["robots", "set", "ao", option, value]).await;
    let position = async || venue.status().await["devices"][0]["settings"]["position"].as_i64();
    set("--position", "-2").await.ok();
    let printed: Value = serde_json::from_str(&venue.run(&["status", "--json"]).await.ok()).unwrap();
    assert_eq!(printed["devices"][0]["settings"]["position"], -2);
    set("--name", "Ao").await.ok();
    set("--position", "left").await.fails_with("a whole number from -32768 to 32767");
    let too_far = serde_json::json!({"command": "setRobot", "agent": "ao", "change": {"position": 40_000}});
    let (status, refusal) = venue.call(&venue.token(), too_far).await;
    assert!(status == 400 && refusal["message"].as_str().unwrap().contains("a whole number"), "{refusal}");
    assert_eq!(position().await, Some(-2));
    set("--position", "").await.ok();
    assert_eq!(position().await, None);
    for option in ["--listening", "--mirrored"] {
        set(option, "on").await.fails_with("only for a robot with the factory firmware");
        set(option, "off").await.ok();
    }
}

#[tokio::test]
async fn the_operator_api_needs_its_token() {
    let venue = Venue::hosting(LOBBY).await;
    let contact: Value = serde_json::from_str(&venue.read("gateway.json")).unwrap();
    let url = contact["url"].as_str().unwrap();
    let token = contact["token"].as_str().unwrap();
    let post = async |token: &str, route: &str, body: Value| {
        let response =
            http().post(format!("{url}/api/v1/{route}")).bearer_auth(token).json(&body).send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap())
    };
    let say = json!({"command": "control", "action": "say", "text": "hello"});
    assert_eq!(post("guess", "command", say.clone()).await.0, 401);
    assert_eq!(post("", "query", json!({"query": "status"})).await.0, 401);
    assert_eq!(post(token, "command", json!({"command": "dance"})).await.0, 400);
    assert_eq!(post(token, "command", say).await, (200, json!({})));
    assert_eq!(post(token, "query", json!({"query": "log"})).await.1["records"][0]["event"]["content"], "hello");

    assert!(run(&["log", "--gateway", url, "--token", token]).await.ok().contains("hello"));
    run(&["log", "--gateway", url, "--token", "guess"]).await.fails_with("token is missing or wrong");
}
