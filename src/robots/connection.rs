//! An adapter's way into the gateway of this process.

use std::time::Duration;

use stackchan_adapters::Channel;
use stackchan_gateway::{LocalDoor, Standing};

/// Between two tries to reach a robot, a broker or a remote agent.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub(super) fn connect(door: &LocalDoor, standing: Standing) -> Channel {
    let (to_gateway, from_gateway) = door.connect(standing);
    Channel { to_gateway, from_gateway }
}
