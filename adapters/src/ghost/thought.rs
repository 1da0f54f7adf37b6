//! One turn of a model: it is asked, calls its tools, is asked again if need be, and its sentences go out as they come.

use std::time::Duration;

use serde_json::{Value, json};
use stackchan_protocol::{ConversationEvent, DeviceFrame, Draft, ParticipantKind, Target, Turn, text};
use stackchan_speech::{Dictation, Ending, Expression, join, repeats, speech_time};
use tokio::time::{Instant, timeout_at};

use super::{errands::Errands, wire::Wire};
use crate::{
    chat::{Model, Nudge, Situation, ToolCall, Writing},
    keeper::Keeper,
};

/// After these, a model has to answer with what it has.
const MOST_TOOL_ROUNDS: usize = 3;
/// How far back a line counts as repeated.
const RECENT_LINES: usize = 8;

pub(super) struct Thought<'a> {
    pub(super) turn: &'a Turn,
    pub(super) situation: Situation,
    pub(super) keeper: &'a dyn Keeper,
    pub(super) wire: &'a Wire,
    /// `None` where no grant lets it use a tool.
    pub(super) errands: Option<&'a Errands>,
    pub(super) began: Instant,
    /// Its content is what the gateway has been sent of the line.
    pub(super) draft: Draft,
}

/// What one request has brought.
#[derive(Default)]
struct Round {
    sentences: Vec<String>,
    expression: Expression,
    tool_calls: Vec<ToolCall>,
    /// Why there is no sentence, or no more of them.
    problem: Option<String>,
    is_broken_off: bool,
}

