//! The wire types of stackchan-bridge: device frames, events, decisions, charters, and their validation.

mod card;
mod charter;
mod decision;
mod device_frame;
mod draft;
mod error;
mod event;
mod expression;
mod gateway_frame;
mod grant;
mod ids;
pub mod limits;
mod participant;
mod rename;
mod room;
mod schema;
mod shorten;
mod summary;

pub use card::{
    AuthRequirement, Avatar, AvatarKind, CapabilityManifest, EndpointKind, JobProfile, StackChanAgentCard,
    SupportedTransport,
};
pub use charter::{Access, Charter, HostSpec, Language, Limits, MatrixSpec, PublicCharter, Seat};
pub use decision::{HostDecision, HostRuntime, HostType, NonSpeakingReaction, Phase, ReasonCode};
pub use device_frame::{DeviceFrame, Hello, Join, Played};
pub use draft::{Draft, Target};
pub use error::{ErrorCode, ProtocolError};
pub use event::{Act, ContentType, ConversationEvent, EventKey};
pub use expression::{Emotion, Reaction};
pub use gateway_frame::{Cancel, CancelReason, GatewayFrame, HostHint, Invite, Joined, Play, React, Turn};
pub use grant::{CapabilityGrant, GrantChange, TranscriptVisibility};
pub use ids::{AgentId, ConversationId, DecisionId, EventId, InvalidId, ParticipantId, PlayId, VenueName};
pub use participant::{ParticipantKind, ParticipantRef, ParticipantState};
pub use rename::NamesParticipants;
pub use room::{Alive, FromRoom, RoomAgent, RoomView, ToRoom, Venue};
pub use schema::json_schema;
pub use shorten::shorten;
pub use summary::ConversationStateSummary;

/// The version that this gateway speaks. Any `1.x` is accepted.
pub const PROTOCOL_VERSION: &str = "1.0";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
