//! AI_StackChan2 and AI_StackChan_Ex, as stand-ins that answer as the firmwares' sources do.

use std::sync::Arc;

use axum::{
    http::StatusCode,
    response::{Html, IntoResponse},
};
use tokio::sync::watch;

use crate::rig::{Call, Service, Venue, until};

const QUIET: &str = "band: lobby\nlanguage: ja\nlimits: {robot_turns: 0, pause_ms: 0}";

/// It speaks until the test says that it has finished, and answers nothing meanwhile.
struct Firmware {
    service: Service,
    is_speaking: Arc<watch::Sender<bool>>,
}

impl Firmware {
    async fn start(is_ex: bool) -> Self {
        let is_speaking = Arc::new(watch::Sender::new(false));
        let state = is_speaking.clone();
        let answer = move |call: Call| {
            let is_speaking = state.clone();
            async move {
                let silence = async || drop(is_speaking.subscribe().wait_for(|is_speaking| !is_speaking).await);
                silence().await;
                let page = match call.path.as_str() {
                    "/" if is_ex => "<title>Personalize - Custom Instructions</title>",
                    "/" => "<body>hello from m5stack!</body>",
                    "/chat" if call.query["text"].contains("忙しい") => {
                        return Html("<body>busy</body>").into_response();
                    }
                    "/chat" => "<!DOCTYPE html>\n<head><title>AI</title></head><body>自分の言葉で <3 答えます。</body>",
                    "/speech" | "/face" => "OK",
                    _ => return StatusCode::NOT_FOUND.into_response(),
                };
                if matches!(call.path.as_str(), "/speech" | "/chat") {
                    is_speaking.send_replace(true);
                    if is_ex {
                        silence().await;
                    }
                }
                Html(page).into_response()
            }
        };
        Self { service: Service::start(answer).await, is_speaking }
    }

    async fn finishes_speaking(&self) {
        until("the robot to speak", async || *self.is_speaking.borrow()).await;
        self.is_speaking.send_replace(false);
    }
}

#[tokio::test]
async fn each_is_recognised_speaks_for_a_ghost_and_is_waited_for() {
    for (is_ex, kind) in [(false, "aiStackchan2"), (true, "aiStackchanEx")] {
        let mut venue = Venue::hosting(QUIET).await;
        let robot = Firmware::start(is_ex).await;
        let address = robot.service.url.trim_start_matches("http://");
        assert_eq!(venue.run(&["robots", "add", address, "--name", "あお"]).await.ok(), "あお (あお) is connected.\n");
        assert_eq!(venue.status().await["devices"][0]["settings"]["way"]["kind"], kind);
        venue.restart().await;
        venue.lists("connected  あお  あお  (ghost scripted").await;

        venue.says("A&voice=9 と言って").await;
        let spoken = robot.service.gets(1, "/speech").await.remove(0);
        assert_eq!(Vec::from_iter(spoken.query), [("say".to_owned(), "A＆voice=9 と言って".to_owned())]);
        venue.becomes("/conversations/0/agents/0/participant/name", "あお").await;
        assert_eq!(venue.lines().await.len(), 1, "its answer is held while the question is still being said");
        robot.finishes_speaking().await;
        assert!(robot.service.gets(2, "/speech").await[1].query["say"].contains("運営さん"));
        robot.finishes_speaking().await;
        tokio::join!(venue.run(&["robots", "test", "あお"]), robot.finishes_speaking()).0.ok();
        assert_eq!(robot.service.gets(1, "/face").await[0].query["expression"], "1");
        assert!(robot.service.calls_to("/chat").is_empty());

        venue.run(&["robots", "revoke", "あお"]).await.ok();
        assert_eq!(venue.status().await["devices"], serde_json::json!([]));
    }
}

#[tokio::test]
async fn ai_stackchan2_may_keep_its_own_persona_whose_lines_are_marked_and_said_once() {
    let venue = Venue::hosting(QUIET).await;
    let robot = Firmware::start(false).await;
    venue.run(&["robots", "add", &robot.service.url, "--ghost", "own"]).await.ok();
    venue.becomes("/conversations/0/agents/0/state", "available").await;
    venue.says("好きな食べ物は？").await;
    robot.finishes_speaking().await;
    venue.records("自分の言葉で <3 答えます。").await;
    assert_eq!(robot.service.calls_to("/chat")[0].query["text"], "運営「好きな食べ物は？」");
    assert_eq!(venue.log().await.iter().filter(|line| line["unscreened"] == true).count(), 1);
    robot.finishes_speaking().await;

    venue.says("忙しい？").await;
    robot.finishes_speaking().await;
    venue.process().prints("answered /chat with \"busy\"").await;
    let spoken: Vec<_> = robot.service.calls_to("/speech").into_iter().map(|call| call.query["say"].clone()).collect();
    assert_eq!(spoken, ["好きな食べ物は？", "忙しい？"]);
    assert!(!venue.lines().await.contains(&"busy".to_owned()));
}

#[tokio::test]
async fn an_address_with_no_robot_is_refused_and_nothing_is_added() {
    let venue = Venue::hosting(QUIET).await;
    let router = Service::start(async |_| Html("a router").into_response()).await;
    venue.run(&["robots", "add", &router.url]).await.fails_with("neither AI_StackChan2's nor AI_StackChan_Ex's");
    venue.run(&["robots", "add"]).await.fails_with("give the robot's address");
    assert_eq!(venue.status().await["devices"], serde_json::json!([]));
}

#[tokio::test]
async fn a_build_that_reboots_at_each_line_is_sent_no_more_and_the_builds_that_work_are_named() {
    let firmware = Service::start(async |call: Call| match call.path.as_str() {
        "/speech" => {
            let reboot = futures_util::stream::iter([Err::<String, _>(std::io::Error::other("it reboots"))]);
            axum::body::Body::from_stream(reboot).into_response()
        }
        _ => Html("<title>Personalize - Custom Instructions</title>").into_response(),
    });
    let venue = Venue::hosting(QUIET).await;
    let firmware = firmware.await;
    venue.run(&["robots", "add", &firmware.url, "--name", "あお"]).await.ok();
    until("the gateway to give up", async || {
        venue.says("こんにちは").await;
        venue.status().await["devices"][0]["problem"].is_string()
    })
    .await;
    venue.lists("flash m5stack-core2 or m5stack-cores3").await;
    assert!(venue.run(&["doctor"]).await.stdout.contains("FAIL  robot あお"));

    venue.lists("connected  あお").await;
    let before = venue.lines().await.len();
    venue.says("あお、聞こえる？").await;
    until("its ghost to answer all the same", async || venue.lines().await.len() >= before + 2).await;
    assert_eq!(firmware.calls_to("/speech").len(), 3);
}
