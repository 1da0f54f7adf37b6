//! The notes that the operator has typed in.

use stackchan_protocol::text;
use stackchan_store::{Batch, Result, Store, Table};

use crate::{api::NotesOwner, denial::Denial};

const MOST_BYTES: usize = 1024 * 1024;

pub(crate) struct Notes {
    texts: Table<String>,
    /// Each changes with its text, so that a reader need not fetch that to know.
    marks: Table<u64>,
}

impl Notes {
    pub(crate) fn new(store: &Store) -> Self {
        Self { texts: Table::new(store, "notes"), marks: Table::new(store, "note-marks") }
    }

    pub(crate) fn text(&self, owner: &NotesOwner) -> Result<String> {
        Ok(self.texts.get(&key_of(owner))?.unwrap_or_default())
    }

    pub(crate) fn mark(&self, owner: &NotesOwner) -> Result<Option<u64>> {
        self.marks.get(&key_of(owner))
    }

    pub(crate) fn set(&self, batch: &mut Batch, owner: &NotesOwner, text: String) -> std::result::Result<(), Denial> {
        if text.len() > MOST_BYTES {
            return Err(Denial::bad_request(text!("refusal-long-notes", bytes = text.len(), most = MOST_BYTES)));
        }
        if text.trim().is_empty() {
            self.remove(batch, owner)?;
        } else {
            self.texts.put(batch, &key_of(owner), &text);
            self.marks.put(batch, &key_of(owner), &rand::random());
        }
        Ok(())
    }

    pub(crate) fn remove(&self, batch: &mut Batch, owner: &NotesOwner) -> Result<()> {
        if self.mark(owner)?.is_some() {
            self.texts.remove(batch, &key_of(owner));
            self.marks.remove(batch, &key_of(owner));
            batch.erase_what_goes();
        }
        Ok(())
    }
}

fn key_of(owner: &NotesOwner) -> String {
    match owner {
        NotesOwner::Robot(agent) => format!("robot {agent}"),
        NotesOwner::Conversation(id) => format!("conversation {id}"),
    }
}
