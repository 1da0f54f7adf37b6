//! Changing a gateway's settings while it runs, with every device still connected.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;
use stackchan_link::Dialer;
use stackchan_protocol::{Language, Text, VenueName};
use tokio::sync::{mpsc, watch};

use crate::{
    Error, Fittings,
    engine::{Message, act},
};

/// Answers the operator's calls to `/api/v1/setup`, in their language.
pub type SetUp = Arc<dyn Fn(Value, Language) -> BoxFuture<'static, Result<Value, Text>> + Send + Sync>;

/// From [`Gateway::switchboard`](crate::Gateway::switchboard). Its calls are answered once the gateway runs.
#[derive(Clone)]
pub struct Switchboard {
    pub(crate) engine: mpsc::Sender<Message>,
    pub(crate) fittings: watch::Sender<Fittings>,
    pub(crate) link: watch::Sender<Option<Dialer>>,
    pub(crate) name: watch::Sender<VenueName>,
}

impl Switchboard {
    /// Returns once they are in force.
    pub async fn fit(&self, fittings: Fittings) {
        self.fittings.send_replace(fittings.clone());
        act(&self.engine, move |engine| engine.fit(fittings)).await;
    }

    /// For a venue with no link, whose appservice would have the last word on its name.
    pub async fn rename(&self, name: VenueName) {
        self.name.send_replace(name.clone());
        act(&self.engine, move |engine| engine.rename(name)).await;
    }

    /// Gives a LAN-only venue its way to Matrix. The rooms that it was in before are opened again.
    pub async fn link(&self, dial: Dialer) -> Result<(), Error> {
        act(&self.engine, |engine| engine.link()).await.transpose()?;
        self.link.send_replace(Some(dial));
        Ok(())
    }

    /// Makes the venue LAN-only. The conversations of other venues' rooms stop, and keep their records.
    pub async fn unlink(&self) -> Result<(), Error> {
        self.link.send_replace(None);
        act(&self.engine, |engine| engine.unlink()).await.transpose().map(drop)
    }
}
