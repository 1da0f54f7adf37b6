//! The id of the host's notice that quotes a request.

use sha2::{Digest, Sha256};
use stackchan_protocol::{EventId, EventKey};
const QUOTE: &str = "~quote-";

/// The id of the notice that quotes this event. Every venue can work it out, and so delete the two together.
pub(crate) fn id_of_quote(key: &EventKey) -> EventId {
    // Venues know a sender by different ids, which all end alike. A person's message has an id of its own.
    let sender = key.sender.as_str().rsplit('/').next().unwrap_or_default();
    let sender = if key.sender.local_agent().is_some() || key.sender.as_str().contains('/') { sender } else { "" };
    let hash = Sha256::digest(format!("{sender} {}", key.event_id));
    format!("{QUOTE}{}", hex::encode(&hash[..12])).parse().expect("it is a valid id")
}

pub(crate) fn is_a_quote(id: &EventId) -> bool {
    id.as_str().starts_with(QUOTE)
}
