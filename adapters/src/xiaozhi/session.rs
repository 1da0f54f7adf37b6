//! One connection of a robot: its messages as frames for the gateway, and the gateway's frames as its messages.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::extract::ws::Message;
use serde_json::{Value, json};
use stackchan_protocol::{
    AgentId, DeviceFrame, Emotion, GatewayFrame, Play, Played, React, StackChanAgentCard, limits, shorten, text,
};
use tokio::{
    sync::{OwnedSemaphorePermit, mpsc},
    time::{Instant, interval_at, sleep_until, timeout},
};

use super::{
    body::Body,
    identity::Identity,
    microphone::Microphone,
    playback::{Habits, Playback, START_GAP, Step},
    speech::{self, Speech, Wanted},
    venue::{Outfit, Shared},
};
use crate::channel::{self, Channel};

/// Messages that may wait for a robot. Beyond it the robot is dropped.
pub(super) const QUEUE: usize = 128;
const HELLO_PATIENCE: Duration = Duration::from_secs(10);
const TOOLS_PATIENCE: Duration = Duration::from_secs(3);
/// The robot gives up after 120 s without a message, and a ping is none.
const HEARTBEAT: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);
const CAPTION_CHARS: usize = 200;
const READING_TIME_PER_BYTE: Duration = Duration::from_millis(50);
const LONGEST_READING: Duration = Duration::from_secs(8);

struct Session {
    shared: Arc<Shared>,
    agent: AgentId,
    id: String,
    to_robot: mpsc::Sender<Message>,
    is_lost: bool,
    for_gateway: Vec<DeviceFrame>,
    habits: Habits,
    body: Body,
    speech: Speech,
    microphone: Microphone,
    line: Option<Line>,
    /// Tells this line's pongs from those of the last.
    lines_begun: u32,
}

struct Line {
    play: Play,
    wanted: Wanted,
    /// `None` while its sound is being made.
    playback: Option<Playback>,
    error: Option<String>,
}

pub(super) async fn run(
    shared: Arc<Shared>,
    robot: Identity,
    (address, newcomer): (IpAddr, Option<OwnedSemaphorePermit>),
    to_robot: mpsc::Sender<Message>,
    mut from_robot: mpsc::Receiver<Message>,
) {
    let mut session = Session::new(shared.clone(), robot.agent.clone(), to_robot);
    if session.shake_hands(&mut from_robot).await.is_none() {
        return tracing::debug!("the robot {} at {address} went before it had said hello", robot.agent);
    }
    // From here on the gateway's own limits hold.
    drop(newcomer);
    let mut channel = (shared.venue.connect)(address);
    session.for_gateway.push(channel::hello(card_of(&robot, &shared), robot.client_id));
    session.serve(&mut channel, &mut from_robot).await;
    // A robot falls silent with its socket, so nobody need wait for its line.
    session.end_line();
    session.tell_gateway(&channel).await;
    if from_robot.is_closed() && !session.body.is_stackchan_mcp() {
        tracing::info!("the robot {} has hung up, as a tap makes it do; another tap brings it back", robot.agent);
    }
}

fn card_of(robot: &Identity, shared: &Shared) -> StackChanAgentCard {
    let name = text!("adapter-robot-name", number = robot.number).in_language((shared.supplies)().language);
    let mut card = StackChanAgentCard::new(robot.agent.clone(), name);
    let can = &mut card.capabilities;
    can.shell = true;
    can.prepares = true;
    can.sentences = true;
    can.lead_in_ms = START_GAP.as_millis() as u8;
    can.listens = shared.may_listen;
    can.speech_delay_ms = limits::PREPARE_MS as u32;
    card
}

impl Session {
    fn new(shared: Arc<Shared>, agent: AgentId, to_robot: mpsc::Sender<Message>) -> Self {
        Self {
            speech: Speech::default(),
            microphone: Microphone::default(),
            shared,
            agent,
            id: format!("{:08x}", rand::random::<u32>()),
            to_robot,
            is_lost: false,
            for_gateway: Vec::new(),
            habits: Habits::default(),
            body: Body::default(),
            line: None,
            lines_begun: 0,
        }
    }

