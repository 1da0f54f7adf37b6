//! What all venues share: the store, the homeserver and the keys.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use ruma::RoomVersionId;
use stackchan_link::{Inbox, Notice};
use stackchan_protocol::VenueName;
use stackchan_store::{Result, Store};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    Caps, Error, Signing, VenueTokens,
    crypto::{Keys, check_keys},
    doorsteps::Doorsteps,
    homeserver::{Homeserver, RequestError, Role},
    lock,
    mapping::Announcement,
    names::Names,
    venue_tokens::hash,
};
/// Raise it, and migrate in [`Hub::open`], when a change would be misread by an older version.
const FORMAT: u32 = 1;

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
    failure: OnceLock<stackchan_store::Error>,
    pub(crate) retention: tokio::sync::watch::Sender<Option<Duration>>,
    pub(crate) doorsteps: Doorsteps,
    /// The process is stopping, so nothing waits for others to go with it.
    pub(crate) draining: CancellationToken,
    has_lane: AtomicBool,
}

impl Hub {
    pub(crate) fn open(homeserver: Homeserver, settings: Settings) -> std::result::Result<Arc<Self>, Error> {
        let homeserver = Arc::new(homeserver);
        let stopping = CancellationToken::new();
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

            failure: OnceLock::new(),
            retention: Default::default(),
            doorsteps: Doorsteps::default(),
            draining: CancellationToken::new(),
            has_lane: AtomicBool::new(true),
        }))
    }

    pub(crate) fn names_of(&self, venue: &VenueName) -> Names {
        match &self.homeserver.role {
            Role::Appservice(_) => Names::new(venue, &self.homeserver.name),
            Role::Account { user, limit, .. } => Names::of_account(venue, user, limit.clone()),
        }
    }

    pub(crate) fn own_names(&self) -> Names {
        self.names_of(self.settings.own_venue.as_ref().expect("an account always has its venue"))
    }

    pub(crate) fn turn_lane_off(&self) {
        self.has_lane.store(false, Ordering::Relaxed);
    }

    /// As far as it is known before any device has been opened.
    pub(crate) fn lane_announcement(&self) -> Announcement {
        match &self.homeserver.role {
            _ if !self.has_lane.load(Ordering::Relaxed) => Announcement::Off,
            Role::Account { device, .. } => Announcement::Device(device.clone()),
            Role::Appservice(_) => Announcement::Undecided,
        }
    }

    pub(crate) async fn sign_account_device(
        &self,
        recovery_key: Option<&str>,
    ) -> std::result::Result<Signing, RequestError> {
        let user = self.own_names().host;
        let kept = self.settings.keys.join(&hash(user.as_str())[..32]).join("self-signing-key");
        Box::pin(self.keys.device(&user).await?.sign_as_account(recovery_key, &kept)).await
    }

    pub(crate) fn caps_of(&self, venue: &VenueName) -> Caps {
        self.settings.tokens.as_ref().map_or(self.settings.caps, |tokens| tokens.caps_of(venue, self.settings.caps))
    }

    pub(crate) fn set_homeserver_problem(&self, problem: Option<String>) {
        *lock(&self.homeserver_problem) = Some(problem);
    }

    pub(crate) fn homeserver_notice(&self) -> Notice {
        Notice::Homeserver { problem: lock(&self.homeserver_problem).clone().flatten() }
    }

    pub(crate) fn is_well(&self) -> bool {
        *lock(&self.homeserver_problem) == Some(None)
    }

    /// Runs `task` until the hub stops. If it fails the hub does, as nothing can be stored any more.
    pub(crate) fn spawn(self: &Arc<Self>, task: impl Future<Output = Result<()>> + Send + 'static) {
        let hub = self.clone();
        let task = Box::pin(task);
        tokio::spawn(async move {
            if let Some(Err(error)) = hub.stopping.run_until_cancelled(task).await {
                hub.fail(error);
            }
        });
    }

    pub(crate) fn fail(&self, error: stackchan_store::Error) {
        self.failure.get_or_init(|| error);
        self.stopping.cancel();
    }

    /// The tasks stop when this is dropped.
    pub(crate) fn guard_tasks(&self) -> tokio_util::sync::DropGuard {
        self.stopping.clone().drop_guard()
    }

    /// Ends if the store fails.
    pub(crate) async fn failure(&self) -> stackchan_store::Error {
        self.stopping.cancelled().await;
        self.failure.get().expect("while it runs, only a failure stops it").clone()
    }
}
