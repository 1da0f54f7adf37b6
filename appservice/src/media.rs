//! Voice messages and pictures. Downloads need a Matrix login, and may be encrypted, so devices get them through their gateway.

use std::{io::Read, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use matrix_sdk_crypto::{AttachmentDecryptor, AttachmentEncryptor};
use moka::{future::Cache, policy::EvictionPolicy};
use ruma::{
    UserId,
    api::client::{authenticated_media::get_content, media::create_content},
    events::room::{EncryptedFile, MediaSource},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stackchan_link::Answer;
use stackchan_protocol::text;
use stackchan_store::{Store, Table};

use crate::{homeserver::RequestError, hub::Hub, names::Names};

/// Half an hour of a phone's voice message.
pub(crate) const MOST_BYTES: usize = 8 * 1024 * 1024;
/// Small enough that a line never waits long behind one on the link.
const PIECE_BYTES: usize = 128 * 1024;
const KEPT_FOR: Duration = Duration::from_secs(60);
const MOST_KEPT_BYTES: u64 = 64 * 1024 * 1024;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attachment {
    pub(crate) source: MediaSource,
    pub(crate) mime_type: String,
}

/// The files that one venue has been told of. It can fetch no other file.
pub(crate) struct Media {
    pub(crate) by_id: Table<Attachment>,
    /// Every device asks for the same file at the same moment, and for a piece at a time.
    downloaded: Cache<String, Arc<Vec<u8>>>,
}

impl Media {
    pub(crate) fn new(store: &Store, names: &Names) -> Self {
        let downloaded = Cache::builder()
            .weigher(|_, file: &Arc<Vec<u8>>| file.len().try_into().unwrap_or(u32::MAX))
            .max_capacity(MOST_KEPT_BYTES)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(KEPT_FOR)
            .build();
        Self { by_id: Table::new(store, &format!("media {}", names.venue)), downloaded }
    }

    pub(crate) async fn piece(&self, hub: &Hub, names: &Names, id: String, offset: usize) -> Result<Answer, String> {
        let attachment = self
            .by_id
            .get(&id)
            .map_err(|error| error.to_string())?
            .ok_or_else(|| text!("problem-no-voice-message").in_process_language())?;
        let downloading = async {
            let file = download(hub, names, attachment.source).await?;
            self.free_later();
            Ok::<_, String>(Arc::new(file))
        };
        let file = self.downloaded.try_get_with(id, Box::pin(downloading)).await.map_err(Arc::unwrap_or_clone)?;
        let rest = file.get(offset..).unwrap_or_default();
        let base64 = BASE64_STANDARD.encode(&rest[..rest.len().min(PIECE_BYTES)]);
        Ok(Answer::Media { mime_type: attachment.mime_type, size: file.len(), base64 })
    }

    /// The cache lets go of a file only when it is next used.
    fn free_later(&self) {
        let downloaded = self.downloaded.clone();
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR * 2).await;
            downloaded.run_pending_tasks().await;
        });
    }
}

async fn download(hub: &Hub, names: &Names, source: MediaSource) -> Result<Vec<u8>, String> {
    let failed = |why: &dyn std::fmt::Display| text!("problem-voice-message-unfetched", why).in_process_language();
    let url = match &source {
        MediaSource::Plain(url) => url,
        MediaSource::Encrypted(file) => &file.url,
    };
    let request = get_content::v1::Request::from_uri(url).map_err(|why| failed(&why))?;
    let file = hub.homeserver.download_as(&names.host, request, MOST_BYTES).await.map_err(|why| failed(&why))?.file;
    let MediaSource::Encrypted(encrypted) = source else { return Ok(file) };
    let mut sealed = file.as_slice();
    let mut opened = Vec::new();
    let mut decryptor = AttachmentDecryptor::new(&mut sealed, (*encrypted).into()).map_err(|why| failed(&why))?;
    decryptor.read_to_end(&mut opened).map_err(|why| failed(&why))?;
    Ok(opened)
}

/// Returns the part of a message that names the file.
pub(crate) async fn upload(
    hub: &Hub,
    user: &UserId,
    (file, mime_type): (&[u8], &str),
    is_encrypted: bool,
) -> Result<Value, RequestError> {
    let mut plain = file;
    let mut bytes = Vec::new();
    let secret = if is_encrypted {
        let mut encryptor = AttachmentEncryptor::new(&mut plain);
        encryptor.read_to_end(&mut bytes).expect("it reads from memory");
        Some(encryptor.finish())
    } else {
        bytes.extend(file);
        None
    };
    let mut request = create_content::v3::Request::new(bytes);
    request.content_type = Some(if is_encrypted { "application/octet-stream" } else { mime_type }.to_owned());
    let url = hub.homeserver.as_user(user, request).await?.content_uri;
    Ok(match secret {
        Some(secret) => json!({ "file": EncryptedFile::new(url, secret.encryption_info, secret.hashes) }),
        None => json!({ "url": url }),
    })
}
