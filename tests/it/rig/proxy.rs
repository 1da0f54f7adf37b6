//! Stands between the bridge and its homeserver, and makes the faults that a real one cannot be made to.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::Request,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tokio::{net::TcpListener, sync::watch};
use tokio_util::task::AbortOnDropHandle;

use super::{http, until};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Pass,
    Refuse(u16, &'static str),
    /// It waits until the rule changes.
    Hold,
    /// The homeserver answers at once, and that answer waits until the rule changes.
    HoldAnswer,
    /// The homeserver carries it out, and the answer is lost.
    LoseAnswer,
    /// It is answered as done, and the homeserver never sees it.
    Swallow,
    /// The page of events, or the sync, comes without those that have these words.
    Omit(&'static str),
}

/// It is given the request's method, address and body as one text.
type Rule = Arc<Mutex<dyn FnMut(&str) -> Fate + Send>>;

pub(crate) struct Proxy {
    pub(crate) url: String,
    rule: watch::Sender<Rule>,
    requests: Arc<Mutex<Vec<(String, Fate)>>>,
    _server: AbortOnDropHandle<()>,
}

impl Proxy {
    pub(crate) async fn to(upstream: String) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (rule, rules) = watch::channel::<Rule>(Arc::new(Mutex::new(|_: &str| Fate::Pass)));
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let client = http();
        let log = requests.clone();
        let relay = move |request| relay(client, upstream, rules, log, request);
        let server = tokio::spawn(async { axum::serve(listener, Router::new().fallback(relay)).await.unwrap() });
        Self { url, rule, requests, _server: AbortOnDropHandle::new(server) }
    }

    pub(crate) fn set(&self, rule: impl FnMut(&str) -> Fate + Send + 'static) {
        self.rule.send_replace(Arc::new(Mutex::new(rule)));
    }

    /// Requests that have `words` in them meet `fate`, and the others pass.
    pub(crate) fn on(&self, words: &'static str, fate: Fate) {
        self.set(move |request| if request.contains(words) { fate } else { Fate::Pass });
    }

    pub(crate) fn heal(&self) {
        self.set(|_| Fate::Pass);
    }

    pub(crate) fn count(&self, is_it: impl Fn(&str) -> bool) -> usize {
        self.requests.lock().unwrap().iter().filter(|(request, _)| is_it(request)).count()
    }

    /// Waits until so many requests have met a fault.
    pub(crate) async fn has_struck(&self, times: usize) {
        let struck = || self.requests.lock().unwrap().iter().filter(|(_, fate)| *fate != Fate::Pass).count();
        until("the proxy's fault to strike", async || struck() >= times).await;
    }
}

async fn relay(
    client: reqwest::Client,
    upstream: String,
    mut rules: watch::Receiver<Rule>,
    log: Arc<Mutex<Vec<(String, Fate)>>>,
    request: Request,
) -> Response {
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let text = format!("{} {} {}", parts.method, parts.uri, String::from_utf8_lossy(&body));
    let fate = loop {
        let fate = rules.borrow_and_update().lock().unwrap()(&text);
        log.lock().unwrap().push((text.clone(), fate));
        if fate != Fate::Hold || rules.changed().await.is_err() {
            break fate;
        }
    };
    if let Fate::Refuse(status, code) = fate {
        let error = serde_json::json!({"errcode": code, "error": "a fault", "retry_after_ms": 100});
        return (StatusCode::from_u16(status).unwrap(), error.to_string()).into_response();
    }
    if fate == Fate::Swallow {
        return "{}".into_response();
    }
    let forwarded = client.request(parts.method, format!("{upstream}{}", parts.uri)).headers(parts.headers).body(body);
    let answer = match forwarded.send().await {
        Ok(answer) if fate != Fate::LoseAnswer => answer,
        _ => return StatusCode::BAD_GATEWAY.into_response(),
    };
    let status = answer.status();
    let mut body = answer.bytes().await.unwrap_or_default();
    if fate == Fate::HoldAnswer {
        let _ = rules.changed().await;
    }
    if let Fate::Omit(words) = fate {
        let mut page: serde_json::Value = serde_json::from_slice(&body).unwrap();
        omit(&mut page, words);
        body = page.to_string().into();
    }
    (status, [(header::CONTENT_TYPE, "application/json")], Body::from(body)).into_response()
}

fn omit(page: &mut serde_json::Value, words: &str) {
    match page {
        serde_json::Value::Array(events) => events.retain(|event| !event.to_string().contains(words)),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| omit(field, words)),
        _ => {}
    }
}
