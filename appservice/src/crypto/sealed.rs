//! To-device messages of the lane. They are encrypted in every room, so nothing rests on knowing whether the room is.

use std::collections::BTreeMap;

use matrix_sdk_crypto::{CollectStrategy, OlmError};
use ruma::{
    DeviceId, OwnedDeviceId, OwnedUserId, TransactionId, UserId, api::client::to_device::send_event_to_device,
    events::ToDeviceEventType,
};
use serde_json::Value;

use super::{Device, failed, key_requests::FEDERATION_WAIT};
use crate::{homeserver::RequestError, mapping::LANE};

/// Fetches the other device's keys, and sets up a session with it. Returns whether the device has keys.
pub(crate) async fn meet(own: &Device, user: &UserId, device: &DeviceId) -> Result<bool, RequestError> {
    let machine = &own.machine;
    let is_known = async || machine.get_device(user, device, None).await.map(|found| found.is_some()).map_err(failed);
    let _alone = own.busy.lock().await;
    machine.update_tracked_users([user]).await.map_err(failed)?;
    if !is_known().await? {
        own.query_keys(vec![user]).await?;
    }
    own.send_waiting_requests().await?;
    if let Some((id, mut claim)) = machine.get_missing_sessions([user].into_iter()).await.map_err(failed)? {
        claim.timeout = Some(FEDERATION_WAIT);
        own.settle(&id, &own.request(claim).await?).await?;
    }
    is_known().await
}

/// One request for all. Returns the users who were left out, since there is no session with their device.
pub(crate) async fn send(
    own: &Device,
    contents: Vec<(OwnedUserId, OwnedDeviceId, Value)>,
) -> Result<Vec<OwnedUserId>, RequestError> {
    let mut messages = BTreeMap::new();
    let mut strangers = Vec::new();
    for (user, id, content) in contents {
        let Some(device) = own.machine.get_device(&user, &id, None).await.map_err(failed)? else {
            strangers.push(user);
            continue;
        };
        let _alone = own.ratchets.lock().await;
        match device.encrypt_event_raw(LANE, &content, CollectStrategy::AllDevices).await {
            Ok(sealed) => drop(messages.insert(user, BTreeMap::from([(id.into(), sealed.cast())]))),
            Err(OlmError::Store(why)) => return Err(failed(why)),
            Err(_) => strangers.push(user),
        }
    }
    if !messages.is_empty() {
        let request = send_event_to_device::v3::Request::new_raw(
            ToDeviceEventType::RoomEncrypted,
            TransactionId::new(),
            messages,
        );
        own.homeserver.as_device(own.user(), own.machine.device_id(), request).await?;
        crate::metrics::LANE_SENT.inc();
    }
    Ok(strangers)
}
