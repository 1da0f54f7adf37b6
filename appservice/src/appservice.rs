use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use axum::serve::ListenerExt;
use stackchan_link::{Dialer, HttpLimits, serve_http};
use stackchan_protocol::VenueName;
use stackchan_store::Store;
use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use url::Url;

use crate::{
    Caps, Error, Finding, LinkListener, Registration, VenueTokens,
    bridge::Bridge,
    check_server_name, health,
    homeserver::{Homeserver, Role},
    hub::Settings,
    link_listener, routes,
};

/// Longer than Synapse keeps an idle connection, so that no push meets one that is closing.
const HOMESERVER_PATIENCE: Duration = Duration::from_secs(300);

/// What [`Appservice::open`] needs.
pub struct Config {
    /// The folder of the appservice's store.
    pub store: PathBuf,
    /// The folder for the keys of encrypted rooms.
    pub keys: PathBuf,
    /// Where the homeserver serves its client API.
    pub homeserver: Url,
    /// What follows the colon in its user IDs, such as `example.org`.
    pub server_name: String,
    /// The same registration as the homeserver has been given.
    pub registration: Registration,
    /// Where the homeserver calls.
    pub listen: SocketAddr,
    /// Where gateways dial.
    pub link: LinkListener,
    /// Which venues may dial the link.
    pub venue_tokens: VenueTokens,
    /// The venue whose gateway is in this process.
    pub own_venue: Option<VenueName>,
    /// The version of new rooms. Left out, the homeserver chooses.
    pub room_version: Option<String>,
    /// For each venue that has none of its own.
    pub caps: Caps,
}

/// An appservice that is ready to run.
pub struct Appservice {
    bridge: Arc<Bridge>,
    listener: TcpListener,
    config: Config,
}

impl Appservice {
    /// Opens the store and the homeserver's port. The homeserver itself need not be up.
    pub async fn open(config: Config) -> Result<Self, Error> {
        let room_version = config.room_version.as_deref().map(str::parse).transpose();
        let settings = Settings {
            store: config.store.clone(),
            keys: config.keys.clone(),
            tokens: Some(config.venue_tokens.clone()),
            own_venue: config.own_venue.clone(),
            room_version: room_version.map_err(|why| Error::Config(format!("matrix.room_version: {why}")))?,
            caps: config.caps,
        };
        let bridge = Bridge::open(config.to_homeserver()?, settings)?;
        let cannot_listen = |error| Error::Listen { key: "appservice.listen", address: config.listen, error };
        let listener = TcpListener::bind(config.listen).await.map_err(cannot_listen)?;
        Ok(Self { bridge, listener, config })
    }

    /// Checks both ways between appservice and homeserver. If no appservice runs, it answers the ping itself.
    pub async fn examine(config: &Config) -> Result<Vec<Finding>, Error> {
        let homeserver = config.to_homeserver()?;
        config.link.check()?;
        let _stand_in = TcpListener::bind(config.listen).await.ok().map(|listener| {
            let serving = serve_http(listener, routes::ping_only(&config.registration), HttpLimits::default());
            AbortOnDropHandle::new(tokio::spawn(serving))
        });
        Ok(health::examine(&homeserver).await)
    }

    /// Keeps nothing that was said for longer than this.
    pub fn forget_within(&self, retention: Duration) {
        self.bridge.hub.retention.send_replace(Some(retention));
    }

    /// For changing that while it runs. `None` keeps it for ever.
    pub fn retention(&self) -> tokio::sync::watch::Sender<Option<Duration>> {
        self.bridge.hub.retention.clone()
    }

    /// Leaves all of its venues' talk to their rooms. Call it before it runs.
    pub fn turn_lane_off(&self) {
        self.bridge.hub.turn_lane_off();
    }

    /// For a backup while it runs.
    pub fn store(&self) -> Store {
        self.bridge.hub.store.clone()
    }

    /// The link for the gateway in this process, if one was named.
    pub fn own_link(&self) -> Option<Dialer> {
        self.bridge.own_link()
    }

    /// Runs until `shutdown`, or until the store fails.
    pub async fn run(self, shutdown: CancellationToken) -> Result<(), Error> {
        let Self { bridge, listener, config } = self;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let routes = routes::all(bridge.clone(), &config.registration);
        let mut limits = HttpLimits::default();
        limits.patience = HOMESERVER_PATIENCE;
        tokio::select! {
            // The portals must be there before the first transaction is.
            biased;
            result = bridge.run(shutdown) => result,
            never = serve_http(listener, routes, limits) => match never {},
            result = link_listener::serve(bridge.clone(), config.venue_tokens, &config.link) => result,
        }
    }
}

impl Config {
    fn to_homeserver(&self) -> Result<Homeserver, Error> {
        let name = check_server_name(&self.server_name);
        let name = name.map_err(|why| Error::Config(format!("matrix.server_name: {why}")))?;
        Homeserver::new(self.homeserver.clone(), name, Role::Appservice(self.registration.clone()))
    }
}
