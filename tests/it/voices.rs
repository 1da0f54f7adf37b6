//! Voices behind HTTP, which cannot be had here and so are stand-ins, and a command of the operator's.

use axum::{Json, http::StatusCode, response::IntoResponse};
use serde_json::json;

use crate::rig::{Call, FactoryRobot, Service, Venue, binary, run, tool, until, wav};

const TWO_LINES: &str = "band: lobby\nlanguage: ja\nlimits: {robot_turns: 2}";

#[tokio::test]
async fn voicevox_gives_each_robot_another_character_or_the_one_that_it_was_given() {
    let engine = Service::start(async |call: Call| match call.path.as_str() {
        "/speakers" => {
            Json(json!([{"name": "一", "styles": [{"id": 2}, {"id": 0}]}, {"name": "二", "styles": [{"id": 3}]}]))
                .into_response()
        }
        "/audio_query" if call.query["speaker"] == "999" => StatusCode::UNPROCESSABLE_ENTITY.into_response(),
        "/audio_query" => Json(json!({"kana": call.query["text"]})).into_response(),
        _ => wav().into_response(),
    })
    .await;
    let venue = Venue::configured(&format!("[[voice]]\nname = 'vv'\nvoicevox = '{}'", engine.url), TWO_LINES).await;
    let robots = [FactoryRobot::approved(&venue, 1, &[]).await, FactoryRobot::approved(&venue, 2, &[]).await];
    assert_eq!([robots[0].says("101").await, robots[1].says("102").await], [5, 5]);
    let speaker_of = |words: &str| {
        let mut calls = engine
            .calls_to("/synthesis")
            .into_iter()
            .filter(|call| call.json()["kana"].as_str().unwrap().contains(words));
        let call = calls.next().unwrap();
        let again = calls.next();
        assert!(again.is_none(), "a line that was prepared is not made again");
        call.query["speaker"].clone()
    };
    assert_eq!([speaker_of("101"), speaker_of("102")], ["2", "3"]);

    venue.run(&["robots", "set", "m5-000001", "--voice", "vv:14"]).await.ok();
    venue.run(&["robots", "test", "m5-000001", "あ&speaker=1#い"]).await.ok();
    assert_eq!(speaker_of("あ&speaker=1#い"), "14");
    let warms = |call: &Call| call.query["speaker"] == "14" && call.json()["kana"] == "えっとね、";
    until("the new speaker to be loaded outside any turn", async || engine.calls_to("/synthesis").iter().any(warms))
        .await;
    venue.run(&["robots", "set", "m5-000001", "--voice", "vv:999"]).await.ok();
    assert!(venue.run(&["doctor"]).await.stdout.contains("FAIL  voice vv: its speaker 999 does not work"));
}

#[tokio::test]
async fn a_speech_endpoint_that_fails_costs_one_line_and_is_named() {
    let service = Service::start(async |call: Call| match call.json()["input"].as_str().unwrap() {
        text if text.contains("101") => (StatusCode::UNAUTHORIZED, "the key a-secret-token is wrong").into_response(),
        _ => wav().into_response(),
    })
    .await;
    let config = format!("[[voice]]\nname = 'cloud'\nopenai = '{}'\ntoken_env = 'SERVICE_TOKEN'", service.url);
    let venue = Venue::configured(&config, TWO_LINES).await;
    let robots = [FactoryRobot::approved(&venue, 1, &[]).await, FactoryRobot::approved(&venue, 2, &[]).await];
    assert_eq!([robots[0].says("101").await, robots[1].says("102").await], [0, 5]);
    let mut calls = service.calls_to("/v1/audio/speech");
    calls.retain(|call| call.json()["input"].as_str().unwrap().contains("スタックチャン10"));
    assert_eq!(calls[0].headers["authorization"], "Bearer a-secret-token");
    assert_eq!(
        (&calls[0].json()["response_format"], calls[0].json()["voice"] == calls[1].json()["voice"]),
        (&"wav".into(), false)
    );
    venue.run(&["robots", "test", "m5-000001"]).await.fails_with("the voice cloud failed: it answered 401");
    assert!(!venue.process().output().contains("a-secret-token"));
}

#[tokio::test]
async fn a_command_gets_the_line_as_text_and_never_as_arguments() {
    let config = "[[voice]]\nname = 'mine'\ncommand = ['espeak-ng', '--stdout', '-v', '{speaker}']\nspeakers = ['en+f3']\n\
                  [[voice]]\nname = 'gone'\ncommand = ['no-such-synthesiser']";
    let venue = Venue::configured(config, TWO_LINES).await;
    let robot = FactoryRobot::approved(&venue, 1, &[]).await;
    let text = "--version; $(exit 1) {output}";
    run(&["robots", "test", "--dir", venue.dir(), "m5-000001", "--", text]).await.ok();
    assert!(robot.says(text).await > 20);
    let report = venue.run(&["doctor"]).await.stdout;
    assert!(
        report.contains("ok    voice mine") && report.contains("FAIL  voice gone: no-such-synthesiser cannot be run"),
        "{report}"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn doctor_says_when_japanese_would_go_to_a_voice_that_reads_no_kanji() {
    let venue = Venue::new();
    venue.write("config.toml", "[robots]\nlanguage = 'ja'\n[gateway]\nlisten = '127.0.0.1:0'");
    let programs = tempfile::tempdir().unwrap();
    let path = format!("PATH={}", programs.path().display());
    let report_with = async |program: &str| {
        let found = tool("sh", &["-c", &format!("command -v {program}")], "").await.ok();
        std::os::unix::fs::symlink(found.trim(), programs.path().join(program)).unwrap();
        tool("env", &["-u", "OPEN_JTALK_VOICE", &path, &binary(), "doctor", "--dir", venue.dir()], "").await.stdout
    };
    assert!(report_with("espeak-ng").await.contains("FAIL  Japanese speech: Japanese would go to espeak-ng"));
    let has_its_usual_voice = std::path::Path::new("/usr/share/hts-voice/nitech-jp-atr503-m001").exists();
    assert_eq!(report_with("open_jtalk").await.contains("name it in OPEN_JTALK_VOICE"), !has_its_usual_voice);
}
