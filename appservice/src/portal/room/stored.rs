//! What a portal keeps across restarts, apart from its queues.

use std::collections::{BTreeMap, BTreeSet};

use ruma::{OwnedRoomId, OwnedUserId};
use serde::{Deserialize, Serialize};
use stackchan_link::Binding;
use stackchan_protocol::{AgentId, ConversationId, PublicCharter, VenueName};
use stackchan_store::{Store, Table};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stored {
    pub(crate) venue: VenueName,
    pub(crate) conversation: ConversationId,
    pub(crate) binding: Option<Binding>,
    /// The puppet that stands for the venue here, in place of its host.
    #[serde(default)]
    pub(crate) lone_puppet: Option<OwnedUserId>,
    /// The gateway has asked to leave, and that is in the queue.
    #[serde(default)]
    pub(crate) is_closing: bool,
    /// Agents that a moderator has put out. An upgrade does not bring them back.
    #[serde(default)]
    pub(crate) removed: BTreeSet<AgentId>,
    /// Who is to host where no state says so: whom a moderator named, or who hosted before an upgrade.
    #[serde(default)]
    pub(crate) preferred_host: Option<OwnedUserId>,
    /// The charter as the host last sent it, or as the room before an upgrade had it.
    #[serde(default)]
    pub(crate) told_charter: Option<PublicCharter>,
    /// Once it has been, nothing goes out in clear again, whatever the homeserver or an upgrade says.
    #[serde(default)]
    pub(crate) is_encrypted: bool,
    /// What the room has been told, and is not told again while it lasts.
    #[serde(default)]
    pub(crate) told: BTreeSet<Trouble>,
    /// The first and the last number of the items that were last sent as one event. A retry must send the same.
    #[serde(default)]
    pub(crate) bundled: Option<(u64, u64)>,
    #[serde(flatten)]
    pub(crate) place: Place,
}

/// What belongs to one room, and starts anew with its successor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Place {
    pub(crate) room: Option<OwnedRoomId>,
    /// A server to join through.
    pub(crate) via: Option<String>,
    pub(crate) has_entered: bool,
    /// Its host has been put out, and comes back only when invited.
    pub(crate) is_shut_out: bool,
    pub(crate) has_invitation: bool,
    /// The room whose tombstone led here.
    pub(crate) predecessor: Option<OwnedRoomId>,
    /// A room that this one's tombstone names, and that has proved to be no upgrade of it.
    pub(crate) false_successor: Option<OwnedRoomId>,
    /// Those of the charter's invitations that have been sent. Someone who declines is not asked again.
    pub(crate) invited: Vec<String>,
    /// The same for its moderators. One whom the room has demoted stays so.
    pub(crate) promoted: Vec<String>,
    /// The other venues of the room before an upgrade, which are still to be invited.
    pub(crate) to_bring_along: Vec<String>,
    /// The newest event of the last catch-up: nothing before it is missing, but for the holes.
    pub(crate) caught_up_to: Option<String>,
    /// That of an account's first catch-up. What its owner's room held before is not the venue's business.
    pub(crate) began_at: Option<String>,
    /// Events that later ones name as their sender's previous, and that have not come.
    pub(crate) holes: Vec<String>,
    /// The timestamp of the invitation that brought the venue. What was said since is meant for it.
    pub(crate) invited_at: Option<u64>,
    pub(crate) last_sent: Option<String>,
    pub(crate) claims: BTreeMap<OwnedUserId, u64>,
    /// A hash of the charter that was last sent, and of who was there to get it.
    pub(crate) charter_sent: Option<String>,
    /// It has been seen encrypted with its history hidden from latecomers. A moderator who undoes that is not fought.
    pub(crate) has_hidden_history: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Trouble {
    /// The venue's gateway is not connected.
    Offline,
    TooLate,
    NoKey,
    NoWords,
    VoiceTooLarge,
    EditedCommand,
    Verification,
}

impl Stored {
    pub(crate) fn new(venue: &VenueName, conversation: &ConversationId) -> Self {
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
            bundled: None,
            place: Place::default(),
        }
    }

    /// Forgets the room, and takes on another binding.
    pub(crate) fn start_over(&mut self, binding: Option<Binding>) {
        *self = Self { binding, lone_puppet: self.lone_puppet.take(), ..Self::new(&self.venue, &self.conversation) };
    }

    pub(crate) fn key(venue: &VenueName, conversation: &ConversationId) -> String {
        format!("{venue} {conversation}")
    }

    pub(crate) fn table(store: &Store) -> Table<Self> {
        Table::new(store, "portals")
    }
}
