//! People speaking aloud. Open JTalk is the person, `xiaozhi-sdk` the microphone, and the transcriber a stand-in.

use axum::{Json, response::IntoResponse};
use serde_json::json;

use crate::rig::{Call, Device, Python, Service, Venue, hello, tool};

const QUIET: &str = "band: lobby\nlimits: {robot_turns: 0}";

#[tokio::test]
async fn what_two_devices_heard_is_one_line_of_a_person() {
    let venue = Venue::hosting(QUIET).await;
    let mut one = Device::joined(&venue.url(), &hello("one")).await;
    let mut other = Device::joined(&venue.url(), &hello("other")).await;
    one.send(&json!({"type": "heard", "text": "One, where is the exit?"})).await;
    let line = other.next("event").await["event"].clone();
    assert_eq!(line["sender"], json!({"id": "@bystander", "name": "Visitor", "kind": "person"}));
    other.send(&json!({"type": "heard", "conversationId": "lobby", "text": "one where's the exit"})).await;
    other.send(&json!({"type": "heard", "conversationId": "elsewhere", "text": "Hello"})).await;
    other.is_refused("unknownConversation").await;
    assert_eq!(one.next("turn").await["replyTo"]["eventId"], line["eventId"]);
    assert_eq!(venue.lines().await, ["One, where is the exit?"]);
}

#[tokio::test]
async fn a_microphone_is_transcribed_only_with_listening_on_and_while_no_robot_speaks() {
    let service = Service::start(async |_: Call| Json(json!({"text": " 出口はどこですか\n"})).into_response()).await;
    let venue = Venue::hosting(QUIET).await;
    let record = async |name: &str, text: &str| {
        let variable = |name| std::env::var(name).expect("this test needs Open JTalk; `scripts/test` installs it");
        let path = venue.write(name, "");
        let dictionary = variable("OPEN_JTALK_DICTIONARY");
        let voice = variable("OPEN_JTALK_VOICE");
        tool("open_jtalk", &["-x", &dictionary, "-m", &voice, "-ow", &path], text).await.ok();
        json!({"speak": path})
    };
    let short = record("short.wav", "ないしょです").await;
    let long = record("long.wav", "すみません出口はどこにありますか").await;
    let mut robot = Python::start(
        "xiaozhi_client.py",
        &[&format!("http://127.0.0.1:{}/xiaozhi/ota/", venue.port), "aa:bb:cc:00:00:01"],
    );
    venue.lists("pending").await;
    venue.run(&["robots", "approve", "m5-000001"]).await.ok();
    // The robot is connected already, and stays so.
    venue.write("config.toml", &format!("[transcription]\nurl = '{}/v1'\nlanguage = 'ja'", service.url));
    venue.process().prints("config.toml has been read again").await;
    robot.tell(short.clone()).await;
    robot.next("/spoken").await;

    // This shell goes on speaking for as long as the test likes.
    let mut greeting = hello("loud");
    greeting["card"]["capabilities"] = json!({"shell": true, "listens": true});
    let mut loud = Device::joined(&venue.url(), &greeting).await;
    venue.run(&["robots", "set", "m5-000001", "--listening", "on"]).await.ok();
    let talk_over_it = async {
        let play = loud.next("play").await;
        assert_eq!(loud.next("sounding").await["sounding"], true);
        robot.tell(short).await;
        robot.next("/spoken").await;
        loud.send(&json!({"type": "played", "playId": play["playId"]})).await;
        assert_eq!(loud.next("sounding").await["sounding"], false);
    };
    tokio::join!(venue.run(&["robots", "test", "loud"]), talk_over_it).0.ok();
    assert!(service.calls_to("/v1/audio/transcriptions").is_empty());

    robot.tell(long).await;
    venue.records("出口はどこですか").await;
    let calls = service.calls_to("/v1/audio/transcriptions");
    let form = String::from_utf8_lossy(&calls[0].body);
    let seconds = calls[0].body.len() as f32 / 32_000.0;
    assert!(
        form.contains("name=\"language\"\r\n\r\nja") && form.contains("WAVEfmt") && (2.5..5.0).contains(&seconds),
        "{seconds}"
    );
    assert_eq!(calls.len(), 1);
}
