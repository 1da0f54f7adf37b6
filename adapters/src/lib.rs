//! Ghosts and shells that are not behind our WebSocket. Each speaks the device protocol over a [`Channel`].

mod a2a;
mod role;
mod script;
mod scripted_ghost;
mod simulated_robot;

pub use a2a::{A2aGhost, A2aSettings};
pub use role::{Role, Scene};
pub use simulated_robot::{Pace, SimulatedRobot};
use stackchan_protocol::{DeviceFrame, GatewayFrame};
use tokio::sync::mpsc;

/// An adapter's end of one connection to a gateway.
pub struct Channel {
    pub to_gateway: mpsc::Sender<DeviceFrame>,
    pub from_gateway: mpsc::Receiver<GatewayFrame>,
}