    /// The gateway hears of the robot only once it is known what the robot can do.
    async fn shake_hands(&mut self, from_robot: &mut mpsc::Receiver<Message>) -> Option<()> {
        let hello = async {
            loop {
                if let Some(hello) = json_in(&from_robot.recv().await?).filter(|it| it["type"] == "hello") {
                    return Some(hello);
                }
            }
        };
        let hello = timeout(HELLO_PATIENCE, hello).await.ok()??;
        let audio = json!({"format": "opus", "sample_rate": speech::RATE, "channels": 1,
            "frame_duration": speech::PACKET.as_millis() as u64});
        self.tell(json!({"type": "hello", "version": 1, "transport": "websocket", "audio_params": audio}));
        self.ping(0);
        if hello["features"]["mcp"] == true {
            self.body.examine().into_iter().for_each(|request| self.tell(request));
        }
        let examine = async {
            while !self.body.is_examined() {
                self.take_from_robot(from_robot.recv().await?);
            }
            Some(())
        };
        timeout(TOOLS_PATIENCE, examine).await.unwrap_or(Some(()))
    }

    async fn serve(&mut self, channel: &mut Channel, from_robot: &mut mpsc::Receiver<Message>) -> Option<()> {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        let mut last_heard = Instant::now();
        while !self.is_lost {
            self.begin_line_if_made();
            self.tell_gateway(channel).await;
            let step_at = self.line.as_ref().and_then(|line| line.playback.as_ref()?.due(self.habits));
            tokio::select! {
                biased;
                frame = channel.from_gateway.recv() => self.take_from_gateway(frame?),
                () = when(self.body.next_move_at()) => self.move_head(),
                () = when(step_at) => self.step(),
                prepared = self.speech.next_made() => {
                    self.for_gateway.extend(prepared.map(|prepare_id| DeviceFrame::Prepared { prepare_id }));
                }
                heard = self.microphone.next_heard() => self.for_gateway.push(heard),
                _ = heartbeat.tick() => {
                    self.is_lost |= last_heard.elapsed() >= DEAD_AFTER;
                    self.tell(json!({"type": "mcp", "payload": {"jsonrpc": "2.0", "method": "notifications/keepalive"}}));
                    // The firmware goes back to saving power by itself, as when its activation ends.
                    if let Some(call) = self.body.stay_awake() {
                        self.tell(call);
                    }
                    self.ping(0);
                }
                message = from_robot.recv() => {
                    last_heard = Instant::now();
                    self.take_from_robot(message?);
                }
            }
        }
        None
    }

    fn take_from_robot(&mut self, message: Message) {
        match &message {
            Message::Binary(packet) => {
                let transcriber = if self.outfit().listening { (self.shared.supplies)().transcriber } else { None };
                self.for_gateway.extend(self.microphone.take(packet, transcriber));
            }
            Message::Pong(mark) => self.take_pong(mark),
            _ => {}
        }
        let Some(message) = json_in(&message) else { return };
        match (message["type"].as_str(), message["state"].as_str()) {
            (Some("mcp"), _) => self.body.take_answer(&message["payload"]).into_iter().for_each(|next| self.tell(next)),
            (Some("listen"), Some("start")) => {
                self.habits.tells_end = message["mode"] == "auto" && !self.body.is_stackchan_mcp();
                if self.playback().is_some_and(|playback| playback.is_draining()) {
                    self.end_line();
                }
            }
            (Some("listen"), Some("stop")) => self.microphone.stop(),
            // A tap, or the wake word. It stays in its speaking state until it is told to stop.
            (Some("abort"), _) if self.line.is_some() => {
                if self.outfit().listening {
                    self.for_gateway.push(DeviceFrame::Hearing);
                }
                self.end_line();
            }
            _ => {}
        }
    }

    fn take_from_gateway(&mut self, frame: GatewayFrame) {
        match frame {
            GatewayFrame::Pending => {
                let waiting = text!("adapter-awaiting-approval", agent = self.agent)
                    .in_language((self.shared.supplies)().language);
                self.caption(&waiting);
            }
            GatewayFrame::Welcome { .. } => self.caption(""),
            GatewayFrame::Invite(invite) => self.for_gateway.push(channel::accept(invite)),
            GatewayFrame::Prepare(it) => {
                let wanted = Wanted::new(&it.text, &it.speaker, &self.agent, self.outfit().casting);
                let ready = self.speech.want((self.shared.supplies)().voices, &wanted, Some(it.prepare_id));
                self.for_gateway.extend(ready.map(|prepare_id| DeviceFrame::Prepared { prepare_id }));
            }
            GatewayFrame::Play(play) => {
                self.end_line();
                self.body.face_front(Instant::now());
                let wanted = Wanted::new(&play.text, &play.speaker, &self.agent, self.outfit().casting);
                self.line = Some(Line { play, wanted, playback: None, error: None });
            }
            GatewayFrame::Cancel(it)
                if self.line.as_ref().is_some_and(|line| it.play_id.as_ref() == Some(&line.play.play_id)) =>
            {
                self.end_line();
            }
            GatewayFrame::React(React { reaction, yaw_degrees, .. }) => match reaction.emotion() {
                Some(emotion) => self.show(emotion),
                None => self.body.gesture(reaction, yaw_degrees, Instant::now()),
            },
            GatewayFrame::Sounding { sounding } => self.microphone.note_sounding(sounding),
            GatewayFrame::Error(error) if error.code.closes_socket() => {
                tracing::info!("the robot {} is turned away: {error}", self.agent);
            }
            _ => {}
        }
    }

