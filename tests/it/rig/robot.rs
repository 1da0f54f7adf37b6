//! A device that behaves by itself, as the protocol's page tells firmware to, and keeps its own record.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::{Device, hello, until};

#[derive(Clone, Copy)]
pub(crate) struct Habits {
    pub(crate) thinks_ms: u64,
    pub(crate) speaks_ms: u64,
    pub(crate) speaks_as_it_answers: bool,
}

pub(crate) struct Robot {
    setup: (String, String, Habits),
    frames: Frames,
    power: Option<AbortOnDropHandle<()>>,
}

type Frames = Arc<Mutex<Vec<(Instant, Value)>>>;

impl Habits {
    #[allow(dead_code, reason = "for the benchmarks")]
    pub(crate) const SPEAKING_PACE: Self = Self { thinks_ms: 1500, speaks_ms: 2500, speaks_as_it_answers: false };
    pub(crate) const BRISK: Self = Self { thinks_ms: 20, speaks_ms: 60, speaks_as_it_answers: false };
    /// No faster than a homeserver takes lines. A backlog would only cost the other tests their processor.
    pub(crate) const STEADY: Self = Self { speaks_ms: 500, ..Self::BRISK };
}

impl Robot {
    pub(crate) fn start(url: &str, id: &str, habits: Habits) -> Self {
        let mut robot = Self { setup: (url.to_owned(), id.to_owned(), habits), frames: Arc::default(), power: None };
        robot.switch_on();
        robot
    }

    /// Its record, which notes this as a frame of the type `off`, is all that it keeps.
    #[allow(dead_code, reason = "the fault run uses it")]
    pub(crate) fn switch_off(&mut self) {
        self.power = None;
        self.frames.lock().unwrap().push((Instant::now(), json!({"type": "off"})));
    }

    pub(crate) fn switch_on(&mut self) {
        let (url, id, habits) = self.setup.clone();
        let turns = self.frames("turn").len();
        self.power = Some(AbortOnDropHandle::new(tokio::spawn(behave(url, id, habits, turns, self.frames.clone()))));
    }

    #[allow(dead_code, reason = "the fault run uses it")]
    pub(crate) fn all_frames(&self) -> Vec<(Instant, Value)> {
        self.frames.lock().unwrap().clone()
    }

    #[allow(dead_code, reason = "the fault run uses it")]
    pub(crate) fn frames_since(&self, since: Instant) -> Vec<Value> {
        self.frames.lock().unwrap().iter().rev().take_while(|(at, _)| *at >= since).map(|(_, it)| it.clone()).collect()
    }

    /// Empties its record, and returns how many frames of this type that had.
    #[allow(dead_code, reason = "for the benchmarks")]
    pub(crate) fn forget_frames(&self, kind: &str) -> usize {
        self.frames.lock().unwrap().drain(..).filter(|(_, frame)| frame["type"] == kind).count()
    }

    pub(crate) fn timed_frames(&self, kind: &str) -> Vec<(Instant, Value)> {
        self.frames.lock().unwrap().iter().filter(|(_, frame)| frame["type"] == kind).cloned().collect()
    }

    pub(crate) fn frames(&self, kind: &str) -> Vec<Value> {
        self.timed_frames(kind).into_iter().map(|(_, frame)| frame).collect()
    }

    /// What it has been asked to say aloud.
    pub(crate) fn played(&self) -> Vec<String> {
        self.frames("play").iter().map(|play| play["text"].as_str().unwrap().to_owned()).collect()
    }

    /// The lines of `speaker` that it has been told of.
    pub(crate) fn heard_from(&self, speaker: &str) -> Vec<Value> {
        let events = self.frames("event").into_iter().map(|frame| frame["event"].clone());
        events.filter(|event| event["sender"]["name"] == speaker && event["act"] == "inform").collect()
    }

    /// Waits for `count` more lines from `speaker` that are not history.
    pub(crate) async fn hears(&self, speaker: &str, count: usize) {
        let fresh = || self.heard_from(speaker).iter().filter(|line| line["history"] != true).count();
        let wanted = fresh() + count;
        until(&format!("{count} lines of {speaker}"), async || fresh() >= wanted).await;
    }
}

async fn behave(url: String, id: String, habits: Habits, mut said: usize, frames: Frames) {
    let mut greeting = hello(&id);
    greeting["sessionNonce"] = rand::random::<u32>().to_string().into();
    greeting["card"]["capabilities"] =
        json!({"ghost": true, "shell": true, "speaksAsItAnswers": habits.speaks_as_it_answers});
    let after = |millis| Instant::now() + Duration::from_millis(millis);
    let mut unanswered = BTreeMap::<String, Value>::new();
    let mut thinking = None::<(Instant, Value)>;
    let mut speaking = None::<(Instant, Value)>;
    loop {
        let Some(mut device) = Device::try_connect(&url).await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        device.send(&greeting).await;
        loop {
            let due =
                |slot: &Option<(Instant, Value)>| sleep_until(slot.as_ref().map_or(after(3_600_000), |(at, _)| *at));
            let frame = tokio::select! {
                frame = device.receive() => frame,
                () = due(&thinking) => {
                    let (_, turn) = thinking.take().unwrap();
                    said += 1;
                    let asked = Some(&turn["replyTo"]).filter(|line| line["sender"]["kind"] == "person");
                    let draft = json!({"type": "event", "event": {"conversationId": turn["conversationId"],
                        "eventId": format!("n-{said}"), "decisionId": turn["decision"]["decisionId"],
                        "content": format!("{id}の{said}番目のせりふ"),
                        "targets": Vec::from_iter(asked.map(|line| &line["sender"]))}});
                    device.send(&draft).await;
                    unanswered.insert(format!("n-{said}"), draft);
                    continue;
                }
                () = due(&speaking) => {
                    device.send(&json!({"type": "played", "playId": speaking.take().unwrap().1["playId"]})).await;
                    continue;
                }
            };
            let Some(frame) = frame else { break };
            frames.lock().unwrap().push((Instant::now(), frame.clone()));
            frame["eventId"].as_str().and_then(|id| unanswered.remove(id));
            match frame["type"].as_str().unwrap() {
                "invite" => device.send(&json!({"type": "join", "conversationId": frame["conversationId"]})).await,
                "welcome" => {
                    for draft in unanswered.values() {
                        device.send(draft).await;
                    }
                }
                "turn" => thinking = Some((after(habits.thinks_ms), frame)),
                "play" => speaking = Some((after(habits.speaks_ms), frame)),
                "cancel" => drop(thinking.take_if(|(_, turn)| turn["decision"]["decisionId"] == frame["decisionId"])),
                _ => {}
            }
        }
    }
}
