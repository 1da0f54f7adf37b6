//! What a stranger with the stage's QR code can and cannot do.

use serde_json::{Value, json};

use crate::rig::{Device, Site, Venue, hello};

async fn visitor_s_hello(venue: &Venue, pass: &str) -> Value {
    let mut greeting = hello(venue.call(pass, json!({"query": "visit"})).await.1["agentId"].as_str().unwrap());
    greeting["joinCode"] = pass.into();
    greeting
}

#[tokio::test]
async fn a_question_reaches_the_robots_and_the_room_and_is_screened_and_limited() {
    let mut site = Site::start().await;
    let charter = "band: lobby\nlimits: { robot_turns: 0 }\nsafety: { blocked: [rude] }\nmatrix: { access: public }";
    site.venue.start(&["serve", "--charter", &site.venue.write("band.yml", charter)]).await;
    let venue = &site.venue;
    let mut alice = site.person("alice").await;
    alice.join(&venue.reports("/conversations/0/room/alias").await).await;
    let ao = venue.robot("ao").await;
    let pass = venue.secret_of("robot").await;
    let ask = async |text: &str| venue.call(&pass, json!({"command": "ask", "text": text, "name": "<b>Guest"})).await;

    assert_eq!(ask("so RUDE").await.0, 409);
    assert!(ask(&"あ".repeat(201)).await.1["message"].as_str().unwrap().contains("200 characters"));
    assert!(ask("何が好き？").await.1["eventId"].is_string());
    venue.records("aoの1番目のせりふ").await;
    assert_eq!(
        ao.frames("turn")[0]["replyTo"]["sender"],
        json!({"id": "@visitor", "name": "<b>Guest", "kind": "person"})
    );
    let message = &alice.reads("何が好き？").await["content"];
    assert!(message["body"].as_str().unwrap().contains("<b>Guest"));
    assert!(!message["formatted_body"].as_str().unwrap_or_default().contains("<b>Guest"));

    let mut statuses = Vec::new();
    for _ in 0..4 {
        statuses.push(ask("again").await.0);
    }
    assert!(statuses.contains(&429), "{statuses:?}");
    assert!(!venue.lines().await.iter().any(|line| line.contains("RUDE")));
}

#[tokio::test]
async fn a_visitor_s_robot_only_takes_turns_on_stage_and_its_id_is_used_again() {
    let venue = Venue::hosting("band: lobby\nlimits: { robot_turns: 0 }").await;
    venue.operate(json!({"command": "createConversation", "charter": "band: team\nmembers: [{ name: judge }]"})).await;
    let pass = venue.secret_of("robot").await;
    Device::greeting(&venue.url(), &hello("visitor-1")).await.is_thrown_out("wrongJoinCode").await;
    let mut other = hello("midori");
    other["joinCode"] = pass.clone().into();
    Device::greeting(&venue.url(), &other).await.is_thrown_out("wrongJoinCode").await;

    let mut greeting = visitor_s_hello(&venue, &pass).await;
    greeting["card"]["displayName"] = "judge".into();
    greeting["card"]["capabilities"] = json!({"slow": true});
    let mut phone = Device::joined(&venue.url(), &greeting).await;
    phone.send(&json!({"type": "join", "conversationId": "team", "seat": "judge"})).await;
    phone.is_refused("notGranted").await;
    phone.emit(json!({"eventId": "1", "content": "buy this", "messageKind": "broadcast"})).await;
    phone.is_refused("notGranted").await;
    phone.send(&json!({"type": "heard", "text": "buy this"})).await;
    phone.is_refused("notGranted").await;
    venue.says("hello?").await;
    let turn = phone.next("turn").await;
    assert_eq!((&turn["conversationId"], &turn["timeoutMs"]), (&json!("lobby"), &json!(15_000)));
    phone.emit(json!({"eventId": "2", "content": "hello!", "decisionId": turn["decision"]["decisionId"]})).await;
    phone.next("ack").await;

    greeting["secret"] = "another phone's".into();
    Device::greeting(&venue.url(), &greeting).await.is_thrown_out("wrongSecret").await;
    assert_eq!(visitor_s_hello(&venue, &pass).await["card"]["agentId"], "visitor-2");
    phone.emit(json!({"eventId": "3", "act": "leave"})).await;
    phone.next("ack").await;
    drop(phone);
    venue.becomes("/devices", json!([])).await;
    let mut next = Device::joined(&venue.url(), &greeting).await;

    venue.operate(json!({"command": "setStage", "visitors": false})).await;
    next.is_thrown_out("revoked").await;
    assert_eq!(venue.call(&pass, json!({"query": "visit"})).await.0, 401);
    assert_eq!(venue.status().await["conversations"][0]["agents"], json!([]));
}
