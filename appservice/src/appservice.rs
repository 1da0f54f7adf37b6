use std::{net::SocketAddr, path::PathBuf, sync::Arc};

use axum::serve::ListenerExt;
use stackchan_link::{Dialer, Wire};
use stackchan_protocol::VenueName;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::{LinkListener, Registration, VenueTokens, health, hub::Hub, link_listener, routes::routes, venue};

pub struct Config {
    /// The folder of the appservice's store.
    pub store: PathBuf,
    pub homeserver: Url,
    pub server_name: String,
    pub registration: Registration,
    /// Where the homeserver calls.
    pub listen: SocketAddr,
    /// Where gateways dial.
    pub link: LinkListener,
    pub venue_tokens: VenueTokens,
    /// The venue whose gateway is in this process.
    pub own_venue: Option<VenueName>,
    /// The version of new rooms. Left out, the homeserver chooses.
    pub room_version: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot listen on {address}: {error}; is another appservice running? Change {key} in config.toml")]
    Listen { key: &'static str, address: SocketAddr, error: std::io::Error },
    #[error("{0}")]
    Config(String),
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

/// An appservice that is ready to run.
pub struct Appservice {
    hub: Arc<Hub>,
    listener: TcpListener,
    listen: SocketAddr,
    link: LinkListener,
}

impl Appservice {
    /// Opens the store and the homeserver's port. The homeserver itself need not be up.
    pub async fn open(config: Config) -> Result<Self, Error> {
        let (listen, link) = (config.listen, config.link.clone());
        let hub = Hub::open(config)?;
        let listener = TcpListener::bind(listen).await.map_err(|error| cannot_listen(listen, error))?;
        Ok(Self { hub, listener, listen, link })
    }

    /// The link for the gateway in this process, if one was named.
    pub fn own_link(&self) -> Option<Dialer> {
        let (hub, name) = (self.hub.clone(), self.hub.own_venue.clone()?);
        Some(Arc::new(move || {
            let (near, far) = Wire::pair();
            tokio::spawn(venue::serve(hub.clone(), name.clone(), far));
            Box::pin(std::future::ready(Ok(near)))
        }))
    }

    /// Runs until `shutdown`, or until the store fails.
    pub async fn run(self, shutdown: CancellationToken) -> Result<(), Error> {
        let hub = &self.hub;
        let _stop_tasks = hub.stopping.clone().drop_guard();
        hub.resume_portals()?;
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            () = shutdown.cancelled() => Ok(()),
            error = hub.failure() => Err(error.into()),
            result = axum::serve(listener, routes(hub.clone())) => result.map_err(|e| cannot_listen(self.listen, e)),
            result = link_listener::serve(hub.clone(), &self.link) => result,
            never = health::watch(hub) => match never {},
        }
    }
}

fn cannot_listen(address: SocketAddr, error: std::io::Error) -> Error {
    Error::Listen { key: "appservice.listen", address, error }
}
