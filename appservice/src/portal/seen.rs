//! The room's events that have been taken in, so that none is passed on twice.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{EventId, ParticipantRef};
use stackchan_store::{Batch, Log, Result, Store, Table};

use crate::media::Media;

/// More than a catch-up can fetch.
const OTHERS_KEPT: u64 = 20_000;
/// A line can be redacted for as long as it is among these.
const LINES_KEPT: u64 = 200_000;

pub(super) struct Seen {
    by_event: Table<Option<Said>>,
    others: Log<String>,
    lines: Log<String>,
}

/// What a later reply or redaction needs of an event. It holds none of its text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Said {
    /// In the room's terms.
    #[serde(flatten)]
    pub(super) speaker: ParticipantRef,
    /// Its id in venues' records.
    #[serde(default)]
    pub(super) event_id: Option<EventId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) media: Option<String>,
}

impl Seen {
    pub(super) fn open(store: &Store, key: &str) -> Result<Self> {
        Ok(Self {
            by_event: Table::new(store, &format!("seen {key}")),
            others: Log::open(store, &format!("seen {key}"))?,
            lines: Log::open(store, &format!("seen-lines {key}"))?,
        })
    }

    pub(super) fn has(&self, event: &str) -> Result<bool> {
        self.by_event.contains(event)
    }

    pub(super) fn said(&self, event: &str) -> Result<Option<Said>> {
        Ok(self.by_event.get(event)?.flatten())
    }

    pub(super) fn mark(&self, batch: &mut Batch, media: &Media, event: &str, said: Option<Said>) -> Result<()> {
        let is_line = said.is_some();
        let (order, most) = if is_line { (&self.lines, LINES_KEPT) } else { (&self.others, OTHERS_KEPT) };
        self.by_event.put(batch, event, &said);
        order.append(batch, &event.to_owned());
        if order.count() < most {
            return Ok(());
        }
        for (number, oldest) in order.read(0, 1)? {
            order.trim(batch, number);
            // One that waited for its key is in both orders.
            let said = self.said(&oldest)?;
            if is_line || said.as_ref().is_none_or(|said| said.event_id.is_none()) {
                said.and_then(|said| said.media).into_iter().for_each(|id| media.by_id.remove(batch, &id));
                self.by_event.remove(batch, &oldest);
            }
        }
        Ok(())
    }
}
