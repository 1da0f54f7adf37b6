//! The examination itself, from hello to a reconnect.

use std::{collections::BTreeSet, time::Duration};

use anyhow::Result;
use serde_json::{Value, json};
use stackchan_protocol::{Act, DeviceFrame, Draft, Hello, limits};
use tokio::time::Instant;

use super::{
    frames::{self, CONVERSATION, frame},
    report::{Report, Rule},
    wire::{Arrival, Source, Wire},
};
use crate::words::words;

const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// How long it is watched for what it should not send.
const QUIET: Duration = Duration::from_secs(1);
/// A first back-off of 1 s, less its jitter.
const SHORTEST_BACK_OFF: Duration = Duration::from_millis(300);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);
const QUESTION: &str = "こんにちは。\"元気\"ですか？ 🤖\nHow are you?";

pub(super) struct Examination {
    wire: Wire,
    hello: Box<Hello>,
    report: Report,
    patience: Duration,
    is_pending: bool,
    /// Every event so far, by which a resend is known.
    events: Vec<Draft>,
    /// Turns and plays that it may still answer.
    open: BTreeSet<String>,
    ids_made: u32,
}

impl Examination {
    pub(super) async fn run(source: Source, patience: Duration) -> Result<Report> {
        let mut wire = source.open().await?;
        let mut report = Report::default();
        let Some(hello) = read_hello(&mut wire, &mut report).await else { return Ok(report) };
        let events = Vec::new();
        let open = BTreeSet::new();
        let mut it = Self { wire, hello, report, patience, is_pending: true, events, open, ids_made: 0 };
        if it.admit().await.is_none() || it.converse().await.is_none() || it.interrupt(&source).await.is_none() {
            eprintln!("{}", words!("cli-check-cut-short"));
        }
        Ok(it.report)
    }

    /// Each part returns `None` if the examination cannot go on.
    async fn admit(&mut self) -> Option<()> {
        self.report.tried(Rule::ValidFrames);
        self.stays(Rule::WaitsWhilePending, &[json!({"type": "pending"})]).await?;
        self.is_pending = false;
        self.wire.send(&frames::welcome(&self.hello)).await;
        self.wire.ping().await;
        let has_answered = self.watch(self.patience, |arrival| matches!(arrival, Arrival::Pong).then_some(())).await;
        self.report.check(Rule::Pings, has_answered.is_some(), words!("cli-breach-no-pong"));
        self.stays(Rule::IgnoresUnknown, &[frame("fromTheFuture", json!({}))]).await?;
        self.wire.send(&frames::invite()).await;
        let join =
            self.await_frame(|frame| if let DeviceFrame::Join(join) = frame { Some(join.clone()) } else { None }).await;
        let is_right = join.is_some_and(|join| join.conversation_id.as_str() == CONVERSATION);
        self.report.check(Rule::Joins, is_right, words!("cli-breach-no-join"));
        self.stays(Rule::StaysQuiet, &[frames::joined(&self.hello), frames::event(QUESTION), frames::nod()]).await
    }

    async fn converse(&mut self) -> Option<()> {
        let can = self.hello.card.capabilities.clone();
        if can.has_ghost() {
            self.take_turn(Rule::AnswersTurn).await;
        }
        if can.shell {
            self.play(Rule::Plays, 0).await;
        }
        let error = frame("error", json!({"code": "rateLimited", "message": "this is only a check"}));
        self.stays(Rule::SurvivesError, &[error]).await?;

        let cancel = |field: &str, id: &str| frame("cancel", json!({field: id, "reason": "aReasonFromTheFuture"}));
        let mut cancels = vec![cancel("decisionId", "never-given"), cancel("playId", "never-given")];
        if can.has_ghost() {
            let id = self.new_id();
            cancels.extend([
                frames::turn(&self.hello, &id, self.patience.as_millis() as u64, QUESTION),
                cancel("decisionId", &id),
            ]);
        }
        if can.shell {
            let id = self.new_id();
            cancels.extend([frames::speech("play", &self.hello, &id, "やめます。"), cancel("playId", &id)]);
        }
        self.stays(Rule::SurvivesCancel, &cancels).await?;
        if can.has_ghost() {
            self.take_turn(Rule::SurvivesCancel).await;
        }

        let bytes = can.max_frame_bytes.map_or(limits::FRAME_BYTES, |bytes| limits::FRAME_BYTES.min(bytes as usize));
        self.wire.send(&frames::padded(frames::event(QUESTION), bytes)).await;
        if can.shell {
            self.play(Rule::SurvivesCancel, 0).await;
            self.play(Rule::LargeFrames, bytes).await;
        }
        self.stays(Rule::LargeFrames, &[]).await
    }

