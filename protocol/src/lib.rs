//! The wire types of stackchan-bridge: device frames, events, decisions, charters, and their validation.

mod aside;
mod cancel_reason;
mod card;
mod catalogue;
mod charter;
mod decision;
mod device_frame;
mod dial;
mod draft;
mod error;
mod event;
mod expression;
mod gateway_frame;
mod grant;
mod ids;
mod invisible;
mod language;
pub mod limits;
mod matrix_id;
mod participant;
mod rename;
mod request;
mod room;
mod schema;
mod shake;
mod shorten;
mod signed;
mod summary;
mod text;
mod voice_message;

pub use aside::{Aside, Envelope};
pub use cancel_reason::CancelReason;
pub use card::{
    AuthRequirement, Avatar, AvatarKind, CapabilityManifest, EndpointKind, JobProfile, StackChanAgentCard,
    SupportedTransport, check_name, vet_name,
};
pub use charter::{
    Access, Charter, HostSpec, Limits, Manners, MatrixSpec, PublicCharter, Safety, Seat, Tool, Topic, check_topic,
    vet_topic,
};
pub use decision::{HostDecision, HostRuntime, HostType, NonSpeakingReaction, Phase, ReasonCode, Staleness};
pub use device_frame::{DeviceFrame, Heard, Hello, Join, Played};
pub use dial::DialFrame;
pub use draft::{Draft, Target};
pub use error::{ErrorCode, ProtocolError};
pub use event::{Act, ContentType, ConversationEvent, EventKey, Intent, Interruption, Steer};
pub use expression::{Emotion, Reaction};
pub use gateway_frame::{Cancel, GatewayFrame, HostHint, Invite, Joined, Play, Prepare, React, Turn};
pub use grant::{CapabilityGrant, GrantChange, TranscriptVisibility};
pub use ids::{AgentId, ConversationId, DecisionId, EventId, InvalidId, ParticipantId, PlayId, RequestId, VenueName};
pub use invisible::{escape_layout_controls, is_layout_control};
pub use language::Language;
pub use matrix_id::MatrixId;
pub use participant::{ParticipantKind, ParticipantRef, ParticipantState};
pub use rename::NamesParticipants;
pub use request::{MessageKind, RequestMove, RequestRef, RequestState};
pub use room::{Alive, FromRoom, RoomAgent, RoomVenue, RoomView, ToRoom, Venue};
pub use schema::json_schema;
pub use shake::{NotMet, Shake};
pub use shorten::shorten;
pub use signed::Signed;
pub use summary::ConversationStateSummary;
pub use text::{Text, look_up, set_process_language, templates};
pub use voice_message::VoiceMessage;

/// The version that this gateway speaks. Any `1.x` is accepted.
pub const PROTOCOL_VERSION: &str = "1.0";

/// Where a gateway, or a robot that listens, serves its card.
pub const CARD_PATH: &str = "/.well-known/stackchan-agent-card.json";

/// As the protocol spells an enum's value.
pub fn wire_name(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
