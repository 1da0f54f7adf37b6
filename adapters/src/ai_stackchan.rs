//! AI_StackChan2 and AI_StackChan_Ex, over the HTTP routes that they serve. They take one request at a time.

use std::time::Duration;

use futures_util::future::BoxFuture;
use reqwest::Method;
use stackchan_protocol::{
    Act, ConversationEvent, DeviceFrame, Emotion, GatewayFrame, Language, Play, Played, Reaction, StackChanAgentCard,
    Turn, shorten, text,
};
use tokio::time::sleep;

use crate::{
    ai_stackchan_kind::AiStackchanKind,
    channel::{self, Channel},
    http::{self, Endpoint},
    lines::Lines,
    reply::{draft_for, failure_for},
    speech_watch::SpeechWatch,
};

/// They answer nothing while they speak or think.
const BUSY_PATIENCE: Duration = Duration::from_secs(90);
const IDLE_PATIENCE: Duration = Duration::from_secs(20);
const IDLE_CHECK: Duration = Duration::from_secs(10);
/// Their voices come from the Internet.
const SPEECH_DELAY_MS: u32 = 10_000;
/// AI_StackChan2 answers `/chat` before it begins to speak, and would answer one more request in between.
const SPEECH_START: Duration = Duration::from_millis(500);
const PAGE_BYTES: usize = 64 * 1024;
/// The firmware keeps five exchanges in a small buffer.
const LINES_TOLD: usize = 3;
const LINE_CHARS: usize = 120;
/// What AI_StackChan2 gives in place of an answer. It says the last two aloud.
const EXCUSES: [&str; 3] = ["busy", "わかりません", "エラーです"];

/// A robot that knows nothing of the device protocol, and is driven over HTTP.
#[derive(Clone)]
pub struct AiStackchan {
    /// The address of its front page.
    pub endpoint: Endpoint,
    /// It decides how the end of a line is noticed.
    pub kind: AiStackchanKind,
}

/// What the robot is asked next. A newer one of a kind takes the older one's place.
#[derive(Default)]
struct Backlog {
    play: Option<Play>,
    turn: Option<Box<Turn>>,
    face: Option<Emotion>,
    lines: Lines<LINES_TOLD>,
}

/// The frame that answers it, or why the robot counts as gone.
type Errand<'a> = BoxFuture<'a, Result<Option<DeviceFrame>, String>>;

impl AiStackchan {
    /// Tells the two apart by their front pages.
    pub async fn identify(endpoint: &Endpoint) -> Result<AiStackchanKind, String> {
        match get(endpoint, "/", &[], IDLE_PATIENCE).await? {
            page if page.contains("Personalize") => Ok(AiStackchanKind::Ex),
            page if page.contains("hello from m5stack") => Ok(AiStackchanKind::Two),
            _ => Err(text!("reach-unknown-page").in_process_language()),
        }
    }

    /// Checks that the robot is there, by asking for its front page.
    pub async fn answers(&self) -> Result<(), String> {
        get(&self.endpoint, "/", &[], IDLE_PATIENCE).await.map(drop)
    }

    /// Runs until the robot or the gateway has gone, and returns why. With `has_own_mind` its turns go to `/chat`.
    pub async fn run(&self, card: StackChanAgentCard, has_own_mind: bool, channel: Channel) -> String {
        self.run_watched(card, has_own_mind, channel, &SpeechWatch::default()).await
    }

    /// The same with a `watch` that outlasts the connection. Once that has given up, the robot gets no lines to say.
    pub async fn run_watched(
        &self,
        mut card: StackChanAgentCard,
        has_own_mind: bool,
        mut channel: Channel,
        watch: &SpeechWatch,
    ) -> String {
        let speaks = !watch.has_given_up();
        let thinks = speaks && has_own_mind && self.kind == AiStackchanKind::Two;
        let can = &mut card.capabilities;
        can.shell = speaks;
        can.ghost = Some(thinks);
        can.speaks_as_it_answers = thinks;
        can.speech_delay_ms = SPEECH_DELAY_MS;
        can.cannot_stop = true;
        let mut outgoing = Some(channel::hello(card, String::new()));
        let mut backlog = Backlog::default();
        let mut errand = None;
        loop {
            if let Some(frame) = outgoing {
                let _ = channel.to_gateway.send(frame).await;
            }
            errand = errand.or_else(|| self.next_errand(&mut backlog, watch));
            let is_idle = errand.is_none();
            outgoing = tokio::select! {
                done = async { errand.as_mut().expect("it is not idle").await }, if !is_idle => {
                    errand = None;
                    match done {
                        Ok(answer) => answer,
                        Err(why) => return why,
                    }
                }
                () = sleep(IDLE_CHECK), if is_idle => {
                    errand = Some(Box::pin(async { self.answers().await.map(|()| None) }) as Errand);
                    None
                }
                frame = channel.from_gateway.recv() => match frame {
                    Some(GatewayFrame::Error(error)) if error.code.closes_socket() => return error.message,
                    Some(frame) => backlog.take(frame),
                    None => return text!("running-gateway-stopped").in_process_language(),
                },
            };
        }
    }

