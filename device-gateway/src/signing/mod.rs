//! Events' signatures: a robot's own, and its venue's around that.

mod jws;
mod keyring;

pub(crate) use jws::{VenueKey, is_a_robot_s, thumbprint};
pub use keyring::Keyring;
pub(crate) use keyring::takes_a_signature;
