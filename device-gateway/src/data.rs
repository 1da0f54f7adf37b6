//! Everything that a gateway keeps on disk.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use stackchan_link::Up;
use stackchan_protocol::{Charter, ConversationId, StackChanAgentCard};
use stackchan_store::{Batch, Engine, Outbox, Result, Store, Table};

use crate::{
    api::{RobotSettings, Steered},
    denial::Denial,
    notes::Notes,
    pairing::Pairing,
    snapshots::Snapshots,
    transcript::Transcript,
};

/// Raise it, and migrate in [`Data::open`], when a change would be misread by an older version.
const FORMAT: u32 = 2;

pub(crate) struct Data {
    pub(crate) store: Store,
    /// By agent id, as are the robots and the revoked.
    pub(crate) pairings: Table<Pairing>,
    pub(crate) robots: Table<RobotSettings>,
    /// The join code no longer admits these.
    pub(crate) revoked: Table<()>,
    /// By conversation id, as are the snapshots. An id stays taken for as long as its record is kept.
    pub(crate) conversations: Table<Origin>,
    pub(crate) snapshots: Snapshots,
    pub(crate) notes: Notes,
    pub(crate) outbox: Outbox<Up>,
    /// By the hash of a token: the conversation and seat that it is good for.
    pub(crate) seat_tokens: Table<(ConversationId, String)>,
    /// By the room, as it is asked for: the secret of the link to it, until the venue is in.
    pub(crate) link_secrets: Table<String>,
    /// By agent id: the robots that their owner has published.
    pub(crate) directory: Table<Listing>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listing {
    /// Its public part.
    pub(crate) card: StackChanAgentCard,
    /// When it was first published.
    pub(crate) unix_ms: u64,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) widget: Option<Widget>,
}

/// The stage as it is shown in a room.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Widget {
    /// It lets its holder watch this conversation, and nothing else.
    pub(crate) key: String,
    pub(crate) conversation: ConversationId,
}

/// It stands for as long as the code that it has replaced is the configured one.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RenewedCode {
    pub(crate) code: String,
    pub(crate) hash_of_replaced: String,
}

/// The charters and rooms that the gateway was last started with.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Configured {
    pub(crate) bands: Vec<ConversationId>,
    pub(crate) rooms: Vec<String>,
}

impl Origin {
    pub(crate) fn charter(&self) -> Option<Charter> {
        if let Self::Hosted { charter } = self { Some((**charter).clone()) } else { None }
    }
}

impl StageSettings {
    /// The pass is short, so that its QR code can be read from afar.
    pub(crate) fn new() -> Self {
        let key = hex::encode(rand::random::<[u8; 16]>());
        let pass = hex::encode(rand::random::<[u8; 10]>());
        Self { key, pass, conversation: None, admits_visitors: true, widget: None }
    }

    pub(crate) fn open_pass(&self) -> Option<&str> {
        self.admits_visitors.then_some(&self.pass)
    }
}

impl Widget {
    pub(crate) fn of(conversation: ConversationId) -> Self {
        Self { key: hex::encode(rand::random::<[u8; 16]>()), conversation }
    }
}

