//! The services that the configuration names, checked and ready to call.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use stackchan_adapters::{Engine, Mqtt, Transcriber, Voice, Voices};
use stackchan_gateway::api::Offer;
use stackchan_protocol::{Language, VenueName};
use stackchan_speech::Readings;
use url::Url;

use super::{
    a2a,
    library::Library,
    minds::Minds,
    naming::{check_names, endpoint},
    toolbox::Toolbox,
};
use crate::{
    config::Config,
    robot_settings::{self, secret_in},
    service_keys::ServiceKeys,
    words::words,
};

/// OpenAI's. Other services ignore the name, or need their own.
const TRANSCRIPTION_MODEL: &str = "gpt-transcribe";
const READING_CHARS: usize = 64;

/// The services as they are at the moment.
pub(crate) type LiveServices = tokio::sync::watch::Receiver<Arc<Services>>;

pub(crate) struct Services {
    pub(crate) minds: Arc<Minds>,
    pub(crate) toolbox: Arc<Toolbox>,
    pub(super) library: Arc<Library>,
    pub(crate) readings: Readings,
    pub(crate) voices: Arc<Voices>,
    pub(crate) transcriber: Option<Transcriber>,
    pub(crate) mqtt: Option<Mqtt>,
    pub(crate) remote_agents: Vec<a2a::Ghost>,
    pub(crate) language: Language,
    pub(super) uses_mdns: bool,
}

impl Services {
    pub(crate) fn of(config: &Config) -> Result<Self> {
        let keys = &config.keys;
        check_names("voice", config.voice.iter().map(|voice| &voice.name), &[])?;
        let voices =
            Voices::with_installed(config.voice.iter().map(|entry| voice(entry, keys)).collect::<Result<_>>()?);
        let is_japanese = voices.has_japanese() || crate::words::language() == Language::Ja;
        Ok(Self {
            minds: Arc::new(Minds::of(&config.ghost, keys)?),
            toolbox: Arc::new(Toolbox::of(&config.mcp)?),
            library: Arc::new(Library::of(&config.notes)?),
            readings: readings(&config.reading)?,
            voices: Arc::new(voices),
            transcriber: config.transcription.as_ref().map(|settings| transcriber(settings, keys)).transpose()?,
            mqtt: config.mqtt.as_ref().map(|settings| mqtt(settings, &config.gateway.venue)).transpose()?,
            remote_agents: a2a::configured(&config.a2a)?,
            language: config.robots.language.unwrap_or(if is_japanese { Language::Ja } else { Language::En }),
            uses_mdns: config.gateway.mdns,
        })
    }

    /// Goes on with each part whose section `is_unchanged`, and so with what that has loaded and learnt.
    pub(crate) fn take_over_from(&mut self, old: &Self, is_unchanged: impl Fn(&str) -> bool) {
        if is_unchanged("ghost") {
            self.minds = old.minds.clone();
        }
        if is_unchanged("mcp") {
            self.toolbox = old.toolbox.clone();
        }
        if is_unchanged("notes") {
            self.library = old.library.clone();
        }
        // A synthesiser may have been installed since.
        if is_unchanged("voice") && self.offer().voices == old.offer().voices {
            self.voices = old.voices.clone();
        }
    }

    pub(super) fn thinks_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.minds, &other.minds)
            && Arc::ptr_eq(&self.toolbox, &other.toolbox)
            && Arc::ptr_eq(&self.library, &other.library)
    }

    pub(crate) fn offer(&self) -> Offer {
        Offer {
            ghosts: self.minds.names(),
            voices: self.voices.iter().map(|voice| voice.name().to_owned()).collect(),
            transcribes: self.transcriber.is_some(),
        }
    }
}

fn readings(entries: &[robot_settings::Reading]) -> Result<Readings> {
    let mut readings = Readings::default();
    for robot_settings::Reading { text, say } in entries {
        let is_fit = |words: &str| (1..=READING_CHARS).contains(&words.trim().chars().count());
        ensure!(
            is_fit(text) && is_fit(say),
            words!("cli-config-reading", text = format!("{text:?}"), most = READING_CHARS)
        );
        readings.add(text.trim(), say.trim());
    }
    Ok(readings)
}

pub(crate) fn voice(voice: &robot_settings::Voice, keys: &ServiceKeys) -> Result<Voice> {
    let at = |url| endpoint("voice", url, voice.token_env.as_deref(), keys);
    let engine = match (&voice.voicevox, &voice.openai, &voice.command) {
        (Some(url), None, None) => Engine::Voicevox(at(url)?),
        (None, Some(url), None) => {
            Engine::OpenAi { endpoint: at(url)?, model: voice.model.clone().unwrap_or_else(|| "tts-1".to_owned()) }
        }
        (None, None, Some(command)) if !command.is_empty() => Engine::Command(command.clone()),
        _ => bail!(words!("cli-config-voice-engine", name = voice.name)),
    };
    Ok(Voice::new(voice.name.clone(), engine, voice.language, voice.speakers.clone()))
}

pub(crate) fn transcriber(settings: &robot_settings::Transcription, keys: &ServiceKeys) -> Result<Transcriber> {
    Ok(Transcriber {
        endpoint: endpoint("transcription", &settings.url, settings.token_env.as_deref(), keys)?,
        model: settings.model.clone().unwrap_or_else(|| TRANSCRIPTION_MODEL.to_owned()),
        language: settings.language,
    })
}

fn mqtt(settings: &robot_settings::Mqtt, venue: &VenueName) -> Result<Mqtt> {
    let url = settings.url.trim();
    let url = Url::parse(&if url.contains("://") { url.to_owned() } else { format!("mqtt://{url}") }).ok();
    let url =
        url.filter(|url| matches!(url.scheme(), "mqtt" | "mqtts") && url.has_host() && !url.authority().contains('@'));
    let url = url.with_context(|| words!("cli-config-mqtt-url"))?;
    let prefix =
        settings.prefix.as_deref().map_or(format!("stackchan/{venue}"), |it| it.trim_end_matches('/').to_owned());
    ensure!(!prefix.is_empty() && !prefix.contains(['+', '#', '\0']), words!("cli-config-mqtt-prefix"));
    let password = secret_in("mqtt.password_env", settings.password_env.as_deref())?;
    ensure!(password.is_none() || settings.username.is_some(), words!("cli-config-mqtt-username"));
    Ok(Mqtt { url, login: settings.username.clone().map(|user| (user, password.unwrap_or_default())), prefix })
}
