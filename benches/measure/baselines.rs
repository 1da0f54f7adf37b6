//! What the product is measured beside: a minimal mautrix-python bridge, and an appservice that only sends and is pushed to.

use std::time::{Duration, Instant};

use axum::{Router, body::Bytes, extract::Path, routing::put};
use reqwest::Method;
use serde_json::{Value, json};
use stackchan_bridge::local_synapse::free_port;
use tokio::{net::TcpListener, sync::mpsc};

use crate::rig::{Process, Site, http};

/// Adds an appservice, whose id is also its tokens and the start of its users' names, before the homeserver starts.
fn register(site: &mut Site, id: &str, url: &str) {
    let registration = json!({
        "id": id, "url": url, "as_token": id, "hs_token": id, "sender_localpart": id, "rate_limited": false,
        "namespaces": {"users": [{"exclusive": true, "regex": format!("@{id}.*:{}", site.synapse.server_name())}]},
    });
    site.synapse.appservices.push(site.venue.write(&format!("{id}.yaml"), &registration.to_string()).into());
}

pub(crate) struct Mautrix {
    port: u16,
}

impl Mautrix {
    pub(crate) fn register(site: &mut Site) -> Self {
        let port = free_port().unwrap();
        register(site, "relay", &format!("http://127.0.0.1:{port}"));
        Self { port }
    }

    pub(crate) async fn start(&self, site: &Site) -> Process {
        let python = std::env::var("BENCH_PYTHON").expect("this needs mautrix; `scripts/measure` installs it");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/measure/relay_bridge.py");
        let homeserver = site.synapse.url();
        let name = site.synapse.server_name();
        let port = self.port.to_string();
        let bridge = Process::start_other(&python, &[script, &homeserver, &name, &port, site.venue.dir()], &[]);
        bridge.prints("ready").await;
        bridge
    }

    pub(crate) fn url(&self, device: &str) -> String {
        format!("ws://127.0.0.1:{}/device/{device}", self.port)
    }
}

/// The requests that a bridge makes around a line, for the bare appservice to make too.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    /// Before each event, whether the room has become encrypted.
    pub(crate) asks: bool,
    /// At the first homeserver, a decision follows the line.
    pub(crate) decides: bool,
}

/// One appservice on each of two homeservers, with a room between them.
pub(crate) struct Bare {
    http: reqwest::Client,
    homeservers: [String; 2],
    room: String,
    /// Which homeserver pushed, when, and what.
    pushes: mpsc::UnboundedReceiver<(usize, Instant, Bytes)>,
}

impl Bare {
    pub(crate) async fn register(sites: &mut [Site; 2]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        for (at, site) in sites.iter_mut().enumerate() {
            register(site, "bare", &format!("http://{}/{at}", listener.local_addr().unwrap()));
        }
        let (pushed, pushes) = mpsc::unbounded_channel();
        let take = async move |Path((at, _)): Path<(usize, String)>, body: Bytes| {
            let _ = pushed.send((at, Instant::now(), body));
            axum::Json(json!({}))
        };
        let routes = Router::new().route("/{at}/_matrix/app/v1/transactions/{id}", put(take));
        tokio::spawn(async { axum::serve(listener, routes).await });
        let homeservers = sites.each_ref().map(|site| site.synapse.url());
        Self { http: http(), homeservers, room: String::new(), pushes }
    }

    pub(crate) async fn make_room(&mut self, first: &Site) {
        let room = self.call(0, Method::POST, "createRoom", json!({"preset": "public_chat"})).await;
        self.room = room["room_id"].as_str().unwrap().to_owned();
        let join = format!("join/{}?via={}", self.room, first.synapse.server_name());
        self.call(1, Method::POST, &join, json!({})).await;
    }

    /// From the start of a send at one homeserver until the other has pushed it.
    pub(crate) async fn cross(&mut self, from: usize, extras: Extras) -> Duration {
        let room = format!("rooms/{}", self.room);
        let mark = format!("{:x}", rand::random::<u64>());
        let sent = Instant::now();
        let send = async |kind: &str, content: Value| {
            if extras.asks {
                let url = format!("{}/_matrix/client/v3/{room}/state/m.room.encryption/", self.homeservers[from]);
                self.http.get(url).bearer_auth("bare").send().await.unwrap().bytes().await.unwrap();
            }
            self.call(from, Method::PUT, &format!("{room}/send/{kind}/{}", rand::random::<u64>()), content).await;
        };
        send("m.room.message", json!({"msgtype": "m.text", "body": mark})).await;
        if extras.decides && from == 0 {
            send("bare.decision", json!({})).await;
        }
        loop {
            let (at, time, body) = self.pushes.recv().await.unwrap();
            if at != from && String::from_utf8_lossy(&body).contains(&mark) {
                return time - sent;
            }
        }
    }

    async fn call(&self, at: usize, method: Method, path: &str, body: Value) -> Value {
        let request = self.http.request(method, format!("{}/_matrix/client/v3/{path}", self.homeservers[at]));
        request.bearer_auth("bare").json(&body).send().await.unwrap().error_for_status().unwrap().json().await.unwrap()
    }
}

/// The program of commit 3b115f8.
pub(crate) fn released_binary() -> String {
    std::env::var("RELEASED_BINARY").expect("this needs the released version, which `scripts/measure` builds")
}
