//! The three A2A 1.0 methods that a turn takes, over JSON-RPC.

use std::time::Duration;

use ::a2a::{
    AgentCard, CancelTaskRequest, GetTaskRequest, JsonRpcId, JsonRpcRequest, JsonRpcResponse, Message,
    SendMessageConfiguration, SendMessageRequest, SendMessageResponse, TRANSPORT_PROTOCOL_JSONRPC, Task, methods,
};
use reqwest::RequestBuilder;
use serde::{Serialize, de::DeserializeOwned};
use stackchan_protocol::text;
use url::Url;

use crate::http;

const CARD_PATH: &str = ".well-known/agent-card.json";
/// For all but a message, which has its turn's deadline.
const TIMEOUT: Duration = Duration::from_secs(10);
const ANSWER_BYTES: usize = 4 * 1024 * 1024;

pub(super) struct Client {
    http: reqwest::Client,
    endpoint: Url,
    tenant: Option<String>,
    token: Option<String>,
}

impl Client {
    /// `url` is the agent's address, or that of its card.
    pub(super) async fn discover(url: &Url, token: Option<String>) -> Result<(Self, AgentCard), String> {
        let http = http::client_for(url)?;
        let mut card_url = url.clone();
        if !url.path().ends_with(".json") {
            card_url.set_path(&format!("{}/{CARD_PATH}", url.path().trim_end_matches('/')));
        }
        let card: AgentCard = fetch(http.get(card_url).timeout(TIMEOUT), token.as_deref()).await?;
        let is_usable = |way: &&::a2a::AgentInterface| {
            way.protocol_binding == TRANSPORT_PROTOCOL_JSONRPC && way.protocol_version.starts_with("1.")
        };
        let way = card
            .supported_interfaces
            .iter()
            .find(is_usable)
            .ok_or_else(|| text!("service-no-interface").in_process_language())?;
        // A card cannot send the talk, or the token, to a host that the operator did not name.
        let stated = url.join(&way.url).map_err(|why| text!("service-bad-card-address", why).in_process_language())?;
        let mut endpoint = url.clone();
        endpoint.set_path(stated.path());
        endpoint.set_query(stated.query());
        Ok((Self { http, endpoint, tenant: way.tenant.clone(), token }, card))
    }

    /// It asks for a task's id at once, since that is what it takes to cancel one.
    pub(super) async fn send_message(&self, message: Message) -> Result<SendMessageResponse, String> {
        let configuration = SendMessageConfiguration {
            accepted_output_modes: Some(vec!["text/plain".to_owned()]),
            task_push_notification_config: None,
            history_length: None,
            return_immediately: Some(true),
        };
        let request = SendMessageRequest {
            message,
            configuration: Some(configuration),
            metadata: None,
            tenant: self.tenant.clone(),
        };
        self.call(methods::SEND_MESSAGE, request, None).await
    }

    pub(super) async fn get_task(&self, id: String) -> Result<Task, String> {
        let request = GetTaskRequest { id, history_length: None, tenant: self.tenant.clone() };
        self.call(methods::GET_TASK, request, Some(TIMEOUT)).await
    }

    pub(super) async fn cancel_task(&self, id: String) -> Result<Task, String> {
        let request = CancelTaskRequest { id, metadata: None, tenant: self.tenant.clone() };
        self.call(methods::CANCEL_TASK, request, Some(TIMEOUT)).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
        timeout: Option<Duration>,
    ) -> Result<T, String> {
        let call = JsonRpcRequest::new(JsonRpcId::Number(1), method, serde_json::to_value(params).ok());
        let request =
            timeout.into_iter().fold(self.http.post(self.endpoint.clone()).json(&call), RequestBuilder::timeout);
        let answer: JsonRpcResponse = fetch(request, self.token.as_deref()).await?;
        // Its message could quote the talk.
        match answer.error {
            Some(error) => Err(text!("running-a2a-error", method, code = error.code).in_process_language()),
            None => serde_json::from_value(answer.result.unwrap_or_default())
                .map_err(|_| text!("running-not-a2a", method).in_process_language()),
        }
    }
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder, token: Option<&str>) -> Result<T, String> {
    let request = token.into_iter().fold(request, RequestBuilder::bearer_auth);
    let response = request.header(::a2a::SVC_PARAM_VERSION, ::a2a::VERSION).send().await.map_err(http::unreachable)?;
    let status = response.status();
    let path = response.url().path().to_owned();
    let body = http::read_body(response, ANSWER_BYTES).await?;
    http::check_admitted(status)?;
    serde_json::from_slice(&body).map_err(|_| text!("service-not-a2a", path, status).in_process_language())
}
