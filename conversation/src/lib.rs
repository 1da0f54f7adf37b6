//! Who speaks when. A pure state machine: inputs and the time go in, effects come out.
//!
//! Each venue runs one [`Conversation`] per conversation. The caller must put a step's records and its
//! [`Conversation::snapshot`] on disk before it carries out the other effects.
//!
//! Inside, the `scene` holds the facts that every rule may read. The `host` picks who speaks, the `floor` holds that
//! turn, and the `voice` plays the line. One that sounds while it is still being written is `live`. `conversation`
//! routes between them.

#![warn(clippy::wildcard_enum_match_arm)]

mod air;
mod announcer;
mod asides;
mod bounded;
mod claims;
mod clock;
mod commands;
mod conversation;
mod corrections;
mod cue;
mod deletion;
mod digest;
mod effect;
mod federation;
mod floor;
mod host;
mod hush;
mod input;
mod language;
mod live;
mod meeting;
mod membership;
mod objection;
mod recent;
mod replies;
mod requests;
mod roster;
mod rules;
mod scene;
mod shells;
mod signs;
mod snapshot;
mod status;
mod step;
mod terms;
#[cfg(test)]
mod testing;
mod text;
mod unheard;
mod visitors;
mod voice;

pub use clock::Millis;
pub use commands::{
    control::Control,
    table::{Actor, Argument, Command, Form, Given},
};
pub use conversation::Conversation;
pub use cue::{Audience, Caption, Cue};
pub use deletion::copies_of;
pub use effect::{Effect, Entry, Movement};
pub use federation::pace::Sending;
pub use floor::HeldTurn;
pub use input::Input;
pub use language::{Addressed, Named, addressed, fold};
pub use meeting::{Meeting, Shakes};
pub use objection::{Objection, Refusal};
pub use requests::{
    status::{MoveStatus, RequestStatus},
    story::Request,
};
pub use rules::reading::{Reader, Said};
pub use shells::Shells;
pub use snapshot::Snapshot;
pub use status::{AgentStatus, Hosting, OtherVenue, SeatStatus, Status};
pub use terms::Setup;
pub use visitors::{Asker, Question};

/// About how long the text takes to say.
pub fn speech_time(text: &str) -> Millis {
    stackchan_speech::speech_time(text)
}
