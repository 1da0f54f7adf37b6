//! Notices when nobody uses a gateway that was started only for the occasion.

use std::time::Duration;

use tokio::{
    sync::{mpsc, watch},
    time::timeout,
};

use crate::engine::{self, Engine, Message};

/// Counts the API's requests that are under way.
#[derive(Clone, Default)]
pub(crate) struct Activity(watch::Sender<usize>);

pub(crate) struct Busy(watch::Sender<usize>);

impl Activity {
    pub(crate) fn begin(&self) -> Busy {
        self.0.send_modify(|count| *count += 1);
        Busy(self.0.clone())
    }

    /// Ends once there has been no request for `span`, and no device is connected.
    pub(crate) async fn idle_for(&self, span: Option<Duration>, engine: &mpsc::Sender<Message>) {
        let Some(span) = span else { return std::future::pending().await };
        let mut requests = self.0.subscribe();
        loop {
            let is_quiet = timeout(span, requests.changed()).await.is_err() && *requests.borrow() == 0;
            if is_quiet && engine::look(engine, Engine::has_devices).await != Some(true) {
                return;
            }
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
