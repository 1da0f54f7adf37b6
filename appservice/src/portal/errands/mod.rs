//! A portal's dealings with the homeserver. They hold none of the room's state: they ask for what they need.

mod charter;
mod create;
mod delete;
pub(crate) mod door;
mod dress;
pub(super) mod enter;
mod fetch;
mod gather;
mod holes;
pub(crate) mod invite;
pub(crate) mod lane;
pub(super) mod leave;
mod members;
pub(crate) mod post;
pub(super) mod receive;
pub(crate) mod requests;
pub(super) mod send;
mod state;
pub(super) mod typing;
pub(crate) mod voice;
pub(crate) mod widget;

use std::sync::Arc;

use stackchan_protocol::text;
use stackchan_store::{Batch, Result};

use super::{
    handle::Portal,
    room::{Fixtures, Room, stored::Stored},
    routes::Routes,
};
use crate::{
    hub::Hub,
    names::Names,
    setback::{Attempt, Setback},
    venue::Venue,
};

/// What every errand works with.
pub(crate) struct Errands {
    pub(super) hub: Arc<Hub>,
    pub(super) routes: Arc<Routes>,
    pub(super) portal: Arc<Portal>,
}

impl Errands {
    pub(crate) fn new(hub: &Arc<Hub>, routes: &Arc<Routes>, portal: &Arc<Portal>) -> Self {
        Self { hub: hub.clone(), routes: routes.clone(), portal: portal.clone() }
    }

    pub(super) fn venue(&self) -> &Venue {
        &self.fixtures().venue
    }

    pub(super) async fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Room) -> T + Send + 'static) -> T {
        self.portal.ask(job).await
    }

    pub(super) async fn report(&self, problem: Option<String>) {
        self.ask(|room| room.report(problem)).await;
    }

    fn fixtures(&self) -> &Fixtures {
        self.portal.fixtures()
    }

    fn names(&self) -> &Names {
        &self.fixtures().names
    }

    /// Asks something about one user or agent.
    async fn ask_about<K: ToOwned + ?Sized, T: Send + 'static>(
        &self,
        key: &K,
        job: impl FnOnce(&mut Room, &K) -> T + Send + 'static,
    ) -> T
    where
        K::Owned: Send + 'static,
    {
        let key = key.to_owned();
        self.ask(move |room| job(room, std::borrow::Borrow::borrow(&key))).await
    }

    async fn update(&self, change: impl FnOnce(&mut Stored) + Send + 'static) -> Result<()> {
        self.ask(|room| room.update(Batch::default(), change)).await
    }

    /// Passes on only the errors that a retry may cure.
    async fn tolerate(&self, what: &str, result: Attempt<()>) -> Attempt<()> {
        match result {
            Err(Setback::Request(error)) if error.is_final() => {
                self.report(Some(text!("problem-unsent", what, error).in_process_language())).await;
                Ok(())
            }
            result => result,
        }
    }
}

/// Never ends with no time.
async fn until(time: Option<tokio::time::Instant>) {
    match time {
        Some(time) => tokio::time::sleep_until(time).await,
        None => std::future::pending().await,
    }
}