impl Thought<'_> {
    /// Leaves the line in the draft. A model that has no sentence by `first_by` is given up.
    pub(super) async fn think(&mut self, model: &Model, first_by: Instant, deadline: Instant) -> Result<(), String> {
        self.situation.nudge = None;
        let mut said = Vec::new();
        let mut about_tools = Vec::new();
        let mut tool_rounds = 0;
        loop {
            let tools = match self.errands {
                Some(errands) if tool_rounds < MOST_TOOL_ROUNDS => errands.definitions(),
                _ => Vec::new(),
            };
            let mut messages = [self.situation.messages(model)?, about_tools.clone()].concat();
            self.keeper.note_prompt(&messages);
            self.situation.add_picture(model, &mut messages);
            let limits = (if said.is_empty() { first_by } else { deadline }, deadline);
            let round = self.ask(model, &messages, &tools, &said, limits).await;
            if let Some(why) = &round.problem
                && round.sentences.is_empty()
                && self.situation.picture_for(model).is_some()
            {
                tracing::warn!("the ghost {} is asked again without the picture: {why}", model.name());
                self.situation.picture = None;
                continue;
            }
            if said.is_empty() && self.is_worth_asking_again(&round.sentences) {
                tracing::info!("the ghost {} has repeated a line, and is asked again", model.name());
                self.situation.nudge = Some(Nudge::Repeated);
                // It will do, if nothing better comes in time.
                self.set_line(&round.sentences, round.expression);
                continue;
            }
            said.extend(round.sentences);
            self.set_line(&said, round.expression);
            if !round.tool_calls.is_empty() && !tools.is_empty() && !round.is_broken_off {
                tool_rounds += 1;
                self.send_start(&said, round.expression).await;
                match timeout_at(deadline, self.call_tools(&round.tool_calls)).await {
                    Ok(results) => about_tools.extend(results),
                    Err(_) => return self.end(model, Some(text!("service-tool-late").in_process_language())),
                }
                continue;
            }
            match round.problem {
                Some(why) if !self.has_a_line() && !round.is_broken_off && self.situation.nudge.is_none() => {
                    tracing::warn!(
                        "the ghost {} is asked again for {}'s line: {why}",
                        model.name(),
                        self.situation.you.name
                    );
                    self.situation.nudge = Some(Nudge::Empty);
                }
                problem => return self.end(model, problem),
            }
        }
    }

    fn end(&self, model: &Model, problem: Option<String>) -> Result<(), String> {
        match problem {
            Some(why) if !self.has_a_line() => return Err(why),
            Some(why) => tracing::warn!("the ghost {} says what it has so far: {why}", model.name()),
            None => {}
        }
        Ok(())
    }

    /// `said` are the sentences of earlier rounds.
    async fn ask(
        &mut self,
        model: &Model,
        messages: &[Value],
        tools: &[Value],
        said: &[String],
        limits: (Instant, Instant),
    ) -> Round {
        let (first_by, deadline) = limits;
        let late = || {
            model.note_late();
            text!("service-late").in_process_language()
        };
        let time_left = (model.manner().speaking_time.as_millis() as u64).saturating_sub(speech_time(&join(said)));
        let dictation = Dictation::new(self.situation.names(), time_left.max(1000));
        let begun = timeout_at(first_by, Writing::begin(model, self.keeper, messages, tools, dictation)).await;
        let mut writing = match begun.unwrap_or_else(|_| Err(late())) {
            Ok(writing) => writing,
            Err(why) => return Round { problem: Some(why), is_broken_off: true, ..Round::default() },
        };
        let mut sent = Vec::new();
        let problem = loop {
            let by = if writing.dictation().sentences().is_empty() { first_by } else { deadline };
            match timeout_at(by, writing.go_on()).await.unwrap_or_else(|_| Err(late())) {
                Ok(true) => {}
                Ok(false) => break None,
                Err(why) => break Some(why),
            }
            let dictation = writing.dictation();
            let is_held_back = sent.is_empty() && said.is_empty() && self.is_worth_asking_again(dictation.sentences());
            if dictation.sentences() != sent && !is_held_back {
                sent = dictation.sentences().to_vec();
                self.send_start(&[said, &sent].concat(), dictation.expression()).await;
            }
        };
        let is_broken_off = problem.is_some();
        if is_broken_off {
            writing.break_off();
        }
        if !sent.is_empty() {
            // It may be sounding, so it is too late to ask again.
            self.situation.nudge.get_or_insert(Nudge::Repeated);
        }
        let dictation = writing.dictation();
        if dictation.ending() == Some(Ending::TooLong) {
            tracing::info!(
                "the ghost {} has written more than its speaking time holds, and the rest is not said",
                model.name()
            );
        }
        Round {
            problem: problem.or_else(|| dictation.sentences().is_empty().then(|| writing.why_it_is_empty())),
            sentences: dictation.sentences().to_vec(),
            expression: dictation.expression(),
            tool_calls: writing.tool_calls().to_vec(),
            is_broken_off,
        }
    }

    /// Whether these repeat a recent line, and a second try would end before the line that is now being said.
    fn is_worth_asking_again(&self, sentences: &[String]) -> bool {
        let last = self.turn.reply_to.as_ref().filter(|line| line.sender.kind != ParticipantKind::Person);
        let hidden = Duration::from_millis(last.and_then(ConversationEvent::spoken_text).map_or(0, speech_time));
        let mut recent = self.situation.past.iter().rev().filter_map(ConversationEvent::spoken_text).take(RECENT_LINES);
        self.situation.nudge.is_none()
            && self.began.elapsed() * 2 < hidden
            && recent.any(|line| repeats(&join(sentences), line))
    }

    async fn call_tools(&self, calls: &[ToolCall]) -> Vec<Value> {
        let asked = calls.iter().map(|call| json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}));
        let mut messages =
            vec![json!({"role": "assistant", "content": self.draft.content, "tool_calls": Vec::from_iter(asked)})];
        for (errands, call) in self.errands.into_iter().cycle().zip(calls) {
            let result =
                errands.call(&self.turn.conversation_id, &self.situation.you.id, call, self.situation.language()).await;
            messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": result}));
        }
        messages
    }

    async fn send_start(&mut self, sentences: &[String], expression: Expression) {
        if !sentences.is_empty() {
            self.set_line(sentences, expression);
            self.wire.send(DeviceFrame::Partial { event: Box::new(self.draft.clone()) }).await;
        }
    }

    /// With no sentence it keeps the line that it has.
    fn set_line(&mut self, sentences: &[String], expression: Expression) {
        if sentences.is_empty() {
            return;
        }
        self.draft.content = join(sentences).into();
        self.draft.emotion = expression.emotion.or(self.draft.emotion).or(Some(Default::default()));
        self.draft.gesture = expression.gesture.or(self.draft.gesture);
        self.draft.targets =
            self.situation.question.iter().map(|asked| Target::NameOrId(asked.sender.id.to_string())).collect();
    }

    fn has_a_line(&self) -> bool {
        self.draft.content != ""
    }
}
