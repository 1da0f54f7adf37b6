//! What a ghost is given beside the talk: notes, memory and tools.

use serde_json::{Value, json};
use stackchan_bridge::local_synapse::free_port;

use crate::rig::{
    Call, Process, Python, Service, Venue, eventually, files_with,
    model::{CHAT, deltas, writes},
    until,
};

const CHARTER: &str = "band: lobby\nlanguage: en\nlimits: {robot_turns: 0, pause_ms: 0}";

async fn parrot() -> Service {
    Service::start(async |call: Call| {
        writes(if call.cue().contains("Sum up") { "They spoke of walnuts." } else { "I see." })
    })
    .await
}

fn config(service: &Service, more: &str) -> String {
    format!("[[ghost]]\nname = 'local'\nurl = '{}/v1'\n{more}", service.url)
}

/// Returns the request in which the model was asked it, once that has been answered.
async fn ask(venue: &Venue, service: &Service, text: &str) -> Call {
    let asked = venue.operate(json!({"command": "askAs", "key": "k", "name": "Guest", "text": text})).await;
    let is_the_answer =
        |record: &Value| record["event"]["answers"][0] == asked["eventId"] && record["event"]["act"] == "inform";
    let log = async || venue.operate(json!({"query": "log", "last": 20})).await;
    until("the answer", async || log().await["records"].as_array().unwrap().iter().any(is_the_answer)).await;
    service.is_asked(text).await
}

#[tokio::test]
async fn notes_reach_only_the_model_that_they_are_for_and_the_record_shows_which() {
    let service = parrot().await;
    let mut venue = Venue::new();
    venue.write("config.toml", &config(&service, "[[notes]]\nfile = 'booth.md'\nconversation = 'lobby'"));
    let booth = "# Hours\r\nWe close at 5.\r\n\r\n# 価格\r\nキットは8900円です。\r\n";
    std::fs::write(venue.path().join("booth.md"), encoding_rs::SHIFT_JIS.encode(booth).0).unwrap();
    venue.start(&["serve", "--charter", &venue.write("band.yml", CHARTER)]).await;
    for name in ["Ao", "Midori"] {
        venue.add_ghost(name, &[]).await;
    }
    let listener = venue.robot("listener").await;
    venue.operate(json!({"command": "setNotes", "robot": "ao", "text": "The safe opens with 4711."})).await;

    let cue = ask(&venue, &service, "Midori、キットはいくら？").await.cue();
    assert!(cue.contains("8900円") && !cue.contains("close at"), "{cue}");
    assert!(ask(&venue, &service, "Ao, what about the safe?").await.cue().contains("4711"));
    assert!(!ask(&venue, &service, "Midori, and the safe?").await.prompt().contains("4711"));
    assert!(!json!(listener.frames("event")).to_string().contains("4711"));
    assert!(venue.run(&["log"]).await.ok().contains("Midori was given these notes: booth.md 価格"));

    venue.write("booth.md", "We close at 7 today, an hour later than ever.");
    venue.restart().await;
    venue.write("booth.md", "We close at 8.");
    venue.becomes("/conversations/0/agents/0/state", "available").await;
    assert!(ask(&venue, &service, "Ao, when do you close?").await.cue().contains("close at 8"));
    assert_eq!(venue.operate(json!({"query": "notes", "robot": "ao"})).await, "The safe opens with 4711.");
    assert!(venue.run(&["doctor"]).await.stdout.contains("they are for lobby"));
    venue.write("config.toml", &config(&service, "[[notes]]\nfile = 'booth.md'\nrobot = 'Midory'"));
    assert!(venue.run(&["doctor"]).await.stdout.contains("they reach nobody, since this venue has no Midory"));
    let too_long = json!({"command": "setNotes", "conversation": "lobby", "text": "a".repeat(1_048_577)});
    assert!(venue.call(&venue.token(), too_long).await.1["message"].as_str().unwrap().contains("the limit is 1048576"));
    venue.run(&["robots", "revoke", "Ao"]).await.ok();
    assert_eq!(venue.operate(json!({"query": "notes", "robot": "ao"})).await, "");
}

#[cfg(unix)]
#[tokio::test]
async fn a_ghost_remembers_across_a_restart_and_forgets_what_is_deleted_or_erased() {
    let service = parrot().await;
    let mut venue = Venue::configured(&config(&service, ""), CHARTER).await;
    venue.says("Said before it came").await;
    venue.operate(json!({"command": "control", "action": "say", "text": "Hello?"})).await;
    venue.add_ghost("Ao", &[]).await;
    venue.records("I see.").await;
    for number in 0..13 {
        ask(&venue, &service, &format!("Walnut {number}!")).await;
    }
    let memory = async |venue: &Venue| venue.run(&["memory", "Ao"]).await.ok();
    until("the summary", async || memory(&venue).await.contains("Summary: They spoke of walnuts.\n  Has met: Guest"))
        .await;

    venue.restart().await;
    venue.becomes("/conversations/0/agents/0/state", "available").await;
    let prompt = ask(&venue, &service, "Still there?").await.prompt();
    assert!(
        prompt.contains("They spoke of walnuts.") && prompt.contains("Walnut 12!") && !prompt.contains("Walnut 0!"),
        "{prompt}"
    );
    assert!(service.calls_to(CHAT).iter().all(|call| !call.prompt().contains("before it came")));

    venue.run(&["delete", "--from", "Guest"]).await.ok();
    assert!(memory(&venue).await.contains("has met nobody"));
    venue.run(&["prompt", "Ao"]).await.fails_with("No prompt");
    assert!(!ask(&venue, &service, "And now?").await.prompt().to_lowercase().contains("walnut"));
    venue.run(&["memory", "Ao", "--erase"]).await.ok();
    assert_eq!(ask(&venue, &service, "Who am I?").await.json()["messages"].as_array().unwrap().len(), 2);
    venue.stop().await;
    assert!(files_with(venue.path(), "spoke of walnuts").is_empty());
}

