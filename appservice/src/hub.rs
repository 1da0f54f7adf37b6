//! What all venues and portals share, and the way from a transaction to the portals that it concerns.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, OnceLock},
};

use ruma::{OwnedRoomId, OwnedServerName, RoomVersionId};
use stackchan_link::Notice;
use stackchan_protocol::VenueName;
use stackchan_store::{Batch, Result, Store};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    Config, Error, Registration, VenueTokens,
    homeserver::{Homeserver, RequestError},
    lock,
    mapping::{self, RoomEvent},
    names::{Names, check_server_name},
    portal::Portal,
    venue::Venue,
};

/// Raise it, and migrate in [`Hub::open`], when a change would be misread by an older version.
const FORMAT: u32 = 1;

pub(crate) struct Hub {
    pub(crate) store: Store,
    pub(crate) homeserver: Homeserver,
    pub(crate) server_name: OwnedServerName,
    pub(crate) registration: Registration,
    pub(crate) tokens: VenueTokens,
    pub(crate) own_venue: Option<VenueName>,
    pub(crate) room_version: Option<RoomVersionId>,
    /// Asks for the homeserver to be checked now.
    pub(crate) doubt_homeserver: Notify,
    pub(crate) stopping: CancellationToken,
    homeserver_problem: Mutex<Option<String>>,
    venues: Mutex<BTreeMap<VenueName, Arc<Venue>>>,
    by_room: Mutex<HashMap<OwnedRoomId, Vec<Arc<Portal>>>>,
    failure: OnceLock<stackchan_store::Error>,
}

impl Hub {
    pub(crate) fn open(config: Config) -> std::result::Result<Arc<Self>, Error> {
        let server_name = check_server_name(&config.server_name)
            .map_err(|why| Error::Config(format!("matrix.server_name: {why}")))?;
        let room_version = config.room_version.map(|version| version.parse()).transpose();
        let homeserver = Homeserver::new(config.homeserver, config.registration.as_token.clone());
        Ok(Arc::new(Self {
            room_version: room_version.map_err(|why| Error::Config(format!("matrix.room_version: {why}")))?,
            homeserver: homeserver.map_err(|why| Error::Config(format!("cannot set up HTTPS: {why}")))?,
            store: Store::open(&config.store, FORMAT)?,
            server_name,
            registration: config.registration,
            tokens: config.venue_tokens,
            own_venue: config.own_venue,
            doubt_homeserver: Notify::new(),
            stopping: CancellationToken::new(),
            homeserver_problem: Mutex::default(),
            venues: Mutex::default(),
            by_room: Mutex::default(),
            failure: OnceLock::new(),
        }))
    }

    /// Portals work through their queues whether or not their gateways are connected.
    pub(crate) fn resume_portals(self: &Arc<Self>) -> Result<()> {
        for (venue, conversation) in Portal::stored(&self.store)? {
            self.venue(&venue)?.portal(self, &conversation)?;
        }
        Ok(())
    }

    pub(crate) fn venue(&self, name: &VenueName) -> Result<Arc<Venue>> {
        let mut venues = lock(&self.venues);
        if !venues.contains_key(name) {
            venues.insert(name.clone(), Arc::new(Venue::open(&self.store, Names::new(name, &self.server_name))?));
        }
        Ok(venues[name].clone())
    }

    pub(crate) fn portals(&self) -> Vec<Arc<Portal>> {
        lock(&self.by_room).values().flatten().cloned().collect()
    }

    /// From now on the portal gets this room's events, and no other's.
    pub(crate) fn route(&self, room: OwnedRoomId, portal: &Arc<Portal>) {
        let mut by_room = lock(&self.by_room);
        by_room.values_mut().for_each(|portals| portals.retain(|other| !Arc::ptr_eq(other, portal)));
        by_room.entry(room).or_default().push(portal.clone());
    }

    /// Stores a transaction's events with the portals of their rooms. Anything else in it is dropped.
    pub(crate) async fn take_in(&self, events: impl Iterator<Item = &str>) -> Result<()> {
        let mut batch = Batch::default();
        for json in events {
            let Some(event) = RoomEvent::parse(json) else { continue };
            if let Some(invited) = event.invited_user() {
                let venues = lock(&self.venues);
                venues
                    .values()
                    .filter(|venue| venue.names.host == invited)
                    .for_each(|venue| venue.note_invitation(&event));
            }
            let age = event.age(&self.server_name);
            let by_room = lock(&self.by_room);
            by_room
                .get(&event.room_id)
                .into_iter()
                .flatten()
                .for_each(|portal| portal.queue_event(&mut batch, json, age));
        }
        self.store.commit(batch).await.inspect_err(|error| self.fail(error.clone()))
    }

    pub(crate) async fn make_host_ready(&self, names: &Names) -> std::result::Result<(), RequestError> {
        self.homeserver.make_ready(&names.host, &mapping::host_name(names)).await
    }

    pub(crate) fn report_homeserver(&self, problem: Option<String>) {
        *lock(&self.homeserver_problem) = problem;
        lock(&self.venues).values().for_each(|venue| venue.notify(&self.homeserver_notice()));
    }

    pub(crate) fn homeserver_notice(&self) -> Notice {
        Notice::Homeserver { problem: lock(&self.homeserver_problem).clone() }
    }

    /// Runs `task` until the appservice stops. If it fails the appservice does, as nothing can be stored any more.
    pub(crate) fn spawn(self: &Arc<Self>, task: impl Future<Output = Result<()>> + Send + 'static) {
        let hub = self.clone();
        tokio::spawn(async move {
            if let Some(Err(error)) = hub.stopping.run_until_cancelled(task).await {
                hub.fail(error);
            }
        });
    }

    pub(crate) async fn failure(&self) -> stackchan_store::Error {
        self.stopping.cancelled().await;
        self.failure.get().expect("while the appservice runs, only a failure stops it").clone()
    }

    fn fail(&self, error: stackchan_store::Error) {
        self.failure.get_or_init(|| error);
        self.stopping.cancel();
    }
}
