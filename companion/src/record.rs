//! What the core remembers of the record, which the page stores.

use std::collections::BTreeMap;

use stackchan_conversation::Entry;
use stackchan_protocol::{ConversationEvent, EventKey};

use crate::calls::Record;

#[derive(Default)]
pub(crate) struct Recorded {
    count: u64,
    /// So that an event which comes again is not doubled.
    events: BTreeMap<EventKey, ConversationEvent>,
}

impl Recorded {
    pub(crate) fn of(records: &[Record]) -> Self {
        let mut recorded = Self::default();
        records.iter().for_each(|record| recorded.note(&record.entry));
        recorded
    }

    pub(crate) fn append(&mut self, unix_ms: u64, entry: Entry) -> Record {
        self.note(&entry);
        Record { number: self.count, unix_ms, entry }
    }

    pub(crate) fn event(&self, key: &EventKey) -> Option<&ConversationEvent> {
        self.events.get(key)
    }

    fn note(&mut self, entry: &Entry) {
        self.count += 1;
        if let Some(event) = event_in(entry) {
            self.events.insert(event.key(), event.clone());
        }
    }
}

pub(crate) fn event_in(entry: &Entry) -> Option<&ConversationEvent> {
    if let Entry::Event { event, .. } = entry { Some(event) } else { None }
}
