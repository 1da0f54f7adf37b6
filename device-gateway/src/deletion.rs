//! Finding what the operator wants deleted, and taking events' words out of the record and the outbox.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use stackchan_conversation::{Entry, copies_of};
use stackchan_link::{Up, withdrawal};
use stackchan_protocol::{
    ConversationEvent, ConversationId, EventId, EventKey, ParticipantId, ParticipantKind, ParticipantRef, text,
};
use stackchan_store::{Batch, Result};

use crate::{
    api::{Deleted, Deletion},
    data::Data,
    denial::Denial,
    memory,
    transcript::Transcript,
};

/// The host repeats a line's words at once, so its copies are among so many entries after it.
const COPIES_WITHIN: u64 = 1000;

/// The events to delete, oldest first.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) keys: BTreeMap<ConversationId, Vec<EventKey>>,
    lines: usize,
    has_public_ones: bool,
}

/// Events whose words are to go with the batch in hand.
#[derive(Default)]
pub(crate) struct Erasures {
    due: BTreeSet<(ConversationId, EventKey)>,
    /// The room has deleted it already.
    gone_from_room: Option<EventKey>,
}

/// What is left to do once the record has lost them.
#[derive(Default)]
pub(crate) struct Erased {
    /// What asks the rooms to delete them too.
    pub(crate) for_rooms: Vec<Up>,
    /// The topics that they had set.
    pub(crate) topics: Vec<(ConversationId, String)>,
    pub(crate) has_any: bool,
}

/// Follows the host's events that repeat what is being deleted.
#[derive(Default)]
struct Copies {
    ids: BTreeSet<EventId>,
    /// In format 1 the notice that quotes a request is known only by following it.
    last_request: Option<EventId>,
}

/// It reads the whole record, and so may block for seconds.
pub(crate) fn find(data: &Data, deletion: &Deletion) -> std::result::Result<Found, Denial> {
    let mut found = Found::default();
    let conversation = deletion.conversation.as_ref();
    match (deletion.line, &deletion.speaker) {
        (Some(line), None) => {
            let transcript = data.transcript(conversation)?;
            let record = transcript.page(line.saturating_sub(1))?.records.into_iter().next();
            let Some(Entry::Event { event, .. }) = record.filter(|it| it.number == line).map(|it| it.entry) else {
                return Err(Denial::not_found(text!("refusal-no-line", line, id = transcript.id())));
            };
            found.add(&transcript, line..=line.saturating_add(COPIES_WITHIN), |other| other.key() == event.key())?;
        }
        (None, Some(speaker)) => {
            let transcripts = transcripts(data, conversation)?;
            let handle = identify(&transcripts, speaker)?;
            let is_theirs = |event: &ConversationEvent| {
                event.speaker().id.as_str() == handle || handle_of(event.speaker()) == handle
            };
            transcripts.iter().try_for_each(|transcript| found.add(transcript, 1..=u64::MAX, is_theirs))?;
        }
        _ => return Err(Denial::bad_request(text!("refusal-line-or-speaker"))),
    }
    Ok(found)
}

impl Found {
    pub(crate) fn outcome(&self, data: &Data, has_rooms: bool) -> Result<Deleted> {
        let is_in_rooms = has_rooms && self.has_public_ones;
        let can_ask = data.appservice_deletes()?;
        Ok(Deleted { lines: self.lines, asked_rooms: is_in_rooms && can_ask, stays_in_rooms: is_in_rooms && !can_ask })
    }

    fn add(
        &mut self,
        transcript: &Transcript,
        numbers: std::ops::RangeInclusive<u64>,
        is_meant: impl Fn(&ConversationEvent) -> bool,
    ) -> Result<()> {
        let keys = self.keys.entry(transcript.id().clone()).or_default();
        let mut copies = Copies::default();
        transcript.walk(numbers.start().saturating_sub(1), |record| {
            if record.number > *numbers.end() {
                return ControlFlow::Break(());
            }
            let Entry::Event { event, .. } = record.entry else { return ControlFlow::Continue(()) };
            let is_a_copy = copies.has(&event);
            if (is_a_copy || is_meant(&event)) && has_words(&event) {
                copies.follow(&event);
                keys.push(event.key());
                self.lines += usize::from(!is_a_copy);
                self.has_public_ones |= !event.private;
            }
            ControlFlow::Continue(())
        })
    }
}

impl Copies {
    fn follow(&mut self, event: &ConversationEvent) {
        self.ids.extend(copies_of(&event.key(), &ParticipantId::host()).into_iter().map(|copy| copy.event_id));
        self.last_request = event.request.as_ref().map(|_| event.event_id.clone());
    }

