//! Who speaks when. A pure state machine: inputs and the time go in, effects come out.
//!
//! Each venue runs one [`Conversation`] per conversation. The caller must put a step's records and its
//! [`Conversation::snapshot`] on disk before it carries out the other effects.

mod addressing;
mod amendment;
mod bids;
mod bystanders;
mod chat;
mod choice;
mod claims;
mod control;
mod conversation;
mod decide;
mod expiry;
mod floor;
mod grants;
mod host;
mod input;
mod judges;
mod language;
mod membership;
mod moderation;
mod names;
mod pace;
mod patience;
mod people;
mod playout;
mod preparation;
mod reactions;
mod reading;
mod recent;
mod requests;
mod room;
mod roster;
mod safety;
mod seating;
mod selection;
mod shells;
mod snapshot;
mod speakable;
mod speech_time;
mod stage;
mod status;
mod steering;
mod step;
mod submit;
mod topics;
mod unheard;
mod venues;
mod visitors;
mod voicing;
mod waiting;
mod wording;

pub use control::{Control, Refusal};
pub use conversation::{Conversation, Setup};
pub use floor::HeldTurn;
pub use input::Input;
pub use language::{Addressed, Named, addressed, fold};
pub use moderation::copies_of;
pub use pace::Sending;
pub use reading::{Reader, Said};
pub use requests::{MoveStatus, Request, RequestStatus};
pub use shells::Shells;
pub use snapshot::Snapshot;
pub use speech_time::speech_time;
pub use stage::{Audience, Caption, Cue};
pub use status::{AgentStatus, Hosting, OtherVenue, SeatStatus, Status};
pub use step::{Effect, Entry, Movement};
pub use visitors::Question;

/// Milliseconds on a clock that only moves forward. Its zero means nothing.
pub type Millis = u64;
