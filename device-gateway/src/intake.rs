//! The rules for what one connection sends, whatever carries it. What gets past them goes to the engine.

use stackchan_protocol::{DeviceFrame, ErrorCode, GatewayFrame, ProtocolError, Text, limits, text};
use tokio::sync::mpsc;

use crate::{
    Standing,
    connection::ConnectionId,
    engine::{Caller, Message},
    outlet::{Outgoing, Outlet},
    throttle::Throttle,
};

const FRAME_BURST: u32 = 200;
const FRAMES_PER_SECOND: f64 = 50.0;
/// Each so many bytes count as one more frame.
const BYTES_PER_TOKEN: usize = 8 * 1024;

pub(crate) struct Intake {
    id: ConnectionId,
    standing: Standing,
    engine: mpsc::Sender<Message>,
    outlet: Outlet,
    throttle: Throttle,
    pub(crate) has_greeted: bool,
}

impl Intake {
    pub(crate) fn new(standing: Standing, engine: mpsc::Sender<Message>, outlet: Outlet) -> Self {
        let throttle = Throttle::new(FRAME_BURST, FRAMES_PER_SECOND);
        Self { id: ConnectionId::next(), standing, engine, outlet, throttle, has_greeted: false }
    }

    /// Counts one message against the rate.
    pub(crate) fn count(&mut self, bytes: usize) -> Result<(), Outgoing> {
        if self.throttle.allows(1 + (bytes / BYTES_PER_TOKEN) as u32) {
            return Ok(());
        }
        Err(self.refusal(ErrorCode::Flood, text!("refusal-flood", rate = FRAMES_PER_SECOND, burst = FRAME_BURST)))
    }

    pub(crate) fn refusal(&self, code: ErrorCode, why: Text) -> Outgoing {
        self.error(ProtocolError::because(code, why))
    }

    pub(crate) fn error(&self, error: ProtocolError) -> Outgoing {
        Outgoing::error(error, self.outlet.language())
    }

    pub(crate) fn note_sent(&mut self, outgoing: &Outgoing) {
        if outgoing.wants_answer {
            self.throttle.refund(2);
        }
    }

    /// Returns the answer, if it needs no engine.
    pub(crate) async fn take(&mut self, frame: DeviceFrame) -> Option<Outgoing> {
        let message = match (frame, self.has_greeted) {
            (DeviceFrame::Ping, _) => return Some(Outgoing::new(&GatewayFrame::Pong, limits::FRAME_BYTES)),
            (DeviceFrame::Hello(hello), false) => {
                self.has_greeted = true;
                let outlet = self.outlet.clone().limited_to(hello.card.capabilities.max_frame_bytes);
                Message::Hello(Box::new(Caller {
                    connection: self.id,
                    standing: self.standing.clone(),
                    outlet,
                    hello: *hello,
                }))
            }
            (DeviceFrame::Hello(_), true) => {
                return Some(self.refusal(ErrorCode::BadFrame, text!("refusal-second-hello")));
            }
            (_, false) => return Some(self.refusal(ErrorCode::HelloRequired, text!("refusal-hello-first"))),
            (frame, true) => Message::Frame(self.id, frame),
        };
        // If the engine has stopped, the caller finds out next.
        let _ = self.engine.send(message).await;
        None
    }

    pub(crate) async fn close(&self) {
        let _ = self.engine.send(Message::Closed(self.id)).await;
    }
}
