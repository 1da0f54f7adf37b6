//! Two ghosts with no shell that answer each other, so that each draft is released as it comes.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::rig::Device;

pub(crate) struct Rally {
    speaker: Device,
    turn: Value,
    listener: Device,
}

/// From the sending of a line.
pub(crate) struct Stroke {
    pub(crate) until_event: Duration,
    pub(crate) until_turn: Duration,
}

impl Rally {
    pub(crate) async fn between(mut one: Device, mut other: Device) -> Self {
        tokio::select! {
            turn = next_turn(&mut one) => Self { speaker: one, turn, listener: other },
            turn = next_turn(&mut other) => Self { speaker: other, turn, listener: one },
        }
    }

    pub(crate) async fn stroke(&mut self) -> Stroke {
        let sent = answer(&mut self.speaker, &self.turn).await;
        next(&mut self.listener, |frame| frame["event"]["act"] == "inform").await;
        let until_event = sent.elapsed();
        self.turn = next_turn(&mut self.listener).await;
        std::mem::swap(&mut self.speaker, &mut self.listener);
        Stroke { until_event, until_turn: sent.elapsed() }
    }
}

/// Skips to the next frame that `is_it`, without the cost of checking each against the schema.
pub(crate) async fn next(device: &mut Device, is_it: impl Fn(&Value) -> bool) -> Value {
    loop {
        let frame = device.receive_anything().await.expect("the gateway hung up");
        assert_ne!(frame["type"], "error", "{frame}");
        if is_it(&frame) {
            return frame;
        }
    }
}

pub(crate) async fn next_turn(device: &mut Device) -> Value {
    next(device, |frame| frame["type"] == "turn").await
}

/// Returns when the line was sent.
pub(crate) async fn answer(device: &mut Device, turn: &Value) -> Instant {
    static SENT: AtomicU64 = AtomicU64::new(0);
    let event = json!({
        "conversationId": turn["conversationId"], "decisionId": turn["decision"]["decisionId"],
        "eventId": format!("k3f9-{}", SENT.fetch_add(1, Ordering::Relaxed)), "content": "そうですね、今日はいい天気だと思います。",
    });
    let sent = Instant::now();
    device.send(&json!({"type": "event", "event": event})).await;
    sent
}
