//! Between a venue's items and Matrix events. No function here makes a request.

mod bundle;
mod html;
mod incoming;
mod lane;
mod loudness;
mod members;
mod numbers;
mod outgoing;
mod person;
mod power;
mod relation;
mod relay;
mod room_event;
mod room_state;
#[cfg(test)]
mod tests;
mod verdict;
mod view;

pub(crate) use bundle::{Part, bundle, unbundle};
pub(crate) use incoming::{
    Card, Heard, card_in, deleted_line, hear, hear_edit, hear_envelope, hear_part, hear_reaction, is_echo,
};
pub(crate) use lane::{Company, Echo, Mark, OnLane, Parcel, Snag, is_of_a_venue, lane_device_of};
pub(crate) use members::{Announcement, Puppet, Standing, host_name, member_content, puppet_name};
pub(crate) use outgoing::{Outgoing, bridge_content, bridge_key, conversation_content};
pub(crate) use person::{Unheard, addressee_among, calls_another_robot, is_of_a_person, picture_of, unheard, voice_of};
pub(crate) use relation::Relation;
pub(crate) use relay::has_a_name_in_front;
pub(crate) use room_event::RoomEvent;
pub(crate) use room_state::RoomState;
pub(crate) use verdict::command_for_verdict;

pub(crate) const MESSAGE: &str = "m.room.message";
pub(crate) const MEMBER: &str = "m.room.member";
pub(crate) const REDACTION: &str = "m.room.redaction";
pub(crate) const REACTION: &str = "m.reaction";
pub(crate) const HISTORY: &str = "m.room.history_visibility";
pub(crate) const ENCRYPTED: &str = "m.room.encrypted";
pub(crate) const ENCRYPTION: &str = "m.room.encryption";
pub(crate) const POWER_LEVELS: &str = "m.room.power_levels";
pub(crate) const JOIN_RULES: &str = "m.room.join_rules";
const CREATE: &str = "m.room.create";
/// Element reads only the second.
pub(crate) const BRIDGE: [&str; 2] = ["m.bridge", "uk.half-shot.bridge"];
const BRIDGE_KEY_START: &str = "dev.stackchan-bridge://";
/// The type of an act with nothing to say, and the key of the structured event in a message.
pub(crate) const EVENT: &str = "dev.stackchan-bridge.event";
pub(crate) const DECISION: &str = "dev.stackchan-bridge.decision";
pub(crate) const ALIVE: &str = "dev.stackchan-bridge.alive";
pub(crate) const CONVERSATION: &str = "dev.stackchan-bridge.conversation";
/// The key of the events that one event holds, and its type if none of them has words.
pub(crate) const BUNDLE: &str = "dev.stackchan-bridge.bundle";
/// Takes back a line that may have gone by the lane, and never reached the room.
pub(crate) const DELETED: &str = "dev.stackchan-bridge.deleted";
/// Has no meaning. A run of them shows whether the homeserver has a rate limit.
pub(crate) const PROBE: &str = "dev.stackchan-bridge.probe";
/// The type of a to-device message, the key that announces it in a member event, and that of a timeline event's mark.
pub(crate) const LANE: &str = "dev.stackchan-bridge.lane";
/// MSC4144, under the name that clients read today.
const PROFILE: &str = "com.beeper.per_message_profile";
/// The key of a voice message that holds the id of the line whose sound it is.
const SOUND_OF: &str = "dev.stackchan-bridge.sound-of";
/// Keys in a member event.
pub(crate) const CARDS: &str = "dev.stackchan-bridge.cards";
pub(crate) const HOST_CLAIM: &str = "dev.stackchan-bridge.host";
/// Marks an ordinary account as a venue.
const ACCOUNT: &str = "dev.stackchan-bridge.venue";
/// The id of the sending venue's last event in the room, by which a receiver notices that it has missed one.
pub(crate) const PREVIOUS: &str = "dev.stackchan-bridge.previous";
