//! How a folder reaches Matrix: an appservice of its own, an ordinary account, a link to another's, or not at all.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use stackchan_appservice::{Account, AccountConfig, Appservice, LinkListener, Registration, Session, Tls};
use stackchan_link::{Dialer, LinkAddress};
use stackchan_protocol::VenueName;
use stackchan_store::Store;
use tokio_util::sync::CancellationToken;

use crate::{
    addresses,
    config::{self, Config},
    folder::{Folder, create_private_dir},
    text_file,
    words::words,
};

/// Between an account's events, as Synapse has it by default.
const USUAL_INTERVAL: Duration = Duration::from_secs(5);

/// What a folder is set up for.
pub(crate) enum Mode {
    LanOnly,
    Appservice,
    Account(Session),
    Link(Dialer),
}

/// The far end of the link, where that is in this process.
pub(crate) enum MatrixSide {
    Appservice(Box<Appservice>),
    Account(Account),
}

impl Mode {
    pub(crate) fn of(folder: &Folder, config: &Config) -> Result<Self> {
        Ok(match (&config.matrix, &config.gateway.link, session_in(folder)?) {
            (None, None, None) => Self::LanOnly,
            (Some(_), None, None) => Self::Appservice,
            (None, None, Some(session)) => Self::Account(session),
            (None, Some(link), None) => Self::Link(dialer(link, config.gateway.link_ca_file.clone())?),
            (Some(_), Some(_), _) => bail!(words!("cli-config-matrix-and-link")),
            _ => bail!(words!("cli-config-account-and-more")),
        })
    }

    pub(crate) async fn open(self, folder: &Folder, config: &Config) -> Result<(Option<MatrixSide>, Option<Dialer>)> {
        Ok(match self {
            Self::LanOnly => (None, None),
            Self::Link(dialer) => (None, Some(dialer)),
            Self::Appservice => {
                let appservice = open_appservice(folder, config, Some(config.gateway.venue.clone())).await?;
                let link = appservice.own_link();
                (Some(MatrixSide::Appservice(Box::new(appservice))), link)
            }
            Self::Account(session) => {
                let account = open_account(folder, config, session)?;
                let link = account.own_link();
                (Some(MatrixSide::Account(account)), link)
            }
        })
    }
}

impl MatrixSide {
    pub(crate) fn store(&self) -> Store {
        match self {
            Self::Appservice(appservice) => appservice.store(),
            Self::Account(account) => account.store(),
        }
    }

    pub(crate) fn retention(&self) -> tokio::sync::watch::Sender<Option<Duration>> {
        match self {
            Self::Appservice(appservice) => appservice.retention(),
            Self::Account(account) => account.retention(),
        }
    }

    pub(crate) async fn run(self, stop: CancellationToken) -> Result<()> {
        match self {
            Self::Appservice(appservice) => Ok(Box::pin(appservice.run(stop)).await?),
            Self::Account(account) => Ok(Box::pin(account.run(stop)).await?),
        }
    }
}

pub(crate) fn session_in(folder: &Folder) -> Result<Option<Session>> {
    let file = folder.session();
    // The parser's own words could quote the token.
    let damaged = |_| anyhow!(words!("cli-config-session-damaged", path = file.display()));
    file.exists().then(|| serde_json::from_str(&text_file::read(&file)?).map_err(damaged)).transpose()
}

pub(crate) fn open_account(folder: &Folder, config: &Config, session: Session) -> Result<Account> {
    [folder.account_store(), folder.keys()].iter().try_for_each(|dir| create_private_dir(dir))?;
    let mut account = Account::open(AccountConfig {
        store: folder.account_store(),
        keys: folder.keys(),
        session,
        venue: config.gateway.venue.clone(),
        interval: config.account.interval.unwrap_or(USUAL_INTERVAL),
        burst: config.account.burst.into(),
    })?;
    if let Some(retention) = config.gateway.retention {
        account.forget_within(retention);
    }
    if config.account.interval.is_none() {
        account.find_out_limit();
    }
    if !config.account.lane {
        account.turn_lane_off();
    }
    Ok(account)
}

pub(crate) async fn open_appservice(
    folder: &Folder,
    config: &Config,
    own_venue: Option<VenueName>,
) -> Result<Appservice> {
    let retention = config.gateway.retention;
    let has_lane = config.appservice.lane;
    let config = appservice_config(folder, config, own_venue)?;
    [&config.store, &config.keys].into_iter().try_for_each(|dir| create_private_dir(dir))?;
    let appservice = Appservice::open(config).await?;
    if let Some(retention) = retention {
        appservice.forget_within(retention);
    }
    if !has_lane {
        appservice.turn_lane_off();
    }
    Ok(appservice)
}

pub(crate) fn appservice_config(
    folder: &Folder,
    config: &Config,
    own_venue: Option<VenueName>,
) -> Result<stackchan_appservice::Config> {
    let matrix = matrix_of(folder, config)?;
    let registration: Registration = text_file::read_yaml(&folder.registration())?;
    registration.check().map_err(|why| anyhow!("{}: {why}", folder.registration().display()))?;
    let tls = match (config.link.tls_certificate.clone(), config.link.tls_key.clone()) {
        (Some(certificate), Some(key)) => Some(Tls { certificate, key }),
        (None, None) => None,
        _ => bail!(words!("cli-config-tls-pair")),
    };
    Ok(stackchan_appservice::Config {
        store: folder.appservice_store(),
        keys: folder.keys(),
        homeserver: addresses::parse_url(&matrix.homeserver).context("matrix.homeserver")?,
        server_name: matrix.server_name.clone(),
        registration,
        listen: config.appservice.listen,
        link: LinkListener { address: config.link.listen, tls },
        venue_tokens: folder.venue_tokens(),
        own_venue,
        room_version: matrix.room_version.clone(),
        caps: config.appservice.caps(),
    })
}

pub(crate) fn matrix_of<'a>(folder: &Folder, config: &'a Config) -> Result<&'a config::Matrix> {
    config.matrix.as_ref().with_context(|| words!("cli-config-no-appservice", folder = folder.0.display()))
}

fn dialer(link: &str, ca_file: Option<PathBuf>) -> Result<Dialer> {
    let address: LinkAddress = link.parse().map_err(|why: &str| anyhow!(why))?;
    Ok(Arc::new(move || {
        let address = address.clone();
        let ca_file = ca_file.clone();
        Box::pin(async move { stackchan_link::dial(&address, ca_file.as_deref()).await })
    }))
}
