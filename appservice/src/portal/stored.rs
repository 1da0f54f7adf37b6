//! What a portal keeps across restarts, apart from its queues.

use std::collections::{BTreeMap, BTreeSet};

use ruma::{OwnedRoomId, OwnedUserId};
use serde::{Deserialize, Serialize};
use stackchan_link::Binding;
use stackchan_protocol::{AgentId, ConversationId, PublicCharter, VenueName};
use stackchan_store::{Store, Table};

use super::trouble::Trouble;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stored {
    pub(super) venue: VenueName,
    pub(super) conversation: ConversationId,
    pub(super) binding: Option<Binding>,
    /// The puppet that stands for the venue here, in place of its host.
    #[serde(default)]
    pub(super) lone_puppet: Option<OwnedUserId>,
    /// The gateway has asked to leave, and that is in the queue.
    #[serde(default)]
    pub(super) is_closing: bool,
    /// Agents that a moderator has put out. An upgrade does not bring them back.
    #[serde(default)]
    pub(super) removed: BTreeSet<AgentId>,
    /// Who is to host where no state says so: whom a moderator named, or who hosted before an upgrade.
    #[serde(default)]
    pub(super) preferred_host: Option<OwnedUserId>,
    /// The charter as the host last sent it, or as the room before an upgrade had it.
    #[serde(default)]
    pub(super) told_charter: Option<PublicCharter>,
    /// Once it has been, nothing goes out in clear again, whatever the homeserver or an upgrade says.
    #[serde(default)]
    pub(super) is_encrypted: bool,
    /// What the room has been told, and is not told again while it lasts.
    #[serde(default)]
    pub(super) told: BTreeSet<Trouble>,
    #[serde(flatten)]
    pub(super) place: Place,
}

/// What belongs to one room, and starts anew with its successor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Place {
    pub(super) room: Option<OwnedRoomId>,
    /// A server to join through.
    pub(super) via: Option<String>,
    pub(super) has_entered: bool,
    /// Its host has been put out, and comes back only when invited.
    pub(super) is_shut_out: bool,
    pub(super) has_invitation: bool,
    /// The room whose tombstone led here.
    pub(super) predecessor: Option<OwnedRoomId>,
    /// A room that this one's tombstone names, and that has proved to be no upgrade of it.
    pub(super) false_successor: Option<OwnedRoomId>,
    /// Those of the charter's invitations that have been sent. Someone who declines is not asked again.
    pub(super) invited: Vec<String>,
    /// The same for its moderators. One whom the room has demoted stays so.
    pub(super) promoted: Vec<String>,
    /// The other venues of the room before an upgrade, which are still to be invited.
    pub(super) to_bring_along: Vec<String>,
    /// The newest event of the last catch-up: nothing before it is missing, but for the holes.
    pub(super) caught_up_to: Option<String>,
    /// That of an account's first catch-up. What its owner's room held before is not the venue's business.
    pub(super) began_at: Option<String>,
    /// Events that later ones name as their sender's previous, and that have not come.
    pub(super) holes: Vec<String>,
    /// The timestamp of the invitation that brought the venue. What was said since is meant for it.
    pub(super) invited_at: Option<u64>,
    pub(super) last_sent: Option<String>,
    pub(super) claims: BTreeMap<OwnedUserId, u64>,
    /// A hash of the charter that was last sent, and of who was there to get it.
    pub(super) charter_sent: Option<String>,
}

impl Stored {
    pub(super) fn new(venue: &VenueName, conversation: &ConversationId) -> Self {
        Self {
            venue: venue.clone(),
            conversation: conversation.clone(),
            binding: None,
            lone_puppet: None,
            is_closing: false,
            removed: BTreeSet::new(),
            preferred_host: None,
            told_charter: None,
            is_encrypted: false,
            told: BTreeSet::new(),
            place: Place::default(),
        }
    }

    /// Forgets the room, and takes on another binding.
    pub(super) fn start_over(&mut self, binding: Option<Binding>) {
        *self = Self { binding, lone_puppet: self.lone_puppet.take(), ..Self::new(&self.venue, &self.conversation) };
    }

    pub(super) fn table(store: &Store) -> Table<Self> {
        Table::new(store, "portals")
    }
}