    /// The gateway goes away with a draft unanswered.
    async fn interrupt(&mut self, source: &Source) -> Option<()> {
        let has_ghost = self.hello.card.capabilities.has_ghost();
        let unanswered = if has_ghost { self.draft(Rule::AnswersTurn).await } else { None };
        self.stays(if has_ghost { Rule::Resends } else { Rule::StaysQuiet }, &[]).await?;
        let gone_at = Instant::now();
        self.wire.go_away().await;
        let patience = LONGEST_BACK_OFF.min(self.patience * 2);
        let wire = source.reopen(patience).await;
        self.report.check(
            Rule::Reconnects,
            wire.is_some(),
            words!("cli-breach-not-back", seconds = patience.as_secs()),
        );
        self.wire = wire?;
        if matches!(source, Source::Listen(_)) {
            self.report.check(
                Rule::BacksOff,
                gone_at.elapsed() >= SHORTEST_BACK_OFF,
                words!("cli-breach-back-at-once"),
            );
        }
        let again = read_hello(&mut self.wire, &mut self.report).await?;
        let is_same = (&again.card.agent_id, &again.secret) == (&self.hello.card.agent_id, &self.hello.secret);
        self.report.check(Rule::KeepsIdentity, is_same, words!("cli-breach-other-identity"));
        self.hello = again;
        self.wire.send(&frames::welcome(&self.hello)).await;
        self.wire.send(&frames::joined(&self.hello)).await;
        if let Some(draft) = unanswered {
            let resent = self.await_event(|event| event.decision_id == draft.decision_id).await;
            self.report.check(Rule::Resends, resent.is_some(), words!("cli-breach-not-resent"));
            self.report.check(
                Rule::Resends,
                resent.is_none_or(|resent| resent == draft),
                words!("cli-breach-resent-changed"),
            );
            self.wire.send(&frame("ack", json!({"eventId": draft.event_id}))).await;
        }
        self.stays(Rule::Reconnects, &[]).await
    }

    async fn take_turn(&mut self, rule: Rule) {
        if let Some(draft) = self.draft(rule).await {
            self.wire.send(&frame("ack", json!({"eventId": draft.event_id}))).await;
        }
    }

    async fn draft(&mut self, rule: Rule) -> Option<Draft> {
        let id = self.new_id();
        self.wire.send(&frames::turn(&self.hello, &id, self.patience.as_millis() as u64, QUESTION)).await;
        let draft = self.await_event(|event| event.decision_id.as_ref().is_some_and(|its| its.as_str() == id)).await;
        let is_right = draft.as_ref().is_some_and(|draft| draft.conversation_id.as_str() == CONVERSATION);
        self.report.check(rule, is_right, words!("cli-breach-no-event"));
        draft.inspect(|draft| self.note_event(draft))
    }

    async fn play(&mut self, rule: Rule, frame_bytes: usize) {
        let id = self.new_id();
        let text = "テストです。Testing.";
        if self.hello.card.capabilities.prepares {
            self.wire.send(&frames::speech("prepare", &self.hello, &id, text)).await;
            let is_it = |frame: &DeviceFrame| matches!(frame, DeviceFrame::Prepared { prepare_id } if prepare_id.as_str() == id);
            let prepared = self.await_frame(|frame| is_it(frame).then_some(())).await;
            self.report.check(rule, prepared.is_some(), words!("cli-breach-no-prepared"));
        }
        let play = frames::speech("play", &self.hello, &id, text);
        self.wire.send(&if frame_bytes > 0 { frames::padded(play, frame_bytes) } else { play }).await;
        let is_it = |frame: &DeviceFrame| matches!(frame, DeviceFrame::Played(played) if played.play_id.as_str() == id);
        let played = self.await_frame(|frame| is_it(frame).then_some(())).await;
        let otherwise =
            if frame_bytes > 0 { words!("cli-breach-no-played-large") } else { words!("cli-breach-no-played") };
        self.report.check(rule, played.is_some(), otherwise);
        self.open.remove(&id);
    }

    /// Sends the frames, and watches for a while.
    async fn stays(&mut self, rule: Rule, frames: &[Value]) -> Option<()> {
        for frame in frames {
            self.wire.send(frame).await;
        }
        self.watch(QUIET, |_| None::<()>).await;
        self.report.check(rule, self.wire.is_open, words!("cli-breach-hung-up")).then_some(())
    }

