//! An MCP server whose tools a ghost may call.

use std::{
    process::Stdio,
    sync::{Arc, OnceLock},
    time::Duration,
};

use rmcp::{
    RoleClient, ServiceExt,
    model::CallToolRequestParams,
    service::RunningService,
    transport::{StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig},
};
use serde_json::{Map, Value, json};
use stackchan_protocol::{shorten, text};
use tokio::{
    process::{Child, Command},
    sync::Mutex,
    time::timeout,
};
use url::Url;

use crate::http;

/// A server that `npx` or `uvx` starts may have to be fetched first.
const START_PATIENCE: Duration = Duration::from_secs(60);
const CALL_PATIENCE: Duration = Duration::from_secs(30);
const RESULT_CHARS: usize = 2000;

/// It is started, or dialled, when it is first needed, and again after a failure.
pub struct ToolServer {
    name: String,
    way: ToolWay,
    tools: Vec<String>,
    connection: Mutex<Option<Arc<Connection>>>,
    /// As a chat endpoint takes them.
    definitions: OnceLock<Vec<Value>>,
}

/// How an MCP server is reached.
#[non_exhaustive]
pub enum ToolWay {
    /// A program and its arguments, which speaks MCP on its standard streams.
    Command(Vec<String>),
    /// Streamable HTTP.
    Http {
        /// The server's endpoint.
        url: Url,
        /// It goes with each request, as a bearer token.
        token: Option<String>,
    },
}

struct Connection {
    client: RunningService<RoleClient, ()>,
    _process: Option<Child>,
}

impl ToolServer {
    /// Only the tools with these names are ever offered or called.
    pub fn new(name: String, way: ToolWay, tools: Vec<String>) -> Self {
        Self { name, way, tools, connection: Mutex::default(), definitions: OnceLock::new() }
    }

    /// What the owner calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reaches it, and learns how its tools are called. It fails if one of them is not there.
    pub async fn examine(&self) -> Result<(), String> {
        if self.definitions.get().is_some() {
            return Ok(());
        }
        let list = async { self.connect().await?.client.list_all_tools().await.map_err(|_| broke_off()) };
        let listed = self.within(START_PATIENCE, list).await?;
        let define = |name: &String| {
            let known = || listed.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(", ");
            let tool = listed.iter().find(|tool| tool.name == *name);
            let tool = tool.ok_or_else(|| text!("service-no-tool", name, known = known()).in_process_language())?;
            let description = tool.description.as_deref().unwrap_or_default();
            Ok(
                json!({"type": "function", "function": {"name": name, "description": description, "parameters": &*tool.input_schema}}),
            )
        };
        let definitions = self.tools.iter().map(define).collect::<Result<_, String>>()?;
        self.definitions.get_or_init(|| definitions);
        Ok(())
    }

    pub(crate) fn tools(&self) -> &[String] {
        &self.tools
    }

    /// Empty until it has been examined.
    pub(crate) fn definitions(&self) -> &[Value] {
        self.definitions.get().map_or(&[], Vec::as_slice)
    }

    /// The result's text, which may also be the tool's own account of a failure.
    pub(crate) async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<String, String> {
        let call = async {
            let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
            self.connect().await?.client.call_tool(request).await.map_err(|_| broke_off())
        };
        let result = self.within(CALL_PATIENCE, call).await?;
        let texts: Vec<_> = result.content.iter().filter_map(|part| Some(part.as_text()?.text.as_str())).collect();
        let text =
            if texts.is_empty() { result.structured_content.unwrap_or_default().to_string() } else { texts.join("\n") };
        let text = shorten(&text.replace('\0', ""), RESULT_CHARS).into_owned();
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }

    /// After a failure the next use starts afresh.
    async fn within<T>(&self, patience: Duration, work: impl Future<Output = Result<T, String>>) -> Result<T, String> {
        let outcome =
            timeout(patience, work).await.unwrap_or_else(|_| Err(text!("service-late").in_process_language()));
        if outcome.is_err() {
            self.connection.lock().await.take();
        }
        outcome
    }

    async fn connect(&self) -> Result<Arc<Connection>, String> {
        let mut connection = self.connection.lock().await;
        if let Some(open) = connection.as_ref().filter(|open| !open.client.is_transport_closed()) {
            return Ok(open.clone());
        }
        let opened = match &self.way {
            ToolWay::Command(command) => start(command).await?,
            ToolWay::Http { url, token } => dial(url, token.clone()).await?,
        };
        Ok(connection.insert(Arc::new(opened)).clone())
    }
}

async fn start(command: &[String]) -> Result<Connection, String> {
    let (program, arguments) =
        command.split_first().ok_or_else(|| text!("voice-empty-command").in_process_language())?;
    let mut process = Command::new(program);
    process.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    let mut process = process.spawn().map_err(|why| text!("voice-cannot-run", program, why).in_process_language())?;
    let streams = process.stdout.take().zip(process.stdin.take()).expect("they are piped");
    Ok(Connection { client: ().serve(streams).await.map_err(|_| not_mcp())?, _process: Some(process) })
}

async fn dial(url: &Url, token: Option<String>) -> Result<Connection, String> {
    let config = token
        .into_iter()
        .fold(StreamableHttpClientTransportConfig::with_uri(url.as_str()), |config, token| config.auth_header(token));
    let transport = StreamableHttpClientTransport::with_client(http::client_for(url)?, config);
    Ok(Connection { client: ().serve(transport).await.map_err(|_| not_mcp())?, _process: None })
}

/// The library's own errors may quote the address, whose query may hold a key.
fn not_mcp() -> String {
    text!("service-not-mcp").in_process_language()
}

fn broke_off() -> String {
    text!("service-tool-refused").in_process_language()
}
