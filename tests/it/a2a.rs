//! A remote agent as a ghost, with an unmodified PyPI `a2a-sdk` server.

use serde_json::{Value, json};
use stackchan_bridge::local_synapse::free_port;

use crate::rig::{Device, Python, Venue, hello, until};

const CHARTER: &str =
    "band: lobby\npurpose: Answer guests\nlimits: {robot_turns: 0, pause_ms: 0, turn_timeout_ms: 4000}";

/// The venue starts before the agent does.
async fn venue_with_agent(settings: &str, token: &[&str]) -> (Venue, Python) {
    let mut venue = Venue::new();
    let port = free_port().unwrap().to_string();
    venue.write("config.toml", &format!("[[a2a]]\nurl = 'http://127.0.0.1:{port}'\n{settings}"));
    venue.variables.push(("TENKI_TOKEN", "a-secret-token"));
    venue.start(&["serve", "--charter", &venue.write("band.yml", CHARTER)]).await;
    venue.process().prints("waiting for the A2A agent").await;
    let mut agent = Python::start("a2a_agent.py", &[&[port.as_str()], token].concat());
    assert_eq!(agent.line().await, "ready");
    (venue, agent)
}

#[tokio::test]
async fn its_reply_may_be_a_message_or_a_task_and_it_is_cancelled_at_the_deadline() {
    let (venue, mut agent) = venue_with_agent("token_env = 'TENKI_TOKEN'", &["a-secret-token"]).await;
    venue.becomes("/conversations/0/agents/0/participant/name", "Tenki").await;
    let mut asks = async |text: &str, answer: &str| {
        venue.says(text).await;
        let received = agent.json().await;
        venue.records(answer).await;
        received
    };
    let first = asks("hello", "Sunny, from a message.").await;
    assert!(
        first["received"].as_str().unwrap().contains("Answer guests")
            && first["received"].as_str().unwrap().ends_with("Operator: hello")
    );
    let second = asks("as-task", "Cloudy, from a task.").await;
    assert_eq!((&second["received"], &second["contextId"]), (&"Operator: as-task".into(), &first["contextId"]));
    let question = asks("needs-input", "Which city?").await;
    assert_eq!(asks("Osaka", "Rain there.").await["taskId"], question["taskId"]);
    venue.run(&["delete", "--from", "Operator"]).await.ok();
    let anew = asks("hello again", "Sunny, from a message.").await;
    assert!(anew["contextId"] != first["contextId"] && anew["received"].as_str().unwrap().contains("Answer guests"));
    until("its answer", async || venue.lines().await.last().unwrap().starts_with("Sunny")).await;

    venue.says("never-ends").await;
    let endless = agent.json().await;
    assert_eq!(agent.json().await, json!({"cancelled": endless["taskId"]}));
    venue.says("breaks").await;
    venue.process().prints("its task ended as Failed").await;
    let failures: Vec<Value> = venue.log().await.into_iter().filter(|event| event["act"] == "failure").collect();
    assert_eq!(failures[0]["content"]["reason"], "timeout");
    assert!(!venue.process().output().contains("a-secret-token"));

    // With the agent gone, its turn is lost and the talk is not.
    drop(agent);
    let _midori = venue.robot("midori").await;
    venue.says("Tenki, still there?").await;
    venue.records("midoriの1番目のせりふ").await;
}

#[tokio::test]
async fn with_a_shell_it_is_one_robot_whose_skills_win_the_questions_that_they_fit() {
    let (venue, _agent) = venue_with_agent("shell = 'sora'", &[]).await;
    let _midori = venue.robot("midori").await;
    let mut greeting = hello("sora");
    greeting["card"]["displayName"] = "そら".into();
    greeting["card"]["capabilities"] = json!({"shell": true});
    let mut shell = Device::joined(&venue.url(), &greeting).await;
    venue.process().prints("Tenki thinks for the device sora").await;
    assert_eq!(venue.status().await["conversations"][0]["agents"].as_array().unwrap().len(), 2);

    venue.says("明日の天気はどうですか？").await;
    let play = loop {
        let frame = shell.receive().await.unwrap();
        assert_ne!(frame["type"], "turn", "the shell itself is never asked for words");
        if frame["type"] == "play" {
            shell.send(&json!({"type": "played", "playId": frame["playId"]})).await;
            if frame["speaker"]["kind"] == "agent" {
                break frame;
            }
        }
    };
    assert_eq!((&play["text"], &play["speaker"]["name"]), (&"Sunny, from a message.".into(), &"そら".into()));
    assert!(venue.run(&["log"]).await.ok().contains("そら (capabilityMatch)"));
    venue.says("何時ですか？").await;
    until("the other robot's answer", async || venue.lines().await.contains(&"midoriの1番目のせりふ".to_owned())).await;
}

#[tokio::test]
async fn a_charter_that_is_amended_during_its_turn_comes_with_the_next() {
    let (venue, mut agent) = venue_with_agent("", &[]).await;
    venue.becomes("/conversations/0/agents/0/participant/name", "Tenki").await;
    venue.says("never-ends").await;
    let first = agent.json().await;
    venue.edit("band.yml", "Answer guests", "Sell tea");
    venue.process().prints("the charter of lobby has been updated").await;
    assert_eq!(agent.json().await, json!({"cancelled": first["taskId"]}));
    venue.says("hello").await;
    let second = agent.json().await;
    assert!(second["received"].as_str().unwrap().contains("Sell tea"), "{second}");
    assert_eq!(second["contextId"], first["contextId"]);
}

#[tokio::test]
async fn a_missing_or_wrong_token_is_named() {
    let (venue, _agent) = venue_with_agent("", &["a-secret-token"]).await;
    venue.becomes("/conversations/0/agents/0/participant/id", "tenki").await;
    venue.says("hello").await;
    venue.process().prints("check the token that token_env names").await;
    let other = Venue::new();
    other.write("config.toml", "[[a2a]]\nurl = 'http://127.0.0.1:9'\ntoken_env = 'NO_SUCH_VARIABLE'");
    other.run(&["serve", "--no-mdns", "--listen", "127.0.0.1:0"]).await.fails_with("NO_SUCH_VARIABLE is not set");
}
