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

    async fn steer(&mut self, conversation: &str, action: &str) {
        let control = serde_json::from_value(json!({ "action": action })).unwrap();
        self.engine.steer(conversation.parse().ok(), control, None).unwrap();
        self.engine.take([].into_iter()).await.unwrap();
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
async fn the_robots_of_an_ended_talk_stay_quiet_in_it_until_a_new_one_is_made() {
    let mut bench = Bench::hosting(&["first", "second"]);
    let mut left_over = bench.joined("a", "first").await;
    let mut busy = bench.joined("b", "second").await;
    for action in ["end", "reopen", "end"] {
        bench.steer("first", action).await;
    }
    assert!(!left_over.types().contains(&"invite".into()));
    bench.command(json!({"command": "createConversation", "charter": r#"{"band": "third"}"#})).await;
    assert_eq!(left_over.next("invite")["conversationId"], "third");
    assert!(!busy.types().contains(&"invite".into()));
    assert_eq!(bench.engine.status().unwrap().conversations[0].talk.agents, []);
}

#[tokio::test]
async fn invitations_to_any_seat_name_different_ones_and_a_robot_moves_only_as_it_joins() {
    let mut bench = Bench::hosting(&["lobby"]);
    let charter = json!({"band": "game", "members": [{"name": "x"}, {"name": "y"}]}).to_string();
    let mut robots = [bench.joined("a", "lobby").await, bench.joined("b", "lobby").await];
    bench.joined("c", "lobby").await;
    bench.command(json!({"command": "createConversation", "charter": charter})).await;
    let invite = |agent: &str| json!({"command": "inviteAgent", "conversation": "game", "agent": agent, "only": true});
    for (agent, is_taken) in [("a", true), ("b", true), ("c", false)] {
        assert_eq!(bench.command(invite(agent)).await.try_recv().unwrap().is_ok(), is_taken);
    }
    assert_eq!(robots.each_mut().map(|robot| robot.next("invite")["seat"].take()), ["x", "y"]);
    bench.send(&robots[0], json!({"type": "join", "conversationId": "game"})).await;
    let status = bench.engine.status().unwrap();
    assert_eq!(Vec::from_iter(status.conversations.iter().map(|it| it.talk.agents.len())), [2, 1]);
}

#[tokio::test]
async fn two_conversations_take_turns_to_sound_unless_the_owner_has_said_otherwise() {
    for one_voice in [None, Some(false)] {
        let mut bench = Bench::hosting(&["first", "second"]);
        bench.engine.fit(crate::Fittings { one_voice, ..Default::default() });
        let mut first = bench.joined("a", "first").await;
        let mut second = bench.joined("b", "second").await;
        for band in ["first", "second"] {
            let say = serde_json::from_value(json!({"action": "say", "text": "Hello"})).unwrap();
            bench.engine.steer(band.parse().ok(), say, None).unwrap();
        }
        bench.engine.take([].into_iter()).await.unwrap();
        assert_eq!(second.types().contains(&"play".into()), one_voice.is_some());
        let play = first.next("play");
        bench.send(&first, json!({"type": "played", "playId": play["playId"]})).await;
        bench.engine.take([].into_iter()).await.unwrap();
        assert_eq!(second.types().contains(&"play".into()), one_voice.is_none());
    }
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