impl Data {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::in_store(Store::open_with(path, FORMAT, Engine::Sqlite)?)
    }

    pub(crate) fn open_to_read(path: &Path) -> Result<Self> {
        let store = Store::open_to_read(path)?;
        store.check_format(FORMAT)?;
        Self::in_store(store)
    }

    fn in_store(store: Store) -> Result<Self> {
        Ok(Self {
            pairings: Table::new(&store, "pairings"),
            robots: Table::new(&store, "robots"),
            revoked: Table::new(&store, "revoked"),
            conversations: Table::new(&store, "conversations"),
            snapshots: Snapshots::new(&store),
            notes: Notes::new(&store),
            outbox: Outbox::open(&store, "outbox")?,
            seat_tokens: Table::new(&store, "seat-tokens"),
            link_secrets: Table::new(&store, "link-secrets"),
            directory: Table::new(&store, "directory"),
            store,
        })
    }

    /// Of any conversation that the store knows, or by default of the first that is running.
    pub(crate) fn transcript(&self, id: Option<&ConversationId>) -> std::result::Result<Transcript, Denial> {
        let id = match id {
            Some(id) => Some(id.clone()),
            None => self.running()?.into_iter().next(),
        };
        if let Some(id) = &id
            && self.conversations.contains(id.as_str())?
        {
            return Ok(Transcript::open(&self.store, id)?);
        }
        let known: Vec<ConversationId> =
            self.conversations.all()?.into_iter().filter_map(|(id, _)| id.parse().ok()).collect();
        match (&id, &known[..]) {
            (None, [only]) => Ok(Transcript::open(&self.store, only)?),
            _ => Err(Denial::no_conversation(id.as_ref(), &known)),
        }
    }

    pub(crate) fn host_mark(&self) -> Result<u32> {
        self.setting_or("hostMark", rand::random)
    }

    pub(crate) fn operator_token(&self) -> Result<String> {
        self.setting_or("operatorToken", || hex::encode(rand::random::<[u8; 32]>()))
    }

    pub(crate) fn key_pins(&self) -> Table<String> {
        Table::new(&self.store, "key-pins")
    }

    pub(crate) fn signing_key(&self) -> Result<String> {
        self.setting_or("signingKey", crate::signing::VenueKey::generate)
    }

    pub(crate) fn renew_host_mark(&self, batch: &mut Batch) {
        self.settings::<u32>().remove(batch, "hostMark");
    }

    /// The one that is made up where none is configured.
    pub(crate) fn join_code(&self) -> Result<String> {
        self.setting_or("joinCode", crate::pairing::new_join_code)
    }

    pub(crate) fn renewed_code(&self) -> Result<Option<RenewedCode>> {
        self.settings().get("renewedJoinCode")
    }

    pub(crate) fn set_renewed_code(&self, batch: &mut Batch, code: &RenewedCode) {
        self.settings().put(batch, "renewedJoinCode", code);
    }

    /// `None` in format 1.
    pub(crate) fn configured(&self) -> Result<Option<Configured>> {
        self.settings().get("configured")
    }

    pub(crate) fn set_configured(&self, batch: &mut Batch, configured: &Configured) {
        self.settings().put(batch, "configured", configured);
    }

    /// The conversations of the last run, in order.
    pub(crate) fn running(&self) -> Result<Vec<ConversationId>> {
        Ok(self.settings().get("running")?.unwrap_or_default())
    }

    pub(crate) fn set_running(&self, batch: &mut Batch, ids: Vec<ConversationId>) {
        self.settings().put(batch, "running", &ids);
    }

    /// Rooms that the operator has asked to follow while the gateway ran.
    pub(crate) fn added_rooms(&self) -> Result<Vec<String>> {
        Ok(self.settings().get("addedRooms")?.unwrap_or_default())
    }

    pub(crate) fn set_added_rooms(&self, batch: &mut Batch, rooms: Vec<String>) {
        self.settings().put(batch, "addedRooms", &rooms);
    }

    /// The conversation that a link has last led to. It is the venue's first.
    pub(crate) fn put_first(&self) -> Result<Option<ConversationId>> {
        self.settings().get("putFirst")
    }

    pub(crate) fn set_put_first(&self, batch: &mut Batch, id: &ConversationId) {
        self.settings().put(batch, "putFirst", id);
    }

    /// The conversations that people's invitations have opened, and that the venue is still in.
    pub(crate) fn invited(&self) -> Result<Vec<ConversationId>> {
        Ok(self.settings().get("invited")?.unwrap_or_default())
    }

    pub(crate) fn set_invited(&self, batch: &mut Batch, ids: Vec<ConversationId>) {
        self.settings().put(batch, "invited", &ids);
    }

    /// The conversations that the operator has created while the gateway ran.
    pub(crate) fn created(&self) -> Result<Vec<ConversationId>> {
        Ok(self.settings().get("created")?.unwrap_or_default())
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

    /// As it last said. One that has never been reached is taken to.
    pub(crate) fn appservice_deletes(&self) -> Result<bool> {
        Ok(self.settings().get("appserviceDeletes")?.unwrap_or(true))
    }

    pub(crate) fn set_appservice_deletes(&self, batch: &mut Batch, deletes: bool) {
        self.settings().put(batch, "appserviceDeletes", &deletes);
    }

    /// The last commands that came with an idempotency key, oldest first.
    pub(crate) fn last_steered(&self) -> Result<Vec<(String, Steered)>> {
        Ok(self.settings().get("lastSteered")?.unwrap_or_default())
    }

    pub(crate) fn set_last_steered(&self, batch: &mut Batch, last: Vec<(String, Steered)>) {
        self.settings().put(batch, "lastSteered", &last);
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
        let value = make();
        let mut batch = Batch::default();
        self.settings().put(&mut batch, key, &value);
        self.store.apply(batch).map(|()| value)
    }

    fn settings<T: Serialize + DeserializeOwned>(&self) -> Table<T> {
        Table::new(&self.store, "settings")
    }
}
