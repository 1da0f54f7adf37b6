//! Showing the puppets of connected robots as online.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use ruma::{api::client::presence::set_presence, presence::PresenceState};
use stackchan_protocol::AgentId;
use stackchan_store::Result;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use crate::{hub::Hub, names::Names, profiles::Profiles};

/// Synapse takes a user for offline after 30 s without a word.
const RENEW_AFTER: Duration = Duration::from_secs(20);
/// A robot that has just come has no puppet yet.
const LOOK_EVERY: Duration = Duration::from_secs(2);
const MOST: usize = 10_000;

/// The agents that the venue's gateway says are there.
#[derive(Default)]
pub(crate) struct Presence(watch::Sender<BTreeSet<AgentId>>);

impl Presence {
    pub(crate) fn set(&self, agent: AgentId, online: bool) {
        self.0.send_if_modified(|all| if online { all.len() < MOST && all.insert(agent) } else { all.remove(&agent) });
    }

    pub(crate) fn clear(&self) {
        self.0.send_modify(BTreeSet::clear);
    }

    /// Ends only if the store fails. An account's presence is its owner's, and is left alone.
    pub(crate) async fn keep_showing(&self, hub: Arc<Hub>, names: &Names, profiles: &Profiles) -> Result<()> {
        if names.is_account() {
            return Ok(());
        }
        let show = async |agent: &AgentId, state| {
            let user = names.puppet(agent);
            // A homeserver may have presence turned off, and the talk does not depend on it.
            let _ = hub.homeserver.as_user(&user, set_presence::v3::Request::new(user.clone(), state)).await;
        };
        let mut changes = self.0.subscribe();
        let mut shown = BTreeMap::<AgentId, Instant>::new();
        loop {
            let online = changes.borrow_and_update().clone();
            for (gone, _) in Vec::from_iter(shown.extract_if(.., |agent, _| !online.contains(agent))) {
                show(&gone, PresenceState::Offline).await;
            }
            for agent in &online {
                let is_due = shown.get(agent).is_none_or(|at| at.elapsed() >= RENEW_AFTER);
                if is_due && profiles.agent_of(&names.puppet(agent))?.is_some() {
                    shown.insert(agent.clone(), Instant::now());
                    show(agent, PresenceState::Online).await;
                }
            }
            let _ = timeout(if online.is_empty() { Duration::MAX } else { LOOK_EVERY }, changes.changed()).await;
        }
    }
}
