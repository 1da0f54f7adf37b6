//! The engine's decisions, with no socket: messages go in, and frames are read from the devices' queues.

use serde_json::{Value, json};
use stackchan_protocol::{DeviceFrame, Language};
use tempfile::TempDir;
use tokio::sync::oneshot;

use super::{
    Caller, Engine, Message,
    testing::{data, hello, waiting_in},
};
use crate::{
    Config, Pages, Standing,
    api::{Asker, Request},
    connection::ConnectionId,
    denial::Denial,
    outlet::{self, Drain},
};

struct Bench {
    engine: Engine,
    _folder: TempDir,
}

struct Device {
    connection: ConnectionId,
    drain: Drain,
}

impl Bench {
    fn hosting(bands: &[&str]) -> Self {
        let (folder, data) = data();
        let config = Config {
            store: folder.path().into(),
            listen: ([127, 0, 0, 1], 0).into(),
            venue: "tokyo".parse().unwrap(),
            join_code: Some("sesame".into()),
            charters: bands.iter().map(|band| stackchan_protocol::Charter::open(band.parse().unwrap())).collect(),
            follow: Vec::new(),
            mdns: false,
            other_services: Vec::new(),
            offer: Default::default(),
            pages: Pages {
                speak: None,
                read_charter: |text| serde_json::from_str(text).map_err(|why| why.to_string()),
                example_charters: Vec::new(),
            },
            link: None,
            permissions: Default::default(),
            retention: None,
            idle_exit: None,
        };
        Self { engine: Engine::open(data, &config).unwrap().0, _folder: folder }
    }

    async fn take(&mut self, message: Message) {
        self.engine.take([message].into_iter()).await.unwrap();
    }

    async fn greet(&mut self, name: &str, code: &str, language: Language) -> Device {
        let (outlet, drain) = outlet::channel("localhost", language);
        let connection = ConnectionId::next();
        let mut hello = hello(name);
        hello.join_code = Some(code.into());
        self.take(Message::Hello(Box::new(Caller {
            connection,
            standing: Standing::Device([192, 0, 2, 1].into()),
            outlet,
            hello,
        })))
        .await;
        Device { connection, drain }
    }

    async fn send(&mut self, device: &Device, frame: Value) {
        self.take(Message::Frame(device.connection, DeviceFrame::parse(&frame.to_string()).unwrap())).await;
    }

    async fn joined(&mut self, name: &str, band: &str) -> Device {
        let mut device = self.greet(name, "sesame", Language::En).await;
        self.send(&device, json!({"type": "join", "conversationId": band})).await;
        assert!(device.types().contains(&"joined".into()));
        device
    }

    async fn command(&mut self, command: Value) -> oneshot::Receiver<Result<(), Denial>> {
        let (outcome, answer) = oneshot::channel();
        self.take(Message::Command(
            Request { asker: Asker::Operator, body: serde_json::from_value(command).unwrap() },
            outcome,
        ))
        .await;
        answer
    }
}

impl Device {
    fn types(&mut self) -> Vec<String> {
        waiting_in(&mut self.drain).iter().map(|frame| frame["type"].as_str().unwrap().to_owned()).collect()
    }

    fn next(&mut self, kind: &str) -> Value {
        waiting_in(&mut self.drain).into_iter().find(|frame| frame["type"] == kind).unwrap()
    }
}

#[tokio::test]
async fn a_device_with_no_code_waits_until_it_is_approved_and_a_revoked_one_waits_again() {
    let mut bench = Bench::hosting(&["lobby"]);
    let mut device = bench.greet("a", "", Language::En).await;
    assert_eq!(device.types(), ["pending"]);
    bench.command(json!({"command": "approve", "agent": "a"})).await;
    assert_eq!(device.types(), ["welcome", "invite"]);
    bench.command(json!({"command": "revoke", "agent": "a"})).await;
    assert_eq!(device.next("error")["code"], "revoked");
    assert_eq!(bench.greet("a", "sesame", Language::En).await.types(), ["pending"]);
}

#[tokio::test]
async fn a_refusal_keeps_its_code_and_comes_in_the_reader_s_language() {
    let mut bench = Bench::hosting(&["lobby"]);
    for (language, words) in [(Language::En, "is not this venue's"), (Language::Ja, "この会場のものではありません")]
    {
        let error = bench.greet("a", "a guess", language).await.next("error");
        assert!(error["code"] == "wrongJoinCode" && error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[tokio::test]
async fn when_a_talk_ends_its_robots_and_no_others_are_asked_into_the_next() {
    let mut bench = Bench::hosting(&["first", "second"]);
    let mut freed = bench.joined("a", "first").await;
    let mut busy = bench.joined("b", "second").await;
    bench.command(json!({"command": "control", "conversation": "first", "action": "end"})).await;
    assert_eq!(freed.next("invite")["conversationId"], "second");
    assert!(!busy.types().contains(&"invite".into()));
}

#[tokio::test]
async fn a_trial_is_answered_only_when_the_robot_has_spoken_and_one_runs_at_a_time() {
    let mut bench = Bench::hosting(&["lobby"]);
    let mut device = bench.joined("a", "lobby").await;
    let test = json!({"command": "testRobot", "agent": "a"});
    let mut first = bench.command(test.clone()).await;
    assert!(bench.command(test).await.try_recv().unwrap().is_err() && first.try_recv().is_err());
    let play = device.next("play");
    bench.send(&device, json!({"type": "played", "playId": play["playId"]})).await;
    assert!(first.try_recv().unwrap().is_ok());
}

#[tokio::test]
async fn a_visitor_needs_the_pass_and_follows_the_stage() {
    let mut bench = Bench::hosting(&["first", "second"]);
    assert_eq!(bench.greet("visitor-1", "sesame", Language::En).await.next("error")["code"], "wrongJoinCode");
    let pass = bench.engine.venue.stage.pass().unwrap().to_owned();
    let mut phone = bench.greet("visitor-1", &pass, Language::En).await;
    assert_eq!(phone.next("invite")["conversationId"], "first");
    bench.send(&phone, json!({"type": "join", "conversationId": "second"})).await;
    assert_eq!(phone.next("error")["code"], "notGranted");
    bench.command(json!({"command": "setStage", "conversation": "second"})).await;
    assert_eq!(phone.next("invite")["conversationId"], "second");
}
