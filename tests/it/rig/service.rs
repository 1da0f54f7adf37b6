//! A stand-in for an HTTP service that cannot be had here. It keeps what it was asked.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Router,
    body::Bytes,
    extract::Query,
    http::{HeaderMap, Uri},
    response::Response,
};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::eventually;

pub(crate) struct Service {
    pub(crate) url: String,
    calls: Arc<Mutex<Vec<Call>>>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) path: String,
    pub(crate) query: BTreeMap<String, String>,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
}

impl Service {
    pub(crate) async fn start<F: Future<Output = Response> + Send + 'static>(
        answer: impl Fn(Call) -> F + Clone + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let calls = Arc::<Mutex<Vec<Call>>>::default();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let kept = calls.clone();
        let routes = Router::new().fallback(move |uri: Uri, Query(query), headers, body| {
            let call = Call { path: uri.path().to_owned(), query, headers, body };
            kept.lock().unwrap().push(call.clone());
            answer(call)
        });
        let task = tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
        Self { url, calls, _task: AbortOnDropHandle::new(task) }
    }

    pub(crate) fn calls_to(&self, path: &str) -> Vec<Call> {
        self.calls.lock().unwrap().iter().filter(|call| call.path == path).cloned().collect()
    }

    /// Waits for so many.
    pub(crate) async fn gets(&self, count: usize, path: &str) -> Vec<Call> {
        eventually(&format!("{count} calls to {path}"), async || {
            Some(self.calls_to(path)).filter(|calls| calls.len() >= count)
        })
        .await
    }
}

impl Call {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// A tone of 0.3 s, which is five packets.
pub(crate) fn wav() -> Vec<u8> {
    tone(Duration::from_millis(300))
}

/// A WAV file at 24 kHz.
pub(crate) fn tone(length: Duration) -> Vec<u8> {
    let count = length.as_millis() as u32 * 24;
    let samples = (0..count).flat_map(|index| (((index as f32 / 9.0).sin() * 9000.0) as i16).to_le_bytes());
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\xc0\x5d\0\0\x80\xbb\0\0\x02\0\x10\0data";
    let header = [b"RIFF", &(count * 2 + 36).to_le_bytes()[..], format, &(count * 2).to_le_bytes()].concat();
    header.into_iter().chain(samples).collect()
}