    /// A line whose sound cannot be made is shown, for as long as it takes to read.
    fn begin_line_if_made(&mut self) -> Option<()> {
        let line = self.line.as_mut().filter(|line| line.playback.is_none())?;
        line.playback = Some(match self.speech.take((self.shared.supplies)().voices, &line.wanted)? {
            Ok(packets) => Playback::new(packets, Instant::now()),
            Err(why) => {
                tracing::warn!("the robot {} shows a line that it cannot say: {why}", self.agent);
                line.error = Some(why);
                Playback::silent(
                    LONGEST_READING.min(READING_TIME_PER_BYTE * line.play.text.len() as u32),
                    Instant::now(),
                )
            }
        });
        let text = line.play.text.clone();
        let emotion = line.play.emotion;
        self.lines_begun = self.lines_begun.wrapping_add(1);
        self.tell(json!({"type": "tts", "state": "start"}));
        self.ping(0);
        self.show(emotion);
        self.caption(&text);
        Some(())
    }

    fn step(&mut self) {
        let habits = self.habits;
        match self.playback().map(|playback| playback.step(Instant::now(), habits)) {
            Some(Step::Packet(packet)) => self.send(Message::Binary(packet)),
            Some(Step::Ping(packets)) => self.ping(packets as u32),
            Some(Step::Stop) => self.tell(json!({"type": "tts", "state": "stop"})),
            Some(Step::Over) | None => self.end_line(),
        }
    }

    fn end_line(&mut self) {
        let Some(Line { play, playback, error, .. }) = self.line.take() else { return };
        if let Some(playback) = playback {
            if !playback.is_draining() {
                self.tell(json!({"type": "tts", "state": "stop"}));
            }
            self.caption("");
            // The factory's firmware does this by itself.
            if self.body.is_stackchan_mcp() && play.emotion != Emotion::Neutral {
                self.show(Emotion::Neutral);
            }
        }
        self.for_gateway.push(DeviceFrame::Played(Played { play_id: play.play_id, error }));
    }

    fn ping(&mut self, packets: u32) {
        self.send(Message::Ping([self.lines_begun, packets].map(u32::to_be_bytes).concat().into()));
    }

    fn take_pong(&mut self, mark: &[u8]) {
        let (&[line, packets], []) = mark.as_chunks() else { return };
        self.habits.answers_pings = true;
        let is_of_this_line = u32::from_be_bytes(line) == self.lines_begun;
        if is_of_this_line && let Some(playback) = self.playback() {
            playback.confirm(u32::from_be_bytes(packets) as usize, Instant::now());
        }
    }

    fn playback(&mut self) -> Option<&mut Playback> {
        self.line.as_mut()?.playback.as_mut()
    }

    fn outfit(&self) -> Outfit {
        (self.shared.venue.outfit_of)(&self.agent)
    }

    fn move_head(&mut self) {
        let is_mirrored = self.outfit().mirrored;
        if let Some(call) = self.body.next_move(is_mirrored) {
            self.tell(call);
        }
    }

    fn show(&mut self, emotion: Emotion) {
        let face = self.body.face(emotion);
        self.tell(face);
    }

    fn caption(&mut self, text: &str) {
        self.tell(json!({"type": "tts", "state": "sentence_start", "text": shorten(text, CAPTION_CHARS)}));
    }

    /// stackchan-mcp drops a message that does not name its session.
    fn tell(&mut self, mut message: Value) {
        message["session_id"] = self.id.clone().into();
        self.send(Message::text(message.to_string()));
    }

    fn send(&mut self, message: Message) {
        self.is_lost |= self.to_robot.try_send(message).is_err();
    }

    async fn tell_gateway(&mut self, channel: &Channel) {
        for frame in self.for_gateway.drain(..) {
            let _ = channel.to_gateway.send(frame).await;
        }
    }
}

fn json_in(message: &Message) -> Option<Value> {
    if let Message::Text(text) = message { serde_json::from_str(text).ok() } else { None }
}

async fn when(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
