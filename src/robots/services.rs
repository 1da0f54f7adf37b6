//! The services that the configuration names, checked and ready to call.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use stackchan_adapters::{ChatService, Endpoint, Engine, Mind, Mqtt, Transcriber, Voice, Voices};
use stackchan_gateway::api::{DEFAULT_GHOST, OWN_GHOST, Offer};
use stackchan_protocol::{Language, VenueName, check_name};
use url::Url;

use super::a2a;
use crate::{
    addresses::parse_lan_url,
    config::Config,
    robot_settings::{self, secret_in},
    words::words,
};

const SCRIPTED: &str = "scripted";

pub(crate) struct Services {
    /// The default comes first, and the scripted one last.
    pub(crate) minds: Vec<(String, Mind)>,
    pub(crate) voices: Arc<Voices>,
    pub(crate) transcriber: Option<Transcriber>,
    pub(crate) mqtt: Option<Mqtt>,
    pub(crate) remote_agents: Vec<a2a::Ghost>,
    pub(super) language: Language,
    pub(super) uses_mdns: bool,
}

impl Services {
    pub(crate) fn of(config: &Config) -> Result<Self> {
        check_names("ghost", config.ghost.iter().map(|ghost| &ghost.name), &[SCRIPTED, OWN_GHOST, DEFAULT_GHOST])?;
        check_names("voice", config.voice.iter().map(|voice| &voice.name), &[])?;
        let mut minds = config.ghost.iter().map(mind).collect::<Result<Vec<_>>>()?;
        minds.push((SCRIPTED.to_owned(), Mind::Scripted));
        let voices = Voices::with_installed(config.voice.iter().map(voice).collect::<Result<_>>()?);
        let is_japanese = voices.has_japanese() || crate::words::language() == Language::Ja;
        Ok(Self {
            minds,
            voices: Arc::new(voices),
            transcriber: config.transcription.as_ref().map(transcriber).transpose()?,
            mqtt: config.mqtt.as_ref().map(|settings| mqtt(settings, &config.gateway.venue)).transpose()?,
            remote_agents: a2a::configured(&config.a2a)?,
            language: config.robots.language.unwrap_or(if is_japanese { Language::Ja } else { Language::En }),
            uses_mdns: config.gateway.mdns,
        })
    }

    pub(crate) fn offer(&self) -> Offer {
        Offer {
            ghosts: self.minds.iter().map(|(name, _)| name.clone()).collect(),
            voices: self.voices.iter().map(|voice| voice.name().to_owned()).collect(),
            transcribes: self.transcriber.is_some(),
        }
    }
}

fn check_names<'a>(section: &str, names: impl Iterator<Item = &'a String>, built_in: &[&'a str]) -> Result<()> {
    let mut taken: BTreeSet<_> = built_in.iter().copied().collect();
    for name in names {
        check_name(&format!("{section}.name"), name).map_err(|why| anyhow!(why))?;
        ensure!(!name.contains([':', ' ']), words!("cli-config-name-characters", section, name = format!("{name:?}")));
        ensure!(taken.insert(name), words!("cli-config-name-taken", section, name = format!("{name:?}")));
    }
    Ok(())
}

fn endpoint(section: &str, url: &str, token_env: Option<&str>) -> Result<Endpoint> {
    let url = parse_lan_url(url).with_context(|| words!("cli-config-address-under", section))?;
    Endpoint::new(url, secret_in(&format!("{section}.token_env"), token_env)?)
        .map_err(|why| anyhow!("{section}: {why}"))
}

fn mind(ghost: &robot_settings::Ghost) -> Result<(String, Mind)> {
    let service = ChatService {
        endpoint: endpoint("ghost", &ghost.url, ghost.token_env.as_deref())?,
        model: ghost.model.clone(),
        persona: ghost.persona.clone(),
        options: ghost.options.clone(),
    };
    Ok((ghost.name.clone(), Mind::Chat(service)))
}

fn voice(voice: &robot_settings::Voice) -> Result<Voice> {
    let at = |url| endpoint("voice", url, voice.token_env.as_deref());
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

fn transcriber(settings: &robot_settings::Transcription) -> Result<Transcriber> {
    Ok(Transcriber {
        endpoint: endpoint("transcription", &settings.url, settings.token_env.as_deref())?,
        model: settings.model.clone().unwrap_or_else(|| "whisper-1".to_owned()),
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
