//! The room's events that have been taken in, so that none is passed on twice.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{EventId, EventKey, ParticipantRef, RequestId};
use stackchan_store::{Batch, Log, Result, Store, Table};

use crate::media::Media;

/// More than a catch-up can fetch.
const OTHERS_KEPT: u64 = 20_000;
/// A line can be redacted for as long as it is among these.
const LINES_KEPT: u64 = 200_000;
/// An entry of the index which says that lines from before the index are in it too.
const INDEX_IS_WHOLE: &str = "whole";
const PAGE: usize = 1000;
const MOST_COMPANIONS: usize = 64;

pub(in crate::portal) struct Seen {
    by_event: Table<Option<Said>>,
    /// The Matrix id of each line, for deleting it.
    by_line: Table<String>,
    /// Lines that were deleted before the room showed them.
    unwanted: Table<()>,
    others: Log<String>,
    lines: Log<String>,
}

/// What a later reply or redaction needs of an event. It holds none of its text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::portal) struct Said {
    /// In the room's terms.
    #[serde(flatten)]
    pub(in crate::portal) speaker: ParticipantRef,
    /// Its id in venues' records.
    #[serde(default)]
    pub(in crate::portal) event_id: Option<EventId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::portal) media: Option<String>,
    /// In a bundle, what came before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::portal) earlier: Vec<(ParticipantRef, EventId)>,
    /// People can read more than one line in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::portal) has_several_lines: bool,
    /// The Matrix id of the root of the thread that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::portal) thread: Option<String>,
    /// The request that a yes or a no to it is meant for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::portal) request: Option<RequestId>,
    /// For a request's card.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::portal) awaits_verdict: bool,
    /// The Matrix ids of its edits and its sound, which are deleted with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::portal) companions: Vec<String>,
}

impl Said {
    /// `None` if there are no `lines`.
    pub(in crate::portal) fn of(mut lines: Vec<(ParticipantRef, EventId)>) -> Option<Self> {
        let (speaker, event_id) = lines.pop()?;
        Some(Self {
            speaker,
            event_id: Some(event_id),
            media: None,
            earlier: lines,
            has_several_lines: false,
            thread: None,
            request: None,
            awaits_verdict: false,
            companions: Vec::new(),
        })
    }

    /// Oldest first.
    pub(in crate::portal) fn lines(&self) -> Vec<(ParticipantRef, EventId)> {
        let last = self.event_id.clone().map(|id| (self.speaker.clone(), id));
        self.earlier.iter().cloned().chain(last).collect()
    }

    fn keys(&self) -> Vec<EventKey> {
        self.lines().into_iter().map(|(speaker, event_id)| EventKey { sender: speaker.id, event_id }).collect()
    }
}

impl Seen {
    pub(in crate::portal) fn open(store: &Store, key: &str) -> Result<Self> {
        Ok(Self {
            by_event: Table::new(store, &format!("seen {key}")),
            by_line: Table::new(store, &format!("seen-by-line {key}")),
            unwanted: Table::new(store, &format!("unwanted {key}")),
            others: Log::open(store, &format!("seen {key}"))?,
            lines: Log::open(store, &format!("seen-lines {key}"))?,
        })
    }

    pub(in crate::portal) fn has(&self, event: &str) -> Result<bool> {
        self.by_event.contains(event)
    }

    pub(in crate::portal) fn said(&self, event: &str) -> Result<Option<Said>> {
        Ok(self.by_event.get(event)?.flatten())
    }

    /// Does nothing to an event that has said nothing, or has been forgotten.
    pub(in crate::portal) fn amend(
        &self,
        batch: &mut Batch,
        event: &str,
        change: impl FnOnce(&mut Said),
    ) -> Result<()> {
        if let Some(mut said) = self.said(event)? {
            change(&mut said);
            said.companions.drain(..said.companions.len().saturating_sub(MOST_COMPANIONS));
            self.by_event.put(batch, event, &Some(said));
        }
        Ok(())
    }

    /// The first event with a line's id counts, as it does in the record. Of a request's cards, the last does.
    pub(in crate::portal) fn note_place(&self, batch: &mut Batch, line: &EventKey, event: &str) -> Result<()> {
        if line.event_id.request().is_some() || !self.by_line.contains(&name_of(line))? {
            self.by_line.put(batch, &name_of(line), &event.to_owned());
        }
        Ok(())
    }

    /// The Matrix id of a line.
    pub(in crate::portal) fn place_of(&self, store: &Store, line: &EventKey) -> Result<Option<String>> {
        if !self.by_line.contains(&name_of(line))? && !self.by_line.contains(INDEX_IS_WHOLE)? {
            self.index_older_lines(store)?;
        }
        self.by_line.get(&name_of(line))
    }

    pub(in crate::portal) fn has_forgotten_lines(&self) -> bool {
        self.lines.last() > self.lines.count()
    }

    pub(in crate::portal) fn note_unwanted(&self, batch: &mut Batch, line: &EventKey) {
        self.unwanted.put(batch, &name_of(line), &());
    }

    /// Whether the line was to be deleted once it showed. That is forgotten.
    pub(in crate::portal) fn take_unwanted(&self, batch: &mut Batch, line: &EventKey) -> Result<bool> {
        let is_unwanted = self.unwanted.contains(&name_of(line))?;
        if is_unwanted {
            self.unwanted.remove(batch, &name_of(line));
        }
        Ok(is_unwanted)
    }

    pub(in crate::portal) fn mark(
        &self,
        batch: &mut Batch,
        media: &Media,
        event: &str,
        said: Option<Said>,
    ) -> Result<()> {
        let is_line = said.is_some();
        let (order, most) = if is_line { (&self.lines, LINES_KEPT) } else { (&self.others, OTHERS_KEPT) };
        self.by_event.put(batch, event, &said);
        for line in said.iter().flat_map(Said::keys) {
            self.note_place(batch, &line, event)?;
        }
        order.append(batch, &event.to_owned());
        if order.count() < most {
            return Ok(());
        }
        for (number, oldest) in order.read(0, 1)? {
            order.trim(batch, number);
            // One that waited for its key is in both orders.
            let said = self.said(&oldest)?;
            if is_line || said.as_ref().is_none_or(|said| said.event_id.is_none()) {
                for line in said.iter().flat_map(Said::keys) {
                    self.by_line.remove(batch, &name_of(&line));
                }
                if let Some(id) = said.and_then(|said| said.media) {
                    media.by_id.remove(batch, &id);
                }
                self.by_event.remove(batch, &oldest);
            }
        }
        Ok(())
    }

    fn index_older_lines(&self, store: &Store) -> Result<()> {
        let mut after = None;
        loop {
            let page = self.by_event.page(after.as_deref(), PAGE)?;
            let mut batch = Batch::default();
            let Some((last, _)) = page.last() else {
                self.by_line.put(&mut batch, INDEX_IS_WHOLE, &String::new());
                return store.apply(batch);
            };
            after = Some(last.clone());
            for (event, said) in &page {
                for line in said.iter().flat_map(Said::keys) {
                    self.note_place(&mut batch, &line, event)?;
                }
            }
            store.apply(batch)?;
        }
    }
}

fn name_of(line: &EventKey) -> String {
    format!("{} {}", line.sender, line.event_id)
}
