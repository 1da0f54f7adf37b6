//! The venue's own settings: its name, its language, and single keys.

use anyhow::{Result, anyhow, bail, ensure};
use stackchan_link::Level;
use stackchan_protocol::{Language, VenueName, text, wire_name};
use toml_edit::Value;

use super::service::Advised;
use crate::{
    account_names::full_id,
    config::{self, Config},
    config_draft::Draft,
    live::Settings,
    service_keys::ServiceKeys,
};

/// Once there is a `config.toml`, it is no longer the first run.
pub(super) async fn finish(settings: &Settings) -> Result<()> {
    if settings.folder().config().exists() {
        return Ok(());
    }
    settings.change(|_, _| Ok(()), |_| Ok(())).await
}

pub(super) async fn name(settings: &Settings, name: Option<&str>, language: Language) -> Result<()> {
    let name: Option<VenueName> = name
        .map(|name| name.trim().parse())
        .transpose()
        .map_err(|_| anyhow!(Advised(text!("setup-bad-venue-name"))))?;
    let name = name.filter(|name| *name != settings.in_force().venue);
    ensure!(name.is_none() || settings.can_be_renamed(), Advised(text!("setup-name-is-fixed")));
    ensure_not_overridden("robots", "language")?;
    let edit = |draft: &mut Draft, _: &mut ServiceKeys| {
        if let Some(name) = &name {
            draft.set("gateway", "venue", Some(name.as_str()))?;
        }
        draft.set("robots", "language", Some(language.pick("ja", "en")))
    };
    let confirm = |config: &Config| {
        let is_taken = name.as_ref().is_none_or(|name| *name == config.gateway.venue);
        ensure!(is_taken, Advised(text!("setup-name-overridden")));
        Ok(())
    };
    settings.change(edit, confirm).await
}

pub(super) async fn permit(settings: &Settings, who: &str, level: Option<Level>) -> Result<()> {
    let who = who.trim();
    let who = if who.starts_with(['@', '＠']) { full_id(who) } else { who.replace('＊', "*") };
    set(settings, "permissions", &who, level.map(|level| wire_name(&level))).await
}

/// `None` goes back to the default.
pub(super) async fn set(settings: &Settings, section: &str, key: &str, value: Option<impl Into<Value>>) -> Result<()> {
    ensure_not_overridden(section, key)?;
    settings.change(|draft, _| draft.set(section, key, value), |_| Ok(())).await
}

/// Or the console would show a change that has no effect.
pub(super) fn ensure_not_overridden(section: &str, key: &str) -> Result<()> {
    if let Some(variable) = config::variable_over(&format!("{section}.{key}")) {
        bail!(Advised(text!("setup-overridden", variable)));
    }
    Ok(())
}
