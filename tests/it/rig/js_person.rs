//! People with the JavaScript clients in tests/clients: matrix-js-sdk, which Element Web is built on, and Hydrogen.

use std::path::Path;

use serde_json::{Value, json};
use stackchan_bridge::local_synapse::Account;
use tokio::time::timeout;

use super::{
    PATIENCE, Site, eventually,
    script::{INSTALL, Script, node},
};

pub(crate) struct JsPerson {
    pub(crate) id: String,
    pub(crate) room: String,
    pub(crate) recovery_key: String,
    script: Script,
}

/// Opens the room in Chromium, says something, and returns what the page shows once `expected` is there.
pub(crate) async fn hydrogen(site: &Site, account: &Account, room: &str, say: &str, expected: &[&str]) -> Value {
    let screenshot = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hydrogen.png");
    let mut command = node("hydrogen.js", site, account);
    let output = command.arg(room).arg(screenshot).args(expected).env("SAY", say).output();
    let output = timeout(PATIENCE * 2, output).await.unwrap().expect(INSTALL);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

impl JsPerson {
    pub(crate) async fn register(site: &Site, name: &str) -> Self {
        Self::sign_in(site, &site.synapse.register(name).await.unwrap()).await
    }

    /// Sets up cross-signing and recovery, as Element does.
    pub(crate) async fn sign_in(site: &Site, account: &Account) -> Self {
        let mut script = Script::start(&mut node("person.js", site, account));
        let recovery_key = script.answer().await.unwrap()["recoveryKey"].as_str().unwrap().to_owned();
        Self { id: account.user_id.clone(), room: String::new(), recovery_key, script }
    }

    /// `fields` are those besides the room.
    pub(crate) async fn does(&mut self, what: &str, mut fields: Value) -> Value {
        if !self.room.is_empty() {
            fields["room"] = self.room.as_str().into();
        }
        self.script.ask(what, fields).await.unwrap()
    }

    /// A private, encrypted room, with `options` on top.
    pub(crate) async fn makes_room(&mut self, mut options: Value) {
        options["initial_state"] =
            json!([{"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}]);
        self.room = self.does("createRoom", json!({"options": options})).await.as_str().unwrap().to_owned();
    }

    pub(crate) async fn joins(&mut self, room: &str) {
        self.room = room.to_owned();
        self.room = self.does("join", json!({})).await.as_str().unwrap().to_owned();
    }

    pub(crate) async fn say(&mut self, text: &str) -> Value {
        self.does("send", json!({"type": "m.room.message", "content": {"msgtype": "m.text", "body": text}})).await
    }

    pub(crate) async fn timeline(&mut self) -> Vec<Value> {
        serde_json::from_value(self.does("timeline", json!({})).await).unwrap()
    }

    pub(crate) async fn sees(&mut self, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || self.timeline().await.into_iter().rfind(&is_it)).await
    }

    /// The ids of the user's devices, once every one is cross-signed.
    pub(crate) async fn signed_devices_of(&mut self, user: &str) -> Vec<Value> {
        eventually(&format!("signed devices of {user}"), async || {
            let devices: Vec<Value> =
                serde_json::from_value(self.does("devices", json!({"user": user})).await).unwrap();
            let are_signed = !devices.is_empty() && devices.iter().all(|device| device["signedByOwner"] == true);
            are_signed.then(|| devices.iter().map(|device| device["deviceId"].clone()).collect())
        })
        .await
    }
}
