//! A person in Element Web. Selectors are Playwright's.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use stackchan_bridge::local_synapse::Account;

use super::{
    Site,
    script::{Script, node},
};

const COMPOSER: &str = ".mx_SendMessageComposer [contenteditable=true]";

pub(crate) struct Element {
    pub(crate) id: String,
    script: Script,
}

impl Element {
    /// Where the room's own timeline is, and where an open thread is.
    pub(crate) const ROOM: &str = ".mx_RoomView_body";
    pub(crate) const THREAD: &str = ".mx_ThreadView";

    /// `microphone` is a WAV file.
    pub(crate) async fn sign_in(site: &Site, account: &Account, microphone: Option<&str>) -> Self {
        assert!(std::env::var_os("ELEMENT_SITE").is_some(), "this test needs Element Web; `scripts/test` builds it");
        let mut script =
            Script::start(node("element.js", site, account).envs(microphone.map(|file| ("MICROPHONE", file))));
        script.answer().await.unwrap();
        Self { id: account.user_id.clone(), script }
    }

    /// A failure leaves a screenshot.
    pub(crate) async fn does(&mut self, what: &str, fields: Value) -> Value {
        match self.script.ask(what, fields).await {
            Ok(answer) => answer,
            Err(why) => {
                let path = shot_path(&format!(
                    "failed-{}",
                    std::thread::current().name().unwrap_or_default().replace("::", "-")
                ));
                let _ = self.script.ask("screenshot", json!({"path": path})).await;
                panic!("{why}\nsee {}", path.display());
            }
        }
    }

    pub(crate) async fn screenshot(&mut self, name: &str) {
        self.does("screenshot", json!({"path": shot_path(name)})).await;
    }

    /// `home`, or `room/` and an id.
    pub(crate) async fn opens(&mut self, screen: &str) {
        self.does("open", json!({"screen": screen})).await;
    }

    pub(crate) async fn accepts(&mut self, room: &str) {
        self.sees(".mx_RoomTile").await;
        self.opens(&format!("room/{room}")).await;
        self.clicks(".mx_RoomPreviewBar >> text=Accept").await;
        self.sees(COMPOSER).await;
    }

    pub(crate) async fn clicks(&mut self, at: &str) {
        self.does("click", json!({"at": at})).await;
    }

    pub(crate) async fn fills(&mut self, at: &str, text: &str) {
        self.does("fill", json!({"at": at, "text": text})).await;
    }

    pub(crate) async fn sees(&mut self, at: &str) {
        self.does("sees", json!({"at": at})).await;
    }

    pub(crate) async fn loses(&mut self, at: &str) {
        self.does("loses", json!({"at": at})).await;
    }

    pub(crate) async fn texts(&mut self, at: &str) -> Vec<String> {
        serde_json::from_value(self.does("texts", json!({"at": at})).await).unwrap()
    }

    /// The texts of its desktop notifications so far.
    pub(crate) async fn notifications(&mut self) -> Vec<String> {
        serde_json::from_value(self.does("notifications", json!({})).await).unwrap()
    }

    pub(crate) async fn runs(&mut self, script: &str) -> Value {
        self.does("run", json!({"script": script})).await
    }

    /// The last message there with these words in its own text.
    pub(crate) fn message(within: &str, words: &str) -> String {
        format!("{within} .mx_EventTile:has(.mx_EventTile_line > .mx_EventTile_content:has-text(\"{words}\"))")
    }

    pub(crate) async fn reads(&mut self, words: &str) {
        self.sees(&Self::message(Self::ROOM, words)).await;
    }

    pub(crate) async fn says(&mut self, text: &str) {
        self.says_in(Self::ROOM, text).await;
    }

    pub(crate) async fn says_in(&mut self, within: &str, text: &str) {
        self.does("say", json!({"at": format!("{within} {COMPOSER}"), "text": text})).await;
    }

    /// With a pill, which is picked from the list that `@` opens.
    pub(crate) async fn says_to(&mut self, name: &str, text: &str) {
        self.clicks(&format!("{} {COMPOSER}", Self::ROOM)).await;
        self.does("type", json!({"text": format!("@{name}")})).await;
        self.clicks(&format!(".mx_Autocomplete_Completion_title:text-is({name:?})")).await;
        self.types_and_sends(text).await;
    }

    pub(crate) async fn types_and_sends(&mut self, text: &str) {
        self.does("type", json!({"text": text})).await;
        self.does("press", json!({"key": "Enter"})).await;
    }

    /// One of the buttons that a message gets under the pointer.
    pub(crate) async fn acts_on(&mut self, message: &str, button: &str) {
        self.does("actOn", json!({"at": message, "button": button})).await;
    }

    pub(crate) async fn reacts(&mut self, message: &str, emoji: &str) {
        self.acts_on(message, "React").await;
        self.clicks(&format!(".mx_EmojiPicker_footer .mx_EmojiPicker_item:has-text({emoji:?})")).await;
    }
}

fn shot_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("element-{name}.png"))
}
