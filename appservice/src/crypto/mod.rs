//! End-to-end encryption. Each user has a device of its own, since clients distrust keys that another user sent.

mod device;
mod identity;
mod key_files;
mod key_requests;
pub(crate) mod sealed;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

pub(crate) use device::{Audience, Decrypted, Device, Opened};
pub(crate) use key_files::check_keys;
pub use key_files::key_files;
use ruma::{OwnedUserId, UserId, api::client::filter::FilterDefinition};
use stackchan_link::Backoff;
use tokio::sync::{OnceCell, mpsc};
use tokio_util::sync::CancellationToken;

use crate::{
    homeserver::{Homeserver, RequestError, Role},
    lock,
    venue_tokens::hash,
};

const LONGEST_SYNC_WAIT: Duration = Duration::from_secs(3);
/// Beyond it the syncs wait, and so the homeserver keeps the rest.
const MOST_OPENED: usize = 128;

/// The devices that are open. One is opened when it is first needed, as each costs memory and a connection.
pub(crate) struct Keys {
    folder: PathBuf,
    homeserver: Arc<Homeserver>,
    devices: Mutex<HashMap<OwnedUserId, Arc<OnceCell<Arc<Device>>>>>,
    stopping: CancellationToken,
    to_lane: mpsc::Sender<Opened>,
    from_devices: tokio::sync::Mutex<mpsc::Receiver<Opened>>,
}

impl Keys {
    pub(crate) fn new(folder: PathBuf, homeserver: Arc<Homeserver>, stopping: CancellationToken) -> Self {
        let (to_lane, from_devices) = mpsc::channel(MOST_OPENED);
        Self { folder, homeserver, devices: Mutex::default(), stopping, to_lane, from_devices: from_devices.into() }
    }

    /// The next message of the lane that has come to any of the devices.
    pub(crate) async fn next_opened(&self) -> Opened {
        self.from_devices.lock().await.recv().await.expect("it holds a sender itself")
    }

    /// The user's device, with its keys published. The user must have been made ready.
    pub(crate) async fn device(self: &Arc<Self>, user: &UserId) -> Result<Arc<Device>, RequestError> {
        let cell = lock(&self.devices).entry(user.to_owned()).or_default().clone();
        if let Some(device) = cell.get() {
            return Ok(device.clone());
        }
        // In a task of its own, since keys that were half published when the caller gave up would be of no use.
        let keys = self.clone();
        let user = user.to_owned();
        let opening = tokio::spawn(async move { cell.get_or_try_init(|| keys.open(&user)).await.cloned() });
        opening.await.map_err(failed)?
    }

    async fn open(&self, user: &UserId) -> Result<Arc<Device>, RequestError> {
        let folder = folder_of(&self.folder, &self.homeserver.role, user);
        let device =
            Arc::new(Box::pin(Device::open(&folder, self.homeserver.clone(), user, self.to_lane.clone())).await?);
        // An account's one sync also brings its rooms, so the account runs that itself.
        if let Role::Appservice(_) = self.homeserver.role {
            Box::pin(device.sign_as_puppet()).await?;
            tokio::spawn(self.stopping.clone().run_until_cancelled_owned(keep_syncing(device.clone())));
        }
        Ok(device)
    }
}

/// A new login is a new device, and needs new keys.
pub(crate) fn folder_of(keys: &Path, role: &Role, user: &UserId) -> PathBuf {
    let device = if let Role::Account { device, .. } = role { device.as_str() } else { "" };
    keys.join(&hash(&format!("{user} {device}"))[..32])
}

/// Keys come to a device by sync, never in an appservice's transactions.
async fn keep_syncing(device: Arc<Device>) {
    let mut backoff = Backoff::up_to(LONGEST_SYNC_WAIT);
    loop {
        match async { device.take_sync(device.await_sync(FilterDefinition::ignore_all()).await?).await }.await {
            Ok(()) => backoff.reset(),
            Err(error) => {
                tracing::debug!("the sync of {} failed: {error}", device.user());
                backoff.wait().await;
            }
        }
    }
}

fn failed(why: impl std::fmt::Display) -> RequestError {
    RequestError::Keys(why.to_string())
}
