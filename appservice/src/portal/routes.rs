//! Which portals are in which room.

use std::{collections::BTreeMap, sync::Arc};

use ruma::{OwnedRoomId, RoomId};
use stackchan_protocol::VenueName;
use tokio::sync::watch;

use super::handle::Portal;

pub(crate) type ByRoom = BTreeMap<OwnedRoomId, Vec<Arc<Portal>>>;

#[derive(Default)]
pub(crate) struct Routes(watch::Sender<ByRoom>);

impl Routes {
    pub(crate) fn portals(&self) -> Vec<Arc<Portal>> {
        self.0.borrow().values().flatten().cloned().collect()
    }

    pub(crate) fn portals_in(&self, room: &RoomId) -> Vec<Arc<Portal>> {
        self.0.borrow().get(room).cloned().unwrap_or_default()
    }

    pub(crate) fn portal_in(&self, room: &RoomId, venue: &VenueName) -> Option<Arc<Portal>> {
        self.portals_in(room).into_iter().find(|portal| portal.fixtures().names.venue == *venue)
    }

    pub(crate) fn watch(&self) -> watch::Receiver<ByRoom> {
        self.0.subscribe()
    }

    /// From now on the portal gets this room's events, and no longer those of the one that it has `left`.
    pub(super) fn reroute(&self, portal: &Arc<Portal>, left: Option<&RoomId>, room: Option<&RoomId>) {
        self.0.send_modify(|by_room| {
            if let Some(left) = left
                && let Some(portals) = by_room.get_mut(left)
            {
                portals.retain(|other| !Arc::ptr_eq(other, portal));
                if portals.is_empty() {
                    by_room.remove(left);
                }
            }
            if let Some(room) = room {
                by_room.entry(room.to_owned()).or_default().push(portal.clone());
            }
        });
    }
}
