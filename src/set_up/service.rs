//! A server as the owner has typed it in.

use std::{fmt, time::Duration};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use stackchan_adapters::Endpoint;
use stackchan_protocol::{Text, text};
use url::Url;

use crate::{addresses::parse_lan_url, live::Settings, service_keys::ServiceKeys};

/// A program on this machine answers at once.
pub(super) const LOOKING_TIME: Duration = Duration::from_secs(3);
const KEY_BYTES: usize = 4096;

#[derive(Clone, Default, Deserialize)]
pub(super) struct Service {
    pub(super) url: String,
    model: Option<String>,
    /// Left out, the one that is kept for its server.
    key: Option<String>,
}

/// A failure in the reader's own language.
#[derive(Debug)]
pub(super) struct Advised(pub(super) Text);

impl fmt::Display for Advised {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.in_english())
    }
}

impl Service {
    pub(super) fn on_this_machine(port: u16, path: &str) -> Self {
        Self { url: format!("http://127.0.0.1:{port}{path}"), ..Self::default() }
    }

    pub(super) fn address(&self) -> Result<Url> {
        let url = parse_lan_url(&self.url)?;
        // The address is shown in the console, and written into config.toml.
        ensure!(url.query().is_none(), Advised(text!("setup-address-has-query")));
        Ok(url)
    }

    pub(super) fn model(&self) -> Option<&str> {
        self.model.as_deref().map(str::trim).filter(|model| !model.is_empty())
    }

    pub(super) fn add_key_to(&self, keys: &mut ServiceKeys) -> Result<()> {
        let Some(key) = self.key() else { return Ok(()) };
        let is_fit = key.len() <= KEY_BYTES && key.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(is_fit, Advised(text!("setup-bad-key")));
        keys.keep(&self.address()?, key.to_owned());
        Ok(())
    }

    /// Those in force, with the one that was typed.
    pub(super) fn keys(&self, settings: &Settings) -> Result<ServiceKeys> {
        let mut keys = settings.in_force().config.keys.clone();
        self.add_key_to(&mut keys).map(|()| keys)
    }

    pub(super) fn endpoint(&self, settings: &Settings) -> Result<Endpoint> {
        let url = self.address()?;
        let key = self.keys(settings)?.for_server(&url).map(str::to_owned);
        Endpoint::new(url, key).map_err(|why| anyhow!(why))
    }

    /// Whether a `token_env` that was meant for the `old` address still holds. It must never follow to another server.
    pub(super) fn keeps_variable_of(&self, old: Option<&str>) -> bool {
        let origin = |url: &str| parse_lan_url(url).ok().map(|url| url.origin());
        self.key().is_none() && old.is_some_and(|old| origin(old) == origin(&self.url))
    }

    fn key(&self) -> Option<&str> {
        self.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }
}

pub(super) async fn remove(settings: &Settings, list: &str, name: &str) -> Result<()> {
    let edit = |draft: &mut crate::config_draft::Draft, _: &mut ServiceKeys| {
        draft.remove_entry(list, name);
        Ok(())
    };
    settings.change(edit, |_| Ok(())).await
}
