//! Cross-signing. Clients warn of a device that its owner has not signed, and some give it no keys at all.

use std::{fs, path::Path};

use matrix_sdk_crypto::{CrossSigningKeyExport, secret_storage::SecretStorageKey};
use ruma::{
    api::client::{config::get_global_account_data, device::delete_device, keys::upload_signing_keys},
    events::{EventContentFromType, secret::request::SecretName, secret_storage::key::SecretStorageKeyEventContent},
};
use serde::Deserialize;
use serde_json::Value;
use stackchan_protocol::text;

use super::{Device, device::DEVICE_PREFIX, failed};
use crate::{Signing, homeserver::RequestError, raw};

impl Device {
    /// Publishes the puppet's identity, and drops the devices whose keys have been lost.
    pub(super) async fn sign_as_puppet(&self) -> Result<(), RequestError> {
        let published = self.query_keys(vec![self.user()]).await?;
        let is_stale =
            |id: &&ruma::OwnedDeviceId| id.as_str().starts_with(DEVICE_PREFIX) && *id != self.machine.device_id();
        for stale in published.device_keys.values().flat_map(|devices| devices.keys()).filter(is_stale) {
            let _ = self.request(delete_device::v3::Request::new(stale.clone())).await;
        }
        match self.publish_identity().await {
            Err(RequestError::Keys(why)) => {
                tracing::warn!("the device of {} is not cross-signed, so clients will warn of it: {why}", self.user());
                Ok(())
            }
            result => result,
        }
    }

    /// Never replaces an identity that the owner has. One that is made here has no recovery key, so `kept` holds what
    /// signs the device of the next login.
    pub(crate) async fn sign_as_account(
        &self,
        recovery_key: Option<&str>,
        kept: &Path,
    ) -> Result<Signing, RequestError> {
        let published = self.query_keys(vec![self.user()]).await?;
        let is_only_device = published.device_keys.values().all(|devices| devices.len() <= 1);
        match recovery_key {
            Some(recovery_key) => self.sign_from_recovery(recovery_key).await?,
            None if published.master_keys.is_empty() && is_only_device => {
                self.publish_identity().await?;
                let made = self.machine.export_cross_signing_keys().await.map_err(failed)?;
                let key = made.and_then(|made| made.self_signing_key.clone()).unwrap_or_default();
                kept.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(kept, key)).map_err(failed)?;
            }
            // It is of no use if the owner has made another identity since.
            None if kept.exists() => drop(self.sign_with(fs::read_to_string(kept).ok()).await),
            None => {}
        }
        self.query_keys(vec![self.user()]).await?;
        Ok(if self.own_device().await?.is_cross_signed_by_owner() { Signing::Signed } else { Signing::Unsigned })
    }

    async fn publish_identity(&self) -> Result<(), RequestError> {
        let requests = self.machine.bootstrap_cross_signing(false).await.map_err(failed)?;
        if let Some(upload) = &requests.upload_keys_req {
            self.send_request(upload).await?;
        }
        let keys = requests.upload_signing_keys_req;
        let mut upload = upload_signing_keys::v3::Request::new();
        upload.master_key = keys.master_key.map(|key| key.to_raw());
        upload.self_signing_key = keys.self_signing_key.map(|key| key.to_raw());
        upload.user_signing_key = keys.user_signing_key.map(|key| key.to_raw());
        self.request(upload).await?;
        self.request(requests.upload_signatures_req).await.map(drop)
    }

    /// Takes only the key that signs devices. The recovery key and the master key are not kept.
    async fn sign_from_recovery(&self, recovery_key: &str) -> Result<(), RequestError> {
        let default = self.account_data("m.secret_storage.default_key").await?;
        let id = default["key"].as_str().ok_or_else(no_recovery)?;
        let kind = format!("m.secret_storage.key.{id}");
        let description = raw::<()>(&self.account_data(&kind).await?);
        let description = SecretStorageKeyEventContent::from_parts(&kind, description.json()).map_err(failed)?;
        let key = SecretStorageKey::from_account_data(recovery_key, description);
        let key = key.map_err(|_| failed(text!("account-wrong-recovery-key").in_process_language()))?;

        let name = SecretName::CrossSigningSelfSigningKey;
        let sealed = self.account_data(name.as_str()).await?;
        let sealed = Deserialize::deserialize(&sealed["encrypted"][id]).map_err(|_| no_recovery())?;
        self.sign_with(String::from_utf8(key.decrypt(&sealed, &name).map_err(failed)?).ok()).await
    }

    async fn sign_with(&self, self_signing_key: Option<String>) -> Result<(), RequestError> {
        let mut export = CrossSigningKeyExport::default();
        export.self_signing_key = self_signing_key;
        self.machine.import_cross_signing_keys(export).await.map_err(failed)?;
        self.request(self.own_device().await?.verify().await.map_err(failed)?).await.map(drop)
    }

    async fn own_device(&self) -> Result<matrix_sdk_crypto::Device, RequestError> {
        let device = self.machine.get_device(self.user(), self.machine.device_id(), None).await.map_err(failed)?;
        device.ok_or_else(|| failed(text!("account-device-lost").in_process_language()))
    }

    async fn account_data(&self, kind: &str) -> Result<Value, RequestError> {
        let request = get_global_account_data::v3::Request::new(self.user().to_owned(), kind.into());
        match self.homeserver.as_itself(request).await {
            Err(error) if error.is("M_NOT_FOUND") => Err(no_recovery()),
            response => response?.account_data.deserialize_as_unchecked().map_err(failed),
        }
    }
}

fn no_recovery() -> RequestError {
    failed(text!("account-no-recovery").in_process_language())
}
