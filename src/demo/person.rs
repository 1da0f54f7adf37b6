//! Whoever types in the demo's terminal.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use stackchan_conversation::Control;
use stackchan_gateway::api::Command;
use url::Url;

use super::cast::CHARACTERS;
use crate::{local_synapse::Account, operator_client::OperatorClient};

pub(super) const NAME: &str = "guest";

pub(super) enum Person {
    /// Speaks through a real account, as any Matrix client does.
    InRoom {
        client: MatrixClient,
        room: String,
        /// Each venue's server name.
        servers: BTreeMap<&'static str, String>,
    },
    AtGateway(OperatorClient),
}

pub(super) struct MatrixClient {
    http: reqwest::Client,
    homeserver: Url,
    account: Account,
}

impl Person {
    pub(super) async fn say(&self, text: &str) -> Result<()> {
        match self {
            Self::InRoom { client, room, servers } => {
                // An @ before a name becomes a mention, as it does in Element.
                let typed = text.to_lowercase().replace('＠', "@");
                let is_mentioned =
                    |names: &[&str]| names.iter().any(|name| typed.contains(&format!("@{}", name.to_lowercase())));
                let mentioned = CHARACTERS.iter().filter(|robot| is_mentioned(&robot.names));
                let users: Vec<_> = mentioned
                    .map(|robot| format!("@_stackchan_{}_{}:{}", robot.venue, robot.id, servers[robot.venue]))
                    .collect();
                let content = json!({"msgtype": "m.text", "body": text, "m.mentions": {"user_ids": users}});
                let transaction = hex::encode(rand::random::<[u8; 8]>());
                let path = ["rooms", room, "send", "m.room.message", &transaction];
                client.request(reqwest::Method::PUT, &path, &content).await
            }
            Self::AtGateway(client) => {
                let control = Control::Say { text: text.to_owned(), name: Some(NAME.to_owned()), to: Vec::new() };
                client.command(Command::Control { conversation: None, control }).await
            }
        }
    }
}

impl MatrixClient {
    pub(super) fn new(homeserver: &str, account: Account) -> Result<Self> {
        let http = reqwest::Client::builder().tls_certs_only([]).no_proxy().build()?;
        Ok(Self { http, homeserver: homeserver.parse()?, account })
    }

    pub(super) async fn join(&self, room: &str) -> Result<()> {
        self.request(reqwest::Method::POST, &["join", room], &json!({})).await
    }

    async fn request(&self, method: reqwest::Method, path: &[&str], body: &Value) -> Result<()> {
        let mut url = self.homeserver.clone();
        url.path_segments_mut()
            .ok()
            .context("it is an HTTP address")?
            .clear()
            .extend(["_matrix", "client", "v3"])
            .extend(path);
        let response = self.http.request(method, url).bearer_auth(&self.account.access_token).json(body).send().await?;
        ensure!(response.status().is_success(), "the homeserver answered {}", response.text().await?);
        Ok(())
    }
}
