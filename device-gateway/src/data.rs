//! Everything that a gateway keeps on disk.

use std::path::Path;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stackchan_conversation::Snapshot;
use stackchan_link::Up;
use stackchan_protocol::{Charter, ConversationId};
use stackchan_store::{Batch, Outbox, Result, Store, Table};

use crate::{api::RobotSettings, pairing::Pairing};

/// Raise it, and migrate in [`Data::open`], when a change would be misread by an older version.
const FORMAT: u32 = 1;

pub(crate) struct Data {
    pub(crate) store: Store,
    /// By agent id, as are the robots.
    pub(crate) pairings: Table<Pairing>,
    pub(crate) robots: Table<RobotSettings>,
    /// By conversation id, as are the snapshots. An id stays taken for as long as its record is kept.
    pub(crate) conversations: Table<Origin>,
    pub(crate) snapshots: Table<Snapshot>,
    pub(crate) outbox: Outbox<Up>,
    /// By the hash of a token: the conversation and seat that it is good for.
    pub(crate) seat_tokens: Table<(ConversationId, String)>,
}

/// Where a conversation comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Origin {
    Hosted {
        charter: Box<Charter>,
    },
    /// `asked_as` is how the operator named the room, and `room` its id.
    Followed {
        asked_as: String,
        room: String,
    },
    /// A person has invited one of the venue's agents to `room`. It is open only to those who were invited.
    Invited {
        room: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StageSettings {
    pub(crate) key: String,
    pub(crate) pass: String,
    /// The operator's choice, if there has been one.
    pub(crate) conversation: Option<ConversationId>,
    pub(crate) admits_visitors: bool,
}

impl StageSettings {
    /// The pass is short, so that its QR code can be read from afar.
    pub(crate) fn new() -> Self {
        let (key, pass) = (hex::encode(rand::random::<[u8; 16]>()), hex::encode(rand::random::<[u8; 10]>()));
        Self { key, pass, conversation: None, admits_visitors: true }
    }

    pub(crate) fn open_pass(&self) -> Option<&str> {
        self.admits_visitors.then_some(&self.pass)
    }
}

impl Data {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path, FORMAT)?;
        Ok(Self {
            pairings: Table::new(&store, "pairings"),
            robots: Table::new(&store, "robots"),
            conversations: Table::new(&store, "conversations"),
            snapshots: Table::new(&store, "snapshots"),
            outbox: Outbox::open(&store, "outbox")?,
            seat_tokens: Table::new(&store, "seat-tokens"),
            store,
        })
    }

    pub(crate) fn host_mark(&self) -> Result<u32> {
        self.setting_or("hostMark", rand::random)
    }

    pub(crate) fn operator_token(&self) -> Result<String> {
        self.setting_or("operatorToken", || hex::encode(rand::random::<[u8; 32]>()))
    }

    /// Eight characters that are hard to misread.
    pub(crate) fn join_code(&self) -> Result<String> {
        let letter = |_| char::from(*b"abcdefghjkmnpqrstuvwxyz23456789".choose(&mut rand::rng()).unwrap_or(&b'x'));
        self.setting_or("joinCode", || (0..8).map(letter).collect())
    }

    /// The conversations of the last run, in order.
    pub(crate) fn running(&self) -> Result<Vec<ConversationId>> {
        self.setting_or("running", Vec::new)
    }

    pub(crate) fn set_running(&self, batch: &mut Batch, ids: Vec<ConversationId>) {
        self.settings().put(batch, "running", &ids);
    }

    /// Rooms that the operator has asked to follow while the gateway ran.
    pub(crate) fn added_rooms(&self) -> Result<Vec<String>> {
        self.setting_or("addedRooms", Vec::new)
    }

    pub(crate) fn set_added_rooms(&self, batch: &mut Batch, rooms: Vec<String>) {
        self.settings().put(batch, "addedRooms", &rooms);
    }

    /// The conversations that people's invitations have opened, and that the venue is still in.
    pub(crate) fn invited(&self) -> Result<Vec<ConversationId>> {
        self.setting_or("invited", Vec::new)
    }

    pub(crate) fn set_invited(&self, batch: &mut Batch, ids: Vec<ConversationId>) {
        self.settings().put(batch, "invited", &ids);
    }

    /// The conversations that the operator has created while the gateway ran.
    pub(crate) fn created(&self) -> Result<Vec<ConversationId>> {
        self.setting_or("created", Vec::new)
    }

    pub(crate) fn set_created(&self, batch: &mut Batch, ids: Vec<ConversationId>) {
        self.settings().put(batch, "created", &ids);
    }

    pub(crate) fn stage(&self) -> Result<StageSettings> {
        self.setting_or("stage", StageSettings::new)
    }

    pub(crate) fn set_stage(&self, batch: &mut Batch, stage: &StageSettings) {
        self.settings().put(batch, "stage", stage);
    }

    pub(crate) fn is_silenced(&self) -> Result<bool> {
        self.setting_or("silenced", || false)
    }

    pub(crate) fn set_silenced(&self, batch: &mut Batch, on: bool) {
        self.settings().put(batch, "silenced", &on);
    }

    fn setting_or<T: Serialize + DeserializeOwned>(&self, key: &str, make: impl FnOnce() -> T) -> Result<T> {
        if let Some(value) = self.settings().get(key)? {
            return Ok(value);
        }
        let (value, mut batch) = (make(), Batch::default());
        self.settings().put(&mut batch, key, &value);
        self.store.apply(batch).map(|()| value)
    }

    fn settings<T: Serialize + DeserializeOwned>(&self) -> Table<T> {
        Table::new(&self.store, "settings")
    }
}
