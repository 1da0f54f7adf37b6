//! Ghosts that the gateway runs. The chat endpoint is a stand-in that can be made slow, or to fail.

use axum::{
    Json,
    body::Body,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::rig::{Call, Service, Venue, until};

const CHARTER: &str = "band: lobby\npurpose: 案内する\nlimits: {robot_turns: 0, pause_ms: 0, turn_timeout_ms: 2000}";

async fn model(call: Call) -> Response {
    let messages = call.json()["messages"].as_array().unwrap().clone();
    let asked = messages.last().unwrap()["content"].as_str().unwrap().lines().last().unwrap().to_owned();
    if asked.contains("遅い") {
        return std::future::pending().await;
    }
    if asked.contains("壊れた") {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    }
    if asked.contains("一度に") {
        return Json(json!({"choices": [{"message": {"content": "一度に答えます。"}}]})).into_response();
    }
    // It comes byte by byte, goes on to write another's line, and never ends.
    let events = ["[happy] そら: ", "いらっしゃい", "ませ。\n", "運営: ありがとう\n"]
        .map(|text| format!("data: {}\r\n\r\n", json!({"choices": [{"delta": {"content": text}}]})));
    let bytes = stream::iter(events.concat().into_bytes()).map(|byte| Ok::<_, std::io::Error>(vec![byte]));
    ([("content-type", "text/event-stream")], Body::from_stream(bytes.chain(stream::pending()))).into_response()
}

async fn venue_with_sora() -> (Venue, Service) {
    let service = Service::start(model).await;
    let config = format!(
        "[[ghost]]\nname = 'local'\nurl = '{}/v1/'\nmodel = 'small'\ntoken_env = 'SERVICE_TOKEN'\npersona = 'usual'\noptions = {{ temperature = 0.5 }}",
        service.url
    );
    let venue = Venue::configured(&config, CHARTER).await;
    venue.run(&["robots", "add", "--name", "そら", "--persona", "ひみつの性格"]).await.ok();
    venue.becomes("/conversations/0/agents/0/participant/name", "そら").await;
    (venue, service)
}

#[tokio::test]
async fn a_model_is_told_the_talk_and_its_persona_which_nobody_else_learns() {
    let (mut venue, service) = venue_with_sora().await;
    venue.says("こんにちは").await;
    venue.records("いらっしゃいませ。").await;
    venue.says("一度に").await;
    venue.records("一度に答えます。").await;
    let call = service.calls_to("/v1/chat/completions").remove(1);
    let request = call.json();
    let system = call.json()["messages"][0]["content"].to_string();
    assert!(
        ["あなたはそらです", "案内する", "ひみつの性格"].iter().all(|part| system.contains(part))
            && !system.contains("usual"),
        "{system}"
    );
    let past = json!([{"role": "user", "content": "運営: こんにちは"}, {"role": "assistant", "content": "いらっしゃいませ。"},
        {"role": "user", "content": "運営: 一度に"}]);
    assert_eq!(request["messages"].as_array().unwrap()[1..], past.as_array().unwrap()[..]);
    assert_eq!((&request["model"], &request["temperature"]), (&"small".into(), &0.5.into()));
    assert_eq!(call.headers["authorization"], "Bearer a-secret-token");
    let log = venue.log().await;
    assert_eq!(log.iter().find(|line| line["content"] == "いらっしゃいませ。").unwrap()["emotion"], "happy");
    let cards = venue.get("/.well-known/stackchan-agents.json").await.text().await.unwrap();
    assert!(
        [cards, json!(log).to_string(), venue.process().output()]
            .iter()
            .all(|text| text.contains("そら") && !text.contains("ひみつ"))
    );

    venue.run(&["robots", "set", "そら", "--ghost", "scripted"]).await.ok();
    venue.restart().await;
    venue.lists("(ghost scripted)").await;
    venue.run(&["robots", "set", "そら", "--ghost", "gpt"]).await.fails_with("this venue has: local, scripted");
}

#[tokio::test]
async fn a_slow_or_failing_model_costs_one_turn_and_never_the_talk() {
    let (venue, _service) = venue_with_sora().await;
    let _midori = venue.robot("midori").await;
    for (count, question, cause) in
        [(1, "そら、遅いね", "it did not answer in time"), (2, "そら、壊れた？", "it answered 500")]
    {
        venue.says(question).await;
        venue.records(&format!("midoriの{count}番目のせりふ")).await;
        venue.process().prints(&format!("the ghost local has lost そら's turn: {cause}")).await;
    }
    venue.says("そら、こんにちは").await;
    venue.records("いらっしゃいませ。").await;
}

#[tokio::test]
async fn a_ghost_that_is_moved_out_of_a_talk_forgets_it() {
    let (venue, service) = venue_with_sora().await;
    venue.says("こんにちは").await;
    venue.records("いらっしゃいませ。").await;
    venue.operate(json!({"command": "createConversation", "charter": CHARTER.replace("lobby", "tea")})).await;
    for (place, conversation) in [(1, "tea"), (0, "lobby")] {
        let invitation = json!({"command": "inviteAgent", "conversation": conversation, "agent": "そら", "only": true});
        venue.operate(invitation).await;
        venue.becomes(&format!("/conversations/{place}/agents/0/participant/name"), "そら").await;
    }
    venue.run(&["talk", "--conversation", "lobby", "say", "一度に"]).await.ok();
    let calls = || service.calls_to("/v1/chat/completions");
    until("the second question", async || calls().len() == 2).await;
    let request = calls()[1].json();
    assert_eq!(request["messages"].as_array().unwrap()[1..], [json!({"role": "user", "content": "運営: 一度に"})]);
}
