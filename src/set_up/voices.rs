//! Finding, trying and choosing a voice.

use anyhow::{Context, Result, anyhow};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_adapters::Voice;
use stackchan_protocol::{Language, text};
use tokio::time::timeout;
use toml_edit::Item;

use super::service::{Advised, LOOKING_TIME, Service};
use crate::{
    config_draft::{Draft, put},
    live::Settings,
    robot_settings, robots,
    service_keys::ServiceKeys,
};

/// With no server, one that the venue has.
#[derive(Deserialize)]
pub(super) struct Choice {
    name: String,
    voicevox: Option<Service>,
    openai: Option<Service>,
}

/// The engines that answer. Programs that are installed are voices without being chosen.
pub(super) async fn find(settings: &Settings) -> Value {
    let ports = &settings.in_force().config.find;
    let engines = [("voicevox", "VOICEVOX", ports.voicevox), ("aivisspeech", "AivisSpeech", ports.aivisspeech)];
    let look = async |(name, title, port): (&str, &str, u16)| {
        let service = Service::on_this_machine(port, "");
        let voice =
            Choice { name: name.to_owned(), voicevox: Some(service.clone()), openai: None }.voice(settings).ok()?;
        let speakers = timeout(LOOKING_TIME, voice.speakers()).await.ok()?.ok()?.len();
        Some(json!({"name": name, "title": title, "url": service.url, "speakers": speakers}))
    };
    let looks: Vec<_> = engines.into_iter().filter(|(.., port)| *port != 0).map(&look).collect();
    join_all(looks).await.into_iter().flatten().collect()
}

pub(super) async fn try_out(settings: &Settings, choice: &Choice, language: Language) -> Result<Value> {
    let name = &choice.name;
    let wav = match choice.server() {
        Some(_) => choice.voice(settings)?.sample(language).await,
        None => {
            let voices = settings.services().voices.clone();
            let voice = voices.iter().find(|voice| voice.name() == name);
            voice.context(Advised(text!("setup-no-such-voice", name)))?.sample(language).await
        }
    };
    let wav = wav.map_err(|why| anyhow!(Advised(text!("setup-voice-failed", name, why))))?;
    Ok(json!({ "wav": BASE64_STANDARD.encode(wav) }))
}

/// It becomes the first choice. One of the same name keeps its other settings.
pub(super) async fn take(settings: &Settings, choice: &Choice) -> Result<()> {
    let (engine, service) = choice.server().context(Advised(text!("setup-bad-request")))?;
    let edit = |draft: &mut Draft, keys: &mut ServiceKeys| {
        let voice = draft.put_first("voice", &choice.name)?;
        if !service.keeps_variable_of(voice.get(engine).and_then(Item::as_str)) {
            voice.remove("token_env");
        }
        for other in ["voicevox", "openai", "command"].into_iter().filter(|other| *other != engine) {
            voice.remove(other);
        }
        put(voice, engine, Some(service.address()?.as_str()));
        put(voice, "model", service.model());
        service.add_key_to(keys)
    };
    settings.change(edit, |_| Ok(())).await
}

impl Choice {
    /// With its key in `config.toml`.
    fn server(&self) -> Option<(&'static str, &Service)> {
        self.voicevox.as_ref().map(|it| ("voicevox", it)).or(self.openai.as_ref().map(|it| ("openai", it)))
    }

    fn voice(&self, settings: &Settings) -> Result<Voice> {
        let (_, service) = self.server().context(Advised(text!("setup-bad-request")))?;
        let entry = robot_settings::Voice {
            name: self.name.clone(),
            voicevox: self.voicevox.as_ref().map(|it| it.url.clone()),
            openai: self.openai.as_ref().map(|it| it.url.clone()),
            model: service.model().map(str::to_owned),
            ..Default::default()
        };
        robots::voice(&entry, &service.keys(settings)?)
    }
}
