//! An OpenAI-compatible chat endpoint as a mind: Ollama, llama.cpp, or one in the cloud.

mod answer;
mod audition;
mod dialect;
mod model;
mod prompt;
mod service;
mod template;
mod warmth;
mod writing;

pub(crate) use self::{
    answer::ToolCall,
    prompt::{Nudge, Situation, summary_request},
    warmth::{answer_at_leisure, warm},
    writing::Writing,
};
pub use self::{
    audition::{Audition, chat_models},
    model::{Manner, Model},
    service::ChatService,
    template::Template,
};
