//! A robot that says what the test tells it to, and stays connected while the test is busy in the browser.

use serde_json::{Value, json};
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

use crate::rig::{Device, PATIENCE, Venue, hello, until};

pub(super) struct Ghost {
    name: String,
    to_gateway: UnboundedSender<Value>,
    frames: UnboundedReceiver<Value>,
    _relay: AbortOnDropHandle<()>,
}

impl Ghost {
    pub(super) async fn at(venue: &Venue, name: &str) -> Self {
        let mut greeting = hello(&name.to_lowercase());
        greeting["card"]["displayName"] = name.into();
        greeting["card"]["capabilities"] = json!({"ghost": true, "slow": true});
        let mut device = Device::joined(&venue.url(), &greeting).await;
        let (to_gateway, mut outgoing) = unbounded_channel::<Value>();
        let (incoming, frames) = unbounded_channel();
        let relay = tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some(frame) = outgoing.recv() => device.send(&frame).await,
                    frame = device.receive() => match frame {
                        Some(frame) => drop(incoming.send(frame)),
                        None => return,
                    },
                }
            }
        });
        Self { name: name.to_owned(), to_gateway, frames, _relay: AbortOnDropHandle::new(relay) }
    }

    pub(super) async fn next(&mut self, kind: &str) -> Value {
        loop {
            let frame = timeout(PATIENCE, self.frames.recv()).await.ok().flatten();
            let frame = frame.unwrap_or_else(|| panic!("no {kind} came for {}", self.name));
            assert_ne!(frame["type"], "error", "while {} waited for {kind}: {frame}", self.name);
            if frame["type"] == kind {
                return frame;
            }
        }
    }

    pub(super) fn emit(&self, mut draft: Value) {
        draft["conversationId"] = "lobby".into();
        draft["eventId"] = rand::random::<u32>().to_string().into();
        self.to_gateway.send(json!({"type": "event", "event": draft})).unwrap();
    }

    /// A request to Ao, of a kind that needs a person's approval.
    pub(super) fn asks_to_buy(&self, words: &str) {
        self.emit(json!({"act": "request", "content": words, "targets": ["Ao"], "request": {"kind": "purchase"}}));
    }

    pub(super) async fn learns_that_a_request_is(&mut self, state: &str) {
        while self.next("event").await["event"]["request"]["state"] != state {}
    }

    pub(super) async fn says_in(&mut self, turn: &Value, text: &str) {
        self.emit(json!({"decisionId": turn["decision"]["decisionId"], "content": text}));
        self.next("ack").await;
    }

    /// Takes its next turn, and returns that.
    pub(super) async fn answers(&mut self, text: &str) -> Value {
        let turn = self.next("turn").await;
        self.says_in(&turn, text).await;
        turn
    }

    /// The host's operator gives it a turn.
    pub(super) async fn chats(&mut self, host: &Venue, text: &str) {
        // Another venue's robot is out of reach until the home has heard from that venue.
        let next = json!({"command": "control", "action": "next", "agent": self.name});
        until("it to be given a turn", async || host.call(&host.token(), next.clone()).await.0 == 200).await;
        self.answers(text).await;
    }
}
