//! How long a person waits for a factory robot's answer, beside the released version.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use axum::response::IntoResponse;
use serde_json::json;
use tokio::time::{sleep, sleep_until};

use crate::{
    baselines::released_binary,
    figures::{Samples, at_least, at_most, note},
    rig::{
        Call, Device, FactoryRobot, Service, Sound, Venue, binary, eventually, hello, model::writes_at_pace, tone,
        until,
    },
};

const FIRST_TOKEN: Duration = Duration::from_millis(400);
const PER_TOKEN: Duration = Duration::from_micros(33_333);
const SOUND_PER_CHAR: Duration = Duration::from_millis(65);
/// Of a sound's length.
const VOICING: f64 = 0.3;
const PACKET: Duration = Duration::from_millis(60);
const OPENING: &str = "Our kit costs";
/// The price differs each time, so that no line is taken for a repeat.
const ANSWER: [&str; 3] = [
    "Our kit costs 00 dollars, with the tax.",
    "It comes with two servos and a little screen for the face.",
    "You can build it in about an hour, with no soldering.",
];
/// Seconds into a line at which a person speaks.
const CUT_INS: [u64; 5] = [1, 2, 3, 4, 5];

struct Booth {
    venue: Venue,
    robots: Vec<FactoryRobot>,
    microphone: Device,
    _services: [Service; 2],
}

#[derive(Default)]
struct Waits {
    for_any_sound: Samples,
    in_silence: Samples,
    while_talking: Samples,
    after_typing: Samples,
    pauses: Samples,
}

pub(crate) async fn run() {
    let released = released_binary();
    let (now, before, gaps, gaps_before) =
        tokio::join!(waits(binary()), waits(released.clone()), between_lines(binary()), between_lines(released));
    let written = FIRST_TOKEN + PER_TOKEN * (ANSWER[0].len() as u32).div_ceil(4).saturating_sub(1);
    let limit = (written + length_of(ANSWER[0]).mul_f64(VOICING)).as_secs_f64() * 1000.0;
    note("the first sentence written and voiced", limit, " ms");
    at_most("from a spoken question to its answer, beyond that", now.in_silence.median() - limit, 200.0, " ms");
    for (what, now, before) in [
        ("in silence", &now.in_silence, &before.in_silence),
        ("while a robot talks", &now.while_talking, &before.while_talking),
    ] {
        println!("  {what}: median {:.0} ms, and {:.0} ms when released", now.median(), before.median());
        at_least("sooner by", before.median() / now.median(), 2.5, "×");
    }
    println!(
        "  after a typed question, which is read aloud first: {:.0} ms, and {:.0} ms when released",
        now.after_typing.median(),
        before.after_typing.median()
    );
    at_most("to any sound, at most", now.for_any_sound.percentile(100), 800.0, " ms");
    at_most("a pause inside a line, at most", now.pauses.percentile(100), 250.0, " ms");
    at_most("between two robots' lines, median", gaps.median(), 250.0, " ms");
    note("when released", gaps_before.median(), " ms");
}

async fn waits(program: String) -> Waits {
    let mut booth = Booth::open(program, 1, 0).await;
    let mut waits = Waits::default();
    for _ in 0..3 {
        let asked = booth.ask_aloud().await;
        waits.in_silence.0.push(booth.answer_after(asked).await - asked);
        booth.falls_silent().await;
        let sounds = booth.sounds_after(asked);
        waits.for_any_sound.0.push(began(&sounds[0]) - asked);
        waits.pauses.0.extend(sounds.windows(2).filter(|pair| pair[0].caption.len() > 20).map(silence_in));
    }
    let typed = Instant::now();
    booth.venue.operate(json!({"command": "control", "action": "say", "text": "How much is the kit?"})).await;
    let mut answered = booth.answer_after(typed).await;
    waits.after_typing.0.push(answered - typed);
    for seconds in CUT_INS {
        sleep_until((answered + Duration::from_secs(seconds)).into()).await;
        let asked = booth.ask_aloud().await;
        answered = booth.answer_after(asked).await;
        waits.while_talking.0.push(answered - asked);
    }
    waits
}

