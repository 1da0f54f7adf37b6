//! A connection to a gateway, and the frames that every adapter opens it with.

use stackchan_protocol::{DeviceFrame, GatewayFrame, Hello, Invite, Join, StackChanAgentCard};
use tokio::sync::mpsc;

/// An adapter's end of one connection to a gateway.
pub struct Channel {
    /// The first frame must be a hello.
    pub to_gateway: mpsc::Sender<DeviceFrame>,
    /// It closes when the gateway hangs up.
    pub from_gateway: mpsc::Receiver<GatewayFrame>,
}

/// The nonce is new each time, since an adapter that has lost its robot has stopped its sound too.
pub(crate) fn hello(card: StackChanAgentCard, secret: String) -> DeviceFrame {
    DeviceFrame::Hello(Box::new(Hello::new(card, format!("{:08x}", rand::random::<u32>()), secret, None)))
}

pub(crate) fn accept(invite: Invite) -> DeviceFrame {
    DeviceFrame::Join(Join { conversation_id: invite.conversation_id, seat: invite.seat })
}
