//! The one operator API, behind `/api/v1/`: `POST command` takes a [`Command`], and `POST query` a [`Query`].

mod error;
mod reply;
mod request;
mod server;

pub use error::{ApiError, ApiErrorCode};
pub use reply::{ConversationStatus, DeviceState, DeviceStatus, LinkStatus, Page, Record, TracedRequest, VenueStatus};
pub use request::{Asker, Command, Query, Request, room_name};
pub(crate) use server::routes;
