//! Voice messages, pictures, and the stage as a widget. The transcriber and the model are stand-ins.

use axum::{Json, response::IntoResponse};
use serde_json::{Value, json};

use super::{Meeting, ghost::Ghost};
use crate::rig::{
    Call, Device, Element, Service,
    model::{CHAT, writes},
    tool, until,
};

const ROOM: &str = Element::ROOM;
const TRANSCRIBE: &str = "/v1/audio/transcriptions";
const QUESTION: &str = "Hello, where can I get some water?";

fn has_a_picture(call: &Call) -> bool {
    String::from_utf8_lossy(&call.body).contains("data:image/png;base64,iVBOR")
}

/// Stops once the recorder's clock shows three seconds.
pub(super) async fn sends_a_voice_message(person: &mut Element) {
    person.clicks(&format!("{ROOM} .mx_MessageComposer_buttonMenu")).await;
    person.clicks(".mx_MessageComposer_voiceMessage").await;
    person.sees(".mx_VoiceRecordComposerTile_recording .mx_Clock:text-matches('00:0[3-9]')").await;
    person.clicks(".mx_MessageComposer_sendMessage").await;
}

#[tokio::test]
async fn voice_and_pictures_reach_the_robots_and_the_stage_can_be_watched_in_the_room() {
    let _place = super::BROWSERS.acquire().await;
    let service = Service::start(async |call: Call| match call.path.as_str() {
        TRANSCRIBE => Json(json!({"text": QUESTION})).into_response(),
        _ => writes(if has_a_picture(&call) { "I see a stage." } else { "Hello there." }),
    })
    .await;
    // To try it with a real Whisper, name its server here.
    let whisper = std::env::var("WHISPER_URL").ok();
    let url = format!("{}/v1", service.url);
    let config = format!(
        "[transcription]\nurl = '{}'\n[[ghost]]\nname = 'seer'\nurl = '{url}'\npictures = true",
        whisper.as_ref().unwrap_or(&url)
    );
    let spoken = tempfile::NamedTempFile::new().unwrap();
    let microphone = spoken.path().to_str().unwrap();
    tool("espeak-ng", &["-s", "140", "-w", microphone, QUESTION], "").await.ok();
    let mut meeting = Meeting::prepare("", &config, Some(microphone)).await;
    let mut sakura = meeting.sakura().await;
    meeting.let_in().await;

    meeting
        .goes_through(async |meeting| {
            a_voice_is_answered_by_a_voice(meeting, &mut sakura).await;
            if whisper.is_none() {
                let sent = &service.calls_to(TRANSCRIBE)[0].body;
                assert!(String::from_utf8_lossy(sent).contains("WAVEfmt") && sent.len() > 2 * 32_000);
            }
            meeting.tokyo.venue.add_ghost("Midori", &[]).await;
            meeting.has_agents(2).await;
            a_picture_goes_to_the_robot_that_sees(&mut meeting.person).await;
            assert_eq!(service.calls_to(CHAT).iter().filter(|call| has_a_picture(call)).count(), 1);
            the_stage_is_a_widget_until_it_is_revoked(meeting).await;
        })
        .await;
}

/// The home listens, and a robot of the other venue answers.
async fn a_voice_is_answered_by_a_voice(meeting: &mut Meeting, sakura: &mut Ghost) {
    let person = &mut meeting.person;
    sends_a_voice_message(person).await;
    person.reads("water").await;
    let heard =
        sakura.answers("It is behind you, next to the coffee machine.").await["replyTo"]["content"]["transcript"]
            .take();
    println!("heard: {heard}");
    assert!(heard.as_str().unwrap().contains("water"));
    person.reads("behind you").await;
    // Element shows the length and the waveform only once it has decrypted and decoded the file.
    let player = format!("{ROOM} .mx_EventTile[data-self=false] .mx_MVoiceMessageBody");
    person.sees(&format!("{player} .mx_Clock:text-matches('00:0[2-5]')")).await;
    person.sees(&format!("{player} .mx_Waveform_bar")).await;
    person.clicks(&format!("{player} .mx_PlayPauseButton")).await;
    person.sees(&format!("{player} .mx_Waveform_bar_100pct")).await;
}

async fn a_picture_goes_to_the_robot_that_sees(person: &mut Element) {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/stage.png");
    person.does("upload", json!({"at": format!("{ROOM} .mx_MessageComposer input[type=file]"), "file": file})).await;
    person.clicks(".mx_Dialog_primary").await;
    person.reads("I see a stage.").await;
}

async fn the_stage_is_a_widget_until_it_is_revoked(meeting: &mut Meeting) {
    let Meeting { tokyo, person, .. } = meeting;
    let venue = &tokyo.venue;
    let printed = venue.run(&["widget"]).await.ok();
    let key = printed.split_once("#key=").unwrap().1.split_whitespace().next().unwrap();
    person.clicks(".mx_AppPermission >> text=Continue").await;
    person.does("seesInWidget", json!({"at": ".actor:has-text('Sakura')"})).await;
    person.says("Midori, can you see yourself?").await;
    person.does("seesInWidget", json!({"at": "#bubble:has-text('stage'), #bubble:has-text('Hello')"})).await;
    person.screenshot("widget").await;

    for body in [json!({"query": "visit"}), json!({"query": "log"}), json!({"command": "ask", "text": "hello"})] {
        assert_eq!(venue.call(key, body).await.0, 401);
    }
    let feed = format!("ws://127.0.0.1:{}/api/v1/stage", venue.port);
    let hello = json!({"type": "hello", "token": key});
    let mut watcher = Device::greeting(&feed, &hello).await;
    assert_eq!(watcher.receive_anything().await.unwrap()["join"], Value::Null);
    watcher.send(&json!({"type": "sound", "on": true})).await;
    watcher.send(&json!({"type": "ping"})).await;
    until("a pong", async || watcher.receive_anything().await.unwrap()["type"] == "pong").await;
    assert_eq!(venue.status().await["stage"]["hasSound"], false);

    venue.run(&["widget", "--revoke"]).await.ok();
    person.loses("iframe[title*='Stack-chan']").await;
    until("the watcher to be shut out", async || watcher.receive_anything().await.unwrap()["code"] == "unauthorized")
        .await;
    assert_eq!(Device::greeting(&feed, &hello).await.receive_anything().await.unwrap()["code"], "unauthorized");
}
