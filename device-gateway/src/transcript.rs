//! The record of a conversation.

use std::{collections::HashSet, ops::ControlFlow, time::SystemTime};

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Entry, Request};
use stackchan_protocol::{
    ConversationEvent, ConversationId, DecisionId, EventId, EventKey, ParticipantId, ParticipantKind,
};
use stackchan_store::{Batch, Log, Result, Store, Table};

use crate::api::{Page, Record};

/// The start of 2020.
const EARLIEST_SANE_UNIX_MS: u64 = 1_577_836_800_000;
const EVENTS: &str = "events ";
/// The dictionary with which the log is compressed. Stored data depends on every byte of it.
const TYPICAL_ENTRIES: &[u8] = concat!(
    r#"{"kind":"presence","participant":"movement":"joined"}}}"droppedOut""resumed""left""person""explicitAddress""#,
    r#""openQuestion""resting""waiting","visibleUtterance":"","topic":"{"unixMs":17,"item":{"event":{"key":"","venue":null}}}"#,
    r#"{"unixMs":18,"item":{"other":{"kind":"decision","decision":{"decisionId":"d0000000000-","conversationId":"lobby","#,
    r#""hostType":"policy","hostRuntime":"edge","selectedSpeaker":{"id":"","name":"","kind":"agent"},"#,
    r#""targetParticipants":[{"id":"","name":"","kind":"agent"}],"reasonCode":"longestSilent","#,
    r#""nonSpeakingReactions":[{"participant":{"id":"","name":"","kind":"agent"},"reaction":"nod"},"#,
    r#"{"participant":{"id":"","name":"","kind":"agent"},"reaction":"look"}],"after":"","afterSender":"","#,
    r#""answers":[],"phase":"talking"}}}}"#,
)
.as_bytes();

/// The log holds the order. Events are kept apart from it, by key, so that one can be found, or lose its text, alone.
pub(crate) struct Transcript {
    id: ConversationId,
    log: Log<Stored>,
    events: Table<ConversationEvent>,
    decisions: Table<()>,
    /// They quote other lines, and so must go when one of those does.
    summaries: Table<(ParticipantId, EventId)>,
    /// The first answer to each question that a visitor can find again, by the key of that question.
    answers: Table<(ParticipantId, EventId)>,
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

impl Transcript {
    const PAGE: usize = 200;

    pub(crate) fn open(store: &Store, id: &ConversationId) -> Result<Self> {
        Ok(Self {
            id: id.clone(),
            log: Log::open(store, &format!("record {id}"))?.packed_with(TYPICAL_ENTRIES),
            events: Table::new(store, &format!("{EVENTS}{id}")),
            decisions: Table::new(store, &format!("decisions {id}")),
            summaries: Table::new(store, &format!("summaries {id}")),
            answers: Table::new(store, &format!("answers {id}")),
            requests: Table::new(store, &format!("requests {id}")),
        })
    }

    pub(crate) fn append(&self, batch: &mut Batch, entry: Entry) {
        self.append_at(batch, unix_ms(), entry);
    }

    pub(crate) fn append_at(&self, batch: &mut Batch, unix_ms: u64, entry: Entry) {
        let item = match entry {
            Entry::Event { event, venue } => {
                let key = event_key(&event.sender.id, &event.event_id);
                self.events.put(batch, &key, &event);
                if event.event_id.is_of_a_summary() {
                    self.summaries.put(batch, &key, &(event.sender.id.clone(), event.event_id.clone()));
                }
                self.note_if_an_answer(batch, &event);
                Item::Event { key, venue }
            }
            Entry::Decision { ref decision } => {
                self.decisions.put(batch, decision.decision_id.as_str(), &());
                Item::Other(entry)
            }
            other => Item::Other(other),
        };
        self.log.append(batch, &Stored { unix_ms, item });
    }

    fn note_if_an_answer(&self, batch: &mut Batch, event: &ConversationEvent) {
        for question in event.answers.iter().filter(|id| id.is_of_a_question() && event.is_line()) {
            let key = event_key(&ParticipantId::visitor(), question);
            // A store that cannot be read fails the commit too.
            if matches!((self.events.contains(&key), self.answers.contains(&key)), (Ok(true), Ok(false))) {
                self.answers.put(batch, &key, &(event.sender.id.clone(), event.event_id.clone()));
            }
        }
    }

    pub(crate) fn answer_to(&self, question: &ConversationEvent) -> Result<Option<ConversationEvent>> {
        let Some((sender, id)) = self.answers.get(&event_key(&question.sender.id, &question.event_id))? else {
            return Ok(None);
        };
        self.event(&sender, &id)
    }

    pub(crate) fn event(&self, sender: &ParticipantId, id: &EventId) -> Result<Option<ConversationEvent>> {
        self.events.get(&event_key(sender, id))
    }

    /// Replaces a recorded event. Its place stays, and its old words leave the disk.
    pub(crate) fn correct(&self, batch: &mut Batch, event: &ConversationEvent) {
        self.events.put(batch, &event_key(&event.sender.id, &event.event_id), event);
        batch.erase_what_goes();
    }

    /// Those that have not been taken before.
    pub(crate) fn take_summaries(&self, batch: &mut Batch) -> Result<Vec<EventKey>> {
        let all = self.summaries.all()?;
        all.iter().for_each(|(key, _)| self.summaries.remove(batch, key));
        Ok(all.into_iter().map(|(_, (sender, event_id))| EventKey { sender, event_id }).collect())
    }