async fn between_lines(program: String) -> Samples {
    let opened = Instant::now();
    let booth = Booth::open(program, 2, 7).await;
    booth.venue.becomes("/conversations/0/phase", "resting").await;
    booth.falls_silent().await;
    Samples(
        booth
            .sounds_after(opened)
            .windows(2)
            .filter(|pair| pair[1].caption.starts_with(OPENING))
            .map(silence_in)
            .collect(),
    )
}

impl Booth {
    async fn open(program: String, robots: u8, robot_turns: u64) -> Self {
        static ANSWERS: AtomicUsize = AtomicUsize::new(0);
        let model = Service::start(async |_| {
            let price = 10 + ANSWERS.fetch_add(1, Ordering::Relaxed) % 90;
            writes_at_pace(&ANSWER.join(" ").replace("00", &price.to_string()), FIRST_TOKEN, PER_TOKEN)
        })
        .await;
        let voice = Service::start(async |call: Call| {
            let length = length_of(call.json()["input"].as_str().unwrap());
            let done = Instant::now() + length.mul_f64(VOICING);
            let wav = tokio::task::spawn_blocking(move || tone(length)).await.unwrap();
            sleep_until(done.into()).await;
            wav.into_response()
        })
        .await;
        let mut venue = Venue::new();
        venue.program = program;
        venue.write(
            "config.toml",
            &format!(
                "[robots]\nlanguage = 'en'\n[[ghost]]\nname = 'm'\nurl = '{}'\n[[voice]]\nname = 'v'\nopenai = '{}'",
                model.url, voice.url
            ),
        );
        let charter =
            venue.write("band.yml", &format!("band: lobby\nlanguage: en\nlimits: {{robot_turns: {robot_turns}}}"));
        venue.start(&["serve", "--charter", &charter]).await;
        let mut ears = hello("microphone");
        ears["card"]["capabilities"] = json!({"ghost": false});
        let microphone = Device::joined(&venue.url(), &ears).await;
        let mut booth = Self { venue, robots: Vec::new(), microphone, _services: [model, voice] };
        for digit in 1..=robots {
            booth.robots.push(FactoryRobot::approved(&booth.venue, digit, &[]).await);
        }
        // The first visitor does not come in the second that the booth opens.
        sleep(Duration::from_secs(4)).await;
        booth
    }

    async fn ask_aloud(&mut self) -> Instant {
        // Reading answers the gateway's pings, without which it would drop the microphone.
        while tokio::time::timeout(Duration::from_millis(1), self.microphone.receive_anything()).await.is_ok() {}
        let asked = Instant::now();
        self.microphone.send(&json!({"type": "heard", "text": "How much would that be?"})).await;
        asked
    }

    async fn answer_after(&self, asked: Instant) -> Instant {
        let find = || self.sounds_after(asked).iter().find(|sound| sound.caption.starts_with(OPENING)).map(began);
        eventually("the answer", async || find()).await
    }

    async fn falls_silent(&self) {
        until("silence", async || self.venue.status().await["conversations"][0]["sounding"].is_null()).await;
        sleep(Duration::from_millis(500)).await;
    }

    fn sounds_after(&self, time: Instant) -> Vec<Sound> {
        let mut sounds: Vec<_> =
            self.robots.iter().flat_map(FactoryRobot::sounds).filter(|sound| sound.began > Some(time)).collect();
        sounds.sort_by_key(began);
        sounds
    }
}

fn length_of(text: &str) -> Duration {
    SOUND_PER_CHAR * text.chars().count() as u32
}

fn began(sound: &Sound) -> Instant {
    sound.began.unwrap()
}

fn silence_in(pair: &[Sound]) -> Duration {
    began(&pair[1]).saturating_duration_since(began(&pair[0]) + PACKET * pair[0].packets as u32)
}