    fn has(&mut self, event: &ConversationEvent) -> bool {
        let request = self.last_request.take();
        let quotes_it = event.notice && request.is_some() && event.previous_event_id == request;
        event.sender.kind == ParticipantKind::Host && (quotes_it || self.ids.remove(&event.event_id))
    }
}

impl Erasures {
    pub(crate) fn add(&mut self, id: &ConversationId, key: EventKey) {
        self.due.insert((id.clone(), key));
    }

    pub(crate) fn note_gone_from_room(&mut self, key: EventKey) {
        self.gone_from_room = Some(key);
    }

    pub(crate) fn carry_out(&mut self, data: &Data, batch: &mut Batch) -> Result<Erased> {
        let Self { due, gone_from_room } = std::mem::take(self);
        let mut erased = Erased::default();
        let mut left = Vec::from_iter(due.iter().cloned());
        left.reverse();
        let mut gone = due;
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        while let Some((id, key)) = left.pop() {
            let transcript = Transcript::open(&data.store, &id)?;
            let Some(event) = transcript.redact(batch, &key)? else { continue };
            lines.entry(id.clone()).or_default().push(event.clone());
            // What the room has deleted takes its copies along, and each venue sees to its own of those.
            let is_its_own = key.sender == ParticipantId::host();
            if !event.private && gone_from_room.as_ref().is_none_or(|gone| *gone != key && is_its_own) {
                erased.for_rooms.push(Up { conversation: id.clone(), item: withdrawal::deletion_of(&event) });
            }
            if event.is_line() || event.topic.is_some() {
                for summary in transcript.take_summaries(batch)? {
                    if gone.insert((id.clone(), summary.clone())) {
                        left.push((id.clone(), summary));
                    }
                }
            }
            if let Some(topic) = event.topic {
                for announcement in transcript.forget_topic(batch, &topic)? {
                    if gone.insert((id.clone(), announcement.clone())) {
                        left.push((id.clone(), announcement));
                    }
                }
                data.snapshots.forget_topic(batch, &id, &topic)?;
                erased.topics.push((id, topic));
            }
        }
        for (id, lines) in &lines {
            memory::forget(&data.store, batch, id, |memory| memory.forget_lines(lines))?;
        }
        erased.has_any = !lines.is_empty();
        if !erased.for_rooms.is_empty() {
            data.outbox.amend(|Up { conversation, item }, _| {
                withdrawal::withdraw(item, |event| gone.contains(&(conversation.clone(), event.key())))
            })?;
        }
        Ok(erased)
    }
}

fn transcripts(data: &Data, only: Option<&ConversationId>) -> std::result::Result<Vec<Transcript>, Denial> {
    if only.is_some() {
        return Ok(vec![data.transcript(only)?]);
    }
    Ok(Transcript::ids_in(&data.store)?.iter().map(|id| Transcript::open(&data.store, id)).collect::<Result<_>>()?)
}

/// By an id or a handle, or by a name that only one has borne.
fn identify(transcripts: &[Transcript], speaker: &str) -> std::result::Result<String, Denial> {
    let mut is_exact = false;
    let mut bearers = BTreeSet::new();
    for transcript in transcripts {
        transcript.walk(0, |record| {
            let Entry::Event { event, .. } = &record.entry else { return ControlFlow::Continue(()) };
            let named = event.speaker();
            is_exact |= named.id.as_str() == speaker || handle_of(named) == speaker;
            bearers.extend((named.name == speaker).then(|| handle_of(named)));
            if is_exact { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if is_exact {
            return Ok(speaker.to_owned());
        }
    }
    match &bearers.into_iter().collect::<Vec<_>>()[..] {
        [] => Err(Denial::not_found(text!("refusal-no-speaker", name = format!("{speaker:?}")))),
        [only] => Ok(only.clone()),
        ids => Err(Denial::refused(text!("refusal-several-speakers", ids = ids.join(", ")))),
    }
}

/// People who speak at a venue with no account share an id, and only a name tells them apart: `@visitor/Hana`.
fn handle_of(speaker: &ParticipantRef) -> String {
    let at_its_venue = speaker.id.as_str().rsplit_once('/').and_then(|(_, inner)| inner.parse::<ParticipantId>().ok());
    if at_its_venue.as_ref().unwrap_or(&speaker.id).is_local_person() {
        format!("{}/{}", speaker.id, speaker.name)
    } else {
        speaker.id.to_string()
    }
}

/// A failure's content is only the gateway's reason for it.
fn has_words(event: &ConversationEvent) -> bool {
    !event.redacted && (event.is_a_message() || event.text().is_some() || event.topic.is_some())
}
