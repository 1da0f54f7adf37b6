//! A gateway, with its appservice if it has one in the same process, built from a configuration.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use stackchan_appservice::{Appservice, LinkListener, Registration, Tls};
use stackchan_gateway::{DEVICE_PATH, Gateway, api::room_name, reachable_addresses};
use stackchan_link::{Dialer, LinkAddress};
use stackchan_protocol::{Charter, VenueName};
use tokio_util::sync::CancellationToken;

use crate::{
    config::{self, Config},
    folder::{Folder, create_private_dir, write_private},
    operator_client::Contact,
    text_file,
};

pub(crate) struct Node {
    gateway: Gateway,
    appservice: Option<Appservice>,
    contact_file: PathBuf,
}

impl Node {
    pub(crate) async fn open(folder: &Folder, config: &Config, charters: Vec<Charter>) -> Result<Self> {
        let settings = &config.gateway;
        let follow =
            settings.follow.iter().map(|room| room_name(room).map_err(|why| anyhow!(why))).collect::<Result<_>>()?;
        let (appservice, link) = match (&config.matrix, &settings.link) {
            (Some(_), Some(_)) => bail!("this folder has both [matrix] and gateway.link; keep one of them"),
            (Some(_), None) => {
                let appservice = open_appservice(folder, config, Some(settings.venue.clone())).await?;
                let link = appservice.own_link();
                (Some(appservice), link)
            }
            (None, Some(link)) => (None, Some(dialer(link, settings.link_ca_file.clone())?)),
            (None, None) => (None, None),
        };
        create_private_dir(&folder.gateway_store())?;
        let gateway = Gateway::open(stackchan_gateway::Config {
            store: folder.gateway_store(),
            listen: settings.listen,
            venue: settings.venue.clone(),
            join_code: settings.join_code.clone(),
            charters,
            follow,
            mdns: settings.mdns,
            link,
        })
        .await?;
        let url = format!("http://{}", config::on_this_machine(gateway.address()));
        let contact = Contact { url, token: gateway.operator_token().to_owned() };
        write_private(&folder.contact(), &serde_json::to_string_pretty(&contact)?)?;
        Ok(Self { gateway, appservice, contact_file: folder.contact() })
    }

    /// Those of the LAN first, and this machine's own last.
    pub(crate) fn device_urls(&self) -> Vec<String> {
        reachable_addresses(self.gateway.address())
            .iter()
            .map(|address| format!("ws://{address}{DEVICE_PATH}"))
            .collect()
    }

    pub(crate) fn join_code(&self) -> &str {
        self.gateway.join_code()
    }

    pub(crate) async fn run(self, stop: CancellationToken) -> Result<()> {
        let appservice = async {
            match self.appservice {
                Some(appservice) => anyhow::Ok(appservice.run(stop.clone()).await?),
                None => Ok(()),
            }
        };
        let result = tokio::try_join!(async { Ok(self.gateway.run(stop.clone()).await?) }, appservice);
        let _ = std::fs::remove_file(self.contact_file);
        result.map(drop)
    }
}

pub(crate) async fn open_appservice(
    folder: &Folder,
    config: &Config,
    own_venue: Option<VenueName>,
) -> Result<Appservice> {
    let matrix = matrix_of(folder, config)?;
    let registration: Registration = text_file::read_yaml(&folder.registration())?;
    registration.check().map_err(|why| anyhow!("{}: {why}", folder.registration().display()))?;
    let tls = match (config.link.tls_certificate.clone(), config.link.tls_key.clone()) {
        (Some(certificate), Some(key)) => Some(Tls { certificate, key }),
        (None, None) => None,
        _ => bail!("link.tls_certificate and link.tls_key go together"),
    };
    create_private_dir(&folder.appservice_store())?;
    let config = stackchan_appservice::Config {
        store: folder.appservice_store(),
        homeserver: config::parse_url(&matrix.homeserver).context("matrix.homeserver")?,
        server_name: matrix.server_name.clone(),
        registration,
        listen: config.appservice.listen,
        link: LinkListener { address: config.link.listen, tls },
        venue_tokens: folder.venue_tokens(),
        own_venue,
        room_version: matrix.room_version.clone(),
    };
    Ok(Appservice::open(config).await?)
}

pub(crate) fn matrix_of<'a>(folder: &Folder, config: &'a Config) -> Result<&'a config::Matrix> {
    config.matrix.as_ref().with_context(|| format!("{} has no appservice; set one up with `init`", folder.0.display()))
}

fn dialer(link: &str, ca_file: Option<PathBuf>) -> Result<Dialer> {
    let address: LinkAddress = link.parse().map_err(|why: &str| anyhow!(why))?;
    Ok(Arc::new(move || {
        let (address, ca_file) = (address.clone(), ca_file.clone());
        Box::pin(async move { stackchan_link::dial(&address, ca_file.as_deref()).await })
    }))
}
