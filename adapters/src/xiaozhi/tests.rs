//! A strict stand-in for the firmware, in simulated time. It loses sound wherever the real one would.

use std::{
    collections::VecDeque,
    net::Ipv4Addr,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::extract::ws::Message;
use serde_json::{Value, json};
use stackchan_protocol::{DeviceFrame, GatewayFrame, Language, Played};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

use super::{
    identity::Identity,
    session,
    speech::PACKET,
    venue::{Outfit, Venue},
};
use crate::{
    channel::Channel,
    voices::{Engine, Voice, Voices},
};

const QUEUE: usize = 20;
/// From `tts start` until its other task has cleared the decoder.
const STATE_CHANGE: Duration = Duration::from_millis(60);
const TICK: Duration = Duration::from_millis(5);
/// stackchan-mcp's radio wakes only so often, until it is told not to save power.
const NAP: Duration = Duration::from_millis(800);
const POWER_SAVE: &str = "self.wifi.set_power_save";
const SYNTHESIS: Duration = Duration::from_millis(900);
const FORBIDDEN: [&str; 3] = ["self.camera.take_photo", "self.upgrade_firmware", "self.reboot"];

struct Bench {
    is_mcp_fork: bool,
    to_server: mpsc::Sender<Message>,
    from_server: mpsc::Receiver<Message>,
    to_adapter: mpsc::Sender<GatewayFrame>,
    from_adapter: mpsc::Receiver<DeviceFrame>,
    /// Nothing gets through to the robot until then.
    stalled_until: Instant,
    saves_power: bool,
    obeys_power_save: bool,
    speaking_from: Option<Instant>,
    is_draining: bool,
    /// When each packet in the queue will have been played.
    queue: VecDeque<Instant>,
    last_message_at: Instant,
    /// When each packet began to sound.
    sounded: Vec<Instant>,
    lost: usize,
    messages: Vec<Value>,
    frames: Vec<(Instant, DeviceFrame)>,
}

impl Bench {
    async fn new(is_mcp_fork: bool, synthesis: Duration) -> Self {
        let (to_server, from_robot) = mpsc::channel(64);
        let (to_robot, from_server) = mpsc::channel(session::QUEUE);
        let (to_gateway, from_adapter) = mpsc::channel(64);
        let (to_adapter, from_gateway) = mpsc::channel(64);
        let channel = Mutex::new(Some(Channel { to_gateway, from_gateway }));
        let voice =
            Voice::new("tone".into(), Engine::Tone { per_char: PACKET * 10, takes: synthesis }, None, Vec::new());
        let venue = Venue {
            voices: Arc::new(Voices::only(vec![voice])),
            transcriber: None,
            language: Language::Ja,
            port: 0,
            connect: Box::new(move |_| channel.lock().unwrap().take().unwrap()),
            outfit_of: Box::new(|_| Outfit::default()),
        };
        let robot = Identity { agent: "m5".parse().unwrap(), number: 1, client_id: "uuid".into() };
        tokio::spawn(session::run(
            Arc::new(venue.into()),
            robot,
            (Ipv4Addr::LOCALHOST.into(), None),
            to_robot,
            from_robot,
        ));
        let mut bench = Self {
            is_mcp_fork,
            to_server,
            from_server,
            to_adapter,
            from_adapter,
            stalled_until: Instant::now(),
            saves_power: is_mcp_fork,
            obeys_power_save: true,
            speaking_from: None,
            is_draining: false,
            queue: VecDeque::new(),
            last_message_at: Instant::now(),
            sounded: Vec::new(),
            lost: 0,
            messages: Vec::new(),
            frames: Vec::new(),
        };
        bench.says(json!({"type": "hello", "version": 1, "features": {"mcp": true}, "transport": "websocket"}));
        bench.run_until(|bench| !bench.frames.is_empty()).await;
        bench
    }

    fn says(&self, message: Value) {
        self.to_server.try_send(Message::text(message.to_string())).unwrap();
    }

    fn gateway_sends(&self, kind: &str, mut frame: Value) {
        frame["type"] = kind.into();
        frame["conversationId"] = "lobby".into();
        let own = json!({"id": "m5", "name": "m5", "kind": "agent"});
        frame["speaker"] = own.clone();
        frame["toward"] = own;
        self.to_adapter.try_send(serde_json::from_value(frame).unwrap()).unwrap();
    }

    /// Each character is ten packets.
    fn play(&self, text: &str) {
        self.gateway_sends("play", json!({"playId": "p", "text": text, "emotion": "doubt"}));
    }

    async fn played(&mut self) -> (Instant, Played) {
        self.frames.clear();
        self.run_until(|bench| !bench.frames.is_empty()).await;
        let (at, DeviceFrame::Played(played)) = self.frames.remove(0) else { panic!("another frame came") };
        (at, played)
    }

    async fn run(&mut self, time: Duration) {
        let end = Instant::now() + time;
        self.run_until(|_| Instant::now() >= end).await;
    }

    async fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            sleep(TICK).await;
            let now = Instant::now();
            assert!(now - began < Duration::from_secs(600), "it never happened");
            assert!(now - self.last_message_at < Duration::from_secs(120), "the robot takes the channel for closed");
            self.queue.retain(|over_at| *over_at > now);
            while let Some(message) = (now >= self.stalled_until).then(|| self.from_server.try_recv().ok()).flatten() {
                self.take(message, now);
            }
            if self.saves_power && now >= self.stalled_until {
                self.stalled_until = now + NAP;
            }
            if self.is_draining && self.queue.is_empty() {
                self.is_draining = false;
                self.listen();
            }
            self.frames.extend(std::iter::from_fn(|| self.from_adapter.try_recv().ok()).map(|frame| (now, frame)));
        }
    }

    fn listen(&self) {
        if !self.is_mcp_fork {
            self.says(json!({"type": "listen", "state": "start", "mode": "auto"}));
        }
    }

    fn take(&mut self, message: Message, now: Instant) {
        match message {
            Message::Ping(mark) => return self.to_server.try_send(Message::Pong(mark)).unwrap(),
            Message::Binary(_) if self.speaking_from.is_none_or(|from| now < from) || self.queue.len() >= QUEUE => {
                self.lost += 1
            }
            Message::Binary(_) => {
                self.sounded.push(self.queue.back().copied().unwrap_or(now));
                self.queue.push_back(self.sounded[self.sounded.len() - 1] + PACKET);
            }
            message => self.take_json(serde_json::from_str(message.to_text().unwrap()).unwrap(), now),
        }
        self.last_message_at = now;
    }

    fn take_json(&mut self, message: Value, now: Instant) {
        assert!(message["session_id"].as_str().is_some_and(|id| !id.is_empty()), "{message}");
        match message["type"].as_str().unwrap() {
            "hello" => self.listen(),
            "tts" => match message["state"].as_str().expect("a tts with no state crashes the firmware") {
                "start" => {
                    self.lost += self.queue.drain(..).count();
                    self.speaking_from = Some(now + STATE_CHANGE);
                    self.is_draining = false;
                }
                "stop" => self.is_draining = self.speaking_from.take().is_some(),
                _ => {}
            },
            "mcp" if message["payload"]["method"] == "tools/list" => {
                let first_page = FORBIDDEN.into_iter().chain(self.is_mcp_fork.then_some(POWER_SAVE));
                let last_page = ["self.robot.set_head_angles"]
                    .into_iter()
                    .chain(self.is_mcp_fork.then_some("self.display.set_avatar"));
                let tools = |names: Vec<&str>| names.into_iter().map(|name| json!({"name": name})).collect::<Value>();
                let result = match message["payload"]["params"]["cursor"].as_str().unwrap() {
                    "" => json!({"tools": tools(first_page.collect()), "nextCursor": "more"}),
                    _ => json!({"tools": tools(last_page.collect())}),
                };
                let id = message["payload"]["id"].as_u64().expect("ids must be numbers");
                self.says(json!({"type": "mcp", "payload": {"jsonrpc": "2.0", "id": id, "result": result}}));
            }
            "mcp" if message["payload"]["params"]["name"] == POWER_SAVE => {
                assert!(self.is_mcp_fork && message["payload"]["params"]["arguments"] == json!({"mode": "none"}));
                self.saves_power &= !self.obeys_power_save;
            }
            "mcp" => assert!(FORBIDDEN.iter().all(|tool| message["payload"]["params"]["name"] != *tool)),
            other => assert_eq!(other, "llm"),
        }
        self.messages.push(message);
    }

    fn calls_of(&self, tool: &str) -> Vec<&Value> {
        let calls = self.messages.iter().map(|message| &message["payload"]["params"]);
        calls.filter(|call| call["name"] == tool).map(|call| &call["arguments"]).collect()
    }

    fn sound_ends(&self) -> Instant {
        self.sounded[self.sounded.len() - 1] + PACKET
    }

    fn breaks_in_the_sound(&self) -> usize {
        self.sounded.windows(2).filter(|pair| pair[1] - pair[0] > PACKET).count()
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_line_is_heard_whole_and_unbroken_and_is_over_only_when_it_has_ended() {
    for is_mcp_fork in [false, true] {
        let mut bench = Bench::new(is_mcp_fork, SYNTHESIS).await;
        bench.play("八秒ほどのせりふを言う。");
        let (played_at, played) = bench.played().await;
        assert_eq!((bench.sounded.len(), bench.lost, bench.breaks_in_the_sound(), played.error), (120, 0, 0, None));
        assert!((bench.sound_ends()..bench.sound_ends() + PACKET * 2).contains(&played_at));
        let captions: Vec<_> =
            bench.messages.iter().filter(|it| it["state"] == "sentence_start").map(|it| &it["text"]).collect();
        assert_eq!(captions.first().unwrap().as_str(), Some("八秒ほどのせりふを言う。"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_radio_that_naps_loses_no_start_of_a_line_wherever_in_its_nap_that_falls() {
    let mut bench = Bench::new(true, Duration::ZERO).await;
    bench.saves_power = true;
    bench.obeys_power_save = false;
    for (line, offset_ms) in (0..800).step_by(50).enumerate() {
        bench.run(NAP + Duration::from_millis(offset_ms)).await;
        bench.play("次の話");
        bench.played().await;
        assert_eq!((bench.sounded.len(), bench.lost), (30 * (line + 1), 0), "{offset_ms} ms into the nap");
    }
}

#[tokio::test(start_paused = true)]
async fn power_saving_is_turned_off_at_once_and_again_if_the_firmware_goes_back_to_it() {
    let mut bench = Bench::new(true, SYNTHESIS).await;
    assert!(!bench.saves_power);
    bench.saves_power = true;
    bench.run(Duration::from_secs(12)).await;
    assert!(!bench.saves_power);
}

#[tokio::test(start_paused = true)]
async fn a_stall_of_the_network_loses_no_sound() {
    for (is_mcp_fork, stall_ms) in [(false, 250), (false, 3000), (true, 3000)] {
        let mut bench = Bench::new(is_mcp_fork, SYNTHESIS).await;
        bench.play("八秒ほどのせりふを言う。");
        bench.run_until(|bench| bench.sounded.len() >= 30).await;
        bench.stalled_until = Instant::now() + Duration::from_millis(stall_ms);
        let (played_at, _) = bench.played().await;
        assert_eq!(
            (bench.sounded.len(), bench.lost, bench.breaks_in_the_sound()),
            (120, 0, usize::from(stall_ms > 300))
        );
        assert!(played_at >= bench.sound_ends());
    }
}

#[tokio::test(start_paused = true)]
async fn a_prepared_line_begins_without_waiting_for_the_voice_and_nothing_of_it_shows_before() {
    let mut bench = Bench::new(false, SYNTHESIS).await;
    bench.gateway_sends("prepare", json!({"prepareId": "a", "text": "下書き", "emotion": "happy"}));
    bench.run_until(|bench| matches!(bench.frames.last(), Some((_, DeviceFrame::Prepared { .. })))).await;
    assert!(bench.messages.iter().all(|message| message["type"] != "tts"));
    for (text, wait) in [("下書き", Duration::ZERO), ("別の話", SYNTHESIS)] {
        let asked_at = Instant::now();
        let first = bench.sounded.len();
        bench.play(text);
        bench.played().await;
        assert!((wait..wait + PACKET * 2).contains(&(bench.sounded[first] - asked_at)), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_voice_that_hangs_costs_one_line_which_is_shown_instead() {
    let mut bench = Bench::new(false, Duration::from_secs(3600)).await;
    bench.play("読めない");
    assert!(bench.played().await.1.error.unwrap().contains("the voice tone failed: it took more than"));
    assert!(bench.sounded.is_empty() && bench.messages.iter().any(|message| message["text"] == "読めない"));
}

#[tokio::test(start_paused = true)]
async fn a_tap_or_a_cancel_ends_the_line_and_the_next_is_whole() {
    for is_a_tap in [true, false] {
        let mut bench = Bench::new(false, SYNTHESIS).await;
        bench.play("八秒ほどのせりふを言う。");
        bench.run_until(|bench| bench.sounded.len() >= 30).await;
        let cut_at = Instant::now();
        match is_a_tap {
            true => bench.says(json!({"type": "abort"})),
            false => bench.gateway_sends("cancel", json!({"playId": "p", "reason": "stopped"})),
        }
        bench.played().await;
        bench.run(Duration::from_secs(1)).await;
        assert!(bench.speaking_from.is_none() && bench.sound_ends() - cut_at < Duration::from_millis(500));
        let before = bench.sounded.len();
        bench.play("次の話");
        bench.played().await;
        assert_eq!((bench.sounded.len() - before, bench.lost), (30, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_robot_that_sits_idle_is_kept_and_one_that_has_gone_silent_is_dropped() {
    let mut bench = Bench::new(false, SYNTHESIS).await;
    bench.run(Duration::from_secs(300)).await;
    assert!(!bench.from_adapter.is_closed());
    bench.stalled_until = Instant::now() + Duration::from_secs(3600);
    bench.run(Duration::from_secs(45)).await;
    assert!(bench.from_adapter.is_closed());
}

#[tokio::test(start_paused = true)]
async fn each_firmware_nods_and_makes_faces_in_its_own_terms() {
    for (is_mcp_fork, rest) in [(false, 20), (true, 45)] {
        let mut bench = Bench::new(is_mcp_fork, SYNTHESIS).await;
        bench.gateway_sends("react", json!({"reaction": "nod", "yawDegrees": 40}));
        bench.run(Duration::from_secs(2)).await;
        bench.play("ん");
        bench.played().await;
        let poses = bench.calls_of("self.robot.set_head_angles");
        let poses: Vec<_> =
            poses.iter().map(|it| (it["yaw"].as_i64().unwrap(), it["pitch"].as_i64().unwrap() - rest)).collect();
        assert_eq!(poses, [(40, -12), (40, 0), (40, -12), (40, 0), (0, 0)]);
        let faces = bench
            .messages
            .iter()
            .map(|it| &it["emotion"])
            .chain(bench.calls_of("self.display.set_avatar").into_iter().map(|it| &it["face"]));
        assert_eq!(faces.filter_map(Value::as_str).next(), Some(if is_mcp_fork { "thinking" } else { "doubtful" }));
    }
}

/// Whatever a robot sends in the middle of a line, the line ends and the robot stays connected.
#[test]
fn fuzz_robots_messages() {
    let seeds = [
        json!({"type": "hello", "version": 1, "features": {"mcp": true}}),
        json!({"type": "listen", "state": "start", "mode": "auto"}),
        json!({"type": "listen", "state": "stop"}),
        json!({"type": "abort", "reason": "wake_word_detected"}),
        json!({"type": "mcp", "payload": {"id": 2, "result": {"tools": [{"name": "self.reboot"}], "nextCursor": "a"}}}),
    ];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let mut bench = runtime.block_on(Bench::new(false, Duration::ZERO));
    let mut sent = 0;
    crate::fuzz::with_text(&seeds.map(|seed| seed.to_string()), |text| {
        runtime.block_on(async {
            if sent % 100 == 0 {
                bench.play("ん");
            }
            let bytes = axum::body::Bytes::from(text.to_owned());
            for message in
                [Message::text(text), Message::Pong(bytes.slice(..bytes.len().min(8))), Message::Binary(bytes)]
            {
                bench.to_server.try_send(message).unwrap();
            }
            bench.run(TICK).await;
        });
        sent += 1;
        serde_json::from_str::<Value>(text).is_ok()
    });
    runtime.block_on(async {
        bench.run(Duration::from_secs(5)).await;
        bench.play("ん");
        assert_eq!(bench.played().await.1.error, None);
    });
}
