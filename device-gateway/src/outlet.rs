//! The bounded queue of frames to one device. The engine never waits for a device.

use std::sync::Arc;

use stackchan_protocol::{ErrorCode, GatewayFrame, ProtocolError, limits};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use crate::{media, metrics};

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
}

pub(crate) struct Drain {
    frames: mpsc::Receiver<Outgoing>,
    overflowed: CancellationToken,
}

pub(crate) struct Outgoing {
    pub(crate) json: String,
    /// The device owes an answer, which must not count against its rate.
    pub(crate) wants_answer: bool,
    /// The socket closes after this frame.
    pub(crate) is_last: bool,
    _room: Option<OwnedSemaphorePermit>,
}

pub(crate) fn channel(host: &str) -> (Outlet, Drain) {
    let (sender, receiver) = mpsc::channel(QUEUED_FRAMES);
    let (bytes, overflowed) = (Arc::new(Semaphore::new(QUEUED_BYTES)), CancellationToken::new());
    let drain = Drain { frames: receiver, overflowed: overflowed.clone() };
    (Outlet { frames: sender, bytes, overflowed, max_frame_bytes: limits::FRAME_BYTES, host: host.into() }, drain)
}

impl Outlet {
    pub(crate) fn limited_to(self, max_frame_bytes: Option<u32>) -> Self {
        let stated = max_frame_bytes.map_or(usize::MAX, |bytes| bytes as usize);
        Self { max_frame_bytes: stated.min(limits::FRAME_BYTES), ..self }
    }

    pub(crate) fn send(&self, frame: &GatewayFrame) {
        let whole = media::with_whole_address(frame, &self.host);
        let outgoing = Outgoing::new(whole.as_ref().unwrap_or(frame), self.max_frame_bytes);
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
            let message =
                format!("{QUEUED_FRAMES} frames or {QUEUED_BYTES} bytes are waiting; keep reading the socket");
            Some(ProtocolError::new(ErrorCode::TooSlow, message).into())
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

    pub(crate) fn last(self) -> Self {
        Self { is_last: true, ..self }
    }
}

impl From<ProtocolError> for Outgoing {
    fn from(error: ProtocolError) -> Self {
        Self::new(&GatewayFrame::Error(error), limits::SMALLEST_FRAME_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_queue_closes_the_socket_rather_than_skip_a_frame() {
        let (outlet, mut drain) = channel("localhost");
        (0..QUEUED_FRAMES).for_each(|_| outlet.send(&GatewayFrame::Pong));
        assert!(!drain.next().await.unwrap().is_last);
        (0..2).for_each(|_| outlet.send(&GatewayFrame::Pong));
        let next = drain.next().await.unwrap();
        assert!(next.is_last && next.json.contains("tooSlow"));
    }
}
