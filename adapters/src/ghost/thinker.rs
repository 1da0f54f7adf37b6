//! A ghost's minds at work: which of them takes a turn, and what they do between turns.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::json;
use stackchan_protocol::{Act, ConversationId, DeviceFrame, Draft, Turn, text};
use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

use super::{context, errands::Errands, thought::Thought, wire::Wire};
use crate::{
    chat::{Model, Situation, warm},
    keeper::{Keeper, Spent},
    reply::{Reply, draft_for, failure_for, private_draft},
};

/// Time for an answer to reach the gateway, so that the log names the cause of a failure.
const DEADLINE_MARGIN: Duration = Duration::from_millis(100);
const LOOK_AT_WARMTH_EVERY: Duration = Duration::from_secs(20);

pub(super) struct Thinker {
    /// In the order in which they are tried.
    pub(super) models: Vec<Arc<Model>>,
    /// The scripted mind comes after them.
    pub(super) ends_with_script: bool,
    pub(super) keeper: Arc<dyn Keeper>,
    pub(super) errands: Errands,
    pub(super) wire: Wire,
    pub(super) has_failed: Notify,
}

impl Thinker {
    /// Ends once the gateway has answered the line. `scripted` is what the scripted mind would say.
    pub(super) async fn take_turn(&self, turn: Turn, heard: Situation, may_use_tools: bool, scripted: Reply) {
        let began = Instant::now();
        let sees = self.models.iter().any(|model| model.manner().sees);
        let situation =
            if self.models.is_empty() { heard } else { context::gather(heard, &turn, &*self.keeper, sees).await };
        let you = situation.you.id.clone();
        let passages = situation.passages.clone().filter(|passages| !passages.is_empty());
        let draft = draft_for(turn.clone(), Act::Inform, "".into());
        let mut answer = std::pin::pin!(self.wire.answer_to(&draft));
        let errands = may_use_tools.then_some(&self.errands);
        let mut thought =
            Thought { turn: &turn, situation, keeper: &*self.keeper, wire: &self.wire, errands, began, draft };
        let outcome = tokio::select! {
            // The gateway has closed the line early.
            outcome = &mut answer => outcome,
            has_a_line = self.think(&mut thought) => {
                if !has_a_line {
                    let draft = if self.ends_with_script { scripted.into_draft(turn) } else { failure_for(turn) };
                    return drop(self.wire.submit(draft).await);
                }
                self.wire.send(DeviceFrame::Event { event: Box::new(thought.draft.clone()) }).await;
                answer.await
            }
        };
        match (outcome, passages) {
            (Ok(_), Some(passages)) => {
                let given = json!({"passagesFor": thought.draft.event_id, "passages": passages});
                self.send(private_draft(turn.conversation_id.clone(), &you, Act::Inform, given)).await;
            }
            (Ok(_), None) => {}
            (Err(why), _) => tracing::warn!("the line of {you} was refused: {why}"),
        }
    }

    pub(super) async fn sum_up(&self, situation: Situation, conversation: ConversationId) {
        if let Some(model) = self.models.first() {
            context::sum_up(situation, &conversation, model, &*self.keeper).await;
        }
    }

    /// Loads the models, the notes and the tools outside any turn, and keeps them loaded.
    pub(super) async fn keep_warm(&self, mut situation: Situation, conversation: ConversationId) {
        let greeting = text!("adapter-trial-word").in_language(situation.language());
        if !self.models.is_empty() && !self.keeper.notes(&conversation).await.is_empty() {
            situation.passages = Some(Vec::new());
        }
        let situation = &situation.asked(&greeting);
        let models = self.models.iter().map(|model| {
            keep_trying(format!("the ghost {}", model.name()), &self.has_failed, move || async move {
                warm(model, &situation.messages(model)?, &*self.keeper).await
            })
        });
        let tools = self.errands.servers().iter().map(|server| {
            keep_trying(format!("the MCP server {}", server.name()), &self.has_failed, || server.examine())
        });
        tokio::join!(join_all(models), join_all(tools));
    }

    /// Returns whether one of the models has left a line in the draft.
    async fn think(&self, thought: &mut Thought<'_>) -> bool {
        let deadline = thought.began + Duration::from_millis(thought.turn.timeout_ms).saturating_sub(DEADLINE_MARGIN);
        for (place, model) in self.models.iter().enumerate() {
            let has_another = self.ends_with_script || place + 1 < self.models.len();
            let is_spent = self.keeper.is_spent(model.name()).await;
            if is_spent && has_another {
                continue;
            }
            let now = Instant::now();
            let first_by = if has_another { now + deadline.saturating_duration_since(now) / 2 } else { deadline };
            let thinking = if is_spent {
                Err(text!("service-spent").in_process_language())
            } else {
                thought.think(model, first_by, deadline).await
            };
            let Err(why) = thinking else { return true };
            tracing::warn!("the ghost {} has lost {}'s turn: {why}", model.name(), thought.situation.you.name);
            self.keeper.count(model.name(), Spent { lost_turns: 1, ..Spent::default() });
            self.has_failed.notify_waiters();
        }
        false
    }

    async fn send(&self, draft: Draft) {
        self.wire.send(DeviceFrame::Event { event: Box::new(draft) }).await;
    }
}

/// Tries now and then, and at once after a lost turn. Each problem is logged once.
async fn keep_trying<F: Future<Output = Result<(), String>>>(
    what: String,
    has_failed: &Notify,
    try_it: impl Fn() -> F,
) {
    let mut told = None;
    loop {
        let problem = try_it().await.err();
        if let Some(why) = problem.as_ref().filter(|why| told.as_ref() != Some(*why)) {
            tracing::warn!("{what} is not ready: {why}");
        }
        told = problem;
        let _ = timeout(LOOK_AT_WARMTH_EVERY, has_failed.notified()).await;
    }
}
