//! One request to a model, and its answer as that is written.

use serde_json::Value;
use stackchan_protocol::text;
use stackchan_speech::{Dictation, Ending, Reasoning};

use super::{
    answer::{Answer, ToolCall},
    model::Model,
};
use crate::keeper::{Keeper, Spent};

/// A message with a picture costs about as much as this much text, whatever the size of the file.
const PICTURE_BYTES: usize = 5000;

/// Dropping it hangs up, and counts what it has used.
pub(crate) struct Writing<'a> {
    model: &'a Model,
    keeper: &'a dyn Keeper,
    prompt_bytes: usize,
    answer: Answer,
    dictation: Dictation,
}

impl<'a> Writing<'a> {
    pub(crate) async fn begin(
        model: &'a Model,
        keeper: &'a dyn Keeper,
        messages: &[Value],
        tools: &[Value],
        dictation: Dictation,
    ) -> Result<Self, String> {
        let answer = Answer::of(model.send(messages, tools, keeper).await?).await?;
        let dictation = if model.may_reason_unmarked() { dictation.wary() } else { dictation };
        let bytes_of =
            |message: &Value| if message["content"].is_array() { PICTURE_BYTES } else { message.to_string().len() };
        let prompt_bytes = messages.iter().chain(tools).map(bytes_of).sum();
        Ok(Self { model, keeper, prompt_bytes, answer, dictation })
    }

    /// Reads one piece. Returns whether more is wanted.
    pub(crate) async fn go_on(&mut self) -> Result<bool, String> {
        match self.answer.next().await? {
            Some(piece) => self.dictation.push(&piece),
            None => self.dictation.finish(!self.answer.has_run_out_of_tokens()),
        }
        let is_over = self.dictation.ending().is_some();
        let reasoning = self.reasoning();
        self.model.note_piece((is_over || reasoning != Reasoning::None).then_some(reasoning));
        Ok(!is_over)
    }

    /// Keeps the whole sentences that have come, unless they are reasoning.
    pub(crate) fn break_off(&mut self) {
        if self.dictation.reasoning() != Reasoning::None || !self.model.is_known_to_reason_unmarked() {
            self.dictation.finish(false);
        }
    }

    pub(crate) fn dictation(&self) -> &Dictation {
        &self.dictation
    }

    pub(crate) fn tool_calls(&self) -> &[ToolCall] {
        &self.answer.tool_calls
    }

    /// For one that has ended with no sentence.
    pub(crate) fn why_it_is_empty(&self) -> String {
        let why = if self.dictation.ending() == Some(Ending::SpeaksForAnother) {
            text!("service-spoke-for-another")
        } else if self.reasoning() != Reasoning::None {
            text!("service-only-reasoning")
        } else if self.answer.has_run_out_of_tokens() {
            text!("service-no-whole-sentence")
        } else {
            text!("service-nothing-to-say")
        };
        why.in_process_language()
    }

    fn reasoning(&self) -> Reasoning {
        self.dictation.reasoning().max(if self.answer.has_reasoned { Reasoning::Marked } else { Reasoning::None })
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        let tokens = self.answer.tokens.unwrap_or(self.prompt_bytes as u64 / 4 + self.answer.pieces);
        self.keeper.count(self.model.name(), Spent { tokens, ..Spent::default() });
    }
}
