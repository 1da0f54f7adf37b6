//! A ghost's memory: what it is given of the record, and what its owner can read and erase.

use std::ops::ControlFlow;

use stackchan_conversation::{Entry, Movement, Said};
use stackchan_protocol::{AgentId, ConversationEvent, ConversationId, ParticipantId, text};
use stackchan_store::Result;

use crate::{
    api::{NotesOwner, Record, RobotMemory, TalkMemory},
    denial::Denial,
    engine::venue::Venue,
    memory::{self, Memory, Summary},
    recollection::{Recalled, Ticket},
    transcript::{Transcript, unix_ms},
};

/// Entries of the record, about half of which are lines.
const MOST_READ: u64 = 200;

/// `None` unless the agent has a place in the conversation.
pub(in crate::engine) fn recall(venue: &mut Venue, agent: &AgentId, id: &ConversationId) -> Result<Option<Recalled>> {
    let Some(talk) = venue.talks.get(id) else { return Ok(None) };
    let Some(reader) = talk.conversation().reader(agent) else { return Ok(None) };
    let memories = memory::table(&venue.data.store, id);
    let before = memories.get(agent.as_str())?.unwrap_or_default();
    let mut memory = before.clone();
    memory.narrow_to(reader.transcript_visibility());
    let mut records = Vec::new();
    talk.transcript().walk(
        memory.read_through().max(talk.transcript().last().saturating_sub(MOST_READ)),
        |record| {
            records.push(record);
            ControlFlow::Continue(())
        },
    )?;
    let you = ParticipantId::from(agent);
    let mut visible = Vec::new();
    // It is in now, so going back from now tells when it was.
    let mut said = Said::WhileItWasIn;
    for Record { number, unix_ms, entry } in records.into_iter().rev() {
        let may_see = talk.conversation().may_see(&reader, &entry, said);
        match entry {
            Entry::Presence { participant, movement: Movement::Joined } if participant.id == you => {
                said = Said::BeforeItJoined
            }
            Entry::Presence { participant, movement: Movement::Left } if participant.id == you => {
                said = Said::WhileItWasIn
            }
            Entry::Event { event, .. } if may_see && is_worth_recalling(&event) => {
                visible.push((number, unix_ms, *event))
            }
            _ => {}
        }
    }
    visible.reverse();
    let mut acquaintances = Vec::new();
    for (_, at, line) in visible.iter().filter(|(.., event)| event.is_line() && event.sender.id != you) {
        if memory.meet(line, *at) {
            acquaintances.push(line.sender.name.clone());
        }
    }
    let summary = memory.summary();
    let since_unix_ms =
        summary.map(|it| it.since_unix_ms).or(visible.first().map(|(_, at, _)| *at)).unwrap_or_else(unix_ms);
    let visibility = reader.transcript_visibility();
    let recalled = Recalled {
        summary: summary.map(|summary| summary.text.clone()),
        events: visible.into_iter().map(|(number, _, event)| (number, event)).collect(),
        acquaintances,
        ticket: Ticket {
            agent: agent.clone(),
            conversation: id.clone(),
            deletions: talk.deletions(),
            since_unix_ms,
            visibility,
        },
    };
    if memory != before {
        memories.put(venue.pending.batch(), agent.as_str(), &memory);
    }
    Ok(Some(recalled))
}

pub(in crate::engine) fn keep_summary(venue: &mut Venue, ticket: &Ticket, text: String, through: u64) -> Result<()> {
    if venue.talks.get(&ticket.conversation).is_none_or(|talk| talk.deletions() != ticket.deletions) {
        return Ok(());
    }
    let memories = memory::table(&venue.data.store, &ticket.conversation);
    let mut memory = memories.get(ticket.agent.as_str())?.unwrap_or_default();
    memory.set_summary(Summary { text, through, since_unix_ms: ticket.since_unix_ms, visibility: ticket.visibility });
    memories.put(venue.pending.batch(), ticket.agent.as_str(), &memory);
    Ok(())
}

pub(in crate::engine) fn read(venue: &Venue, agent: &AgentId) -> std::result::Result<RobotMemory, Denial> {
    check_robot(venue, agent)?;
    let mut conversations = Vec::new();
    for conversation in Transcript::ids_in(&venue.data.store)? {
        let memory = memory::table(&venue.data.store, &conversation).get(agent.as_str())?.unwrap_or_default();
        let summary = memory.summary().map(|summary| summary.text.clone());
        let met = memory.names();
        if summary.is_some() || !met.is_empty() {
            conversations.push(TalkMemory { conversation, summary, met });
        }
    }
    Ok(RobotMemory { conversations, last_prompt: venue.minds.last_prompt(venue.now(), agent) })
}

pub(in crate::engine) fn erase(venue: &mut Venue, agent: &AgentId) -> std::result::Result<(), Denial> {
    check_robot(venue, agent)?;
    for id in Transcript::ids_in(&venue.data.store)? {
        let erased = Memory::erased_through(Transcript::open(&venue.data.store, &id)?.last());
        memory::table(&venue.data.store, &id).put(venue.pending.batch(), agent.as_str(), &erased);
        // A summary that is being made is then refused.
        venue.talks.count_deletion(&id);
    }
    venue.pending.batch().erase_what_goes();
    venue.minds.forget_prompts();
    Ok(())
}

pub(in crate::engine) fn set_notes(
    venue: &mut Venue,
    owner: &NotesOwner,
    text: String,
) -> std::result::Result<(), Denial> {
    match owner {
        NotesOwner::Robot(agent) => check_robot(venue, agent)?,
        NotesOwner::Conversation(id) => drop(venue.talks.running(Some(id.clone()))?),
    }
    venue.data.notes.set(venue.pending.batch(), owner, text)
}

/// Whoever gets the id next must not get these.
pub(super) fn forget_robot(venue: &mut Venue, agent: &AgentId) -> std::result::Result<(), Denial> {
    if venue.robots.find(agent).is_none() {
        return Ok(());
    }
    venue.data.notes.remove(venue.pending.batch(), &NotesOwner::Robot(agent.clone()))?;
    erase(venue, agent)
}

fn check_robot(venue: &Venue, agent: &AgentId) -> std::result::Result<(), Denial> {
    let why = || Denial::not_found(text!("refusal-no-ghost-of-ours", agent));
    venue.robots.find(agent).map(drop).ok_or_else(why)
}

fn is_worth_recalling(event: &ConversationEvent) -> bool {
    let is_of_a_tool =
        event.private && event.text().is_some() && event.request.as_ref().is_some_and(|it| it.tool.is_some());
    event.is_line() || event.interruption.is_some() || is_of_a_tool
}
