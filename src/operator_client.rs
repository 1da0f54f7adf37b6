//! The command line's side of the operator API.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stackchan_conversation::{Control, Question};
use stackchan_gateway::api::{
    ApiError, Command, Deleted, Deletion, Link, Links, MadeLink, Page, PhoneRecord, Query, RobotMemory, SeatCommand,
    SeatReply, Steered, TracedRequest, VenueStatus,
};
use stackchan_protocol::{AgentId, ConversationId, EventId};
use stackchan_store::Store;
use url::Url;

use crate::{
    addresses::parse_url,
    folder::{Folder, FolderArg, write_private},
    text_file,
    words::words,
};

/// Longer than the gateway waits for a homeserver.
const TIMEOUT: Duration = Duration::from_secs(70);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// How a command finds its gateway.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct GatewayArg {
    #[command(flatten)]
    pub(crate) dir: FolderArg,
    #[arg(long, env = "STACKCHAN_GATEWAY", value_name = "URL", global = true, hide_env_values = true)]
    pub(crate) gateway: Option<String>,
    #[arg(long, env = "STACKCHAN_TOKEN", global = true, hide_env_values = true)]
    token: Option<String>,
}

/// What a running gateway leaves in its folder.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Contact {
    pub(crate) url: String,
    pub(crate) token: String,
    /// For a gateway whose output is a log, and so does not show it.
    pub(crate) join_code: Option<String>,
    /// Where robots reach it.
    pub(crate) lan_address: Option<SocketAddr>,
}

#[derive(Clone)]
pub(crate) struct OperatorClient {
    http: reqwest::Client,
    url: Url,
    token: String,
}

impl GatewayArg {
    /// That of this folder.
    pub(crate) fn of(dir: FolderArg) -> Self {
        Self { dir, gateway: None, token: None }
    }

    /// Whether the folder has a record that no gateway has open. A copy of a running venue's folder has the original's
    /// address in it all the same.
    pub(crate) fn has_an_idle_record(&self) -> Result<bool> {
        let record = self.dir.nearest()?.gateway_store();
        Ok(self.gateway.is_none() && record.exists() && !Store::is_in_use(&record))
    }

    /// For a command that can also work on a stopped venue's folder. `None` if no gateway answers there.
    pub(crate) async fn running(&self) -> Result<Option<OperatorClient>> {
        if self.gateway.is_some() {
            return self.connect().map(Some);
        }
        let Ok(client) = self.connect() else { return Ok(None) };
        Ok(client.links().await.is_ok().then_some(client))
    }

    pub(crate) fn connect(&self) -> Result<OperatorClient> {
        let Some(url) = &self.gateway else { return OperatorClient::in_folder(&self.dir.nearest()?) };
        let token = self.token.clone().with_context(|| words!("cli-gateway-needs-token"))?;
        // A gateway speaks plain HTTP unless a proxy stands in front of it.
        let url = if url.contains("://") { url.clone() } else { format!("http://{url}") };
        OperatorClient::new(Contact { url, token, join_code: None, lan_address: None })
    }
}

impl Contact {
    pub(crate) fn write_in(&self, folder: &Folder) -> Result<()> {
        write_private(&folder.contact(), &serde_json::to_string_pretty(self)?)
    }

    pub(crate) fn in_folder(folder: &Folder) -> Result<Self> {
        let absent = || words!("cli-gateway-not-running", folder = folder.0.display());
        anyhow::ensure!(folder.contact().exists(), absent());
        serde_json::from_str(&text_file::read(&folder.contact())?).with_context(absent)
    }
}

impl OperatorClient {
    pub(crate) fn in_folder(folder: &Folder) -> Result<Self> {
        Self::new(Contact::in_folder(folder)?)
    }

    /// `None` unless this very folder's gateway answers. A copy of a folder has the original's address in it.
    pub(crate) async fn if_running_in(folder: &Folder) -> Option<Self> {
        let client = Self::in_folder(folder).ok()?;
        (Store::is_in_use(&folder.gateway_store()) && client.links().await.is_ok()).then_some(client)
    }

