//! A device that is driven frame by frame. It uses none of the product's types.

use std::sync::LazyLock;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::{
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use super::{JOIN_CODE, PATIENCE};

static GATEWAY_FRAME: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    let schema: Value = serde_json::from_str(include_str!("../../../docs/protocol.schema.json")).unwrap();
    jsonschema::validator_for(&json!({"$ref": "#/$defs/GatewayFrame", "$defs": schema["$defs"]})).unwrap()
});

pub(crate) struct Device(WebSocketStream<MaybeTlsStream<TcpStream>>);

/// The hello of a ghost with no shell, whose name is its id.
pub(crate) fn hello(id: &str) -> Value {
    json!({"type": "hello", "protocolVersion": "1.0", "sessionNonce": "n1", "secret": format!("secret-of-{id}"),
        "joinCode": JOIN_CODE, "card": {"agentId": id, "displayName": id}})
}

impl Device {
    pub(crate) async fn try_connect(url: &str) -> Option<Self> {
        Some(Self(tokio_tungstenite::connect_async_with_config(url, None, true).await.ok()?.0))
    }

    /// As a device that listens, and is dialled.
    pub(crate) async fn accept(listener: &TcpListener, hello: &Value) -> Self {
        let (stream, _) = timeout(PATIENCE, listener.accept()).await.expect("nobody dialled").unwrap();
        let mut device = Self(tokio_tungstenite::accept_async(MaybeTlsStream::Plain(stream)).await.unwrap());
        device.send(hello).await;
        device
    }

    pub(crate) async fn greeting(url: &str, hello: &Value) -> Self {
        let mut device = Self::try_connect(url).await.unwrap();
        device.send(hello).await;
        device
    }

    /// Greets, and joins the conversation that it is invited to.
    pub(crate) async fn joined(url: &str, hello: &Value) -> Self {
        let mut device = Self::greeting(url, hello).await;
        let invite = device.next("invite").await;
        device.send(&json!({"type": "join", "conversationId": invite["conversationId"]})).await;
        device.next("joined").await;
        device
    }

    pub(crate) async fn send(&mut self, frame: &Value) {
        self.send_raw(frame.to_string()).await;
    }

    /// A write that fails shows as a closed socket at the next read.
    pub(crate) async fn send_raw(&mut self, message: impl Into<Message>) {
        let _ = self.0.send(message.into()).await;
    }

    /// Sends an event to the lobby.
    pub(crate) async fn emit(&mut self, mut event: Value) {
        event["conversationId"] = "lobby".into();
        self.send(&json!({"type": "event", "event": event})).await;
    }

    /// The next frame, which must follow the published schema. `None` once the socket has closed.
    pub(crate) async fn receive(&mut self) -> Option<Value> {
        self.receive_anything()
            .await
            .inspect(|frame| assert!(GATEWAY_FRAME.is_valid(frame), "not in the schema: {frame}"))
    }

    pub(crate) async fn receive_anything(&mut self) -> Option<Value> {
        loop {
            if let Message::Text(text) = self.0.next().await?.ok()? {
                return Some(serde_json::from_str(&text).unwrap());
            }
        }
    }

    /// Skips to the next frame of this type. An error on the way fails the test.
    pub(crate) async fn next(&mut self, kind: &str) -> Value {
        loop {
            let frame = timeout(PATIENCE, self.receive()).await.unwrap_or_else(|_| panic!("no {kind} came"));
            let frame = frame.unwrap_or_else(|| panic!("the socket closed before {kind}"));
            if frame["type"] == kind {
                return frame;
            }
            assert_ne!(frame["type"], "error", "while waiting for {kind}: {frame}");
        }
    }

    /// The events that come before the next frame of this type.
    pub(crate) async fn receive_until(&mut self, kind: &str) -> Vec<Value> {
        let mut events = Vec::new();
        loop {
            let frame = timeout(PATIENCE, self.receive()).await.unwrap().unwrap();
            if frame["type"] == kind {
                return events;
            }
            events.extend(frame.get("event").cloned());
        }
    }

    pub(crate) async fn is_refused(&mut self, code: &str) -> Value {
        let error = self.next("error").await;
        assert_eq!(error["code"], code, "{error}");
        error
    }

    pub(crate) async fn is_thrown_out(&mut self, code: &str) {
        self.is_refused(code).await;
        assert_eq!(timeout(PATIENCE, self.receive()).await.unwrap(), None);
    }
}
