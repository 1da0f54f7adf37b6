//! The ghosts that the configuration names, each with its budget and the one to fall back on.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow, ensure};
use stackchan_adapters::{ChatService, Manner, Mind, Model, Template};
use stackchan_gateway::api::{DEFAULT_GHOST, OWN_GHOST};

use super::naming::{check_names, endpoint};
use crate::{addresses::parse_lan_url, robot_settings, service_keys::ServiceKeys, text_file, words::words};

const SCRIPTED: &str = "scripted";
/// A shell is given 500 characters, which is about the most.
const SPEAKING_SECONDS: std::ops::RangeInclusive<u64> = 2..=30;

/// The default comes first. The scripted one is not among them.
pub(crate) struct Minds(Vec<Configured>);

pub(crate) struct Configured {
    pub(crate) name: String,
    pub(crate) model: Arc<Model>,
    pub(crate) daily_tokens: Option<u64>,
    fallback: Option<String>,
}

/// What thinks for one robot.
pub(super) struct Chosen {
    pub(super) name: String,
    pub(super) mind: Mind,
    pub(super) fallback: Option<Mind>,
}

impl Minds {
    pub(super) fn of(ghosts: &[robot_settings::Ghost], keys: &ServiceKeys) -> Result<Self> {
        check_names("ghost", ghosts.iter().map(|ghost| &ghost.name), &[SCRIPTED, OWN_GHOST, DEFAULT_GHOST])?;
        let minds = Self(ghosts.iter().map(|ghost| configured(ghost, keys)).collect::<Result<_>>()?);
        for Configured { name, fallback, .. } in &minds.0 {
            let mut others = minds.names();
            others.retain(|other| other != name);
            ensure!(
                fallback.as_ref().is_none_or(|fallback| others.contains(fallback)),
                words!("cli-config-fallback", name, others = others.join(", "))
            );
        }
        Ok(minds)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Configured> {
        self.0.iter()
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.iter().map(|it| it.name.clone()).chain([SCRIPTED.to_owned()]).collect()
    }

    /// The scripted one, for a name that is no longer configured.
    pub(super) fn choose(&self, name: &str) -> Chosen {
        match self.iter().find(|it| it.name == name || name == DEFAULT_GHOST) {
            Some(it) => Chosen {
                name: it.name.clone(),
                mind: Mind::Model(it.model.clone()),
                fallback: it.fallback.as_deref().map(|fallback| self.mind(fallback)),
            },
            None => {
                if name != SCRIPTED && name != DEFAULT_GHOST {
                    tracing::warn!("config.toml no longer has the ghost {name}, so its robots get the scripted one");
                }
                Chosen { name: SCRIPTED.to_owned(), mind: Mind::Scripted, fallback: None }
            }
        }
    }

    fn mind(&self, name: &str) -> Mind {
        self.iter().find(|it| it.name == name).map_or(Mind::Scripted, |it| Mind::Model(it.model.clone()))
    }
}

fn configured(ghost: &robot_settings::Ghost, keys: &ServiceKeys) -> Result<Configured> {
    let name = &ghost.name;
    let service = ChatService {
        endpoint: endpoint("ghost", &ghost.url, ghost.token_env.as_deref(), keys)?,
        model: ghost.model.clone(),
        persona: ghost.persona.clone(),
        options: ghost.options.clone(),
    };
    let mut manner = Manner::default();
    if let Some(seconds) = ghost.speaking_seconds {
        let why = words!(
            "cli-config-speaking-seconds",
            name,
            least = SPEAKING_SECONDS.start(),
            most = SPEAKING_SECONDS.end()
        );
        ensure!(SPEAKING_SECONDS.contains(&seconds), why);
        manner.speaking_time = Duration::from_secs(seconds);
    }
    if let Some(file) = &ghost.template {
        manner.template =
            Some(Template::new(&text_file::read(file)?).map_err(|why| anyhow!("{}: {why}", file.display()))?);
    }
    manner.summarises = ghost.summary.unwrap_or(true);
    manner.reasons = ghost.reasons;
    manner.sees = ghost.pictures;
    // A service that needs a key is paid for, and always loaded.
    let has_a_key = ghost.token_env.is_some() || keys.for_server(&parse_lan_url(&ghost.url)?).is_some();
    manner.is_kept_warm = ghost.keep_warm.unwrap_or(!has_a_key);
    let model = Arc::new(Model::new(name.clone(), service, manner));
    Ok(Configured { name: name.clone(), model, daily_tokens: ghost.daily_tokens, fallback: ghost.fallback.clone() })
}
