//! What an event means by the one that it refers to: a reply, a thread, an edit, a reaction, or a yes to a request.

use stackchan_protocol::{EventId, FromRoom, ParticipantKind, ParticipantRef};
use stackchan_store::{Batch, Result};

use super::{Room, placing::card_of, seen::Said};
use crate::{
    mapping::{self, Card, Heard, RoomEvent},
    names,
};

pub(super) fn of(room: &Room, batch: &mut Batch, event: &RoomEvent) -> Result<Option<Heard>> {
    let names = room.names();
    let conversation = &room.fixtures.conversation;
    let said = |id: Option<&str>| {
        Ok::<_, stackchan_store::Error>(id.map(|id| room.fixtures.seen.said(id)).transpose()?.flatten())
    };
    if !mapping::is_of_a_person(event) {
        return Ok(mapping::hear(names, room.state(), conversation, event, None));
    }
    if let Some(edited) = event.edited_event() {
        let author = names::room_id(&event.sender, None);
        let original = said(Some(edited))?.filter(|said| said.speaker.id == author).and_then(|said| said.event_id);
        let Some(original) = original.filter(|id| id.as_str() == edited) else { return Ok(None) };
        room.fixtures.seen.amend(batch, edited, |said| said.companions.push(event.event_id.clone()))?;
        return Ok(mapping::hear_edit(names, room.state(), conversation, event, original));
    }
    if let Some((on, emoji)) = event.reaction() {
        let Some(line) = said(Some(on))? else { return Ok(None) };
        if let Some(command) = verdict(room, event, &line, emoji)? {
            return Ok(Some(Heard { news: command, held_ms: Some(0), origin: None }));
        }
        let robot = line.lines().into_iter().map(|(speaker, _)| speaker).rfind(is_a_robot);
        return Ok(robot.and_then(|robot| mapping::hear_reaction(names, room.state(), conversation, event, robot)));
    }

    let replied_to = said(event.reply_to())?;
    let root = said(event.thread())?;
    let addressee = match &replied_to {
        Some(said) => line_meant(event, said),
        // The robot that began the thread, or else the one that has just answered in it.
        None => {
            let before = said(event.follows())?;
            let robot =
                root.iter().chain(&before).filter_map(|said| line_meant(event, said)).find(|(by, _)| is_a_robot(by));
            robot.filter(|(robot, _)| !mapping::calls_another_robot(room.state(), event, robot))
        }
    };
    let (speaker, quoted) = addressee.unzip();
    let Some(mut heard) = mapping::hear(names, room.state(), conversation, event, speaker) else { return Ok(None) };
    if let FromRoom::Event { event: line, .. } = &mut heard.news {
        line.quotes = quoted.flatten();
        let about = if event.reply_to().is_some() { &replied_to } else { &root };
        if let Some((about, words)) = about.as_ref().zip(line.text())
            && !mapping::has_a_name_in_front(event)
            && let Some(command) = verdict(room, event, about, words)?
        {
            heard.news = command;
        }
    }
    Ok(Some(heard))
}

/// Adds to what is kept of an event, and of those that it refers to, what a later one needs to know.
pub(super) fn note_links(room: &Room, batch: &mut Batch, event: &RoomEvent, said: Option<&mut Said>) -> Result<()> {
    let seen = &room.fixtures.seen;
    let card = mapping::card_in(room.state(), event);
    if let Some(Card { request, awaits_verdict: Some(awaits) }) = &card {
        if let Some(edited) = event.edited_event() {
            seen.amend(batch, edited, |card| card.awaits_verdict = *awaits)?;
        } else if let Some(opening) = event.reply_to() {
            let is_a_robot_s_own = |said: &Said| is_a_robot(&said.speaker) && !said.has_several_lines;
            seen.amend(batch, opening, |said| said.request = is_a_robot_s_own(said).then(|| request.clone()))?;
        }
    }
    if let Some(said) = said {
        said.thread = event.thread().map(str::to_owned);
        // In a bundle of several lines, nobody could tell which one a yes is for.
        if let Some(card) = card
            && !said.has_several_lines
        {
            said.request = Some(card.request);
            said.awaits_verdict = card.awaits_verdict == Some(true);
        }
    }
    Ok(())
}

/// The command that `words` stand for, if `about` is a message of a request that waits for a person.
fn verdict(room: &Room, event: &RoomEvent, about: &Said, words: &str) -> Result<Option<FromRoom>> {
    let Some(request) = &about.request else { return Ok(None) };
    let Some(card) = card_of(&room.fixtures, room.state().host(), request)? else { return Ok(None) };
    if !room.fixtures.seen.said(&card)?.is_some_and(|card| card.awaits_verdict) {
        return Ok(None);
    }
    Ok(mapping::command_for_verdict(words, request).map(|text| command(room, event, text)))
}

/// As if the event's sender had typed it after `!sc`.
pub(super) fn command(room: &Room, event: &RoomEvent, text: String) -> FromRoom {
    FromRoom::Command {
        by: room.state().person(&event.sender),
        is_moderator: room.state().is_moderator(&event.sender),
        is_admin: false,
        text,
        mentioned: Vec::new(),
        event_id: event.event_id.parse().ok(),
    }
}

/// The speaker and the id of the line of `said` that the event is for.
fn line_meant(event: &RoomEvent, said: &Said) -> Option<(ParticipantRef, Option<EventId>)> {
    if said.earlier.is_empty() {
        return Some((said.speaker.clone(), said.event_id.clone()));
    }
    let mut lines = said.lines();
    lines.retain(|(speaker, _)| speaker.kind != ParticipantKind::Host);
    let addressee = mapping::addressee_among(event, lines.iter().map(|(speaker, _)| speaker.clone()).collect())?;
    lines.into_iter().rfind(|(speaker, _)| *speaker == addressee).map(|(speaker, id)| (speaker, Some(id)))
}

fn is_a_robot(speaker: &ParticipantRef) -> bool {
    speaker.kind == ParticipantKind::Agent
}
