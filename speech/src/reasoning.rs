//! What a model writes around its answer: its reasoning, its calls of tools, and its chat template's tokens.

/// What opens and closes something that is not to be said.
const HIDDEN: [(&str, &str); 9] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<tool_call>", "</tool_call>"),
];
/// Qwen's reasoning opens with this, where the tag that marks it was part of the prompt.
const HEADING: &str = "Thinking Process:";
/// A server with the wrong template passes these on, and lets the model write further.
const ENDS: [&str; 8] = [
    "<|im_end|>",
    "<|im_start|>",
    "<|eot_id|>",
    "<|endoftext|>",
    "<|end|>",
    "<|return|>",
    "<end_of_turn>",
    "<｜end▁of▁sentence｜>",
];

/// How an answer shows a model's reasoning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reasoning {
    /// It has none.
    #[default]
    None,
    /// Its start is marked, so it is never taken for the answer.
    Marked,
    /// Only its end is marked, since the start was part of the prompt.
    Unmarked,
}

pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) reasoning: Reasoning,
    /// Whatever comes after it is not part of it.
    pub(crate) is_over: bool,
}

pub(crate) fn answer_in(written: &str) -> Answer {
    let mut text = match written.trim_start().strip_prefix(HEADING) {
        Some(rest) => format!("<think>{rest}"),
        None => written.to_owned(),
    };
    let mut reasoning = Reasoning::None;
    for (open, close) in HIDDEN {
        while let Some(end) = text.find(close) {
            let start = text[..end].find(open);
            reasoning = reasoning.max(if start.is_some() { Reasoning::Marked } else { Reasoning::Unmarked });
            text.replace_range(start.unwrap_or(0)..end + close.len(), "");
        }
        if let Some(start) = text.find(open) {
            reasoning = reasoning.max(Reasoning::Marked);
            text.truncate(start);
        }
    }
    let end = ENDS.iter().filter_map(|token| text.find(token)).min();
    text.truncate(end.unwrap_or(text.len()));
    Answer { text, reasoning, is_over: end.is_some() }
}
