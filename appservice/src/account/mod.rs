//! A venue on an ordinary Matrix account: no registration, no open port, and one user that speaks for every robot.

mod limit_finder;
mod session;

use std::{convert::Infallible, path::PathBuf, sync::Arc, time::Duration};

use ruma::{OwnedRoomId, api::client::filter::FilterDefinition};
pub use session::{Credential, Session, Signing};
use stackchan_link::{Backoff, Dialer};
use stackchan_protocol::VenueName;
use stackchan_store::Store;
use tokio_util::sync::CancellationToken;

use crate::{
    Caps, Error, Finding, bridge::Bridge, health, homeserver::RequestError, hub::Settings, mapping::RoomEvent,
    portal::Aged, venue_tokens::hash,
};

const LONGEST_SYNC_WAIT: Duration = Duration::from_secs(3);
const EVENTS_IN_A_SYNC: u32 = 10;

/// What [`Account::open`] needs.
pub struct AccountConfig {
    /// The folder for each account's store.
    pub store: PathBuf,
    /// The folder for the keys of encrypted rooms.
    pub keys: PathBuf,
    /// The signed-in device, from [`Session::sign_in`].
    pub session: Session,
    /// The one venue that the account speaks for.
    pub venue: VenueName,
    /// The homeserver's limit: one event each `interval`, after `burst` at once.
    pub interval: Duration,
    /// How many events may go at once before `interval` applies.
    pub burst: u32,
}

/// An account that is ready to run.
pub struct Account {
    bridge: Arc<Bridge>,
    finds_limit: bool,
}

impl Account {
    /// Opens the store, which keeps any other process away from the keys. The homeserver need not be up.
    pub fn open(config: AccountConfig) -> Result<Self, Error> {
        let homeserver = config.session.homeserver(config.interval, config.burst)?;
        let settings = Settings {
            store: config.store.join(&hash(config.session.user())[..16]),
            keys: config.keys,
            tokens: None,
            own_venue: Some(config.venue),
            room_version: None,
            caps: Caps::default(),
        };
        Ok(Self { bridge: Bridge::open(homeserver, settings)?, finds_limit: false })
    }

    /// Keeps nothing that was said for longer than this.
    pub fn forget_within(&self, retention: Duration) {
        self.bridge.hub.retention.send_replace(Some(retention));
    }

    /// For changing that while it runs. `None` keeps it for ever.
    pub fn retention(&self) -> tokio::sync::watch::Sender<Option<Duration>> {
        self.bridge.hub.retention.clone()
    }

    /// Leaves all of the talk to the room, with an event for each line and decision. Call it before it runs.
    pub fn turn_lane_off(&self) {
        self.bridge.hub.turn_lane_off();
    }

    /// Takes the limit that it was opened with for a guess. In a quiet moment it tries whether the homeserver has one.
    pub fn find_out_limit(&mut self) {
        self.finds_limit = true;
    }

    /// For a backup while it runs.
    pub fn store(&self) -> Store {
        self.bridge.hub.store.clone()
    }

    /// The link for the gateway in this process.
    pub fn own_link(&self) -> Option<Dialer> {
        self.bridge.own_link()
    }

    /// Publishes the device's keys, and cross-signs it where that can be done.
    pub async fn sign_device(&self, recovery_key: Option<&str>) -> Result<Signing, Error> {
        self.bridge
            .hub
            .sign_account_device(recovery_key)
            .await
            .map_err(|error| Error::Config(health::explain_signing(&self.bridge.hub.homeserver, error)))
    }

    /// Checks the way to the homeserver, the session and the device. It needs no store.
    pub async fn examine(session: &Session) -> Result<Vec<Finding>, Error> {
        Ok(health::examine(&session.homeserver(Duration::ZERO, 1)?).await)
    }

    /// Runs until `shutdown`, or until the store fails.
    pub async fn run(self, shutdown: CancellationToken) -> Result<(), Error> {
        let find_limit = async {
            match self.bridge.hub.homeserver.limit() {
                Some(limit) if self.finds_limit => limit_finder::find(&self.bridge, limit).await,
                _ => Ok(()),
            }
        };
        tokio::select! {
            result = self.bridge.run(shutdown) => result,
            Err(error) = Box::pin(find_limit) => Err(error.into()),
            never = Box::pin(keep_syncing(&self.bridge)) => match never {},
        }
    }
}

async fn keep_syncing(bridge: &Bridge) -> Infallible {
    let mut backoff = Backoff::up_to(LONGEST_SYNC_WAIT);
    loop {
        match sync(bridge).await {
            Ok(()) => backoff.reset(),
            Err(error) => {
                tracing::debug!("the account's sync failed: {error}");
                bridge.hub.doubt_homeserver.notify_one();
                backoff.wait().await;
            }
        }
    }
}

/// A sync says which rooms have news. Their portals then read it, in order and with no gap.
async fn sync(bridge: &Bridge) -> Result<(), RequestError> {
    let Bridge { hub, routes, .. } = bridge;
    let device = hub.keys.device(&hub.own_names().host).await?;
    let mut rooms = routes.watch();
    let mut doorsteps = hub.doorsteps.watch();
    let mut wanted: Vec<_> = rooms.borrow_and_update().keys().cloned().collect();
    wanted.extend(doorsteps.borrow_and_update().keys().map(|(_, room)| room.clone()));
    let response = tokio::select! {
        response = device.await_sync(filter_for_only(wanted)) => response?,
        _ = rooms.changed() => return Ok(()),
        _ = doorsteps.changed() => return Ok(()),
    };
    for room in response.rooms.invite.keys() {
        bridge.offices().iter().for_each(|office| office.note_invited_to(room, None));
    }
    let changed = response.rooms.leave.keys().chain(response.rooms.invite.keys());
    let mut with_news = Vec::new();
    for (room, news) in &response.rooms.join {
        let events = Vec::from_iter(
            news.timeline.events.iter().filter_map(|event| RoomEvent::parse_in(room, event.json().get())),
        );
        for portal in routes.portals_in(room) {
            let aged =
                |event: &RoomEvent| Aged::new(event.clone(), event.age(&hub.homeserver.name, hub.homeserver.unix_ms()));
            portal.announce(events.iter().map(aged).collect()).await;
            with_news.push(portal);
        }
    }
    changed.flat_map(|room| routes.portals_in(room)).for_each(|portal| portal.enter_again());
    // The keys first, so that what they open need not wait.
    let taken = device.take_sync(response).await;
    with_news.iter().for_each(|portal| portal.look_for_news());
    taken
}

/// The owner's other rooms are never read.
fn filter_for_only(rooms: Vec<OwnedRoomId>) -> FilterDefinition {
    let mut filter = FilterDefinition::ignore_all();
    filter.room.rooms = Some(rooms);
    filter.room.timeline = Default::default();
    filter.room.timeline.limit = Some(EVENTS_IN_A_SYNC.into());
    filter
}
