//! Ghosts that the gateway runs. The chat endpoint is a stand-in that can be made slow, or to fail.

use std::sync::Arc;

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::sync::Notify;

use crate::rig::{
    Call, FactoryRobot, Service, Venue,
    model::{CHAT, chunk, deltas, streamed, writes},
    until,
};

const CHARTER: &str = "band: lobby\npurpose: 案内する\nlimits: {robot_turns: 0, pause_ms: 0, turn_timeout_ms: 4000}";

async fn model(call: Call) -> Response {
    let cue = call.cue();
    let is_asked_again = cue.contains("名前を付けずに");
    match ["遅い", "壊れた", "一度に", "途中", "考えて", "あおのまね", "ブロック"]
        .into_iter()
        .find(|word| cue.contains(word))
    {
        Some("遅い") => std::future::pending().await,
        Some("壊れた") => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        Some("一度に") => Json(json!({"choices": [{"message": {"content": "一度に答えます。"}}]})).into_response(),
        Some("途中") => {
            streamed(stream::iter([chunk(json!({"content": "ここまで。それか"}))]).chain(stream::pending()))
        }
        Some("考えて") => deltas([json!({"reasoning_content": "うーん。"}), json!({"reasoning": "ええと。"})]),
        Some("あおのまね") => {
            writes(if is_asked_again { "やりなおしました。" } else { "運営: まねです。" })
        }
        Some(_) => deltas([
            json!({"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "積み木です。"}]}),
        ]),
        None => writes("[happy] **そら:** いらっしゃいませ。\n運営: ありがとう\n"),
    }
}

fn ghost(name: &str, service: &Service, more: &str) -> String {
    format!("[[ghost]]\nname = '{name}'\nurl = '{}/v1/'\n{more}\n", service.url)
}

async fn venue_with_sora() -> (Venue, Service) {
    let service = Service::start(model).await;
    let more = "model = 'small'\ntoken_env = 'SERVICE_TOKEN'\npersona = 'usual'\noptions = { temperature = 0.5 }";
    let venue = Venue::configured(&ghost("local", &service, more), CHARTER).await;
    venue.add_ghost("そら", &["--persona", "ひみつの性格"]).await;
    (venue, service)
}

#[tokio::test]
async fn a_model_is_told_the_talk_and_its_persona_which_nobody_else_learns() {
    let (mut venue, service) = venue_with_sora().await;
    venue.says("やあ").await;
    venue.records("いらっしゃいませ。").await;
    venue.says("一度に").await;
    venue.records("一度に答えます。").await;
    let call = service.is_asked("一度に").await;
    let request = call.json();
    let messages = request["messages"].as_array().unwrap();
    let system = messages[0].to_string();
    assert!(
        ["あなたはそらです", "案内する", "ひみつの性格"].iter().all(|part| system.contains(part))
            && !system.contains("usual"),
        "{system}"
    );
    assert!(service.calls_to(CHAT).iter().all(|call| call.json()["messages"][0] == messages[0]), "its start is stable");
    let past = json!([{"role": "user", "content": "運営（人）: やあ"}, {"role": "assistant", "content": "[happy] いらっしゃいませ。"}]);
    assert_eq!(messages[1..3], past.as_array().unwrap()[..]);
    let fields = ["model", "temperature", "max_tokens", "reasoning_effort"].map(|name| &request[name]);
    assert_eq!(json!(fields), json!(["small", 0.5, 240, "none"]));
    assert_eq!(call.headers["authorization"], "Bearer a-secret-token");
    assert!(venue.run(&["prompt", "そら"]).await.ok().contains("[assistant]\n[happy] いらっしゃいませ。"));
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
async fn a_slow_or_failing_model_costs_one_turn_and_never_the_talk_and_the_asker_is_told() {
    let (venue, service) = venue_with_sora().await;
    let _midori = venue.robot("midori").await;
    let failures = [
        ("そら、遅いね", "it did not answer in time"),
        ("そら、壊れた？", "it answered 500"),
        ("そら、考えて", "it wrote only reasoning"),
    ];
    for (count, (question, cause)) in (1..).zip(failures) {
        venue.says(question).await;
        venue.records(&format!("midoriの{count}番目のせりふ")).await;
        venue.process().prints(&format!("the ghost local has lost そら's turn: {cause}")).await;
    }
    assert_eq!(venue.run(&["log"]).await.ok().matches("そらは運営に答えられなかった").count(), 3);
    venue.becomes("/ghosts/0/lostTurns", 3).await;
    assert_eq!(venue.metric("stackchan_ghost_lost_turns_total{ghost=\"local\"}").await, 3.0);
    let warmings = || service.calls_to(CHAT).iter().filter(|call| call.cue().contains("こんにちは")).count();
    until("a model that was late to be warmed again", async || warmings() == 2).await;
    for (question, answer) in
        [("そら、途中", "ここまで。"), ("そら、あおのまね", "やりなおしました。"), ("そら、ブロック", "積み木です。")]
    {
        venue.says(question).await;
        venue.records(answer).await;
    }
    venue.process().prints("is asked again for そら's line: it wrote another speaker's line").await;
}

#[tokio::test]
async fn reasoning_with_no_mark_at_its_start_is_never_said_and_a_strict_service_is_asked_in_its_own_terms() {
    let service = Service::start(async |call: Call| {
        match ["max_tokens", "chat_template_kwargs"].into_iter().find(|field| !call.json()[field].is_null()) {
            Some(field) => (StatusCode::BAD_REQUEST, format!("Unsupported parameter: '{field}'")).into_response(),
            None => writes(&format!("{}</think>Hello there.", "They have greeted me, so I think. ".repeat(12))),
        }
    })
    .await;
    let venue = Venue::configured(&ghost("thinker", &service, ""), "band: lobby\nlimits: {robot_turns: 0}").await;
    let robot = FactoryRobot::approved(&venue, 1, &["--name", "Ao"]).await;
    until("the model to be warm", async || venue.status().await["ghosts"][0]["tokens"] == 100).await;
    venue.says("Hi").await;
    robot.says("Hello there.").await;
    assert!(robot.sounds().iter().all(|sound| !sound.caption.contains("greeted")));
    assert!(service.calls_to(CHAT).last().unwrap().json()["max_completion_tokens"].as_u64().unwrap() > 2000);
}

#[tokio::test]
async fn a_factory_robot_says_the_first_sentence_before_the_second_is_written_and_names_as_they_are_read() {
    let may_go_on = Arc::new(Notify::new());
    let gate = may_go_on.clone();
    let service = Service::start(move |call: Call| {
        let gate = gate.clone();
        async move {
            if !call.cue().contains("Who") {
                return writes("Hello.");
            }
            let rest = stream::once(async move {
                gate.notified().await;
                chunk(json!({"content": " am a robot."})) + "data: [DONE]\n\n"
            });
            streamed(stream::iter([chunk(json!({"content": "I am Ao. I"}))]).chain(rest))
        }
    })
    .await;
    let config = ghost("local", &service, "[[reading]]\ntext = 'ao'\nsay = 'Ah-oh'");
    let venue =
        Venue::configured(&config, "band: lobby\nlanguage: en\nlimits: {robot_turns: 0, turn_timeout_ms: 80000}").await;
    let robot = FactoryRobot::approved(&venue, 1, &["--name", "Ao"]).await;
    until("the model to be warm", async || venue.status().await["ghosts"][0]["tokens"] == 100).await;
    venue.says("Who?").await;
    assert!(robot.says("I am Ah-oh.").await > 5);
    assert_eq!(venue.lines().await, ["Who?"]);
    may_go_on.notify_one();
    robot.says("I am a robot.").await;
    assert_eq!(venue.lines().await, ["Who?", "I am Ao. I am a robot."]);
}

#[tokio::test]
async fn a_draft_that_repeats_a_line_is_asked_for_again_once() {
    const LONG: &str = "Green tea is lovely in the morning, and it is just as lovely in the afternoon, when the hall is quiet and warm.";
    let service = Service::start(async |call: Call| {
        writes(if call.cue().contains("said already") { "Trains are good too." } else { LONG })
    })
    .await;
    let venue =
        Venue::configured(&ghost("local", &service, ""), "band: lobby\nlanguage: en\nlimits: {robot_turns: 3}").await;
    venue.add_ghost("Ao", &[]).await;
    venue.add_ghost("Midori", &[]).await;
    venue.becomes("/conversations/0/phase", "resting").await;
    assert_eq!(venue.lines().await[..2], [LONG, "Trains are good too."]);
}

#[tokio::test]
async fn a_ghost_that_fails_or_is_spent_gives_way_to_its_fallback_also_after_a_restart() {
    let paid = Service::start(model).await;
    let free = Service::start(async |call: Call| {
        writes(if call.cue().contains("また") { "また代役です。" } else { "代役です。" })
    })
    .await;
    let config = [ghost("paid", &paid, "daily_tokens = 150\nfallback = 'free'"), ghost("free", &free, "")].concat();
    let mut venue = Venue::configured(&config, CHARTER).await;
    venue.add_ghost("そら", &[]).await;
    venue.becomes("/ghosts/1/tokens", 100).await;
    for (question, answer) in [("壊れた？", "代役です。"), ("ブロック", "積み木です。")] {
        venue.says(question).await;
        venue.records(answer).await;
    }
    venue.process().prints("the ghost paid has used its tokens for today").await;
    let requests = paid.calls_to(CHAT).len();
    venue.restart().await;
    venue.lists("(ghost paid)").await;
    venue.says("また").await;
    venue.records("また代役です。").await;
    let used = &venue.status().await["ghosts"][1];
    assert_eq!(
        json!([used["ghost"], used["tokens"], used["requests"], used["lostTurns"]]),
        json!(["paid", 200, requests, 1])
    );
    assert!(venue.run(&["doctor"]).await.stdout.contains("used up today's daily_tokens"));
    assert_eq!(paid.calls_to(CHAT).len(), requests);
}

#[tokio::test]
async fn the_owner_s_template_is_used_and_doctor_names_what_would_lose_a_turn() {
    let service = Service::start(async |call: Call| match call.json()["model"].as_str().unwrap() {
        "thinker" => deltas([json!({"reasoning_content": "Hm."})]),
        "slow" => {
            tokio::time::sleep(std::time::Duration::from_millis(150)).await;
            writes("At last.")
        }
        _ => writes("Hello."),
    })
    .await;
    let venue = Venue::new();
    let usual = venue.run(&["prompt", "--language", "en"]).await.ok();
    venue.write("mine.jinja", &format!("Speak like a pirate.\n{usual}"));
    venue.write("band.yml", "band: lobby\nlimits: {turn_timeout_ms: 100}");
    let ghosts = ["mine", "thinker", "slow"]
        .map(|name| ghost(name, &service, &format!("model = '{name}'\ntemplate = 'mine.jinja'")));
    venue.write(
        "config.toml",
        &format!("[gateway]\ncharters = ['band.yml']\nlisten = '127.0.0.1:0'\n{}", ghosts.concat()),
    );
    let report = venue.run(&["doctor"]).await.stdout;
    assert!(
        report.contains("FAIL  ghost thinker: it wrote only reasoning")
            && report.contains("FAIL  ghost slow: a turn took"),
        "{report}"
    );
    assert!(service.calls_to(CHAT).iter().all(|call| call.prompt().starts_with("Speak like a pirate.")));
    venue.write("mine.jinja", "Hi\n---\n{{ nmae }}");
    assert!(venue.run(&["doctor"]).await.stdout.contains("mine.jinja: line 3 of the template"));
}
