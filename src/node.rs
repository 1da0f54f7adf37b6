//! A gateway, with its Matrix side if that is in the same process, built from a configuration.

use std::{convert::Infallible, net::SocketAddr, sync::Arc};

use anyhow::{Result, anyhow};
use stackchan_gateway::{DEVICE_PATH, Gateway, LocalDoor, api::room_name, reachable_addresses};
use stackchan_protocol::Charter;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    addresses, charter_file,
    config::Config,
    folder::{Folder, create_private_dir, write_private},
    live::{self, Flags, Runner, Settings},
    matrix_side::Mode,
    operator_client::Contact,
    pages, phone_host,
    robots::{self, LiveServices, Services, WaysIn},
    set_up::SetUp,
};

pub(crate) struct Node {
    gateway: Gateway,
    matrix: Runner,
    pub(crate) is_linked: bool,
    services: LiveServices,
    ways_in: WaysIn,
    settings: Option<Arc<Settings>>,
    folder: Folder,
    contact: Contact,
}

impl Node {
    /// With `flags`, the configuration is the folder's own, and the venue follows its changes.
    pub(crate) async fn open(
        folder: &Folder,
        config: Config,
        charters: Vec<Charter>,
        flags: Option<Flags>,
    ) -> Result<Self> {
        let has_charters = !charters.is_empty();
        let settings = &config.gateway;
        let follow =
            settings.follow.iter().map(|room| room_name(room).map_err(|why| anyhow!(why))).collect::<Result<_>>()?;
        let mut services = Services::of(&config)?;
        let fittings = live::fittings(folder, &config, &services)?;
        let ways_in = WaysIn::taken_from(&mut services);
        let (renew_services, services) = watch::channel(Arc::new(services));
        let (matrix, link) = Mode::of(folder, &config)?.open(folder, &config).await?;
        let (matrix, matrix_switch) = Runner::new(matrix);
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
            offer: fittings.offer.clone(),
            pages: pages::with(services.clone()),
            link,
            permissions: config.permissions.clone(),
            retention: settings.retention,
            idle_exit: settings.idle_exit,
        })
        .await?;
        gateway.fit(fittings);
        gateway.set_charter_reader(charter_file::read_text);
        write_private(&folder.last_name(), &serde_json::to_string(&settings.venue)?)?;
        let url = format!("http://{}", addresses::on_this_machine(gateway.address()));
        let contact = Contact {
            url,
            token: gateway.operator_token().to_owned(),
            join_code: Some(gateway.join_code().to_owned()),
            lan_address: reachable_addresses(gateway.address()).first().copied(),
        };
        contact.write_in(folder)?;
        let switchboard = gateway.switchboard();
        let settings = flags.map(|flags| {
            Arc::new(Settings::new(folder.clone(), config, flags, switchboard, renew_services, matrix_switch))
        });
        if let Some(settings) = settings.clone() {
            let is_bare = !is_linked && !has_charters && gateway.remembered().is_empty();
            gateway.offer_set_up(SetUp::new(settings, gateway.address(), is_bare).into_handler());
        }
        Ok(Self { gateway, matrix, is_linked, services, ways_in, settings, folder: folder.clone(), contact })
    }

    /// Those of the LAN first, and this machine's own last.
    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        reachable_addresses(self.gateway.address())
    }

    pub(crate) fn device_urls(&self) -> Vec<String> {
        self.addresses().iter().map(|address| format!("ws://{address}{DEVICE_PATH}")).collect()
    }

    pub(crate) fn services(&self) -> Arc<Services> {
        self.services.borrow().clone()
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
        let door = self.gateway.local_door();
        let (routes, _adapters) = robots::start(self.ways_in, self.services, &door, self.gateway.address().port());
        let store = self.gateway.store();
        let join_code = self.gateway.watch_join_code();
        let gateway_has_stopped = CancellationToken::new();
        let gateway = async {
            self.gateway.run(routes.merge(phone_host::routes()), stop).await?;
            gateway_has_stopped.cancel();
            Ok(())
        };
        let matrix = self.matrix.run(&self.folder, store, gateway_has_stopped.clone());
        let follow_the_file = async {
            let Some(settings) = &self.settings else { return std::future::pending().await };
            settings.follow_the_file().await
        };
        // The Matrix side is polled first, so that its portals are there before the gateway dials.
        let result = tokio::select! {
            result = async { tokio::try_join!(biased; matrix, gateway) } => result,
            never = follow_the_file => match never {},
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
