//! One user's device: its store of keys, and encrypting and decrypting with them.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use matrix_sdk::deserialized_responses::{ProcessedToDeviceEvent, VerificationLevel, VerificationState};
use matrix_sdk_crypto::{
    CollectStrategy, DecryptionSettings, EncryptionSettings, EncryptionSyncChanges, MegolmError, OlmMachine,
    TrustRequirement, store::CryptoStore, vodozemac::megolm::DecryptionError,
};
use matrix_sdk_sqlite::{SqliteCryptoStore, SqliteStoreConfig};
use reqwest::StatusCode;
use ruma::{
    OwnedDeviceId, OwnedRoomId, OwnedUserId, RoomId, UserId,
    api::client::{
        filter::FilterDefinition,
        sync::sync_events::v3::{self as sync, Filter},
    },
    events::room::{encryption::RoomEncryptionEventContent, history_visibility::HistoryVisibility},
    presence::PresenceState,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

use super::failed;
use crate::{
    homeserver::{Homeserver, RequestError, Role},
    lock,
    mapping::{ENCRYPTION, LANE, RoomEvent, RoomState},
    raw,
};

/// A puppet's device is named anew for each new set of keys, since clients refuse other keys under an old name.
pub(super) const DEVICE_PREFIX: &str = "STACKCHAN_";
const LONG_POLL: Duration = Duration::from_secs(25);
/// People's devices are often unverified, and Element reads those too.
const TRUST: DecryptionSettings = DecryptionSettings { sender_device_trust_requirement: TrustRequirement::Untrusted };

pub(crate) struct Device {
    pub(super) machine: OlmMachine,
    pub(super) homeserver: Arc<Homeserver>,
    /// Held while the machine's requests are under way, so that none is made twice. It holds the last audience of
    /// each room.
    pub(super) busy: tokio::sync::Mutex<HashMap<OwnedRoomId, BTreeSet<OwnedUserId>>>,
    since: Mutex<Option<String>>,
    new_keys: watch::Sender<()>,
    /// Held while an Olm session moves on. Each use works on a copy, so two at once would lose a step.
    pub(super) ratchets: tokio::sync::Mutex<()>,
    to_lane: mpsc::Sender<Opened>,
}

/// A message of the lane, decrypted.
pub(crate) struct Opened {
    pub(crate) to: OwnedUserId,
    pub(crate) from: OwnedUserId,
    pub(crate) device: OwnedDeviceId,
    pub(crate) content: Value,
}

/// Who may read what is sent to a room now, and the room's `m.room.encryption`.
pub(crate) struct Audience {
    users: BTreeSet<OwnedUserId>,
    settings: Value,
    history: HistoryVisibility,
}

impl Audience {
    pub(crate) fn of(state: &RoomState) -> Self {
        let settings = state.content(ENCRYPTION).clone();
        Self { users: state.readers(), settings, history: state.history_visibility().into() }
    }
}

pub(crate) enum Decrypted {
    Event {
        kind: String,
        content: Value,
    },
    /// Its key may yet come.
    NoKey,
    Broken,
}

impl Device {
    pub(crate) async fn open(
        folder: &Path,
        homeserver: Arc<Homeserver>,
        user: &UserId,
        to_lane: mpsc::Sender<Opened>,
    ) -> Result<Self, RequestError> {
        let config = SqliteStoreConfig::with_low_memory_config(folder).pool_max_size(2);
        let store = SqliteCryptoStore::open_with_config(&config).await;
        let store = store.map_err(|why| failed(format!("{}: {why}", folder.display())))?;
        let since = store.next_batch_token().await.map_err(failed)?;
        let id: OwnedDeviceId = match (&homeserver.role, store.load_account().await.map_err(failed)?) {
            (Role::Account { device, .. }, _) => device.clone(),
            (_, Some(account)) => account.device_id().to_owned(),
            (_, None) => format!("{DEVICE_PREFIX}{}", hex::encode_upper(rand::random::<[u8; 4]>())).into(),
        };
        let machine = OlmMachine::with_store(user, &id, store, None).await.map_err(failed)?;
        if let Role::Appservice(_) = homeserver.role {
            homeserver.make_device(user, &id).await?;
        }
        let since = Mutex::new(since);
        let busy = Default::default();
        let new_keys = watch::Sender::default();
        let device = Self { machine, homeserver, busy, since, new_keys, ratchets: Default::default(), to_lane };
        device.send_waiting_requests().await?;
        Ok(device)
    }

    pub(crate) fn user(&self) -> &UserId {
        self.machine.user_id()
    }

    pub(crate) fn id(&self) -> OwnedDeviceId {
        self.machine.device_id().to_owned()
    }

    /// Changes whenever keys for some room have come.
    pub(crate) fn watch_keys(&self) -> watch::Receiver<()> {
        self.new_keys.subscribe()
    }

    /// Gives the key to every device in the audience that lacks it. It is a new key once someone has left.
    pub(crate) async fn encrypt(
        &self,
        room: &RoomId,
        audience: Audience,
        kind: &str,
        content: &Value,
    ) -> Result<Value, RequestError> {
        let settings = RoomEncryptionEventContent::deserialize(&audience.settings).ok();
        let settings = settings.filter(|settings| settings.algorithm.as_str() == "m.megolm.v1.aes-sha2");
        let settings = settings.unwrap_or_else(RoomEncryptionEventContent::with_recommended_defaults);
        let settings = EncryptionSettings::new(settings, audience.history.clone(), CollectStrategy::AllDevices);
        let users = || audience.users.iter().map(AsRef::as_ref);

        let mut audiences = self.busy.lock().await;
        if audiences.get(room) != Some(&audience.users) {
            self.machine.update_tracked_users(users()).await.map_err(failed)?;
            // No sync tells of the devices that someone made while they shared no room with this one.
            let known = audiences.get(room);
            self.query_keys(users().filter(|user| known.is_none_or(|known| !known.contains(*user))).collect()).await?;
            audiences.insert(room.to_owned(), audience.users.clone());
        }
        self.send_waiting_requests().await?;
        if let Some((id, claim)) = self.machine.get_missing_sessions(users()).await.map_err(failed)? {
            self.settle(&id, &self.request(claim).await?).await?;
        }
        let shares = {
            let _alone = self.ratchets.lock().await;
            self.machine.share_room_key(room, users(), settings).await.map_err(failed)?
        };
        for share in shares {
            self.send_to_devices(&share.txn_id, &share).await?;
        }
        let sealed = self.machine.encrypt_room_event_raw(room, kind, &raw(content)).await.map_err(failed)?;
        sealed.content.deserialize_as_unchecked().map_err(failed)
    }

    pub(crate) async fn decrypt(&self, event: &RoomEvent) -> Result<Decrypted, RequestError> {
        let sealed = json!({"type": event.kind, "event_id": event.event_id, "sender": event.sender,
            "origin_server_ts": event.origin_server_ts.unwrap_or(0), "content": event.content});
        let opened = match self.machine.decrypt_room_event(&raw(&sealed), &event.room_id, &TRUST).await {
            Ok(opened) => opened,
            Err(MegolmError::MissingRoomKey(_) | MegolmError::Decryption(DecryptionError::UnknownMessageIndex(..))) => {
                return Ok(Decrypted::NoKey);
            }
            Err(MegolmError::Store(why)) => return Err(failed(why)),
            Err(_) => return Ok(Decrypted::Broken),
        };
        // Anyone can post another's ciphertext under their own name.
        let is_stolen = opened.encryption_info.verification_state
            == VerificationState::Unverified(VerificationLevel::MismatchedSender);
        if is_stolen {
            return Ok(Decrypted::Broken);
        }
        let mut opened: Value = opened.event.deserialize_as_unchecked().unwrap_or_default();
        Ok(match opened["type"].as_str().map(str::to_owned) {
            Some(kind) => Decrypted::Event { kind, content: opened["content"].take() },
            None => Decrypted::Broken,
        })
    }

    /// Waits for news. It may be dropped, and then nothing is lost.
    pub(crate) async fn await_sync(&self, filter: FilterDefinition) -> Result<sync::Response, RequestError> {
        let mut request = sync::Request::new();
        request.filter = Some(Filter::FilterDefinition(filter));
        request.since = lock(&self.since).clone();
        request.timeout = Some(LONG_POLL);
        request.set_presence = PresenceState::Offline;
        let response = self.homeserver.as_device(self.user(), self.machine.device_id(), request).await;
        if response.as_ref().is_err_and(|error| error.has_status(StatusCode::BAD_REQUEST)) {
            // A homeserver that was restored from a backup does not know the token.
            *lock(&self.since) = None;
        }
        response
    }

    /// Stores the keys together with the token that tells the homeserver that it may forget them.
    pub(crate) async fn take_sync(&self, response: sync::Response) -> Result<(), RequestError> {
        let changes = EncryptionSyncChanges {
            to_device_events: response.to_device.events,
            changed_devices: &response.device_lists,
            one_time_keys_counts: &response.device_one_time_keys_count,
            unused_fallback_keys: response.device_unused_fallback_key_types.as_deref(),
            next_batch_token: Some(response.next_batch.clone()),
        };
        let (messages, room_keys) = {
            let _alone = self.ratchets.lock().await;
            self.machine.receive_sync_changes(changes, &TRUST).await.map_err(failed)?
        };
        *lock(&self.since) = Some(response.next_batch);
        if !room_keys.is_empty() {
            self.new_keys.send_replace(());
        }
        for message in &messages {
            self.decline_verification(message).await?;
        }
        for opened in messages.into_iter().filter_map(|message| self.of_the_lane(message)) {
            let _ = self.to_lane.send(opened).await;
        }
        // Whoever holds it may be waiting for a server that is down, and the next sync must not. That one sends them.
        let Ok(_alone) = self.busy.try_lock() else { return Ok(()) };
        self.send_waiting_requests().await
    }

    /// Anyone can send a device anything, so only what came encrypted from a known device is looked at.
    fn of_the_lane(&self, message: ProcessedToDeviceEvent) -> Option<Opened> {
        let ProcessedToDeviceEvent::Decrypted { raw, encryption_info } = message else { return None };
        let mut event: Value = raw.deserialize_as_unchecked().ok()?;
        let device = encryption_info.sender_device?;
        let to = self.user().to_owned();
        (event["type"] == LANE).then(|| Opened {
            to,
            from: encryption_info.sender,
            device,
            content: event["content"].take(),
        })
    }
}
