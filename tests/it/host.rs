//! The host's cleverer parts, through the command line and across two homeservers.

use serde_json::{Value, json};

use crate::{
    federation::two_venues,
    rig::{Device, Process, hello, until},
};

#[tokio::test]
async fn explain_answers_each_line_in_step_and_fails_if_one_was_unreadable() {
    let members = json!([{"name": "みどり", "aliases": ["Midori"]}, {"name": "あお"}, {"name": "Max"}]);
    let case = |from, text| json!({"members": members, "from": from, "text": text}).to_string();
    let mut explain = Process::start(&["explain"], &[]);
    for line in [
        case("guest", "ﾐﾄﾞﾘちゃん、あおい空だね"),
        "{".to_owned(),
        case("Max", "Hello, everyone!"),
        case("guest", "to the max"),
    ] {
        explain.type_line(&line).await;
    }
    assert!(!explain.exit().await.success());
    let answers: Vec<Value> =
        explain.output().lines().take(4).map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        Value::from_iter(answers.iter().map(|answer| answer["addressed"].clone())),
        json!([["みどり"], [], ["みどり", "あお"], []])
    );
    assert!(
        answers[1]["why"].as_str().unwrap().contains("line 2")
            && answers[0]["why"].as_str().unwrap().contains("longer word")
    );
}

#[tokio::test]
async fn bids_requests_grants_and_a_moderator_s_approval_work_across_homeservers() {
    let charter =
        "band: lobby\nlimits: {robot_turns: 0, bid_ms: 5000}\napprovals: [shutdown]\nsafety: {secrets: [hidden-code]}";
    let (mut tokyo, osaka, guest) = two_venues(charter, "12").await;
    let mut lead = hello("lead");
    let mut worker = hello("worker");
    lead["card"]["capabilities"] = json!({"bids": true});
    worker["card"]["job"] = json!({"keywords": ["ドリル", "hidden-word"], "tools": ["drill"]});
    let mut lead = Device::joined(&tokyo.venue.url(), &lead).await;
    let mut worker = Device::joined(&osaka.venue.url(), &worker).await;
    tokyo.venue.reports("/conversations/0/agents/1/venue").await;

    guest.say("ドリルはありますか？", &[]).await;
    let call = lead.next("call").await;
    lead.emit(json!({"eventId": "b", "act": "propose", "confidence": 0.2, "decisionId": call["decisionId"]})).await;
    lead.next("ack").await;
    let turn = worker.next("turn").await;
    assert_eq!(turn["decision"]["reasonCode"], "capabilityMatch");
    worker.emit(json!({"eventId": "l", "decisionId": turn["decision"]["decisionId"], "content": "あります。"})).await;
    worker.next("ack").await;

    let ask = |id, request| json!({"eventId": id, "act": "request", "targets": ["worker"], "content": "please", "request": request});
    lead.emit(ask("1", json!({"tool": "drill"}))).await;
    assert_eq!(lead.next("ack").await["requestId"], "R-001");
    while lead.next("event").await["event"]["request"]["state"] != "rejected" {}
    osaka.venue.run(&["talk", "grant", "worker", "canUseOwnBusinessTools=true"]).await.ok();
    assert_eq!(worker.receive_until("grant").await, Vec::<Value>::new(), "the refused request never reached it");

    lead.emit(ask("2", json!({"kind": "shutdown", "deadlineMs": 3_600_000}))).await;
    assert_eq!(worker.next("event").await["event"]["request"]["id"], "R-002");
    worker.emit(json!({"eventId": "m", "act": "agree", "request": {"id": "R-002"}})).await;
    worker.is_refused("wrongMove").await;
    let listed = osaka.venue.run(&["requests"]).await.ok();
    assert!(
        listed
            .contains("R-002 pending [shutdown] lead → worker: please\n  waits for a person: approve, reject; due in"),
        "{listed}"
    );

    guest.say("!sc approve R-002", &[]).await;
    guest
        .sees("the refusal", |event| {
            event["content"]["body"].as_str().is_some_and(|body| body.contains("運営かルームのモデレーターだけ"))
        })
        .await;
    tokyo.promote(&guest, "tokyo").await;
    until("the new level", async || guest.state("m.room.power_levels", "").await["users"][&guest.id] == 50).await;
    guest.say("！ｓｃ　approve r2 go ahead", &[]).await;
    assert_eq!(worker.next("turn").await["decision"]["reasonCode"], "explicitAddress");

    tokyo.venue.restart().await;
    let story = "R-002 approved [shutdown] lead → worker\n  open      lead: please\n  approve   guest: go ahead\nwaits for worker: start";
    for site in [&tokyo, &osaka] {
        let trace = site.venue.run(&["trace", "R-002"]).await.ok();
        assert!(trace.starts_with(story), "{trace}");
    }
    tokyo.venue.run(&["requests", "approve", "R-001"]).await.fails_with("R-001 is rejected and waits for lead");
    tokyo.venue.run(&["trace", "R-009"]).await.fails_with("no request R-009");
    assert!(!Value::from(guest.timeline().await).to_string().contains("hidden-"));
}
