use serde_json::{Value, json};

use crate::Companion;

/// A page with no sockets. It stores what it is told to.
#[derive(Default)]
struct Page {
    companion: Companion,
    now: u64,
    kept: Value,
    records: Vec<Value>,
}

impl Page {
    fn load(&mut self) {
        self.companion = Companion::default();
        let time = json!({"now": self.now, "unixMs": self.now});
        self.call(json!({"open": {"time": time, "id": "phone-1", "language": "en", "hostMark": 1,
            "bootMark": self.records.len(), "kept": self.kept, "records": self.records}}));
    }

    fn call(&mut self, call: Value) -> Value {
        let outcome: Value = serde_json::from_str(&self.companion.answer(call.to_string().as_bytes())).unwrap();
        self.records.extend(outcome["records"].as_array().unwrap_or_else(|| panic!("{outcome}")).clone());
        if !outcome["kept"].is_null() {
            self.kept = outcome["kept"].clone();
        }
        outcome
    }

    fn step(&mut self, happening: Value) -> Value {
        self.call(json!({"step": {"time": {"now": self.now, "unixMs": self.now}, "happening": happening}}))
    }

    fn receive(&mut self, link: u32, frame: &Value) -> Value {
        self.step(json!({"received": {"link": link, "text": frame.to_string()}}))
    }

    fn greet(&mut self, link: u32, name: &str) -> Value {
        self.step(json!({"opened": {"link": link}}));
        let card = json!({"agentId": name, "displayName": name});
        self.receive(link, &json!({"type": "hello", "protocolVersion": "1.0", "secret": "hunter2", "card": card}))
    }
}

fn frames(outcome: &Value) -> Vec<Value> {
    let texts = outcome["frames"].as_array().unwrap().iter().map(|frame| frame["text"].as_str().unwrap());
    texts.map(|text| serde_json::from_str(text).unwrap()).collect()
}

#[test]
fn an_event_that_comes_again_after_a_reload_is_acknowledged_and_not_doubled() {
    let mut page = Page::default();
    page.load();
    assert_eq!(frames(&page.greet(1, "ao"))[1]["hostHint"]["hostRuntime"], "companion");
    page.receive(1, &json!({"type": "join", "conversationId": "phone-1"}));
    let nod = |content| json!({"type": "event", "event": {"conversationId": "phone-1", "eventId": "a", "act": "reaction", "content": content}});
    assert_eq!(frames(&page.receive(1, &nod("nod")))[0]["type"], "ack");

    page.load();
    assert_eq!(frames(&page.greet(2, "ao"))[1]["type"], "joined");
    assert_eq!(frames(&page.receive(2, &nod("nod")))[0]["type"], "ack");
    assert_eq!(frames(&page.receive(2, &nod("look")))[0]["code"], "eventIdReused");
    assert_eq!(page.records.iter().filter(|record| record["event"]["eventId"] == "a").count(), 1);
    assert!(!json!([page.records, page.kept]).to_string().contains("hunter2"));
}

#[test]
fn a_twin_a_robot_that_wants_a_code_and_a_flood_are_hung_up_on() {
    let mut page = Page::default();
    page.load();
    page.greet(1, "ao");
    assert_eq!(page.greet(2, "ao")["hangUps"], json!([{"link": 2, "why": "sameId"}]));
    page.step(json!({"opened": {"link": 3}}));
    assert_eq!(page.receive(3, &json!({"type": "challenge", "nonce": "00"}))["hangUps"][0]["why"], "needsCode");
    let flood = Vec::from_iter((0..200).map(|_| page.receive(1, &json!({"type": "ping"}))));
    assert_eq!(flood[199]["hangUps"][0]["why"], "flood");
}

#[test]
fn robots_that_are_shaken_together_get_each_other_s_cards() {
    let mut page = Page::default();
    page.load();
    for (link, name) in [(1, "ao"), (2, "midori")] {
        page.greet(link, name);
        page.receive(link, &json!({"type": "shake"}));
    }
    page.now = 4000;
    let met = frames(&page.step(json!("tick"))).into_iter().filter(|frame| frame["type"] == "met");
    assert_eq!(Vec::from_iter(met.map(|frame| frame["partners"][0]["agentId"].clone())), ["midori", "ao"]);
}