    /// Returns the event as it was, unless there is none or it had been deleted before.
    pub(crate) fn redact(&self, batch: &mut Batch, key: &EventKey) -> Result<Option<ConversationEvent>> {
        let Some(event) = self.event(&key.sender, &key.event_id)?.filter(|event| !event.redacted) else {
            return Ok(None);
        };
        let mut blank = event.clone();
        blank.redact();
        self.events.put(batch, &event_key(&key.sender, &key.event_id), &blank);
        batch.erase_what_goes();
        Ok(Some(event))
    }

    /// Takes a topic out of every decision. Returns the host's lines that announced it.
    pub(crate) fn forget_topic(&self, batch: &mut Batch, topic: &str) -> Result<Vec<EventKey>> {
        let mut announcements = Vec::new();
        self.walk(0, |mut record| {
            match &mut record.entry {
                Entry::Event { event, .. } => {
                    let is_the_host_s = event.sender.kind == ParticipantKind::Host
                        && (event.is_line() || event.deed.as_deref() == Some("topic"));
                    if is_the_host_s && event.text().is_some_and(|text| text.contains(topic)) {
                        announcements.push(event.key());
                    }
                }
                Entry::Decision { decision } => {
                    if decision.forget_topic(topic) {
                        let stored = Stored { unix_ms: record.unix_ms, item: Item::Other(record.entry) };
                        self.log.replace(batch, record.number, &stored);
                    }
                }
                Entry::Presence { .. } => {}
            }
            ControlFlow::Continue(())
        })?;
        Ok(announcements)
    }

    /// The conversations that have events, whether or not anything else of them is known.
    pub(crate) fn ids_in(store: &Store) -> Result<Vec<ConversationId>> {
        Ok(store.table_names()?.iter().filter_map(|name| name.strip_prefix(EVENTS)?.parse().ok()).collect())
    }

    /// After a salvage: puts events whose place in the order is lost at the end, where they can be read and deleted.
    pub(crate) fn take_in_strays(&self, store: &Store) -> Result<usize> {
        let mut placed = HashSet::new();
        let mut after = 0;
        while let page @ [.., (last, _)] = &self.log.read(after, Self::PAGE)?[..] {
            after = *last;
            for (_, stored) in page {
                if let Item::Event { key, .. } = &stored.item {
                    placed.insert(key.clone());
                }
            }
        }
        let mut strays = 0;
        let mut after = None;
        while let page @ [.., (last, _)] = &self.events.page(after.as_deref(), Self::PAGE)?[..] {
            after = Some(last.clone());
            let mut batch = Batch::default();
            for (key, _) in page.iter().filter(|(key, _)| !placed.contains(key)) {
                let item = Item::Event { key: key.clone(), venue: None };
                self.log.append(&mut batch, &Stored { unix_ms: unix_ms(), item });
                strays += 1;
            }
            store.apply(batch)?;
        }
        Ok(strays)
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
                Item::Event { key, .. } => {
                    self.events.remove(batch, key);
                    self.answers.remove(batch, key);
                    self.summaries.remove(batch, key);
                }
                Item::Other(Entry::Decision { decision }) => {
                    self.decisions.remove(batch, decision.decision_id.as_str())
                }
                Item::Other(_) => {}
            }
        }
        if let Some((number, _)) = due.last() {
            self.log.trim(batch, *number);
            batch.erase_what_goes();
        }
        Ok(!due.is_empty())
    }

    pub(crate) fn has_decision(&self, id: &DecisionId) -> Result<bool> {
        self.decisions.contains(id.as_str())
    }

    /// It is empty only at the end.
    pub(crate) fn page(&self, mut after: u64) -> Result<Page> {
        let mut records = Vec::new();
        while records.is_empty() {
            let stored = self.log.read(after, Self::PAGE)?;
            let Some((last, _)) = stored.last() else { break };
            after = *last;
            for (number, stored) in stored {
                let entry = match stored.item {
                    Item::Event { key, venue } => {
                        self.events.get(&key)?.map(|event| Entry::Event { event: Box::new(event), venue })
                    }
                    Item::Other(entry) => Some(entry),
                };
                records.extend(entry.map(|entry| Record { number, unix_ms: stored.unix_ms, entry }));
            }
        }
        Ok(Page { conversation: self.id.clone(), records })
    }

    /// Shows `visit` every record numbered above `after`, until it breaks off.
    pub(crate) fn walk(&self, mut after: u64, mut visit: impl FnMut(Record) -> ControlFlow<()>) -> Result<()> {
        loop {
            let records = self.page(after)?.records;
            let Some(last) = records.last() else { return Ok(()) };
            after = last.number;
            if records.into_iter().try_for_each(&mut visit).is_break() {
                return Ok(());
            }
        }
    }

    pub(crate) fn id(&self) -> &ConversationId {
        &self.id
    }

    pub(crate) fn last_records(&self) -> Result<Vec<Record>> {
        Ok(self.page(self.log.last().saturating_sub(Self::PAGE as u64))?.records)
    }

    /// The events among the last page of entries, oldest first.
    pub(crate) fn last_events(&self) -> Result<Vec<ConversationEvent>> {
        let records = self.last_records()?.into_iter();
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
