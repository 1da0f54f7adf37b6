//! Ghosts, shells, voices and transports that are not our WebSocket. Each speaks the device protocol over a [`Channel`].

mod a2a;
mod ai_stackchan;
mod chat;
mod dial;
mod ears;
#[cfg(test)]
#[path = "../../tests/fuzz/mod.rs"]
mod fuzz;
mod ghost;
mod http;
mod lines;
mod mqtt;
mod reply;
mod role;
mod script;
mod scripted_ghost;
mod simulated_robot;
mod sound;
mod speech_watch;
mod voices;
pub mod xiaozhi;

pub use a2a::{A2aGhost, A2aSettings};
pub use ai_stackchan::{AiStackchan, AiStackchanKind};
pub use chat::ChatService;
pub use dial::{Dialled, read_card};
pub use ears::Transcriber;
pub use ghost::{Ghost, Mind};
pub use http::Endpoint;
pub use mqtt::Mqtt;
pub use role::{Role, Scene};
pub use simulated_robot::{Pace, SimulatedRobot};
pub use speech_watch::SpeechWatch;
use stackchan_protocol::{DeviceFrame, GatewayFrame, Hello, Invite, Join, StackChanAgentCard};
use tokio::sync::mpsc;
pub use voices::{Casting, Engine, Voice, Voices};

/// An adapter's end of one connection to a gateway.
pub struct Channel {
    pub to_gateway: mpsc::Sender<DeviceFrame>,
    pub from_gateway: mpsc::Receiver<GatewayFrame>,
}

/// The nonce is new each time, since an adapter that has lost its robot has stopped its sound too.
fn hello(card: StackChanAgentCard, secret: String) -> DeviceFrame {
    DeviceFrame::Hello(Box::new(Hello::new(card, format!("{:08x}", rand::random::<u32>()), secret, None)))
}

fn accept(invite: Invite) -> DeviceFrame {
    DeviceFrame::Join(Join { conversation_id: invite.conversation_id, seat: invite.seat })
}
