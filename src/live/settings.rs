//! Reads, writes and applies `config.toml`. What has a mistake changes nothing.

use std::{convert::Infallible, sync::Arc, time::Duration};

use anyhow::Result;
use stackchan_gateway::{Fittings, Switchboard};
use stackchan_protocol::VenueName;
use tokio::sync::{Mutex, MutexGuard, watch};

use super::{fittings::fittings, matrix::MatrixSwitch};
use crate::{
    addresses::parse_lan_url,
    config::{self, Config},
    config_draft::Draft,
    folder::{Folder, write_private},
    matrix_side::{MatrixSide, Mode, open_account},
    robots::Services,
    service_keys::ServiceKeys,
    text_file::Edits,
    words::describe_error,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Ports and connections that are opened once.
const READ_AT_THE_START: [&str; 16] = [
    "gateway.listen",
    "gateway.join_code",
    "gateway.charters",
    "gateway.follow",
    "gateway.mdns",
    "gateway.link",
    "gateway.link_ca_file",
    "gateway.idle_exit",
    "robots.announce_to_stackchan_mcp",
    "matrix",
    "appservice",
    "account",
    "link",
    "log",
    "mqtt",
    "a2a",
];

/// Lays the command line's flags over a configuration.
pub(crate) type Flags = Box<dyn Fn(&mut Config) -> Result<()> + Send + Sync>;

pub(crate) struct Settings {
    folder: Folder,
    flags: Flags,
    switchboard: Switchboard,
    services: watch::Sender<Arc<Services>>,
    at_the_start: Arc<Config>,
    in_force: watch::Sender<InForce>,
    /// Held for the whole of a change, so that two never cross.
    matrix: Mutex<MatrixSwitch>,
}

#[derive(Clone)]
pub(crate) struct InForce {
    pub(crate) config: Arc<Config>,
    text: Arc<String>,
    pub(crate) venue: VenueName,
    /// Why the file is not what is in force.
    pub(crate) problem: Option<String>,
    /// The keys that have changed, and are read only at the start.
    pub(crate) awaits_restart: Vec<&'static str>,
}

/// A configuration that has passed every check.
struct Checked {
    text: String,
    config: Config,
    services: Services,
    fittings: Fittings,
}

impl Settings {
    pub(crate) fn new(
        folder: Folder,
        config: Config,
        flags: Flags,
        switchboard: Switchboard,
        services: watch::Sender<Arc<Services>>,
        matrix: MatrixSwitch,
    ) -> Self {
        let config = Arc::new(config);
        let venue = config.gateway.venue.clone();
        let text = Arc::new(config::text_in(&folder).unwrap_or_default());
        let in_force = watch::Sender::new(InForce {
            config: config.clone(),
            text,
            venue,
            problem: None,
            awaits_restart: Vec::new(),
        });
        Self { folder, flags, switchboard, services, at_the_start: config, in_force, matrix: Mutex::new(matrix) }
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    pub(crate) fn in_force(&self) -> InForce {
        self.in_force.borrow().clone()
    }

    pub(crate) fn services(&self) -> Arc<Services> {
        self.services.borrow().clone()
    }

    /// Not if it has an appservice, or a link to one.
    pub(crate) fn can_have_an_account(&self) -> bool {
        self.at_the_start.matrix.is_none() && self.at_the_start.gateway.link.is_none()
    }

    /// Once it has had a room, its name is in that room's address.
    pub(crate) fn can_be_renamed(&self) -> bool {
        self.can_have_an_account() && !self.folder.account_store().exists()
    }

    pub(crate) async fn follow_the_file(&self) -> Infallible {
        let mut edits = Edits::default();
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if edits.has_a_new_one(&self.folder.config())
                && let Err(why) = self.reload().await
            {
                tracing::warn!("the settings stay as they were: {}", describe_error(&why));
            }
        }
    }

    pub(crate) async fn reload(&self) -> Result<()> {
        let matrix = self.matrix.lock().await;
        match config::text_in(&self.folder).and_then(|text| self.check(&text, None)) {
            Ok(checked) => self.apply(checked, &matrix).await,
            Err(why) => {
                self.in_force.send_modify(|now| now.problem = Some(describe_error(&why)));
                Err(why)
            }
        }
    }

    /// `confirm` sees the outcome before anything is written.
    pub(crate) async fn change(
        &self,
        edit: impl FnOnce(&mut Draft, &mut ServiceKeys) -> Result<()>,
        confirm: impl FnOnce(&Config) -> Result<()>,
    ) -> Result<()> {
        let matrix = self.matrix.lock().await;
        let text = config::text_in(&self.folder)?;
        let old_keys = Config::of_text(&self.folder, &text, config::environment())?.keys;
        let mut draft = Draft::of(&text)?;
        let mut keys = old_keys.clone();
        edit(&mut draft, &mut keys)?;
        let text = draft.into_text();
        let checked = self.check(&text, Some(keys))?;
        confirm(&checked.config)?;
        if checked.config.keys != old_keys {
            checked.config.keys.write(&self.folder)?;
        }
        // It may be a link to a file that the owner keeps elsewhere.
        write_private(&self.folder.config().canonicalize().unwrap_or_else(|_| self.folder.config()), &text)?;
        self.apply(checked, &matrix).await
    }

    /// Runs the account that the folder is signed in to, unless a Matrix side runs already.
    pub(crate) async fn take_up_account(&self) -> Result<()> {
        let mut matrix = self.matrix.lock().await;
        let config = self.in_force().config;
        let Mode::Account(session) = Mode::of(&self.folder, &config)? else { return Ok(()) };
        if matrix.is_on() || !self.can_have_an_account() {
            return Ok(());
        }
        let account = open_account(&self.folder, &config, session)?;
        if let Err(why) = account.sign_device(None).await {
            tracing::warn!("the venue's device is not verified: {why}");
        }
        let link = account.own_link();
        matrix.exchange(Some(MatrixSide::Account(account))).await;
        if let Some(link) = link {
            self.switchboard.link(link).await?;
        }
        Ok(())
    }

    /// The venue is LAN-only from here on.
    pub(crate) async fn put_down_account(&self) -> Result<()> {
        let mut matrix = self.matrix.lock().await;
        self.switchboard.unlink().await?;
        matrix.exchange(None).await;
        Ok(())
    }

    /// `typed` are keys that the console has changed. Those of servers that nothing names any more are forgotten.
    fn check(&self, text: &str, typed: Option<ServiceKeys>) -> Result<Checked> {
        let mut config = Config::of_text(&self.folder, text, config::environment())?;
        (self.flags)(&mut config)?;
        if let Some(mut keys) = typed {
            keys.keep_only_for(&servers_in(&config));
            config.keys = keys;
        }
        Mode::of(&self.folder, &config)?;
        let old = self.in_force().config;
        let mut services = Services::of(&config)?;
        let is_unchanged = |section: &str| config.given_at(section) == old.given_at(section) && config.keys == old.keys;
        services.take_over_from(&self.services(), is_unchanged);
        Ok(Checked { fittings: fittings(&self.folder, &config, &services)?, text: text.to_owned(), config, services })
    }

    async fn apply(&self, checked: Checked, matrix: &MutexGuard<'_, MatrixSwitch>) -> Result<()> {
        let Checked { text, config, services, fittings } = checked;
        let before = self.in_force();
        let mut venue = before.venue;
        if config.gateway.venue != venue && self.can_be_renamed() {
            venue = config.gateway.venue.clone();
            write_private(&self.folder.last_name(), &serde_json::to_string(&venue)?)?;
            self.switchboard.rename(venue.clone()).await;
        }
        self.services.send_replace(Arc::new(services));
        self.switchboard.fit(fittings).await;
        matrix.set_retention(config.gateway.retention);

        let has_changed = |key: &&str| config.given_at(key) != self.at_the_start.given_at(key);
        let mut awaits_restart: Vec<_> = READ_AT_THE_START.into_iter().filter(has_changed).collect();
        awaits_restart.extend((config.gateway.venue != venue).then_some("gateway.venue"));
        if !awaits_restart.is_empty() && awaits_restart != before.awaits_restart {
            tracing::warn!("these settings wait for the next start: {}", awaits_restart.join(", "));
        }
        if text != *before.text || before.problem.is_some() {
            tracing::info!("config.toml has been read again");
        }
        self.in_force.send_replace(InForce {
            config: Arc::new(config),
            text: Arc::new(text),
            venue,
            problem: None,
            awaits_restart,
        });
        Ok(())
    }
}

fn servers_in(config: &Config) -> Vec<url::Url> {
    let ghosts = config.ghost.iter().map(|ghost| &ghost.url);
    let voices = config.voice.iter().flat_map(|voice| voice.voicevox.iter().chain(&voice.openai));
    let ears = config.transcription.iter().map(|it| &it.url);
    ghosts.chain(voices).chain(ears).filter_map(|url| parse_lan_url(url).ok()).collect()
}
