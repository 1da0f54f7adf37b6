//! A private chat with a robot before it goes on stage, and the models that a server has.

use reqwest::Method;
use serde_json::Value;
use stackchan_protocol::{Language, text};

use super::{model::Model, prompt::Situation, warmth::answer_at_leisure};
use crate::{
    http::{Endpoint, fetch},
    keeper::NoKeeper,
};

const LIST_BYTES: usize = 4 * 1024 * 1024;

/// A chat that is in no conversation and no record.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Audition {
    /// The robot's. Left out, a new robot's.
    pub name: Option<String>,
    /// In place of the model's own.
    pub persona: Option<String>,
    /// Each question so far, with its answer.
    pub earlier: Vec<(String, String)>,
    /// What it is to answer.
    pub question: String,
}

impl Model {
    /// The sentences that the robot would say. The prompt is that of a turn in the lobby.
    pub async fn audition(&self, audition: &Audition, language: Language) -> Result<Vec<String>, String> {
        let mut situation = Situation::example(language, &audition.question);
        if let Some(name) = &audition.name {
            situation.briefing = text!("host-briefing", name, band = "lobby").in_language(language);
            situation.you.name.clone_from(name);
        }
        situation.persona.clone_from(&audition.persona);
        let question = situation.question.clone().expect("an example has one");
        let lines =
            audition.earlier.iter().flat_map(|(asked, said)| [(&question.sender, asked), (&situation.you, said)]);
        for (number, (sender, words)) in lines.enumerate() {
            let mut line = question.clone();
            line.event_id = format!("earlier-{number}").parse().expect("it is a valid id");
            line.sender = sender.clone();
            line.content = words.as_str().into();
            situation.past.push(line);
        }
        let messages = situation.messages(self)?;
        Ok(answer_at_leisure(self, &messages, self.manner().speaking_time, &NoKeeper).await?.sentences)
    }
}

/// What an OpenAI-compatible server lists, without the models that cannot chat by their names.
pub async fn chat_models(server: &Endpoint) -> Result<Vec<String>, String> {
    let listed = fetch(server.openai_beside(Method::GET, "/models"), LIST_BYTES).await?;
    let listed: Value = serde_json::from_slice(&listed).unwrap_or_default();
    // Ollama has null here until a model is pulled.
    let models = listed.get("data").ok_or_else(|| text!("service-no-model-list").in_process_language())?;
    let names = models.as_array().into_iter().flatten().filter_map(|model| model["id"].as_str());
    Ok(names.filter(|name| !name.contains("embed")).map(str::to_owned).collect())
}
