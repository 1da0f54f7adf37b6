//! Voice messages. Downloads need a Matrix login, and may be encrypted, so devices get them through their gateway.

use std::{io::Read, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use matrix_sdk_crypto::AttachmentDecryptor;
use ruma::{api::client::authenticated_media::get_content, events::room::MediaSource};
use serde::{Deserialize, Serialize};
use stackchan_link::Answer;
use stackchan_store::{Store, Table};
use tokio::{sync::Mutex, time::Instant};

use crate::{hub::Hub, names::Names};

/// Half an hour of a phone's voice message.
pub(crate) const MOST_BYTES: usize = 8 * 1024 * 1024;
/// Small enough that a line never waits long behind one on the link.
const PIECE_BYTES: usize = 128 * 1024;
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Voice {
    pub(crate) source: MediaSource,
    pub(crate) mime_type: String,
}

/// The voice messages that one venue has been told of. It can fetch no other file.
pub(crate) struct Media {
    pub(crate) by_id: Table<Voice>,
    /// Every device asks for the same file at the same moment.
    last: Arc<Mutex<Option<Downloaded>>>,
}

struct Downloaded {
    id: String,
    file: Vec<u8>,
    at: Instant,
}

impl Media {
    pub(crate) fn new(store: &Store, names: &Names) -> Self {
        Self { by_id: Table::new(store, &format!("media {}", names.venue)), last: Arc::default() }
    }

    pub(crate) async fn piece(&self, hub: &Hub, names: &Names, id: String, offset: usize) -> Result<Answer, String> {
        let voice = self.by_id.get(&id).map_err(|error| error.to_string())?.ok_or("there is no such voice message")?;
        let mut last = self.last.lock().await;
        let downloaded = match last.take_if(|last| last.id == id) {
            Some(downloaded) => downloaded,
            None => {
                let file = download(hub, names, voice.source).await?;
                self.forget_later();
                Downloaded { id, file, at: Instant::now() }
            }
        };
        let file = &last.insert(downloaded).file;
        let rest = file.get(offset..).unwrap_or_default();
        let base64 = BASE64_STANDARD.encode(&rest[..rest.len().min(PIECE_BYTES)]);
        Ok(Answer::Media { mime_type: voice.mime_type, size: file.len(), base64 })
    }

    fn forget_later(&self) {
        let last = self.last.clone();
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR + Duration::from_secs(1)).await;
            last.lock().await.take_if(|last| last.at.elapsed() >= KEPT_FOR);
        });
    }
}

async fn download(hub: &Hub, names: &Names, source: MediaSource) -> Result<Vec<u8>, String> {
    let failed = |why: &dyn std::fmt::Display| format!("the voice message cannot be fetched: {why}");
    let url = match &source {
        MediaSource::Plain(url) => url,
        MediaSource::Encrypted(file) => &file.url,
    };
    let request = get_content::v1::Request::from_uri(url).map_err(|why| failed(&why))?;
    let file = hub.homeserver.download_as(&names.host, request, MOST_BYTES).await.map_err(|why| failed(&why))?.file;
    let MediaSource::Encrypted(encrypted) = source else { return Ok(file) };
    let (mut sealed, mut opened) = (file.as_slice(), Vec::new());
    let mut decryptor = AttachmentDecryptor::new(&mut sealed, (*encrypted).into()).map_err(|why| failed(&why))?;
    decryptor.read_to_end(&mut opened).map_err(|why| failed(&why))?;
    Ok(opened)
}
