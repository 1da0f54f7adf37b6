//! A gateway, with its Matrix side if that is in the same process, built from a configuration.

use std::{convert::Infallible, net::SocketAddr};

use anyhow::{Result, anyhow};
use stackchan_gateway::{DEVICE_PATH, Gateway, LocalDoor, api::room_name, reachable_addresses};
use stackchan_protocol::Charter;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    addresses, charter_file,
    config::Config,
    folder::{Folder, create_private_dir, write_private},
    matrix_side::{MatrixSide, Mode},
    operator_client::Contact,
    pages,
    robots::{self, Services},
    room_services, snapshot,
};

pub(crate) struct Node {
    gateway: Gateway,
    matrix: Option<MatrixSide>,
    pub(crate) is_linked: bool,
    services: Services,
    folder: Folder,
    contact: Contact,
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
        let mut gateway = Gateway::open(stackchan_gateway::Config {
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
        gateway.set_readings(services.readings.clone());
        gateway.set_charter_reader(charter_file::read_text);
        if let Some(on) = settings.one_voice {
            gateway.set_one_voice(on);
        }
        gateway.set_room_services(room_services::with(&config.rooms, &services));
        write_private(&folder.last_name(), &serde_json::to_string(&settings.venue)?)?;
        let url = format!("http://{}", addresses::on_this_machine(gateway.address()));
        let contact = Contact {
            url,
            token: gateway.operator_token().to_owned(),
            join_code: Some(gateway.join_code().to_owned()),
            lan_address: reachable_addresses(gateway.address()).first().copied(),
        };
        contact.write_in(folder)?;
        Ok(Self { gateway, matrix, is_linked, services, folder: folder.clone(), contact })
    }

    /// Those of the LAN first, and this machine's own last.
    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        reachable_addresses(self.gateway.address())
    }

    pub(crate) fn device_urls(&self) -> Vec<String> {
        self.addresses().iter().map(|address| format!("ws://{address}{DEVICE_PATH}")).collect()
    }

    pub(crate) fn services(&self) -> &Services {
        &self.services
    }

    pub(crate) fn local_door(&self) -> LocalDoor {
        self.gateway.local_door()
    }

    pub(crate) fn join_code(&self) -> &str {
        self.gateway.join_code()
    }

    /// The conversations and rooms that it runs because it did so last time.
    pub(crate) fn remembered(&self) -> &[String] {
        self.gateway.remembered()
    }

    /// The gateway stops first, so that its last lines still reach the room.
    pub(crate) async fn run(self, stop: CancellationToken) -> Result<()> {
        let (routes, _adapters) = self.services.start(&self.gateway.local_door(), self.gateway.address().port());
        let stores = self.matrix.iter().map(MatrixSide::store).chain([self.gateway.store()]).collect();
        let join_code = self.gateway.watch_join_code();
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
        let result = tokio::select! {
            result = async { tokio::try_join!(biased; matrix, gateway) } => result,
            never = snapshot::serve(&self.folder, stores) => match never {},
            never = follow_join_code(&self.folder, self.contact, join_code) => match never {},
        };
        let _ = std::fs::remove_file(self.folder.contact());
        result.map(drop)
    }
}

async fn follow_join_code(folder: &Folder, mut contact: Contact, mut code: watch::Receiver<String>) -> Infallible {
    while code.changed().await.is_ok() {
        contact.join_code = Some(code.borrow_and_update().clone());
        if let Err(why) = contact.write_in(folder) {
            tracing::warn!("gateway.json still has the old join code: {why:#}");
        }
    }
    std::future::pending().await
}