#[tokio::test]
async fn a_ghost_remembers_only_what_was_said_while_it_was_in_and_only_what_its_grant_shows() {
    let service = parrot().await;
    let venue = Venue::configured(&config(&service, ""), CHARTER).await;
    venue.add_ghost("Ao", &[]).await;
    ask(&venue, &service, "First stay").await;
    venue.operate(json!({"command": "createConversation", "charter": CHARTER.replace("lobby", "tea")})).await;
    let move_to = async |conversation: &str, place: &str| {
        venue
            .operate(json!({"command": "inviteAgent", "conversation": conversation, "agent": "ao", "only": true}))
            .await;
        venue.becomes(&format!("/conversations/{place}/participant/name"), "Ao").await;
    };
    move_to("tea", "1/agents/0").await;
    let _other = venue.robot("other").await;
    venue.says("While it was away").await;
    venue.records("otherの1番目のせりふ").await;
    move_to("lobby", "0/agents/1").await;
    let prompt = ask(&venue, &service, "Ao, second stay").await.prompt();
    assert!(prompt.contains("First stay") && !prompt.contains("was away"), "{prompt}");
    venue
        .operate(
            json!({"command": "control", "action": "grant", "agent": "ao", "grant": {"transcriptVisibility": "none"}}),
        )
        .await;
    venue.operate(json!({"command": "askAs", "key": "k", "text": "Just for you", "to": "ao"})).await;
    assert!(!service.is_asked("Just for you").await.prompt().contains("First stay"));
}

#[tokio::test]
async fn a_ghost_calls_the_tools_of_mcp_servers_under_grants_and_approvals() {
    let service = Service::start(async |call: Call| {
        let request = call.json();
        let last = request["messages"].as_array().unwrap().last().unwrap().clone();
        match ["stock", "order", "wipe"].into_iter().find(|tool| call.cue().contains(&format!("use {tool}"))) {
            _ if last["role"] == "tool" => writes(last["content"].as_str().unwrap()),
            Some(_) if request["tools"].is_null() => writes("I have no tools."),
            Some(tool) => deltas([
                json!({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": tool, "arguments": "{\"item\":"}}]}),
                json!({"tool_calls": [{"index": 0, "function": {"arguments": "\"kit\"}"}}]}),
            ]),
            None => writes("I see."),
        }
    })
    .await;
    let port = free_port().unwrap().to_string();
    let shop = Process::start_other(&Python::interpreter(), &[&Python::script("mcp_shop.py"), &port], &[]);
    shop.prints("Uvicorn running").await;
    let servers = format!(
        "[[mcp]]\nname = 'piped'\ncommand = {}\ntools = ['stock']\n[[mcp]]\nname = 'web'\nurl = 'http://127.0.0.1:{port}/mcp'\ntools = ['order']",
        json!([Python::interpreter(), Python::script("mcp_shop.py")])
    );
    let venue = Venue::configured(&config(&service, &servers), &format!("{CHARTER}\napprovals: [order]")).await;
    venue.add_ghost("Ao", &[]).await;
    venue.says("use stock").await;
    venue.records("I have no tools.").await;
    venue
        .operate(
            json!({"command": "control", "action": "grant", "agent": "ao", "grant": {"canUseOwnBusinessTools": true}}),
        )
        .await;
    let mut count = 0;
    let offered = eventually("both servers to be ready", async || {
        count += 1;
        let tools = ask(&venue, &service, &format!("Ready {count}?")).await.json()["tools"].clone();
        (tools.as_array()?.len() == 2).then_some(tools)
    });
    assert_eq!(offered.await[0]["function"]["parameters"]["required"], json!(["item"]));

    venue.says("use stock").await;
    venue.records("There are 7 of kit.").await;
    let trace = venue.run(&["trace", "R-001"]).await.ok();
    assert!(trace.contains("completed") && trace.contains("There are 7 of kit."), "{trace}");
    venue.says("use wipe").await;
    venue.records("There is no such tool, or the arguments are not a JSON object.").await;
    venue.says("use order").await;
    until("the call to wait", async || {
        venue.lines().await.iter().any(|line| line.contains("waits for a person's approval"))
    })
    .await;
    assert!(!shop.output().contains("ordered"));
    venue.run(&["requests", "approve", "R-002"]).await.ok();
    until("the order", async || venue.run(&["trace", "R-002"]).await.ok().contains("completed")).await;
    assert!(shop.output().contains("ordered kit"));
    assert!(ask(&venue, &service, "Is it done?").await.prompt().contains("order is completed: One kit is on its way."));
}
