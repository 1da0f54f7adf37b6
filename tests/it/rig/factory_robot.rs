//! The least that passes for a factory robot. It plays each line in no time, and keeps what it was sent.

use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, client::IntoClientRequest};
use tokio_util::task::AbortOnDropHandle;

use super::{Venue, eventually};

/// Dropping it is a tap on its face.
pub(crate) struct FactoryRobot {
    /// Each line's caption, and how many packets it had.
    lines: Arc<Mutex<Vec<(String, usize)>>>,
    task: AbortOnDropHandle<()>,
}

impl FactoryRobot {
    /// Its id is `m5-00000` and the digit.
    pub(crate) async fn connect(venue: &Venue, digit: u8, client_id: &str) -> Self {
        let mut request = format!("ws://127.0.0.1:{}/xiaozhi/v1/", venue.port).into_client_request().unwrap();
        request.headers_mut().insert("Device-Id", format!("AA:BB:CC:00:00:0{digit}").parse().unwrap());
        request.headers_mut().insert("Client-Id", client_id.parse().unwrap());
        let (mut socket, _) = tokio_tungstenite::connect_async(request).await.unwrap();
        socket.send(json!({"type": "hello", "version": 1, "transport": "websocket"}).to_string().into()).await.unwrap();
        let lines = Arc::<Mutex<Vec<_>>>::default();
        let kept = lines.clone();
        let task = tokio::spawn(async move {
            let mut line = (String::new(), 0);
            while let Some(Ok(message)) = socket.next().await {
                line.1 += usize::from(message.is_binary());
                let Message::Text(text) = message else { continue };
                let message: Value = serde_json::from_str(&text).unwrap();
                match message["state"].as_str() {
                    Some("sentence_start") => line = (message["text"].as_str().unwrap().to_owned(), 0),
                    Some("stop") => kept.lock().unwrap().push(line.clone()),
                    _ => {}
                }
            }
        });
        Self { lines, task: AbortOnDropHandle::new(task) }
    }

    pub(crate) async fn approved(venue: &Venue, digit: u8, options: &[&str]) -> Self {
        let robot = Self::connect(venue, digit, "its-uuid").await;
        let id = format!("m5-00000{digit}");
        venue.lists(&format!("pending    {id}")).await;
        venue.run(&[&["robots", "approve", &id], options].concat()).await.ok();
        robot
    }

    /// Waits for a line with these words, and returns how many packets it had.
    pub(crate) async fn says(&self, words: &str) -> usize {
        let find =
            || self.lines.lock().unwrap().iter().find(|(text, _)| text.contains(words)).map(|(_, packets)| *packets);
        eventually(&format!("the robot to say {words:?}"), async || find()).await
    }

    pub(crate) async fn gets_hung_up_on(self) {
        tokio::time::timeout(super::PATIENCE, self.task).await.unwrap().unwrap();
    }
}
