//! Voices behind HTTP, which cannot be had here and so are stand-ins, and a command of the operator's.

use axum::{Json, http::StatusCode, response::IntoResponse};
use serde_json::json;

use crate::rig::{Call, FactoryRobot, Service, Venue, run, wav};

const TWO_LINES: &str = "band: lobby\nlanguage: ja\nlimits: {robot_turns: 2}";

#[tokio::test]
async fn voicevox_gives_each_robot_another_character_or_the_one_that_it_was_given() {
    let engine = Service::start(async |call: Call| match call.path.as_str() {
        "/speakers" => {
            Json(json!([{"name": "一", "styles": [{"id": 2}, {"id": 0}]}, {"name": "二", "styles": [{"id": 3}]}]))
                .into_response()
        }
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
    let calls = service.calls_to("/v1/audio/speech");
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
