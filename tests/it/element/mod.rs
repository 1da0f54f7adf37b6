//! What a person sees in Element Web. Starting it is slow, so each test goes through several steps.

mod direct_chats;
mod ghost;
mod habits;
mod manners;
mod media;
mod owner;

use std::panic::{AssertUnwindSafe, resume_unwind};

use futures_util::FutureExt;
use serde_json::json;
use tokio::sync::Semaphore;

use self::ghost::Ghost;
use crate::rig::{Element, Friend, Site, until};

/// More browsers at once on two cores make messages so late that the venues take them for history.
static BROWSERS: Semaphore = Semaphore::const_new(2);

/// An encrypted room of the appservice venue `tokyo`. A friend's account and a person in Element are on another server.
struct Meeting {
    tokyo: Site,
    _abroad: Site,
    friend: Friend,
    room: String,
    person: Element,
}

impl Meeting {
    /// The person is not in the room yet.
    async fn prepare(charter: &str, config: &str, microphone: Option<&str>) -> Self {
        let start = async || {
            let mut site = Site::prepare().await;
            site.synapse.settings.insert("presence".into(), json!({"enabled": true}));
            site.synapse.start().await.unwrap();
            site
        };
        let (mut tokyo, abroad) = tokio::join!(start(), start());
        let charter =
            format!("band: lobby\nlimits: {{robot_turns: 0, pause_ms: 0}}\nmatrix: {{encrypted: true}}\n{charter}");
        tokyo.venue.write("config.toml", &format!("{}\n{config}", tokyo.venue.read("config.toml")));
        let open = async {
            tokyo
                .venue
                .start(&["serve", "--venue", "tokyo", "--charter", &tokyo.venue.write("band.yml", &charter)])
                .await;
            let mut friend = Friend::at(&abroad, "osaka").await;
            friend.joins(&tokyo.venue).await;
            friend
        };
        let account = abroad.synapse.register("guest").await.unwrap();
        let (friend, person) = tokio::join!(open, Element::sign_in(&abroad, &account, microphone));
        let room = tokyo.venue.reports("/conversations/0/room/id").await;
        Self { tokyo, _abroad: abroad, friend, room, person }
    }

    async fn let_in(&mut self) {
        self.tokyo.venue.run(&["invite", &self.person.id, "--moderator"]).await.ok();
        self.person.accepts(&self.room).await;
        self.person.reads("!sc help").await;
    }

    /// The friend's robot, whose slowness the host has approved.
    async fn sakura(&self) -> Ghost {
        let sakura = Ghost::at(&self.friend.venue, "Sakura").await;
        until("its card", async || self.tokyo.venue.status().await.to_string().contains("awaitsAYes\":true")).await;
        self.tokyo.venue.run(&["talk", "allow", "Sakura"]).await.ok();
        sakura
    }

    /// A wait that fails says little, so this adds what the home has recorded and what Element shows.
    async fn goes_through(mut self, steps: impl AsyncFnOnce(&mut Self)) {
        let Err(panic) = AssertUnwindSafe(steps(&mut self)).catch_unwind().await else { return };
        println!("{}", self.tokyo.venue.run(&["log"]).await.ok());
        println!("{:#?}", self.person.texts(".mx_EventTile, [contenteditable=true]").await);
        self.person.screenshot("failed").await;
        resume_unwind(panic)
    }

    /// Waits until both venues know so many agents.
    async fn has_agents(&self, count: usize) {
        for venue in [&self.tokyo.venue, &self.friend.venue] {
            venue.reports(&format!("/conversations/0/agents/{}/state", count - 1)).await;
        }
    }
}
