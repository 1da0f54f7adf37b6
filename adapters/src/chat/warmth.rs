//! Asking a model outside any turn: to load it, to time it, or for a summary.

use std::time::Duration;

use serde_json::Value;
use stackchan_protocol::{Language, text};
use stackchan_speech::{Dictation, Names};
use tokio::time::{Instant, timeout};

use super::{
    model::{Manner, Model},
    prompt::Situation,
    service::ChatService,
    writing::Writing,
};
use crate::keeper::{Keeper, NoKeeper};

/// A large model may take minutes to load, and Ollama gives that up when its client hangs up.
const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) struct Answered {
    pub(crate) sentences: Vec<String>,
    /// How long the first took.
    first_after: Duration,
}

impl ChatService {
    /// Has it say hello.
    pub async fn try_out(&self) -> Result<(), String> {
        Model::new(String::new(), self.clone(), Manner::default()).try_a_turn(Language::En).await.map(drop)
    }
}

impl Model {
    /// Loads it, and then has it answer a visitor as in a turn. Returns how long its first sentence took, and all of it.
    pub async fn try_a_turn(&self, language: Language) -> Result<(Duration, Duration), String> {
        let greeting = text!("adapter-trial-word").in_language(language);
        // Whatever is wrong with this answer will be wrong with the next.
        let _ = warm(self, &Situation::example(language, &greeting).messages(self)?, &NoKeeper).await;
        let messages =
            Situation::example(language, &text!("adapter-trial-question").in_language(language)).messages(self)?;
        let began = Instant::now();
        let answered = answer_at_leisure(self, &messages, self.manner().speaking_time, &NoKeeper).await?;
        Ok((answered.first_after, began.elapsed()))
    }
}

/// Has it answer this, unless it is warm.
pub(crate) async fn warm(model: &Model, messages: &[Value], keeper: &dyn Keeper) -> Result<(), String> {
    let Some(_turn) = model.turn_to_warm().await else { return Ok(()) };
    if keeper.is_spent(model.name()).await {
        return Ok(());
    }
    answer_at_leisure(model, messages, model.manner().speaking_time, keeper).await.map(drop)
}

pub(crate) async fn answer_at_leisure(
    model: &Model,
    messages: &[Value],
    speaking_time: Duration,
    keeper: &dyn Keeper,
) -> Result<Answered, String> {
    let began = Instant::now();
    let read = async {
        let dictation = Dictation::new(Names::default(), speaking_time.as_millis() as u64);
        let mut writing = Writing::begin(model, keeper, messages, &[], dictation).await?;
        let mut first_after = None;
        while writing.go_on().await? {
            first_after = first_after.or((!writing.dictation().sentences().is_empty()).then(|| began.elapsed()));
        }
        match writing.dictation().sentences() {
            [] => Err(writing.why_it_is_empty()),
            sentences => {
                Ok(Answered { sentences: sentences.to_vec(), first_after: first_after.unwrap_or(began.elapsed()) })
            }
        }
    };
    timeout(PATIENCE, read).await.unwrap_or_else(|_| Err(text!("service-late").in_process_language()))
}
