//! The record of a conversation.

use std::{path::Path, time::SystemTime};

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Entry, Request};
use stackchan_protocol::{ConversationEvent, ConversationId, DecisionId, EventId, EventKey, ParticipantId};
use stackchan_store::{Batch, Log, Result, Store, Table};

use crate::{
    api::{ApiError, Page, Record},
    data::Data,
};

/// The start of 2020.
const EARLIEST_SANE_UNIX_MS: u64 = 1_577_836_800_000;

/// The log holds the order. Events are kept apart from it, by key, so that one can be found, or lose its text, alone.
pub(crate) struct Transcript {
    id: ConversationId,
    log: Log<Stored>,
    events: Table<ConversationEvent>,
    decisions: Table<()>,
    /// By number.
    pub(crate) requests: Table<Request>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    /// By the wall clock, for people to read. Nothing is decided by it.
    unix_ms: u64,
    item: Item,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Item {
    Event { key: String, venue: Option<String> },
    Other(Entry),
}

/// Reads the whole record from the store of a gateway that is not running, a page at a time.
pub fn read_record(
    store: &Path,
    conversation: Option<&ConversationId>,
) -> std::result::Result<impl Iterator<Item = std::result::Result<Page, ApiError>> + use<>, ApiError> {
    let transcript = Transcript::find(&Data::open(store)?, conversation)?;
    let mut after = Some(0);
    Ok(std::iter::from_fn(move || {
        let page = transcript.page(after?);
        after = page.as_ref().ok().and_then(|page| page.records.last()).map(|last| last.number);
        Some(page.map_err(ApiError::from))
    }))
}

impl Transcript {
    const PAGE: usize = 200;

    pub(crate) fn open(store: &Store, id: &ConversationId) -> Result<Self> {
        Ok(Self {
            id: id.clone(),
            log: Log::open(store, &format!("record {id}"))?,
            events: Table::new(store, &format!("events {id}")),
            decisions: Table::new(store, &format!("decisions {id}")),
            requests: Table::new(store, &format!("requests {id}")),
        })
    }

    /// Any conversation that the store knows, or by default the first that is running.
    pub(crate) fn find(data: &Data, id: Option<&ConversationId>) -> std::result::Result<Self, ApiError> {
        let id = id.cloned().or(data.running()?.into_iter().next());
        let known: Vec<_> = data.conversations.all()?.into_iter().map(|(id, _)| id).collect();
        match id {
            Some(id) if known.iter().any(|known| known == id.as_str()) => Ok(Self::open(&data.store, &id)?),
            id => Err(ApiError::no_conversation(id.as_ref(), &known)),
        }
    }

    pub(crate) fn append(&self, batch: &mut Batch, entry: Entry) {
        let item = match entry {
            Entry::Event { event, venue } => {
                let key = event_key(&event.sender.id, &event.event_id);
                self.events.put(batch, &key, &event);
                Item::Event { key, venue }
            }
            Entry::Decision { ref decision } => {
                self.decisions.put(batch, decision.decision_id.as_str(), &());
                Item::Other(entry)
            }
            other => Item::Other(other),
        };
        self.log.append(batch, &Stored { unix_ms: unix_ms(), item });
    }

    pub(crate) fn event(&self, sender: &ParticipantId, id: &EventId) -> Result<Option<ConversationEvent>> {
        self.events.get(&event_key(sender, id))
    }

    pub(crate) fn redact(&self, batch: &mut Batch, key: &EventKey) -> Result<()> {
        if let Some(mut event) = self.event(&key.sender, &key.event_id)? {
            event.redact();
            self.events.put(batch, &event_key(&key.sender, &key.event_id), &event);
        }
        Ok(())
    }

    /// Removes the oldest stretch of entries from before `unix_ms`. Returns whether there was one.
    pub(crate) fn prune(&self, batch: &mut Batch, unix_ms: u64) -> Result<bool> {
        let mut due = Vec::new();
        // A machine with no clock of its own starts in 1970. What it records then is as old as what follows.
        let is_dated = |(_, stored): &(u64, Stored)| stored.unix_ms >= EARLIEST_SANE_UNIX_MS;
        while !due.iter().any(is_dated) {
            let page = self.log.read(due.last().map_or(0, |(number, _)| *number), Self::PAGE)?;
            let count = due.len();
            due.extend(page.into_iter().take_while(|(_, stored)| stored.unix_ms < unix_ms));
            if due.len() < count + Self::PAGE {
                break;
            }
        }
        due.truncate(due.iter().rposition(is_dated).map_or(0, |last| last + 1));
        for (_, stored) in &due {
            match &stored.item {
                Item::Event { key, .. } => self.events.remove(batch, key),
                Item::Other(Entry::Decision { decision }) => {
                    self.decisions.remove(batch, decision.decision_id.as_str())
                }
                Item::Other(_) => {}
            }
        }
        due.last().into_iter().for_each(|(number, _)| self.log.trim(batch, *number));
        Ok(!due.is_empty())
    }

    pub(crate) fn has_decision(&self, id: &DecisionId) -> Result<bool> {
        self.decisions.contains(id.as_str())
    }

    pub(crate) fn page(&self, after: u64) -> Result<Page> {
        let mut records = Vec::new();
        for (number, stored) in self.log.read(after, Self::PAGE)? {
            let entry = match stored.item {
                Item::Event { key, venue } => {
                    self.events.get(&key)?.map(|event| Entry::Event { event: Box::new(event), venue })
                }
                Item::Other(entry) => Some(entry),
            };
            records.extend(entry.map(|entry| Record { number, unix_ms: stored.unix_ms, entry }));
        }
        Ok(Page { conversation: self.id.clone(), records })
    }

    /// The events among the last page of entries, oldest first.
    pub(crate) fn last_events(&self) -> Result<Vec<ConversationEvent>> {
        let records = self.page(self.log.last().saturating_sub(Self::PAGE as u64))?.records.into_iter();
        let event = |record: Record| if let Entry::Event { event, .. } = record.entry { Some(*event) } else { None };
        Ok(records.filter_map(event).collect())
    }

    pub(crate) fn last(&self) -> u64 {
        self.log.last()
    }

    pub(crate) async fn wait_past(&self, after: u64) {
        self.log.wait_past(after).await;
    }
}

pub(crate) fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

fn event_key(sender: &ParticipantId, id: &EventId) -> String {
    format!("{sender} {id}")
}
