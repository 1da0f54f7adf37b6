//! Trying and choosing a service that turns speech into text.

use std::time::Instant;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use stackchan_protocol::text;

use super::{
    service::{Advised, Service},
    venue::ensure_not_overridden,
};
use crate::{config_draft::Draft, live::Settings, robot_settings::Transcription, robots, service_keys::ServiceKeys};

const SECTION: &str = "transcription";

pub(super) async fn try_out(settings: &Settings, service: &Service) -> Result<Value> {
    let config = settings.in_force().config;
    let in_use = config.transcription.as_ref().filter(|it| service.keeps_variable_of(Some(&it.url)));
    let entry = Transcription {
        url: service.url.clone(),
        model: service.model().map(str::to_owned),
        token_env: in_use.and_then(|it| it.token_env.clone()),
        language: None,
    };
    let transcriber = robots::transcriber(&entry, &service.keys(settings)?)?;
    let began = Instant::now();
    transcriber.try_out().await.map_err(|why| anyhow!(Advised(text!("setup-listening-failed", why))))?;
    Ok(json!({ "ms": began.elapsed().as_millis() as u64 }))
}

pub(super) async fn take(settings: &Settings, service: &Service) -> Result<()> {
    ["url", "model", "token_env"].iter().try_for_each(|key| ensure_not_overridden(SECTION, key))?;
    let edit = |draft: &mut Draft, keys: &mut ServiceKeys| {
        if !service.keeps_variable_of(draft.text_at(SECTION, "url")) {
            draft.set(SECTION, "token_env", None::<&str>)?;
        }
        draft.set(SECTION, "url", Some(service.address()?.as_str()))?;
        draft.set(SECTION, "model", service.model())?;
        service.add_key_to(keys)
    };
    settings.change(edit, |_| Ok(())).await
}

pub(super) async fn remove(settings: &Settings) -> Result<()> {
    ensure_not_overridden(SECTION, "url")?;
    let edit = |draft: &mut Draft, _: &mut ServiceKeys| {
        draft.remove_section(SECTION);
        Ok(())
    };
    settings.change(edit, |_| Ok(())).await
}
