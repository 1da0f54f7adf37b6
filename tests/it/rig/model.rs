//! A stand-in for a chat endpoint, which a test can make slow, wrong or broken.

use std::{convert::Infallible, time::Duration};

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};

use super::{Call, Service, Venue, eventually, until};

pub(crate) const CHAT: &str = "/v1/chat/completions";

pub(crate) fn chunk(delta: Value) -> String {
    format!("data: {}\r\n\r\n", json!({"choices": [{ "delta": delta }]}))
}

pub(crate) fn streamed(events: impl Stream<Item = String> + Send + 'static) -> Response {
    ([("content-type", "text/event-stream")], Body::from_stream(events.map(Ok::<_, Infallible>))).into_response()
}

/// It counts 100 tokens, and never hangs up.
pub(crate) fn deltas(deltas: impl IntoIterator<Item = Value>) -> Response {
    let end = [
        ": a comment\n\n".to_owned(),
        format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [], "usage": {"total_tokens": 100}})),
    ];
    let events: Vec<_> = deltas.into_iter().map(chunk).chain(end).collect();
    streamed(stream::iter(events).chain(stream::pending()))
}

pub(crate) fn writes(text: &str) -> Response {
    deltas(text.chars().map(|c| json!({ "content": c })))
}

/// Four characters are a token.
#[allow(dead_code, reason = "for the benchmarks")]
pub(crate) fn writes_at_pace(text: &str, first_token: Duration, per_token: Duration) -> Response {
    let began = tokio::time::Instant::now();
    let tokens: Vec<_> = text.chars().collect::<Vec<_>>().chunks(4).map(String::from_iter).collect();
    let events = stream::iter((0..).zip(tokens)).then(move |(number, token)| async move {
        tokio::time::sleep_until(began + first_token + per_token * number).await;
        chunk(json!({ "content": token }))
    });
    streamed(events.chain(stream::iter(["data: [DONE]\n\n".to_owned()])))
}

impl Call {
    /// The end of the last message: what follows the lines of the talk.
    pub(crate) fn cue(&self) -> String {
        let request = self.json();
        let last = request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap();
        last.rsplit("\n\n").next().unwrap().to_owned()
    }

    /// Every message's text.
    pub(crate) fn prompt(&self) -> String {
        let request = self.json();
        request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["content"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Service {
    /// Waits for the first request whose cue has these words.
    pub(crate) async fn is_asked(&self, words: &str) -> Call {
        let find = || self.calls_to(CHAT).into_iter().find(|call| call.cue().contains(words));
        eventually(&format!("a request with {words:?}"), async || find()).await
    }
}

impl Venue {
    /// Adds a ghost with no body, and waits until it is in the talk and its model is warm.
    pub(crate) async fn add_ghost(&self, name: &str, options: &[&str]) {
        self.run(&[&["robots", "add", "--name", name], options].concat()).await.ok();
        until(&format!("{name} to join"), async || {
            let status = self.status().await;
            let is_warm = status["ghosts"].as_array().unwrap().iter().any(|ghost| ghost["tokens"] != 0);
            is_warm
                && status["conversations"][0]["agents"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|it| it["participant"]["name"] == name)
        })
        .await;
    }
}