    pub(crate) async fn command(&self, command: Command) -> Result<()> {
        self.post::<serde::de::IgnoredAny>("command", &command).await.map(drop)
    }

    pub(crate) async fn steer(&self, conversation: Option<ConversationId>, control: Control) -> Result<Steered> {
        self.post("command", &Command::Control { conversation, control }).await
    }

    /// For a venue whose folder has just been signed in.
    pub(crate) async fn take_up_account(&self) -> Result<()> {
        self.post::<serde::de::IgnoredAny>("setup", &serde_json::json!({"action": "takeUpAccount"})).await.map(drop)
    }

    pub(crate) async fn status(&self) -> Result<VenueStatus> {
        self.post("query", &Query::Status).await
    }

    pub(crate) async fn join_code(&self) -> Result<String> {
        self.post("query", &Query::JoinCode).await
    }

    pub(crate) async fn delete(&self, deletion: Deletion) -> Result<Deleted> {
        self.post("command", &Command::Delete(deletion)).await
    }

    /// Returns how many of its entries are new.
    pub(crate) async fn import(&self, record: PhoneRecord) -> Result<usize> {
        #[derive(Deserialize)]
        struct Imported {
            added: usize,
        }
        Ok(self.post::<Imported>("command", &Command::ImportRecord(Box::new(record))).await?.added)
    }

    pub(crate) async fn ask(&self, key: String, question: Question) -> Result<EventId> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Asked {
            event_id: EventId,
        }
        Ok(self.post::<Asked>("command", &Command::AskAs { key, id: None, question }).await?.event_id)
    }

    pub(crate) async fn memory(&self, agent: AgentId) -> Result<RobotMemory> {
        self.post("query", &Query::Memory { agent }).await
    }

    pub(crate) async fn make_link(
        &self,
        conversation: Option<ConversationId>,
        valid_ms: Option<u64>,
    ) -> Result<MadeLink> {
        self.post("command", &Command::MakeLink { conversation, valid_ms }).await
    }

    pub(crate) async fn add_widget(&self, address: Option<String>) -> Result<Link> {
        self.post("command", &Command::AddWidget { address }).await
    }

    pub(crate) async fn links(&self) -> Result<Links> {
        self.post("query", &Query::Links).await
    }

    pub(crate) async fn requests(&self, query: &Query) -> Result<Vec<TracedRequest>> {
        self.post("query", query).await
    }

    /// With `wait`, an empty page comes only after a while with nothing new.
    pub(crate) async fn log(
        &self,
        conversation: Option<ConversationId>,
        seat: Option<String>,
        after: u64,
        wait: bool,
    ) -> Result<Page> {
        let wait_ms = if wait { 25_000 } else { 0 };
        self.post("query", &Query::Log { conversation, after, wait_ms, seat, last: None }).await
    }

    pub(crate) async fn seat(&self, command: SeatCommand) -> Result<SeatReply> {
        self.post("command", &Command::Seat(command)).await
    }

    fn new(contact: Contact) -> Result<Self> {
        let url = parse_url(&contact.url).with_context(|| words!("cli-gateway-address"))?;
        let builder = reqwest::Client::builder().timeout(TIMEOUT).connect_timeout(CONNECT_TIMEOUT);
        let builder = if url.scheme() == "http" { builder.tls_certs_only([]).no_proxy() } else { builder };
        Ok(Self { http: builder.build()?, url, token: contact.token })
    }

    async fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        let url = &self.url;
        let request = self.http.post(format!("{}/api/v1/{route}", url.as_str().trim_end_matches('/')));
        let request = request.header(reqwest::header::ACCEPT_LANGUAGE, crate::words::language().pick("ja", "en"));
        let response = request.bearer_auth(&self.token).json(body).send().await;
        let response = response.map_err(|_| anyhow!(words!("cli-gateway-no-answer", url)))?;
        let status = response.status();
        let not_a_gateway = || words!("cli-gateway-is-none", url, status);
        if status.is_success() {
            return response.json().await.with_context(not_a_gateway);
        }
        Err(response.json::<ApiError>().await.with_context(not_a_gateway)?.into())
    }
}
