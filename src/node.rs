//! A gateway, with its Matrix side if that is in the same process, built from a configuration.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Result, anyhow};
use stackchan_gateway::{DEVICE_PATH, Gateway, api::room_name, reachable_addresses};
use stackchan_protocol::Charter;
use tokio_util::sync::CancellationToken;

use crate::{
    addresses,
    config::Config,
    folder::{Folder, create_private_dir, write_private},
    matrix_side::{MatrixSide, Mode},
    operator_client::Contact,
    pages,
    robots::{self, Services},
};

pub(crate) struct Node {
    gateway: Gateway,
    matrix: Option<MatrixSide>,
    pub(crate) is_linked: bool,
    services: Services,
    contact_file: PathBuf,
}

impl Node {
    pub(crate) async fn open(folder: &Folder, config: &Config, charters: Vec<Charter>) -> Result<Self> {
        let settings = &config.gateway;
        let follow =
            settings.follow.iter().map(|room| room_name(room).map_err(|why| anyhow!(why))).collect::<Result<_>>()?;
        let services = Services::of(config)?;
        let (matrix, link) = Mode::of(folder, config)?.open(folder, config).await?;
        let is_linked = link.is_some();
        create_private_dir(&folder.gateway_store())?;
        let gateway = Gateway::open(stackchan_gateway::Config {
            store: folder.gateway_store(),
            listen: settings.listen,
            venue: settings.venue.clone(),
            join_code: settings.join_code.clone(),
            charters,
            follow,
            mdns: settings.mdns,
            other_services: robots::announcements(&config.robots),
            offer: services.offer(),
            pages: pages::with(&services.voices),
            link,
            permissions: config.permissions.clone(),
            retention: settings.retention,
            idle_exit: settings.idle_exit,
        })
        .await?;
        write_private(&folder.last_name(), &serde_json::to_string(&settings.venue)?)?;
        let url = format!("http://{}", addresses::on_this_machine(gateway.address()));
        let contact = Contact {
            url,
            token: gateway.operator_token().to_owned(),
            join_code: Some(gateway.join_code().to_owned()),
            lan_address: reachable_addresses(gateway.address()).first().copied(),
        };
        write_private(&folder.contact(), &serde_json::to_string_pretty(&contact)?)?;
        Ok(Self { gateway, matrix, is_linked, services, contact_file: folder.contact() })
    }

    /// Those of the LAN first, and this machine's own last.
    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        reachable_addresses(self.gateway.address())
    }

    pub(crate) fn device_urls(&self) -> Vec<String> {
        self.addresses().iter().map(|address| format!("ws://{address}{DEVICE_PATH}")).collect()
    }

    pub(crate) fn join_code(&self) -> &str {
        self.gateway.join_code()
    }

    /// The gateway stops first, so that its last lines still reach the room.
    pub(crate) async fn run(self, stop: CancellationToken) -> Result<()> {
        let (routes, _adapters) = self.services.start(&self.gateway.local_door(), self.gateway.address().port());
        let gateway_has_stopped = CancellationToken::new();
        let gateway = async {
            self.gateway.run(routes, stop).await?;
            gateway_has_stopped.cancel();
            Ok(())
        };
        let matrix = async {
            let Some(matrix) = self.matrix else { return Ok(()) };
            matrix.run(gateway_has_stopped.clone()).await
        };
        // The Matrix side is polled first, so that its portals are there before the gateway dials.
        let result = tokio::try_join!(biased; matrix, gateway);
        let _ = std::fs::remove_file(self.contact_file);
        result.map(drop)
    }
}
