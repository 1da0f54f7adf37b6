//! Folders that earlier versions wrote must open, whole. A new format adds a folder, and no old one is ever rewritten.

use serde_json::{Value, json};
use stackchan_bridge::local_synapse::free_port;

use crate::rig::{Device, Process, Site, Venue, files_under, hello, tool, until};

const FORMAT_1: &str = "tests/old-data/format-1";
const NEWEST: &str = "tests/old-data/format-2";
const CHARTER: &str =
    "band: lobby\nlimits: { robot_turns: 0 }\ntopics: [お茶]\nmatrix: { access: public, encrypted: true }";
const SERVE: [&str; 3] = ["serve", "--venue", "tokyo"];

/// What must be the same when the folder is opened again.
async fn contents(venue: &Venue) -> Value {
    let status = venue.status().await;
    let talks = status["conversations"].as_array().unwrap().iter();
    let devices = status["devices"].as_array().unwrap().iter();
    json!({
        "token": venue.token(),
        "stage": [venue.secret_of("stage").await, venue.secret_of("robot").await],
        "conversations": Vec::from_iter(talks.map(|it| json!([it["id"], it["origin"], it["topic"], it["seats"], it["room"]["id"]]))),
        "devices": Vec::from_iter(devices.map(|it| json!([it["agent"], it["name"], it["settings"]["persona"]]))),
        "lines": venue.lines().await,
        "requests": venue.run(&["requests", "--all"]).await.ok().contains("R-001"),
        "venues": venue.run(&["venue", "list"]).await.ok().contains("osaka"),
    })
}

async fn copy_of(folder: &str) -> Venue {
    let mut venue = Venue::new();
    tool("cp", &["-r", &format!("{folder}/."), venue.dir()], "").await.ok();
    let address = |port: u16| &*format!("127.0.0.1:{port}").leak();
    let ports = [(); 3].map(|()| address(free_port().unwrap()));
    let names = ["STACKCHAN_MATRIX_HOMESERVER", "STACKCHAN_APPSERVICE_LISTEN", "STACKCHAN_LINK_LISTEN"];
    venue.variables.extend(names.into_iter().zip(ports));
    venue
}

#[tokio::test]
async fn a_folder_of_each_format_opens_whole() {
    for folder in [FORMAT_1, NEWEST] {
        let mut venue = copy_of(folder).await;
        venue.start(&[&SERVE[..], &["--charter", &format!("{}/band.yml", venue.dir())]].concat()).await;
        assert_whole(&venue).await;
    }
}

/// Each kill comes as soon as the folder has changed once more than in the round before.
#[tokio::test]
async fn format_1_is_converted_whole_wherever_a_kill_falls_and_remembers_its_charter() {
    for changes in 1..=12 {
        let mut venue = copy_of(FORMAT_1).await;
        let names = || files_under(venue.path()).into_keys().collect::<Vec<_>>();
        let mut last = names();
        let mut seen = 0;
        let serve = [&SERVE[..], &["--dir", venue.dir(), "--listen", "127.0.0.1:0", "--no-mdns"]].concat();
        let mut process = Process::start(&serve, &venue.variables);
        while seen < changes && !process.output().contains("The venue is open") {
            assert!(!process.output().contains("error:"), "{}", process.output());
            let now = names();
            seen += usize::from(now != last);
            last = now;
        }
        process.kill().await;
        venue.start(&SERVE).await;
        assert_whole(&venue).await;
        assert!(!venue.path().join("gateway-data/db").exists());
    }
}

async fn assert_whole(venue: &Venue) {
    let expected: Value = serde_json::from_str(&venue.read("expected.txt")).unwrap();
    venue.reports("/conversations/1/room/id").await;
    assert_eq!(contents(venue).await, expected);
    assert!(venue.metric("stackchan_matrix_queued").await >= 1.0, "what waited for the homeserver still does");
    assert_eq!(venue.seat("b").reads(&["inbox", "--conversation", "team"]).await, ["unread"]);
    let mut greeting = hello("midori");
    greeting["joinCode"] = Value::Null;
    let mut midori = Device::greeting(&venue.url(), &greeting).await;
    assert_eq!(midori.next("joined").await["conversationId"], "lobby");
    venue.says("midori, still there?").await;
    midori.next("turn").await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "it writes the fixture, once for each format"]
async fn write_the_folder() {
    assert!(!std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(NEWEST).exists(), "name a new folder");
    let mut site = Site::start().await;
    site.venue.start(&[&SERVE[..], &["--charter", &site.venue.write("band.yml", CHARTER)]].concat()).await;
    let venue = &site.venue;
    let _midori = venue.robot("midori").await;
    let mut ao = Device::joined(&venue.url(), &hello("ao")).await;
    venue.run(&["robots", "set", "ao", "--name", "あお", "--persona", "のんびり屋"]).await.ok();
    venue.run(&["venue", "add", "osaka"]).await.ok();
    ao.emit(json!({"eventId": "1", "act": "request", "targets": ["midori"], "content": "Check my plan."})).await;
    venue.says("midori、こんにちは").await;
    venue.records("midoriの1番目のせりふ").await;
    venue.operate(json!({"command": "createConversation", "charter": "band: team\nmembers: [{ name: a, role: judge }, { name: b }]"})).await;
    for seat in ["a", "b"] {
        venue.seat(seat).run(&["join", "--conversation", "team"]).await.ok();
    }
    venue.seat("a").run(&["send", "unread", "--conversation", "team"]).await.ok();
    venue.reports("/conversations/1/room/id").await;
    let is_sent =
        async || venue.status().await["link"]["queued"] == 0 && venue.metric("stackchan_matrix_queued").await == 0.0;
    until("the room to have it all", is_sent).await;
    site.synapse.kill().await;
    venue.says("midori, this waits for the homeserver").await;
    venue.records("midoriの2番目のせりふ").await;
    venue.write("expected.txt", &format!("{:#}\n", contents(venue).await));
    site.venue.stop().await;
    tool("cp", &["-r", site.venue.dir(), NEWEST], "").await.ok();
}
