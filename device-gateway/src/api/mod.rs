//! The one operator API, behind `/api/v1/`: `POST command` takes a [`Command`], and `POST query` a [`Query`].

mod deletion;
mod door;
mod error;
mod mind;
mod reply;
mod request;
mod robot;
mod seat;
mod stage;
mod steered;

pub use deletion::{Deleted, Deletion};
pub use door::{Knocker, LINK_VALID_MS, MadeLink, OpenLink};
pub use error::{ApiError, ApiErrorCode};
pub use mind::{GhostUse, NotesOwner, RobotMemory, TalkMemory};
pub use reply::{
    ConversationOrigin, ConversationStatus, DeviceState, DeviceStatus, LinkStatus, Page, PhoneRecord, Record,
    TracedRequest, VenueStatus,
};
pub(crate) use request::vet_room_name;
pub use request::{Asker, Command, Query, Request, room_name};
pub use robot::{DEFAULT_GHOST, OWN_GHOST, Offer, Position, RobotChange, RobotSettings, Way};
pub(crate) use seat::agent_in;
pub use seat::{Briefing, Letter, Mail, SeatAction, SeatCommand, SeatReply, Sent, Until};
pub use stage::{ExampleCharter, Link, Links, StageChange, StageStatus, Visit};
pub use steered::{Steered, Unspoken};
