//! What each conversation keeps across a restart, in parts, so that a turn writes only what it has changed.

use stackchan_conversation::{Conversation, Effect, Entry, Millis, Setup, Snapshot};
use stackchan_protocol::{ConversationEvent, ConversationId};
use stackchan_store::{Batch, Error, Result, Store, Table};

use crate::{api::Record, transcript::Transcript};

pub(crate) struct Snapshots {
    store: Store,
    /// As format 1 kept them, by conversation id, until each is next written.
    whole: Table<Snapshot>,
}

impl Snapshots {
    pub(crate) fn new(store: &Store) -> Self {
        Self { store: store.clone(), whole: Table::new(store, "snapshots") }
    }

    pub(crate) fn get(&self, id: &ConversationId) -> Result<Option<Snapshot>> {
        let parts = self.parts(id).all()?;
        if parts.is_empty() {
            return self.whole.get(id.as_str());
        }
        Snapshot::from_parts(parts.into_iter().collect()).map(Some).map_err(|why| Error::Damaged(why.to_string()))
    }

    /// The conversation as it was stored, or a new one.
    pub(crate) fn restore(
        &self,
        setup: Setup,
        now: Millis,
        transcript: &Transcript,
    ) -> Result<(Conversation, Vec<Effect>)> {
        let Some(snapshot) = self.get(&setup.id)? else { return Ok((Conversation::new(setup, now), Vec::new())) };
        let requests = transcript.requests.all()?.into_iter().map(|(_, request)| request).collect();
        Ok(Conversation::restore(setup, now, snapshot, &transcript.last_events()?, requests))
    }

    /// The lines of people who were still waiting for an answer, each with its age. Across a restart only the wall
    /// clock can tell that, so one that has gone back counts as telling nothing.
    pub(crate) fn unanswered(&self, transcript: &Transcript, unix_ms: u64) -> Result<Vec<(ConversationEvent, u64)>> {
        let keys = self.get(transcript.id())?.map(|snapshot| snapshot.unanswered()).unwrap_or_default();
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let with_age = |record: Record| match record.entry {
            Entry::Event { event, .. } if keys.contains(&event.key()) => {
                let age = unix_ms.checked_sub(record.unix_ms)?.saturating_add(event.age_ms.unwrap_or(0));
                Some((*event, age))
            }
            _ => None,
        };
        Ok(transcript.last_records()?.into_iter().filter_map(with_age).collect())
    }

    /// Takes away what is stored, ahead of a [`Snapshots::put`] that has nothing to compare with.
    pub(crate) fn clear(&self, batch: &mut Batch, id: &ConversationId) -> Result<()> {
        let parts = self.parts(id);
        parts.all()?.iter().for_each(|(name, _)| parts.remove(batch, name));
        self.whole.remove(batch, id.as_str());
        Ok(())
    }

    pub(crate) fn put(&self, batch: &mut Batch, id: &ConversationId, snapshot: &Snapshot, stored: Option<&Snapshot>) {
        let parts = self.parts(id);
        for (name, part) in snapshot.changes_since(stored) {
            match part {
                Some(part) => parts.put(batch, &name, &part),
                None => parts.remove(batch, &name),
            }
        }
    }

    pub(crate) fn forget_topic(&self, batch: &mut Batch, id: &ConversationId, topic: &str) -> Result<()> {
        let Some(mut snapshot) = self.get(id)? else { return Ok(()) };
        snapshot.forget_topic(topic);
        self.whole.remove(batch, id.as_str());
        self.put(batch, id, &snapshot, None);
        Ok(())
    }

    fn parts(&self, id: &ConversationId) -> Table<serde_json::Value> {
        Table::new(&self.store, &format!("snapshot {id}"))
    }
}
