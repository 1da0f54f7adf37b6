//! Finding, trying and choosing a model server.

use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_adapters::{Audition, ChatService, Manner, Model, chat_models};
use stackchan_gateway::api::DEFAULT_GHOST;
use stackchan_protocol::{Language, text};
use tokio::time::timeout;
use toml_edit::Item;

use super::service::{Advised, LOOKING_TIME, Service};
use crate::{
    config_draft::{Draft, put},
    live::Settings,
    service_keys::ServiceKeys,
};

/// Older exchanges of a private chat are not told to the model.
const MOST_EARLIER: usize = 10;

#[derive(Deserialize)]
pub(super) struct Chat {
    ghost: Option<String>,
    name: Option<String>,
    persona: Option<String>,
    #[serde(default)]
    earlier: Vec<(String, String)>,
    question: String,
}

pub(super) async fn find(settings: &Settings) -> Value {
    let ports = &settings.in_force().config.find;
    let programs = [
        ("ollama", "Ollama", ports.ollama),
        ("llama-cpp", "llama.cpp", ports.llama_cpp),
        ("lm-studio", "LM Studio", ports.lm_studio),
    ];
    let look = async |(name, title, port): (&str, &str, u16)| {
        let service = Service::on_this_machine(port, "/v1");
        let models = timeout(LOOKING_TIME, list(settings, &service)).await.ok()?.ok()?;
        Some(json!({"name": name, "title": title, "url": service.url, "models": models}))
    };
    let looks: Vec<_> = programs.into_iter().filter(|(.., port)| *port != 0).map(&look).collect();
    join_all(looks).await.into_iter().flatten().collect()
}

pub(super) async fn list(settings: &Settings, service: &Service) -> Result<Vec<String>> {
    chat_models(&service.endpoint(settings)?).await.map_err(|why| failed(&why))
}

pub(super) async fn try_out(settings: &Settings, service: &Service, language: Language) -> Result<Value> {
    let model = service.model().map(str::to_owned);
    let chat = ChatService { endpoint: service.endpoint(settings)?, model, persona: None, options: Default::default() };
    let mut audition = Audition::default();
    audition.question = text!("adapter-trial-question").in_language(language);
    hear(&Model::new(String::new(), chat, Manner::default()), &audition, language).await
}

pub(super) async fn audition(settings: &Settings, chat: Chat) -> Result<Value> {
    let Chat { ghost, name, persona, mut earlier, question } = chat;
    let minds = settings.services().minds.clone();
    let wanted = ghost.as_deref().filter(|ghost| *ghost != DEFAULT_GHOST);
    let mind = minds.iter().find(|mind| wanted.is_none_or(|wanted| wanted == mind.name));
    let mind = mind.context(Advised(text!("setup-audition-needs-model")))?;
    let language = Language::of(&question);
    let mut audition = Audition::default();
    audition.name = name.filter(|name| !name.trim().is_empty());
    audition.persona = persona.filter(|persona| !persona.trim().is_empty());
    audition.earlier = earlier.split_off(earlier.len().saturating_sub(MOST_EARLIER));
    audition.question = question;
    hear(&mind.model, &audition, language).await
}

async fn hear(model: &Model, audition: &Audition, language: Language) -> Result<Value> {
    let began = Instant::now();
    let sentences = model.audition(audition, language).await.map_err(|why| failed(&why))?;
    Ok(json!({"said": sentences.join(language.pick("", " ")), "ms": began.elapsed().as_millis() as u64}))
}

/// It becomes the default. One of the same name keeps its other settings.
pub(super) async fn take(settings: &Settings, name: &str, service: &Service) -> Result<()> {
    let edit = |draft: &mut Draft, keys: &mut ServiceKeys| {
        let ghost = draft.put_first("ghost", name)?;
        if !service.keeps_variable_of(ghost.get("url").and_then(Item::as_str)) {
            ghost.remove("token_env");
        }
        put(ghost, "url", Some(service.address()?.as_str()));
        put(ghost, "model", service.model());
        service.add_key_to(keys)
    };
    settings.change(edit, |_| Ok(())).await
}

pub(super) async fn prefer(settings: &Settings, name: &str) -> Result<()> {
    let is_known = settings.in_force().config.ghost.iter().any(|ghost| ghost.name == name);
    ensure!(is_known, Advised(text!("setup-no-such-mind", name)));
    settings.change(|draft, _| draft.put_first("ghost", name).map(drop), |_| Ok(())).await
}

fn failed(why: &str) -> anyhow::Error {
    anyhow!(Advised(text!("setup-mind-failed", why)))
}
