//! Between a venue's items and Matrix events. No function here makes a request.

mod incoming;
mod numbers;
mod outgoing;
mod person;
mod room_event;
mod room_state;
#[cfg(test)]
mod tests;

pub(crate) use incoming::{Heard, hear};
pub(crate) use outgoing::{Outgoing, conversation_content, host_content, host_name, puppet_content, puppet_name};
pub(crate) use room_event::RoomEvent;
pub(crate) use room_state::RoomState;

pub(crate) const MESSAGE: &str = "m.room.message";
pub(crate) const MEMBER: &str = "m.room.member";
/// The type of an act with nothing to say, and the key of the structured event in a message.
pub(crate) const EVENT: &str = "dev.stackchan-bridge.event";
pub(crate) const DECISION: &str = "dev.stackchan-bridge.decision";
pub(crate) const ALIVE: &str = "dev.stackchan-bridge.alive";
pub(crate) const CONVERSATION: &str = "dev.stackchan-bridge.conversation";
/// Keys in a member event.
pub(crate) const CARDS: &str = "dev.stackchan-bridge.cards";
pub(crate) const HOST_CLAIM: &str = "dev.stackchan-bridge.host";
/// The id of the sending venue's last event in the room, by which a receiver notices that it has missed one.
pub(crate) const PREVIOUS: &str = "dev.stackchan-bridge.previous";
