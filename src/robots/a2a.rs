//! Runs the remote agents that the configuration names.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use stackchan_adapters::{A2aGhost, A2aSettings};
use stackchan_gateway::{LocalDoor, Standing};
use stackchan_link::Backoff;
use stackchan_protocol::AgentId;

use super::connection::{LONGEST_WAIT, connect};
use crate::{
    addresses,
    robot_settings::{A2a, secret_in},
    words::words,
};

pub(crate) struct Ghost {
    settings: A2aSettings,
    pub(super) shell: Option<AgentId>,
}

pub(crate) fn configured(entries: &[A2a]) -> Result<Vec<Ghost>> {
    let mut shells = BTreeSet::new();
    let ghost = |entry: &A2a| {
        ensure!(
            entry.shell.as_ref().is_none_or(|shell| shells.insert(shell.clone())),
            words!("cli-config-shell-shared")
        );
        ensure!(
            entry.shell.is_none() || (entry.name.is_none() && entry.seat.is_none()),
            words!("cli-config-shell-has-name")
        );
        let settings = A2aSettings {
            url: addresses::parse_url(&entry.url).context("a2a.url")?,
            token: secret_in("a2a.token_env", entry.token_env.as_deref())?,
            name: entry.name.clone(),
            seat: entry.seat.clone(),
            slow: entry.slow,
        };
        Ok(Ghost { settings, shell: entry.shell.clone() })
    };
    entries.iter().map(ghost).collect()
}

impl Ghost {
    /// Its query may hold a key.
    pub(crate) fn address(&self) -> &str {
        &self.settings.url[..url::Position::AfterPath]
    }

    pub(crate) async fn discover(&self) -> Result<A2aGhost, String> {
        A2aGhost::discover(&self.settings).await
    }

    /// An agent that is not up yet is waited for.
    pub(crate) async fn run(self, door: LocalDoor) {
        let mut backoff = Backoff::up_to(LONGEST_WAIT);
        let mut told = None;
        let ghost = loop {
            match self.discover().await {
                Ok(ghost) => break ghost,
                Err(why) if told.as_ref() != Some(&why) => {
                    tracing::warn!("waiting for the A2A agent at {}: {why}", self.address());
                    told = Some(why);
                }
                Err(_) => {}
            }
            backoff.wait().await;
        };
        let why = ghost.run(connect(&door, self.shell.clone().map_or(Standing::Own, Standing::GhostOf))).await;
        tracing::warn!("the A2A agent at {} is out: {why}", self.address());
    }
}