    fn next_errand<'a>(&'a self, backlog: &mut Backlog, watch: &'a SpeechWatch) -> Option<Errand<'a>> {
        if let Some(play) = backlog.play.take() {
            return Some(Box::pin(self.speak(play, watch)));
        }
        if let Some(turn) = backlog.turn.take() {
            let prompt = prompt(&backlog.lines, &turn);
            backlog.lines.forget(|line| line.conversation_id == turn.conversation_id);
            return Some(Box::pin(self.chat(*turn, prompt)));
        }
        Some(Box::pin(self.make_face(backlog.face.take()?)))
    }

    /// Nothing here is ever tried twice, since the robot would say it twice.
    async fn speak(&self, play: Play, watch: &SpeechWatch) -> Result<Option<DeviceFrame>, String> {
        if play.already_sounding {
            sleep(SPEECH_START).await;
        } else {
            let answer = get(&self.endpoint, "/speech", &[("say", &play.text)], BUSY_PATIENCE).await;
            watch.note_line(answer.is_ok());
            answer?;
        }
        // It answers `/speech` as the sound begins, and the next request once the sound has ended.
        if self.kind == AiStackchanKind::Two {
            get(&self.endpoint, "/", &[], BUSY_PATIENCE).await?;
        }
        Ok(Some(DeviceFrame::Played(Played { play_id: play.play_id, error: None })))
    }

    async fn chat(&self, turn: Turn, prompt: String) -> Result<Option<DeviceFrame>, String> {
        let page = get(&self.endpoint, "/chat", &[("text", &prompt)], BUSY_PATIENCE).await?;
        let body = page.split_once("<body>").and_then(|(_, rest)| rest.rsplit_once("</body>"));
        let words = body.map(|(words, _)| words.replace(char::is_control, " ").trim().to_owned()).unwrap_or_default();
        if !words.is_empty() && !EXCUSES.contains(&words.as_str()) {
            return Ok(Some(DeviceFrame::Event {
                event: Box::new(draft_for(turn, Act::Inform, shorten(&words, 2000).into())),
            }));
        }
        tracing::warn!("the robot at {} answered /chat with {words:?}; check its API keys", self.endpoint.address());
        sleep(SPEECH_START).await;
        get(&self.endpoint, "/", &[], BUSY_PATIENCE).await?;
        Ok(Some(DeviceFrame::Event { event: Box::new(failure_for(turn)) }))
    }

    async fn make_face(&self, emotion: Emotion) -> Result<Option<DeviceFrame>, String> {
        let number = match emotion {
            Emotion::Neutral => "0",
            Emotion::Happy => "1",
            Emotion::Sleepy => "2",
            Emotion::Doubt => "3",
            Emotion::Sad => "4",
            Emotion::Angry => "5",
        };
        get(&self.endpoint, "/face", &[("expression", number)], IDLE_PATIENCE).await.map(|_| None)
    }
}

impl Backlog {
    fn take(&mut self, frame: GatewayFrame) -> Option<DeviceFrame> {
        match frame {
            GatewayFrame::Invite(invite) => return Some(channel::accept(invite)),
            GatewayFrame::Play(play) => self.play = Some(play),
            GatewayFrame::Turn(turn) => self.turn = Some(turn),
            // It has no route for its neck, so a smile stands in for a nod.
            GatewayFrame::React(react) => {
                let smile = (react.reaction == Reaction::Nod).then_some(Emotion::Happy);
                self.face = react.reaction.emotion().or(smile).or(self.face);
            }
            GatewayFrame::Cancel(cancel) => {
                self.turn.take_if(|turn| cancel.decision_id.as_ref() == Some(&turn.decision.decision_id));
                let unbegun = self.play.take_if(|play| cancel.play_id.as_ref() == Some(&play.play_id))?;
                return Some(DeviceFrame::Played(Played { play_id: unbegun.play_id, error: None }));
            }
            GatewayFrame::Event { event } if event.is_line() => self.lines.push(*event),
            GatewayFrame::Redact { event_id, sender_id, .. } => {
                self.lines.forget(|line| line.event_id == event_id && line.sender.id == sender_id);
            }
            _ => {}
        }
        None
    }
}

fn prompt(lines: &Lines<LINES_TOLD>, turn: &Turn) -> String {
    let told = |line: &ConversationEvent| {
        Some(format!("{}「{}」", line.sender.name, shorten(line.spoken_text()?, LINE_CHARS)))
    };
    let lines = lines.missing_for(turn).into_iter().chain(lines.iter());
    let said: Vec<_> = lines.filter(|line| line.conversation_id == turn.conversation_id).filter_map(told).collect();
    match (said.is_empty(), &turn.decision.topic) {
        (false, _) => said.join(" "),
        (true, Some(topic)) => text!("adapter-topic", topic).in_language(Language::of(topic)),
        (true, None) => "みんなに短くあいさつしてください。".to_owned(),
    }
}

async fn get(robot: &Endpoint, route: &str, query: &[(&str, &str)], patience: Duration) -> Result<String, String> {
    // The firmware decodes a query before it splits it, so an escaped & would begin a parameter.
    let values: Vec<_> =
        query.iter().map(|(_, value)| value.replace('&', "＆").replace(char::is_control, " ")).collect();
    let query: Vec<_> = query.iter().zip(&values).map(|((key, _), value)| (*key, value.as_str())).collect();
    let request = robot.request(Method::GET, route, &query).header("Connection", "close").timeout(patience);
    Ok(String::from_utf8_lossy(&http::fetch(request, PAGE_BYTES).await?).into_owned())
}
