//! What all venues and portals share, and the way from a transaction to the portals that it concerns.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use ruma::{OwnedRoomId, RoomId, RoomVersionId};
use stackchan_link::{Dialer, Inbox, Notice, Wire};
use stackchan_protocol::VenueName;
use stackchan_store::{Batch, Result, Store};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Caps, Error, VenueTokens,
    crypto::{Keys, check_keys},
    health,
    homeserver::{Homeserver, Role},
    janitor, lock,
    mapping::RoomEvent,
    metrics,
    names::Names,
    portal::Portal,
    venue::{self, Venue},
};

/// Raise it, and migrate in [`Hub::open`], when a change would be misread by an older version.
const FORMAT: u32 = 1;
/// What is still queued after this goes out at the next start, as history.
const LONGEST_DRAIN: Duration = Duration::from_secs(3);

pub(crate) struct Settings {
    pub(crate) store: PathBuf,
    pub(crate) keys: PathBuf,
    /// `None` where no other venue may dial in.
    pub(crate) tokens: Option<VenueTokens>,
    pub(crate) own_venue: Option<VenueName>,
    pub(crate) room_version: Option<RoomVersionId>,
    pub(crate) caps: Caps,
}

pub(crate) struct Hub {
    pub(crate) store: Store,
    /// Tells this store's messages and transactions from those of any other.
    pub(crate) stream: u64,
    pub(crate) homeserver: Arc<Homeserver>,
    pub(crate) keys: Arc<Keys>,
    pub(crate) settings: Settings,
    /// Asks for the homeserver to be checked now.
    pub(crate) doubt_homeserver: Notify,
    stopping: CancellationToken,
    /// `None` until it has been checked.
    homeserver_problem: Mutex<Option<Option<String>>>,
    venues: Mutex<BTreeMap<VenueName, Arc<Venue>>>,
    by_room: Mutex<HashMap<OwnedRoomId, Vec<Arc<Portal>>>>,
    rooms: watch::Sender<Vec<OwnedRoomId>>,
    failure: OnceLock<stackchan_store::Error>,
    pub(crate) retention: OnceLock<Duration>,
}

impl Hub {
    pub(crate) fn open(homeserver: Homeserver, settings: Settings) -> std::result::Result<Arc<Self>, Error> {
        let (homeserver, stopping) = (Arc::new(homeserver), CancellationToken::new());
        let store = Store::open(&settings.store, FORMAT)?;
        check_keys(&settings.keys)?;
        Ok(Arc::new(Self {
            stream: Inbox::own_stream(&store)?,
            keys: Arc::new(Keys::new(settings.keys.clone(), homeserver.clone(), stopping.clone())),
            store,
            homeserver,
            settings,
            doubt_homeserver: Notify::new(),
            stopping,
            homeserver_problem: Mutex::default(),
            venues: Mutex::default(),
            by_room: Mutex::default(),
            rooms: watch::Sender::default(),
            failure: OnceLock::new(),
            retention: OnceLock::new(),
        }))
    }

    /// Runs until `shutdown`, or until the store fails. Portals work whether or not their gateways are connected.
    pub(crate) async fn run(self: &Arc<Self>, shutdown: CancellationToken) -> std::result::Result<(), Error> {
        let _stop_tasks = self.stopping.clone().drop_guard();
        metrics::register(self);
        for (venue, _) in Portal::stored(&self.store)? {
            self.venue(&venue)?;
        }
        if let Some(keep_for) = self.retention.get() {
            self.spawn(janitor::enforce_retention(self.clone(), *keep_for));
        }
        tokio::select! {
            () = shutdown.cancelled() => {}
            () = self.stopping.cancelled() => {
                return Err(self.failure.get().expect("while it runs, only a failure stops it").clone().into());
            }
            never = health::watch(self) => match never {},
        }
        let drain = async {
            for portal in self.portals().iter().filter(|portal| portal.is_serving()) {
                portal.drained().await;
            }
        };
        let _ = tokio::time::timeout(LONGEST_DRAIN, drain).await;
        self.store.sync().await?;
        self.store.scrub_before_stopping().await;
        Ok(())
    }

    /// The link for the gateway in this process, if one was named.
    pub(crate) fn own_link(self: &Arc<Self>) -> Option<Dialer> {
        let (hub, name) = (self.clone(), self.settings.own_venue.clone()?);
        Some(Arc::new(move || {
            let (near, far) = Wire::pair();
            venue::serve(&hub, name.clone(), far, std::future::pending());
            Box::pin(std::future::ready(Ok(near)))
        }))
    }

