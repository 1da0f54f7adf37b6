//! A person with an independent Matrix client.

use matrix_sdk::{
    Client, Room,
    room::MessagesOptions,
    ruma::{OwnedRoomOrAliasId, api::client::state::get_state_events},
};
use reqwest::Method;
use serde_json::{Value, json};
use stackchan_bridge::local_synapse::Account;

use super::{eventually, until};

pub(crate) struct Person {
    pub(crate) id: String,
    pub(crate) client: Client,
    pub(crate) room: Option<Room>,
}

/// Whether a message is a line, as docs/reference/matrix-events.md tells them from notices.
pub(crate) fn is_spoken(content: &Value) -> bool {
    content["dev.stackchan-bridge.event"]["notice"]
        .as_bool()
        .map_or(content["msgtype"] == "m.text", |is_a_notice| !is_a_notice)
}

impl Person {
    pub(crate) async fn sign_in(homeserver: &str, account: &Account) -> Self {
        let client = Client::builder().homeserver_url(homeserver).http_client(super::http()).build().await.unwrap();
        client.matrix_auth().login_username(&account.user_id, &account.password).await.unwrap();
        Self { id: account.user_id.clone(), client, room: None }
    }

    pub(crate) async fn try_join(&mut self, room: &str) -> bool {
        let room: OwnedRoomOrAliasId = room.parse().unwrap();
        self.room = self.client.join_room_by_id_or_alias(&room, &[]).await.ok();
        self.room.is_some()
    }

    pub(crate) async fn join(&mut self, room: &str) {
        assert!(self.try_join(room).await, "{} could not join {room}", self.id);
    }

    /// A request of the client API, by its path after the version. `ROOM` stands for the person's room.
    pub(crate) async fn request(&self, method: Method, path: &str, body: Value) -> Value {
        let room = self.room.as_ref().map(|room| format!("rooms/{}", room.room_id())).unwrap_or_default();
        let url = format!("{}_matrix/client/v3/{}", self.client.homeserver(), path.replace("ROOM", &room));
        let request = super::http().request(method, url).bearer_auth(self.client.access_token().unwrap());
        let response = if body.is_null() { request } else { request.json(&body) }.send().await.unwrap();
        assert!(response.status().is_success(), "{path}: {}", response.text().await.unwrap());
        response.json().await.unwrap()
    }

    /// `invite`, `kick`, `ban` or `unban`.
    pub(crate) async fn does(&self, what: &str, user: &str) {
        self.request(Method::POST, &format!("ROOM/{what}"), json!({"user_id": user})).await;
    }

    /// Returns the room's id.
    pub(crate) async fn makes_room(&mut self, options: Value) -> String {
        let room = self.request(Method::POST, "createRoom", options).await["room_id"].as_str().unwrap().to_owned();
        self.join(&room).await;
        room
    }

    pub(crate) async fn sees_member(&self, user: &str, membership: &str) {
        until(&format!("{membership} of {user}"), async || {
            self.state("m.room.member", user).await["membership"] == membership
        })
        .await;
    }

    /// Waits for the text of a message.
    pub(crate) async fn reads(&self, words: &str) -> Value {
        self.sees(words, |event| event["content"]["body"].as_str().is_some_and(|body| body.contains(words))).await
    }

    /// All but the welcome.
    pub(crate) async fn notices(&self) -> Vec<String> {
        let is_a_notice = |content: &Value| {
            !is_spoken(content) && (content["msgtype"] == "m.notice" || content["msgtype"] == "m.text")
        };
        let notices = self.timeline().await.into_iter().filter(|event| is_a_notice(&event["content"]));
        let words = notices.filter_map(|notice| Some(notice["content"]["body"].as_str()?.to_owned()));
        words.filter(|words| !words.starts_with("Welcome, ") && !words.contains("ようこそ")).collect()
    }

    /// Says something, and waits for the next line that mentions this person.
    pub(crate) async fn asks(&self, text: &str, mentioning: &[&str]) -> Value {
        let question = self.say(text, mentioning).await;
        eventually(&format!("an answer to {text}"), async || {
            let mut since = self.timeline().await.into_iter().skip_while(|event| event["event_id"] != question);
            since.find(|event| event["content"]["m.mentions"]["user_ids"] == json!([self.id]))
        })
        .await
    }

    pub(crate) fn room(&self) -> &Room {
        self.room.as_ref().unwrap()
    }

    /// Returns the event's id.
    pub(crate) async fn send(&self, kind: &str, content: Value) -> String {
        self.room().send_raw(kind, content).await.unwrap().response.event_id.to_string()
    }

    pub(crate) async fn say(&self, text: &str, mentioning: &[&str]) -> String {
        self.send("m.room.message", json!({"msgtype": "m.text", "body": text, "m.mentions": {"user_ids": mentioning}}))
            .await
    }

    /// The whole room, oldest first.
    pub(crate) async fn timeline(&self) -> Vec<Value> {
        let mut events = Vec::new();
        let mut from = None::<String>;
        loop {
            let mut options = MessagesOptions::backward().from(from.as_deref());
            options.limit = 500u32.into();
            let page = self.room().messages(options).await.unwrap();
            events.extend(page.chunk.iter().map(|event| event.raw().deserialize_as_unchecked::<Value>().unwrap()));
            from = page.end;
            if from.is_none() {
                events.reverse();
                return events;
            }
        }
    }

    /// The body of every line.
    pub(crate) async fn lines(&self) -> Vec<String> {
        let lines = self.timeline().await.into_iter().filter(|event| is_spoken(&event["content"]));
        lines.map(|line| line["content"]["body"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) async fn sees(&self, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || self.timeline().await.into_iter().rfind(&is_it)).await
    }

    /// The content of a state event, or null.
    pub(crate) async fn state(&self, kind: &str, key: &str) -> Value {
        let request = get_state_events::v3::Request::new(self.room().room_id().to_owned());
        let events = self.client.send(request).await.unwrap().room_state;
        let mut events = events.iter().map(|event| event.deserialize_as_unchecked::<Value>().unwrap());
        events.find(|event| event["type"] == kind && event["state_key"] == key).unwrap_or_default()["content"].take()
    }
}
