//! The link between a gateway and an appservice. It knows no Matrix.
//!
//! Three kinds of message cross it: durable ones (stored, acknowledged, repeats dropped), ephemeral ones (lost when
//! the link is down), and calls. Both ends run the same [`Session`] over a [`Wire`].

mod address;
mod backoff;
mod extras;
mod handshake;
mod http;
mod inbox;
mod message;
mod permissions;
mod session;
mod tls;
mod websocket;
mod wire;
pub mod withdrawal;

pub use address::{LinkAddress, PATH};
pub use backoff::Backoff;
pub use extras::{
    AnyNotice, AnySignal, Carrier, ExtraNotice, ExtraSignal, Favour, FullAppserviceEnd, FullGatewayEnd, Knock, Way,
};
pub use handshake::{Hello, VERSION, Welcome};
pub use http::{HttpLimits, serve_http};
pub use inbox::{Inbox, Receipt};
pub use message::{Answer, AppserviceEnd, Binding, Call, Down, End, GatewayEnd, Notice, RoomInfo, Signal, Up};
pub use permissions::{Level, Permissions};
pub use session::{Incoming, Peer, Responder, Session};
pub use tls::tls_for_serving;
pub use websocket::{accept, dial};
pub use wire::{Dialer, LinkError, Wire};

/// Under this, a gateway serves the voice messages that its appservice has told it of.
pub const MEDIA_PATH: &str = "/media";

/// The id of a direct chat's conversation is this, and ten hex digits.
pub const DIRECT_CHAT: &str = "chat-";

/// The id by which [`Call::Media`] fetches the picture of a line.
pub fn picture_id(line: &stackchan_protocol::EventId) -> String {
    format!("picture {line}")
}
