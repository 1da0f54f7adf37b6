//! A venue on an ordinary account.

use std::time::Duration;

use matrix_sdk::{config::SyncSettings, ruma::OwnedRoomId};
use serde_json::Value;
use stackchan_bridge::local_synapse::Account;

use super::{Person, Proxy, Site, Venue, is_spoken};

pub(crate) const BUNDLE: &str = "dev.stackchan-bridge.bundle";
const EVENT: &str = "dev.stackchan-bridge.event";

pub(crate) struct Friend {
    pub(crate) venue: Venue,
    pub(crate) account: Account,
    /// Between it and its homeserver.
    pub(crate) proxy: Proxy,
    homeserver: String,
}

impl Friend {
    /// It has signed in, and does not run yet.
    pub(crate) async fn at(site: &Site, name: &str) -> Self {
        let homeserver = site.synapse.url();
        let account = site.synapse.register(name).await.unwrap();
        let proxy = Proxy::to(homeserver.clone()).await;
        Self { venue: Venue::signed_in(&proxy.url, &account).await, account, proxy, homeserver }
    }

    pub(crate) async fn hosts(&mut self, charter: &str) {
        self.venue.start(&["serve", "--charter", &self.venue.write("band.yml", charter)]).await;
    }

    pub(crate) async fn joins(&mut self, host: &Venue) {
        self.venue.start(&["serve", "--follow", &host.link().await]).await;
        self.venue.reports("/conversations/0/room/id").await;
    }

    /// The same account in a chat app, with the room open.
    pub(crate) async fn owner(&self) -> Person {
        let mut owner = Person::sign_in(&self.homeserver, &self.account).await;
        let room: OwnedRoomId = self.venue.reports("/conversations/0/room/id").await.parse().unwrap();
        // Joining again would rewrite the venue's member event.
        owner.client.sync_once(SyncSettings::new().timeout(Duration::ZERO)).await.unwrap();
        owner.room = owner.client.get_room(&room);
        owner
    }
}

/// The structured events of the lines in a message's content, whether or not it is a bundle.
pub(crate) fn lines_in(content: &Value) -> Vec<&Value> {
    let contents = match content[BUNDLE].as_array() {
        Some(parts) => parts.iter().map(|part| &part["content"]).collect(),
        None => vec![content],
    };
    contents.into_iter().filter(|content| is_spoken(content)).filter_map(|content| content.get(EVENT)).collect()
}
