//! Turns what a visitor says into their phone into words. Nothing is asked until they have read and sent those.

use std::{
    net::IpAddr,
    sync::{Mutex, PoisonError},
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde::Serialize;
use stackchan_protocol::text;
use tokio::sync::{Semaphore, watch};

use crate::{Fittings, RoomFile, api::ApiErrorCode, denial::Denial, pages::Site, throttle::PerAddress};

/// Half a minute at 16 kHz.
const WAV_BYTES: usize = 1024 * 1024;
/// The service may be paid for, or be the laptop itself.
const MOST_AT_ONCE: usize = 4;
const BURST: u32 = 5;
const PER_SECOND: f64 = 0.2;

pub(crate) struct SpokenQuestions {
    fittings: watch::Receiver<Fittings>,
    places: Semaphore,
    allowances: Mutex<PerAddress>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Hearing {
    transcribes: bool,
    /// Where the pages are served by HTTPS, which a browser wants before it gives a microphone.
    secure_site: Option<String>,
}

impl SpokenQuestions {
    pub(crate) fn new(fittings: watch::Receiver<Fittings>) -> Self {
        Self { fittings, places: Semaphore::new(MOST_AT_ONCE), allowances: PerAddress::new(BURST, PER_SECOND).into() }
    }

    pub(crate) fn hearing(&self, site: &Site) -> Hearing {
        let fittings = self.fittings.borrow();
        Hearing {
            transcribes: fittings.rooms.transcribe.is_some(),
            secure_site: fittings.https.as_ref().and_then(|https| site.by_https(https.name.as_deref())),
        }
    }

    pub(crate) async fn transcribe(&self, from: IpAddr, base64: &str) -> Result<String, Denial> {
        let transcribe = self.fittings.borrow().rooms.transcribe.clone();
        let transcribe = transcribe.ok_or_else(|| Denial::refused(text!("refusal-no-transcription")))?;
        let is_fit = |wav: &Vec<u8>| wav.starts_with(b"RIFF") && wav.len() <= WAV_BYTES;
        let bytes = BASE64_STANDARD.decode(base64).ok().filter(is_fit);
        let bytes = bytes.ok_or_else(|| Denial::bad_request(text!("refusal-not-a-recording", most = WAV_BYTES)))?;
        let too_many = || Denial::new(ApiErrorCode::RateLimited, text!("refusal-too-many-recordings"));
        self.allowances.lock().unwrap_or_else(PoisonError::into_inner).take(from).ok_or_else(too_many)?;
        let _place = self.places.try_acquire().map_err(|_| too_many())?;
        transcribe(RoomFile { mime_type: "audio/wav".to_owned(), bytes }).await.map_err(|why| {
            // The reason is for the owner, and not for a visitor.
            tracing::warn!("a visitor's question could not be transcribed: {why}");
            Denial::refused(text!("refusal-transcription-failed"))
        })
    }
}