    async fn await_event(&mut self, is_it: impl Fn(&Draft) -> bool) -> Option<Draft> {
        let pick = |frame: &DeviceFrame| match frame {
            DeviceFrame::Event { event } if event.act != Act::Reaction && is_it(event) => Some((**event).clone()),
            _ => None,
        };
        self.await_frame(pick).await
    }

    async fn await_frame<T>(&mut self, pick: impl Fn(&DeviceFrame) -> Option<T>) -> Option<T> {
        self.watch(self.patience, |arrival| if let Arrival::Frame(frame) = arrival { pick(frame) } else { None }).await
    }

    /// Whatever else comes meanwhile is judged as unasked for.
    async fn watch<T>(&mut self, within: Duration, pick: impl Fn(&Arrival) -> Option<T>) -> Option<T> {
        let deadline = Instant::now() + within;
        loop {
            let arrival = self.wire.receive(deadline).await?;
            match (pick(&arrival), arrival) {
                (Some(picked), _) => return Some(picked),
                (None, Arrival::Frame(frame)) => self.judge(frame).await,
                (None, Arrival::Invalid(why)) => self.report.broken(Rule::ValidFrames, why),
                (None, Arrival::Pong) => {}
            }
        }
    }

    async fn judge(&mut self, unasked: DeviceFrame) {
        match unasked {
            DeviceFrame::Hello(_) => self.report.broken(Rule::Hello, words!("cli-breach-second-hello")),
            _ if self.is_pending => self.report.broken(Rule::WaitsWhilePending, words!("cli-breach-not-waiting")),
            DeviceFrame::Played(played) if !self.open.remove(played.play_id.as_str()) => {
                self.report.broken(Rule::StaysQuiet, words!("cli-breach-stray-played"));
            }
            DeviceFrame::Event { event } if self.events.contains(&event) => {
                self.report.broken(Rule::Resends, words!("cli-breach-stray-resend"));
            }
            DeviceFrame::Event { event } => {
                let is_line = event.clone().into_event(frames::you(&self.hello), Vec::new()).is_line();
                match &event.decision_id {
                    Some(id) if event.act != Act::Reaction && !self.open.contains(id.as_str()) => {
                        self.report.broken(Rule::AnswersTurn, words!("cli-breach-stray-answer"));
                    }
                    None if is_line && event.request.is_none() => {
                        self.report.broken(Rule::StaysQuiet, words!("cli-breach-stray-line"))
                    }
                    _ => {}
                }
                self.note_event(&event);
                let answer = match &event.decision_id {
                    Some(id) => {
                        frame("cancel", json!({"decisionId": id, "eventId": event.event_id, "reason": "newerDecision"}))
                    }
                    None => frame("ack", json!({"eventId": event.event_id})),
                };
                self.wire.send(&answer).await;
            }
            _ => {}
        }
    }

    fn note_event(&mut self, event: &Draft) {
        let id = event.event_id.as_str();
        let nonce = &self.hello.session_nonce;
        let is_new = self.events.iter().all(|earlier| earlier.event_id != event.event_id);
        self.report.check(Rule::EventIds, is_new, words!("cli-breach-id-reused", id));
        self.report.check(
            Rule::EventIds,
            !nonce.is_empty() && id.starts_with(nonce),
            words!("cli-breach-id-without-nonce", id),
        );
        self.open.retain(|open| event.decision_id.as_ref().is_none_or(|id| id.as_str() != open));
        self.events.push(event.clone());
    }

    fn new_id(&mut self) -> String {
        self.ids_made += 1;
        let id = format!("check-{}", self.ids_made);
        self.open.insert(id.clone());
        id
    }
}

async fn read_hello(wire: &mut Wire, report: &mut Report) -> Option<Box<Hello>> {
    let deadline = Instant::now() + HELLO_WITHIN;
    loop {
        match wire.receive(deadline).await {
            Some(Arrival::Frame(DeviceFrame::Hello(hello))) => {
                report.tried(Rule::Hello);
                return Some(hello);
            }
            Some(Arrival::Frame(_)) => report.broken(Rule::Hello, words!("cli-breach-other-frame-first")),
            Some(Arrival::Invalid(why)) => report.broken(Rule::Hello, why),
            Some(Arrival::Pong) => {}
            None => {
                report.broken(
                    Rule::Hello,
                    if wire.is_open { words!("cli-breach-no-hello") } else { words!("cli-breach-hung-up") },
                );
                return None;
            }
        }
    }
}
