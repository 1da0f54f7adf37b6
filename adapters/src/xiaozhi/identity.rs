//! Who a robot says that it is.

use axum::http::HeaderMap;
use stackchan_protocol::AgentId;

/// A robot, by the headers of its every request.
pub(super) struct Identity {
    pub(super) agent: AgentId,
    /// Tells it from the others by ear, until it is given a name.
    pub(super) number: u32,
    /// A random id from its first boot, which serves as its secret.
    pub(super) client_id: String,
}

impl Identity {
    pub(super) fn in_headers(headers: &HeaderMap) -> Option<Self> {
        let header = |name| headers.get(name)?.to_str().ok().filter(|value| (1..=64).contains(&value.len()));
        let digits = header("Device-Id")?.replace([':', '-'], "");
        if digits.len() != 12 {
            return None;
        }
        // The first half of a MAC address only names the maker.
        let serial = u64::from_str_radix(&digits, 16).ok()? as u32 & 0xff_ffff;
        let agent = format!("m5-{serial:06x}").parse().expect("it is a valid id");
        Some(Self { agent, number: serial % 900 + 100, client_id: header("Client-Id")?.to_owned() })
    }
}
