//! What the gateway was last told of a room, so that it is told only of changes.

use stackchan_link::{Knock, Way};
use stackchan_protocol::RoomView;

#[derive(Default)]
pub(super) struct Told {
    pub(super) view: Option<RoomView>,
    pub(super) way: Option<Way>,
    pub(super) knocks: Vec<Knock>,
}
