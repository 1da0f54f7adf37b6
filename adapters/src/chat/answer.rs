//! A service's answer, piece by piece, whether it streams or comes whole.

use std::{io, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use reqwest::{Response, header};
use serde_json::Value;
use sse_stream::SseStream;
use stackchan_protocol::text;
use tokio::time::timeout;

use crate::http;

/// With a model's reasoning, and one event's wrapping for each token.
const ANSWER_BYTES: usize = 4 * 1024 * 1024;
/// The count of tokens follows the last word at once, if it comes at all.
const USAGE_PATIENCE: Duration = Duration::from_millis(100);
const MOST_TOOL_CALLS: usize = 4;

pub(super) struct Answer {
    chunks: BoxStream<'static, Result<Value, String>>,
    /// As `finish_reason` has it.
    finish: Option<String>,
    pub(super) has_reasoned: bool,
    pub(super) tool_calls: Vec<ToolCall>,
    /// By the service's own count.
    pub(super) tokens: Option<u64>,
    /// Pieces of any kind, which are about a token each.
    pub(super) pieces: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ToolCall {
    pub(crate) id: String,
    pub(crate) name: String,
    /// JSON, if the model has got it right.
    pub(crate) arguments: String,
}

impl Answer {
    pub(super) async fn of(response: Response) -> Result<Self, String> {
        let kind = response.headers().get(header::CONTENT_TYPE);
        let chunks = if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
            events_of(response)
        } else {
            let whole: Value =
                serde_json::from_slice(&http::read_body(response, ANSWER_BYTES).await?).unwrap_or_default();
            whole["choices"][0].get("message").ok_or_else(|| text!("service-not-chat").in_process_language())?;
            stream::iter([Ok(whole)]).boxed()
        };
        Ok(Self { chunks, finish: None, has_reasoned: false, tool_calls: Vec::new(), tokens: None, pieces: 0 })
    }

    /// The next piece of its text, which may be empty. `None` at the end.
    pub(super) async fn next(&mut self) -> Result<Option<String>, String> {
        let chunk = if self.finish.is_some() {
            timeout(USAGE_PATIENCE, self.chunks.next()).await.ok().flatten().filter(Result::is_ok)
        } else {
            self.chunks.next().await
        };
        let Some(chunk) = chunk.transpose()? else { return Ok(None) };
        if !chunk["error"].is_null() {
            return Err(broke_off());
        }
        self.pieces += 1;
        self.tokens = chunk["usage"]["total_tokens"].as_u64().or(self.tokens);
        let choice = &chunk["choices"][0];
        if let Some(finish) = choice["finish_reason"].as_str().filter(|finish| !finish.is_empty()) {
            self.finish = Some(finish.to_owned());
        }
        Ok(Some(self.take(choice.get("delta").unwrap_or(&choice["message"]))))
    }

    pub(super) fn has_run_out_of_tokens(&self) -> bool {
        self.finish.as_deref() == Some("length")
    }

    fn take(&mut self, delta: &Value) -> String {
        let has_words = |field: &str| delta[field].as_str().is_some_and(|words| !words.is_empty());
        self.has_reasoned |= has_words("reasoning_content") || has_words("reasoning");
        delta["tool_calls"].as_array().into_iter().flatten().for_each(|piece| self.take_tool_call(piece));
        // Mistral sends a list of blocks, some of which are reasoning.
        let Some(blocks) = delta["content"].as_array() else {
            return delta["content"].as_str().or(delta["refusal"].as_str()).unwrap_or_default().to_owned();
        };
        self.has_reasoned |= blocks.iter().any(|block| block["type"] == "thinking");
        blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
    }

    /// Services do not agree on `index`, but a call's name always comes in its first piece.
    fn take_tool_call(&mut self, piece: &Value) {
        let function = &piece["function"];
        if let Some(name) = function["name"].as_str().filter(|name| !name.is_empty()) {
            let id = piece["id"].as_str().map_or_else(|| format!("call{:05}", self.tool_calls.len()), str::to_owned);
            self.tool_calls.push(ToolCall { id, name: name.to_owned(), arguments: String::new() });
        }
        match (self.tool_calls.last_mut(), &function["arguments"]) {
            (Some(call), Value::String(more)) => call.arguments.push_str(more),
            (Some(call), whole @ Value::Object(_)) => call.arguments = whole.to_string(),
            _ => {}
        }
        if self.tool_calls.len() > MOST_TOOL_CALLS {
            tracing::warn!("a model has called more than {MOST_TOOL_CALLS} tools at once, and the rest are not run");
            self.finish = Some("tool_calls".to_owned());
            self.tool_calls.truncate(MOST_TOOL_CALLS);
            self.chunks = stream::empty().boxed();
        }
    }
}

/// It ends at `[DONE]`, whether or not the service hangs up.
fn events_of(response: Response) -> BoxStream<'static, Result<Value, String>> {
    let bytes = stream::try_unfold((response, 0), async |(mut response, count)| {
        match response.chunk().await.map_err(io::Error::other)? {
            Some(chunk) if count + chunk.len() > ANSWER_BYTES => Err(io::Error::other("too long")),
            Some(chunk) => Ok(Some((chunk.clone(), (response, count + chunk.len())))),
            None => Ok(None),
        }
    });
    let data = SseStream::from_bytes_stream(bytes).map(|event| match event {
        Ok(event) if event.event.as_deref() != Some("error") => Ok(event.data.unwrap_or_default()),
        _ => Err(broke_off()),
    });
    let data = data.take_while(|data| std::future::ready(!data.as_ref().is_ok_and(|data| data.trim() == "[DONE]")));
    data.map(|data| Ok(serde_json::from_str(&data?).unwrap_or_default())).boxed()
}

fn broke_off() -> String {
    text!("service-broke-off").in_process_language()
}
