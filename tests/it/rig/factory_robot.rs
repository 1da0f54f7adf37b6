//! The least that passes for a factory robot. It plays each line in no time, and keeps what it was sent.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, client::IntoClientRequest};
use tokio_util::task::AbortOnDropHandle;

use super::{Venue, eventually};

/// Dropping it is a tap on its face.
pub(crate) struct FactoryRobot {
    sounds: Arc<Mutex<Vec<Sound>>>,
    task: AbortOnDropHandle<()>,
}

/// What came between a `tts start` and its `stop`.
#[derive(Clone, Default)]
pub(crate) struct Sound {
    pub(crate) caption: String,
    pub(crate) packets: usize,
    /// When the first packet came.
    pub(crate) began: Option<Instant>,
    pub(crate) is_over: bool,
}

impl FactoryRobot {
    /// Its id is `m5-00000` and the digit.
    pub(crate) async fn connect(venue: &Venue, digit: u8, client_id: &str) -> Self {
        let mut request = format!("ws://127.0.0.1:{}/xiaozhi/v1/", venue.port).into_client_request().unwrap();
        request.headers_mut().insert("Device-Id", format!("AA:BB:CC:00:00:0{digit}").parse().unwrap());
        request.headers_mut().insert("Client-Id", client_id.parse().unwrap());
        let (mut socket, _) = tokio_tungstenite::connect_async(request).await.unwrap();
        socket.send(json!({"type": "hello", "version": 1, "transport": "websocket"}).to_string().into()).await.unwrap();
        let sounds = Arc::<Mutex<Vec<Sound>>>::default();
        let kept = sounds.clone();
        let task = tokio::spawn(async move {
            let listen = Message::text(json!({"type": "listen", "state": "start", "mode": "auto"}).to_string());
            let _ = socket.send(listen.clone()).await;
            while let Some(Ok(message)) = socket.next().await {
                if note(&mut kept.lock().unwrap(), &message) {
                    let _ = socket.send(listen.clone()).await;
                }
            }
        });
        Self { sounds, task: AbortOnDropHandle::new(task) }
    }

    pub(crate) fn sounds(&self) -> Vec<Sound> {
        self.sounds.lock().unwrap().clone()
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
        let find = || {
            self.sounds().iter().find(|sound| sound.is_over && sound.caption.contains(words)).map(|sound| sound.packets)
        };
        eventually(&format!("the robot to say {words:?}"), async || find()).await
    }

    pub(crate) async fn gets_hung_up_on(self) {
        tokio::time::timeout(super::PATIENCE, self.task).await.unwrap().unwrap();
    }
}

/// Returns whether a sound has ended with this message.
fn note(sounds: &mut Vec<Sound>, message: &Message) -> bool {
    let told: Value = serde_json::from_str(message.to_text().unwrap_or_default()).unwrap_or_default();
    if told["state"] == "start" {
        sounds.push(Sound::default());
    }
    let Some(sound) = sounds.last_mut().filter(|sound| !sound.is_over) else { return false };
    if message.is_binary() {
        sound.packets += 1;
        sound.began.get_or_insert_with(Instant::now);
    }
    if let Some(caption) = told["text"].as_str().filter(|text| !text.is_empty()) {
        sound.caption = caption.to_owned();
    }
    sound.is_over = told["state"] == "stop";
    sound.is_over
}
