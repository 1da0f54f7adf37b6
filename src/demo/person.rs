//! Whoever types in the demo's terminal.

use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};
use stackchan_conversation::Control;
use stackchan_gateway::api::Command;
use url::Url;

use crate::{operator_client::OperatorClient, words::words};

pub(super) const NAME: &str = "guest";
const MODERATOR_LEVEL: u8 = 50;

pub(super) enum Person {
    /// Speaks through a real account, as any Matrix client does.
    InRoom {
        client: MatrixClient,
        room: String,
    },
    AtGateway(OperatorClient),
}

pub(super) struct MatrixClient {
    http: reqwest::Client,
    homeserver: Url,
    token: String,
}

impl Person {
    pub(super) async fn say(&self, text: &str) -> Result<()> {
        match self {
            Self::InRoom { client, room } => {
                let transaction = hex::encode(rand::random::<[u8; 8]>());
                let content = json!({"msgtype": "m.text", "body": text, "m.mentions": {}});
                client
                    .request(Method::PUT, &["rooms", room, "send", "m.room.message", &transaction], &content)
                    .await
                    .map(drop)
            }
            Self::AtGateway(client) => {
                let say = || Ok(Control::Say { text: text.to_owned(), name: Some(NAME.to_owned()), to: Vec::new() });
                let control = text.strip_prefix("!sc ").map_or_else(say, Control::from_chat)?;
                client.command(Command::Control { conversation: None, control }).await
            }
        }
    }
}

impl MatrixClient {
    /// With `acting_as`, the token is an appservice's.
    pub(super) fn new(homeserver: &str, token: &str, acting_as: Option<&str>) -> Result<Self> {
        let http = reqwest::Client::builder().tls_certs_only([]).no_proxy().build()?;
        let homeserver = Url::parse_with_params(homeserver, acting_as.map(|user| ("user_id", user)))?;
        Ok(Self { http, homeserver, token: token.to_owned() })
    }

    pub(super) async fn join(&self, room: &str) -> Result<()> {
        self.request(Method::POST, &["join", room], &json!({})).await.map(drop)
    }

    pub(super) async fn promote(&self, room: &str, user: &str) -> Result<()> {
        let path = ["rooms", room, "state", "m.room.power_levels", ""];
        let mut levels = self.request(Method::GET, &path, &json!({})).await?;
        levels["users"][user] = MODERATOR_LEVEL.into();
        self.request(Method::PUT, &path, &levels).await.map(drop)
    }

    async fn request(&self, method: Method, path: &[&str], body: &Value) -> Result<Value> {
        let mut url = self.homeserver.clone();
        url.path_segments_mut()
            .ok()
            .context("it is an HTTP address")?
            .clear()
            .extend(["_matrix", "client", "v3"])
            .extend(path);
        let response = self.http.request(method, url).bearer_auth(&self.token).json(body).send().await?;
        ensure!(response.status().is_success(), words!("cli-demo-homeserver-refused", answer = response.text().await?));
        Ok(response.json().await?)
    }
}
