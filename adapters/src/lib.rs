//! Ghosts, shells, voices and transports that are not our WebSocket. Each speaks the device protocol over a [`Channel`].

mod a2a;
mod ai_stackchan;
mod ai_stackchan_kind;
mod briefing;
mod channel;
mod chat;
mod dial;
mod ears;
#[cfg(test)]
#[path = "../../tests/fuzz/mod.rs"]
mod fuzz;
mod ghost;
mod http;
mod keeper;
mod lines;
mod mqtt;
mod notes;
mod ogg_opus;
mod reply;
mod role;
mod script;
mod scripted_ghost;
mod simulated_robot;
mod sound;
mod speech_watch;
mod tools;
mod voices;
pub mod xiaozhi;

pub use a2a::{A2aGhost, A2aSettings};
pub use ai_stackchan::AiStackchan;
pub use ai_stackchan_kind::AiStackchanKind;
pub use channel::Channel;
pub use chat::{Audition, ChatService, Manner, Model, Template, chat_models};
pub use dial::{Dialled, proof_for, read_card};
pub use ears::Transcriber;
pub use ghost::{Equipment, Ghost, Mind};
pub use http::Endpoint;
pub use keeper::{Keeper, Picture, Recollection, Spent};
pub use mqtt::Mqtt;
pub use notes::{Notes, Passage};
pub use role::{Role, Scene};
pub use simulated_robot::{Pace, SimulatedRobot};
pub use speech_watch::SpeechWatch;
pub use tools::{ToolServer, ToolWay};
pub use voices::{Casting, Engine, Voice, Voices};
