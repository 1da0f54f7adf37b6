//! The bounded queue of frames to one device. The engine never waits for a device.

use std::sync::Arc;

use stackchan_link::MEDIA_PATH;
use stackchan_protocol::{
    ContentType, ConversationEvent, ErrorCode, GatewayFrame, Language, ProtocolError, limits, text,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use crate::metrics;

const QUEUED_FRAMES: usize = 512;
const QUEUED_BYTES: usize = 1024 * 1024;

#[derive(Clone)]
pub(crate) struct Outlet {
    frames: mpsc::Sender<Outgoing>,
    bytes: Arc<Semaphore>,
    overflowed: CancellationToken,
    max_frame_bytes: usize,
    /// The gateway's address as this device knows it.
    host: Arc<str>,
    /// That of refusals.
    language: Language,
}

pub(crate) struct Drain {
    frames: mpsc::Receiver<Outgoing>,
    overflowed: CancellationToken,
    language: Language,
}

pub(crate) struct Outgoing {
    pub(crate) json: String,
    /// The device owes an answer, which must not count against its rate.
    pub(crate) wants_answer: bool,
    /// The socket closes after this frame.
    pub(crate) is_last: bool,
    _room: Option<OwnedSemaphorePermit>,
}

pub(crate) fn channel(host: &str, language: Language) -> (Outlet, Drain) {
    let (sender, receiver) = mpsc::channel(QUEUED_FRAMES);
    let bytes = Arc::new(Semaphore::new(QUEUED_BYTES));
    let overflowed = CancellationToken::new();
    let drain = Drain { frames: receiver, overflowed: overflowed.clone(), language };
    (
        Outlet { frames: sender, bytes, overflowed, max_frame_bytes: limits::FRAME_BYTES, host: host.into(), language },
        drain,
    )
}

impl Outlet {
    pub(crate) fn limited_to(self, max_frame_bytes: Option<u32>) -> Self {
        let stated = max_frame_bytes.map_or(usize::MAX, |bytes| bytes as usize);
        Self { max_frame_bytes: stated.min(limits::FRAME_BYTES), ..self }
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }

    pub(crate) fn send(&self, frame: &GatewayFrame) {
        let for_this_device = match frame {
            GatewayFrame::Error(error) => Some(GatewayFrame::Error(error.clone().in_language(self.language))),
            other => with_whole_address(other, &self.host),
        };
        let outgoing = Outgoing::new(for_this_device.as_ref().unwrap_or(frame), self.max_frame_bytes);
        let room = self.bytes.clone().try_acquire_many_owned(outgoing.json.len() as u32).ok();
        if room.is_none() || self.frames.try_send(Outgoing { _room: room, ..outgoing }).is_err() {
            self.overflowed.cancel();
        }
    }
}

impl Drain {
    /// The next frame. Once one has been lost, it is the error that closes the socket.
    pub(crate) async fn next(&mut self) -> Option<Outgoing> {
        let next = self.overflowed.run_until_cancelled(self.frames.recv()).await;
        next.unwrap_or_else(|| {
            let why = text!("refusal-too-slow", frames = QUEUED_FRAMES, bytes = QUEUED_BYTES);
            Some(Outgoing::error(ProtocolError::because(ErrorCode::TooSlow, why), self.language))
        })
    }
}

impl Outgoing {
    pub(crate) fn new(frame: &GatewayFrame, max_bytes: usize) -> Self {
        if let GatewayFrame::Error(error) = frame {
            metrics::count_error(error.code);
        }
        Self {
            json: frame.to_json_within(max_bytes),
            wants_answer: matches!(frame, GatewayFrame::Turn(_) | GatewayFrame::Play(_) | GatewayFrame::Prepare(_)),
            is_last: matches!(frame, GatewayFrame::Error(error) if error.code.closes_socket()),
            _room: None,
        }
    }

    pub(crate) fn error(error: ProtocolError, language: Language) -> Self {
        Self::new(&GatewayFrame::Error(error.in_language(language)), limits::SMALLEST_FRAME_BYTES)
    }

    pub(crate) fn last(self) -> Self {
        Self { is_last: true, ..self }
    }
}

/// The frame with its voice message's address made whole, if it has one. `host` is how the device reached the gateway.
fn with_whole_address(frame: &GatewayFrame, host: &str) -> Option<GatewayFrame> {
    let complete = |event: &ConversationEvent| {
        let is_ours = |url: &&str| event.content_type == ContentType::AudioRef && url.starts_with(MEDIA_PATH);
        let url = format!("http://{host}{}", event.content["url"].as_str().filter(is_ours)?);
        let mut event = event.clone();
        event.content["url"] = url.into();
        Some(event)
    };
    let whole = match frame {
        GatewayFrame::Event { event } | GatewayFrame::Call { question: event, .. } => complete(event)?,
        GatewayFrame::Turn(turn) => complete(turn.reply_to.as_ref()?)?,
        _ => return None,
    };
    let mut frame = frame.clone();
    match &mut frame {
        GatewayFrame::Event { event } | GatewayFrame::Call { question: event, .. } => **event = whole,
        GatewayFrame::Turn(turn) => turn.reply_to = Some(whole),
        _ => {}
    }
    Some(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_queue_closes_the_socket_rather_than_skip_a_frame() {
        let (outlet, mut drain) = channel("localhost", Language::En);
        (0..QUEUED_FRAMES).for_each(|_| outlet.send(&GatewayFrame::Pong));
        assert!(!drain.next().await.unwrap().is_last);
        (0..2).for_each(|_| outlet.send(&GatewayFrame::Pong));
        let next = drain.next().await.unwrap();
        assert!(next.is_last && next.json.contains("tooSlow"));
    }
}
