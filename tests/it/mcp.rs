//! A seat as MCP tools, with the PyPI `mcp` client.

use serde_json::{Value, json};

use crate::rig::{Python, Venue};

#[tokio::test]
async fn an_mcp_client_plays_a_seat_and_loses_nothing() {
    let venue = Venue::hosting("band: lobby\nmembers: [{name: a, brief: Go first}, {name: judge, role: judge}]").await;
    let judge = venue.seat("judge");
    let mut client = Python::start(
        "mcp_client.py",
        &[env!("CARGO_BIN_EXE_stackchan-bridge"), "mcp", "--as", "a", "--dir", venue.dir()],
    );
    let offered = client.json().await;
    let names: Vec<_> =
        offered["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["join", "send", "wait", "inbox", "log", "leave"]);
    assert!(offered["tools"][1]["inputSchema"]["properties"]["type"].to_string().contains("result"), "{offered}");
    let mut call = async |tool: &str, arguments: Value| client.ask(json!({"tool": tool, "arguments": arguments})).await;

    assert_eq!(call("inbox", json!({})).await["structured"]["error"]["code"], "notJoined");
    assert!(call("join", json!({})).await["text"].as_str().unwrap().contains("Go first"));
    assert_eq!(call("send", json!({"txet": "typo"})).await["isError"], true);
    assert!(call("dance", json!({})).await["protocolError"].is_string());
    // It comes back by itself, well before the rig's patience ends, however long it was asked to wait.
    let waited = call("wait", json!({"timeout": 3600})).await;
    assert_eq!((&waited["isError"], &waited["structured"]["timedOut"]), (&false.into(), &true.into()));

    judge.run(&["join"]).await.ok();
    assert_eq!(call("wait", json!({"my_turn": true})).await["structured"]["yourTurn"], true);
    assert_eq!(call("send", json!({"text": "りんご"})).await["isError"], false);
    assert_eq!(judge.reads(&["wait"]).await, ["りんご"]);

    let abandoned =
        client.ask(json!({"tool": "wait", "arguments": {"until_from": "judge"}, "cancelAfterMs": 200})).await;
    assert_eq!(abandoned["cancelled"], true);
    let mut call = async |tool: &str, arguments: Value| client.ask(json!({"tool": tool, "arguments": arguments})).await;
    // The server has dealt with the cancellation once it has answered what came after.
    call("log", json!({})).await;
    judge.run(&["send", "--type", "result", "おしまい"]).await.ok();
    let last = call("wait", json!({})).await["structured"].take();
    assert_eq!((&last["messages"][0]["content"], &last["phase"]), (&"おしまい".into(), &"ended".into()));
    assert!(
        call("log", json!({})).await["text"]
            .as_str()
            .unwrap()
            .starts_with("[note] a: りんご\n[result] judge: おしまい")
    );
    assert_eq!(call("leave", json!({})).await["structured"]["left"], true);
}