    pub(crate) fn names_of(&self, venue: &VenueName) -> Names {
        match &self.homeserver.role {
            Role::Appservice(_) => Names::new(venue, &self.homeserver.name),
            Role::Account { user, limit, .. } => Names::of_account(venue, user, limit.interval),
        }
    }

    pub(crate) fn own_names(&self) -> Names {
        self.names_of(self.settings.own_venue.as_ref().expect("an account always has its venue"))
    }

    pub(crate) fn caps_of(&self, venue: &VenueName) -> Caps {
        self.settings.tokens.as_ref().map_or(self.settings.caps, |tokens| tokens.caps_of(venue, self.settings.caps))
    }

    pub(crate) fn venue(self: &Arc<Self>, name: &VenueName) -> Result<Arc<Venue>> {
        let mut venues = lock(&self.venues);
        if !venues.contains_key(name) {
            venues.insert(name.clone(), Venue::start(self, self.names_of(name))?);
        }
        Ok(venues[name].clone())
    }

    pub(crate) fn venues(&self) -> Vec<Arc<Venue>> {
        lock(&self.venues).values().cloned().collect()
    }

    pub(crate) fn portals(&self) -> Vec<Arc<Portal>> {
        lock(&self.by_room).values().flatten().cloned().collect()
    }

    pub(crate) fn portals_in(&self, room: &RoomId) -> Vec<Arc<Portal>> {
        lock(&self.by_room).get(room).cloned().unwrap_or_default()
    }

    pub(crate) fn watch_rooms(&self) -> watch::Receiver<Vec<OwnedRoomId>> {
        self.rooms.subscribe()
    }

    /// From now on the portal gets this room's events, and no other's.
    pub(crate) fn route(&self, room: Option<OwnedRoomId>, portal: &Arc<Portal>) {
        let mut by_room = lock(&self.by_room);
        by_room.values_mut().for_each(|portals| portals.retain(|other| !Arc::ptr_eq(other, portal)));
        room.into_iter().for_each(|room| by_room.entry(room).or_default().push(portal.clone()));
        by_room.retain(|_, portals| !portals.is_empty());
        let mut rooms: Vec<_> = by_room.keys().cloned().collect();
        rooms.sort();
        self.rooms.send_if_modified(|watched| std::mem::replace(watched, rooms) != *watched);
    }

    /// Stores a transaction's events with the portals of their rooms, and its invitations with their venues.
    pub(crate) async fn take_in(&self, events: impl Iterator<Item = &str>) -> Result<()> {
        let mut batch = Batch::default();
        for json in events {
            let Some(event) = RoomEvent::parse(json) else { continue };
            if event.invited_user().is_some() {
                self.venues().iter().try_for_each(|venue| venue.note_invitation(&mut batch, &event))?;
            }
            let age = event.age(&self.homeserver.name, self.homeserver.unix_ms());
            self.portals_in(&event.room_id).iter().for_each(|portal| portal.queue_event(&mut batch, json, age));
        }
        self.store.commit(batch).await.inspect_err(|error| self.fail(error.clone()))
    }

    pub(crate) fn report_homeserver(&self, problem: Option<String>) {
        *lock(&self.homeserver_problem) = Some(problem);
        self.venues().iter().for_each(|venue| venue.notify(&self.homeserver_notice()));
    }

    pub(crate) fn homeserver_notice(&self) -> Notice {
        Notice::Homeserver { problem: lock(&self.homeserver_problem).clone().flatten() }
    }

    pub(crate) fn is_well(&self) -> bool {
        *lock(&self.homeserver_problem) == Some(None)
    }

    /// Runs `task` until the hub stops. If it fails the hub does, as nothing can be stored any more.
    pub(crate) fn spawn(self: &Arc<Self>, task: impl Future<Output = Result<()>> + Send + 'static) {
        let (hub, task) = (self.clone(), Box::pin(task));
        tokio::spawn(async move {
            if let Some(Err(error)) = hub.stopping.run_until_cancelled(task).await {
                hub.fail(error);
            }
        });
    }

    fn fail(&self, error: stackchan_store::Error) {
        self.failure.get_or_init(|| error);
        self.stopping.cancel();
    }
}
