//! What a ghost keeps of a conversation beside the record: a summary, and whom it has met. Both are made from the
//! record, and go when what they were made from does.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{ConversationEvent, ConversationId, ParticipantKind, ParticipantRef, TranscriptVisibility};
use stackchan_store::{Batch, Result, Store, Table};

const MOST_MET: usize = 200;
/// Someone who is heard again after so long has come back.
const AWAY_MS: u64 = 10 * 60 * 1000;
/// So that not every line is a write.
const NOTED_EVERY_MS: u64 = 60 * 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Memory {
    summary: Option<Summary>,
    /// The one heard longest ago comes first.
    met: Vec<Met>,
    /// The owner has erased what it knew of the entries up to this number.
    erased_through: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    pub(crate) text: String,
    /// The number of the last entry that it covers.
    pub(crate) through: u64,
    /// When the first was recorded.
    pub(crate) since_unix_ms: u64,
    /// What the ghost was allowed to see.
    pub(crate) visibility: TranscriptVisibility,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Met {
    who: ParticipantRef,
    visitor: Option<String>,
    last_unix_ms: u64,
    has_come_back: bool,
}

impl Memory {
    pub(crate) fn erased_through(number: u64) -> Self {
        Self { erased_through: number, ..Self::default() }
    }

    pub(crate) fn summary(&self) -> Option<&Summary> {
        self.summary.as_ref()
    }

    pub(crate) fn set_summary(&mut self, summary: Summary) {
        self.summary = Some(summary);
    }

    /// The number of the last entry that need not, or must not, be read.
    pub(crate) fn read_through(&self) -> u64 {
        self.erased_through.max(self.summary.as_ref().map_or(0, |summary| summary.through))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.met.iter().map(|met| met.who.name.clone()).collect()
    }

    /// Drops what it may no longer know.
    pub(crate) fn narrow_to(&mut self, visibility: TranscriptVisibility) {
        self.summary.take_if(|summary| summary.visibility > visibility);
    }

    /// Returns whether the line's speaker has been here before.
    pub(crate) fn meet(&mut self, line: &ConversationEvent, unix_ms: u64) -> bool {
        // Of those with no account and no key, nobody can say who is who.
        if line.sender.kind == ParticipantKind::Host || (line.sender.id.is_local_person() && line.visitor.is_none()) {
            return false;
        }
        let known = self.met.iter().position(|met| met.is_sender_of(line));
        if let Some(met) = known.map(|place| &self.met[place]).filter(|met| unix_ms < met.last_unix_ms + NOTED_EVERY_MS)
        {
            return met.has_come_back;
        }
        let before = known.map(|place| self.met.remove(place));
        let has_come_back = before.is_some_and(|met| met.has_come_back || unix_ms >= met.last_unix_ms + AWAY_MS);
        self.met.push(Met {
            who: line.sender.clone(),
            visitor: line.visitor.clone(),
            last_unix_ms: unix_ms,
            has_come_back,
        });
        self.met.drain(..self.met.len().saturating_sub(MOST_MET));
        has_come_back
    }

    /// Nobody can tell which words of a summary came from which line, so all of it goes.
    pub(crate) fn forget_lines(&mut self, deleted: &[ConversationEvent]) {
        self.summary = None;
        self.met.retain(|met| !deleted.iter().any(|line| met.is_sender_of(line)));
    }

    pub(crate) fn forget_before(&mut self, unix_ms: u64) {
        self.summary.take_if(|summary| summary.since_unix_ms < unix_ms);
        self.met.retain(|met| met.last_unix_ms >= unix_ms);
    }
}

impl Met {
    fn is_sender_of(&self, line: &ConversationEvent) -> bool {
        self.who.id == line.sender.id && self.visitor == line.visitor
    }
}

/// By the agent's id.
pub(crate) fn table(store: &Store, id: &ConversationId) -> Table<Memory> {
    Table::new(store, &format!("memories {id}"))
}

/// Has every ghost of the conversation forget something, in the store's files too.
pub(crate) fn forget(
    store: &Store,
    batch: &mut Batch,
    id: &ConversationId,
    forget: impl Fn(&mut Memory),
) -> Result<()> {
    let memories = table(store, id);
    for (agent, before) in memories.all()? {
        let mut memory = before.clone();
        forget(&mut memory);
        if memory != before {
            memories.put(batch, &agent, &memory);
            batch.erase_what_goes();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use stackchan_protocol::{Act, ParticipantId};

    use super::*;

    fn line_of(visitor: Option<&str>) -> ConversationEvent {
        let sender = ParticipantRef {
            id: ParticipantId::visitor(),
            name: visitor.unwrap_or("?").into(),
            kind: ParticipantKind::Person,
        };
        let mut line =
            ConversationEvent::new("lobby".parse().unwrap(), "1".parse().unwrap(), sender, Act::Inform, "hi".into());
        line.visitor = visitor.map(str::to_owned);
        line
    }

    fn memory() -> Memory {
        let mut memory = Memory::default();
        memory.meet(&line_of(Some("a")), 100);
        memory.meet(&line_of(Some("b")), 300);
        memory.set_summary(Summary {
            text: "s".into(),
            through: 9,
            since_unix_ms: 100,
            visibility: TranscriptVisibility::Full,
        });
        memory
    }

    #[test]
    fn only_a_visitor_who_can_be_told_apart_and_has_been_away_is_known_again() {
        let mut memory = memory();
        let lines =
            [(Some("a"), 200), (Some("a"), 2 * AWAY_MS), (Some("c"), 2 * AWAY_MS), (None, 0), (None, 2 * AWAY_MS)];
        assert_eq!(lines.map(|(visitor, at)| memory.meet(&line_of(visitor), at)), [false, true, false, false, false]);
    }

    #[test]
    fn a_deletion_retention_and_a_narrower_grant_each_take_the_summary() {
        let after = |change: &dyn Fn(&mut Memory)| {
            let mut memory = memory();
            change(&mut memory);
            (memory.summary().is_some(), memory.names().concat())
        };
        assert_eq!(after(&|memory| memory.forget_before(100)), (true, "ab".into()));
        assert_eq!(after(&|memory| memory.forget_before(200)), (false, "b".into()));
        assert_eq!(after(&|memory| memory.forget_lines(&[line_of(Some("b"))])), (false, "a".into()));
        assert_eq!(after(&|memory| memory.narrow_to(TranscriptVisibility::SinceJoin)), (false, "ab".into()));
    }
}
