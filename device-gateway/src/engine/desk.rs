//! What the gateway keeps for a seat between its commands.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use stackchan_conversation::{Conversation, Entry, Movement, Reader, Said};
use stackchan_protocol::{AgentId, ConversationId, DecisionId, EndpointKind, EventId, StackChanAgentCard};
use stackchan_store::{Result, Store, Table};

use crate::{api::Record, transcript::Transcript};
/// What was said in earlier ones counts as said before it joined.
const MOST_STAYS: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Desk {
    pub(super) agent: AgentId,
    pub(super) name: String,
    /// False once it has left. Its cursor is kept for its return.
    pub(super) is_held: bool,
    /// The number of the last entry of the record that it has received.
    pub(super) cursor: u64,
    pub(super) turn_received: Option<DecisionId>,
    pub(super) briefing_received: Option<String>,
    /// A hash of its last letter and that letter's id, until it next receives something.
    pub(super) last_letter: Option<(String, EventId)>,
    /// Empty in format 1, until they have been read from the record.
    #[serde(default)]
    stays: Vec<Stay>,
    /// Its rights as they last were, for when it holds no place.
    #[serde(default)]
    pub(super) reader: Option<Reader>,
}

/// From a `join` to a `leave`: the entries numbered above `after`, up to `until`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Stay {
    after: u64,
    until: Option<u64>,
}

impl Desk {
    pub(super) fn new(agent: AgentId, name: String, cursor: u64) -> Self {
        Self {
            agent,
            name,
            is_held: true,
            cursor,
            turn_received: None,
            briefing_received: None,
            last_letter: None,
            stays: Vec::new(),
            reader: None,
        }
    }

    /// `last` is the number of the record's newest entry.
    pub(super) fn enter(&mut self, last: u64) {
        self.is_held = true;
        if self.stays.last().is_none_or(|stay| stay.until.is_some()) {
            self.stays.push(Stay { after: last, until: None });
            self.stays.drain(..self.stays.len().saturating_sub(MOST_STAYS));
        }
    }

    pub(super) fn leave(&mut self, last: u64) {
        self.is_held = false;
        if let Some(stay) = self.stays.last_mut() {
            stay.until.get_or_insert(last);
        }
    }

    /// Whoever takes the seat next was not there before.
    pub(super) fn forget_stays(&mut self) {
        self.stays = vec![Stay { after: 0, until: Some(0) }];
    }

    pub(super) fn may_see(&self, conversation: &Conversation, record: &Record) -> bool {
        let present = conversation.reader(&self.agent);
        let reader =
            present.unwrap_or_else(|| conversation.former_reader(&self.agent, &self.name, self.reader.as_ref()));
        let said = match self.stays.iter().position(|stay| stay.until.is_none_or(|until| record.number <= until)) {
            None => Said::AfterItLeft,
            Some(0) if self.stays.len() < MOST_STAYS && reader.is_there_from_the_start() => Said::WhileItWasIn,
            Some(place) if record.number <= self.stays[place].after => Said::BeforeItJoined,
            Some(_) => Said::WhileItWasIn,
        };
        conversation.may_see(&reader, &record.entry, said)
    }

    fn find_stays(&mut self, transcript: &Transcript) -> Result<()> {
        let was_held = self.is_held;
        transcript.walk(0, |record| {
            match record.entry {
                Entry::Presence { participant, .. } if participant.id.as_str() != self.agent.as_str() => {}
                Entry::Presence { movement: Movement::Joined, .. } => self.enter(record.number - 1),
                Entry::Presence { movement: Movement::Left, .. } => self.leave(record.number),
                _ => {}
            }
            ControlFlow::Continue(())
        })?;
        // Its place may have lapsed while it was away, or its joining have gone with retention.
        if was_held {
            self.enter(self.stays.last().and_then(|stay| stay.until).unwrap_or(self.cursor).min(self.cursor));
        }
        self.is_held = was_held;
        Ok(())
    }

    pub(super) fn card(&self) -> Box<StackChanAgentCard> {
        let mut card = StackChanAgentCard::new(self.agent.clone(), &self.name);
        card.endpoint_kind = EndpointKind::CloudProxy;
        card.capabilities.slow = true;
        Box::new(card)
    }
}

pub(super) fn table(store: &Store, id: &ConversationId) -> Table<Desk> {
    Table::new(store, &format!("desks {id}"))
}

pub(super) fn stored(store: &Store, transcript: &Transcript) -> Result<Vec<Desk>> {
    let mut desks = Vec::new();
    for (_, mut desk) in table(store, transcript.id()).all()? {
        // A salvaged record may be shorter than it was.
        desk.cursor = desk.cursor.min(transcript.last());
        if desk.stays.is_empty() {
            desk.find_stays(transcript)?;
        }
        desks.push(desk);
    }
    Ok(desks)
}
