//! An OpenAI-compatible chat endpoint as a mind: Ollama, llama.cpp, or one in the cloud.

mod prompt;
mod words;

use std::time::Duration;

use reqwest::{RequestBuilder, header};
use serde_json::{Map, Value, json};
use stackchan_protocol::text;

pub(crate) use self::prompt::Situation;
use self::words::Names;
use crate::{
    http::{self, Endpoint},
    reply::Reply,
};

/// With a model's reasoning, and one event's wrapping for each token.
const ANSWER_BYTES: usize = 4 * 1024 * 1024;
const TRIAL_PATIENCE: Duration = Duration::from_secs(60);
/// Time for a failure to reach the gateway, so that the log names its cause.
const DEADLINE_MARGIN: Duration = Duration::from_millis(100);

/// A language model behind an OpenAI-compatible chat endpoint.
#[derive(Clone)]
pub struct ChatService {
    /// Its host, its `/v1`, or the whole route.
    pub endpoint: Endpoint,
    /// Left out of the request if `None`, for a service that has only one.
    pub model: Option<String>,
    /// It goes to the service, and nowhere else.
    pub persona: Option<String>,
    /// Further fields of each request.
    pub options: Map<String, Value>,
}

impl ChatService {
    /// Has it say hello.
    pub async fn try_out(&self) -> Result<(), String> {
        let request = self.request(json!([{"role": "user", "content": "Say hello."}]), TRIAL_PATIENCE);
        read_answer(request, &Names::default()).await.map(drop)
    }

    pub(crate) fn reply(&self, scene: &Situation) -> impl Future<Output = Result<Reply, String>> + use<> {
        let patience = Duration::from_millis(scene.turn.timeout_ms).saturating_sub(DEADLINE_MARGIN);
        let request = self.request(scene.messages(self.persona.as_deref()), patience);
        let names = scene.names();
        let to = scene.person_to_answer().map(|line| line.sender.id.to_string());
        async move {
            let (text, emotion) = words::spoken(&read_answer(request, &names).await?, &names);
            Ok(if text.is_empty() { Reply::pass() } else { Reply { emotion, ..Reply::saying(text, to) } })
        }
    }

    /// It streams, and hangs up after a line's worth: services do not agree on how to ask for a short answer.
    fn request(&self, messages: Value, patience: Duration) -> RequestBuilder {
        let mut body = Map::from_iter([("stream".to_owned(), true.into())]);
        body.extend(self.model.clone().map(|model| ("model".to_owned(), model.into())));
        body.extend(self.options.clone());
        body.insert("messages".to_owned(), messages);
        self.endpoint.openai("/chat/completions").json(&body).timeout(patience)
    }
}

async fn read_answer(request: RequestBuilder, names: &Names) -> Result<String, String> {
    let mut response = http::send(request).await?;
    let kind = response.headers().get(header::CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        let answer: Value = serde_json::from_slice(&http::read_body(response, ANSWER_BYTES).await?).unwrap_or_default();
        let message =
            answer["choices"][0].get("message").ok_or_else(|| text!("service-not-chat").in_process_language())?;
        return Ok(message["content"].as_str().unwrap_or_default().to_owned());
    }
    let mut unread = Vec::new();
    let mut answer = String::new();
    let mut bytes = 0;
    while let Some(chunk) = response.chunk().await.map_err(http::unreachable)? {
        bytes += chunk.len();
        if bytes > ANSWER_BYTES {
            return Err(text!("service-too-long", most_bytes = ANSWER_BYTES).in_process_language());
        }
        unread.extend_from_slice(&chunk);
        let whole = unread.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        for data in
            unread.drain(..whole).as_slice().split(|byte| *byte == b'\n').filter_map(|it| it.strip_prefix(b"data:"))
        {
            let piece: Value = serde_json::from_slice(data).unwrap_or_default();
            if !piece["error"].is_null() {
                return Err(text!("service-broke-off").in_process_language());
            }
            answer.push_str(piece["choices"][0]["delta"]["content"].as_str().unwrap_or_default());
        }
        if words::is_enough(&answer, names) {
            break;
        }
    }
    Ok(answer)
}
