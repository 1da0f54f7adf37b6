//! Where in the room a message belongs: under the question that it answers, in a thread, or in place of a card.

use ruma::{OwnedUserId, UserId};
use stackchan_protocol::{ConversationEvent, EventId, EventKey, ParticipantId, RequestId, RequestMove};
use stackchan_store::Result;

use super::{Fixtures, Room};
use crate::{mapping::Relation, names};

/// What a message's form depends on, beside the store.
#[derive(Debug, Clone)]
pub(in crate::portal) struct Readers {
    /// No venue of the first release is among them.
    pub(in crate::portal) are_new: bool,
    host: Option<OwnedUserId>,
}

impl Readers {
    pub(in crate::portal) fn of(room: &mut Room) -> Self {
        Self { are_new: room.lane.may_bundle(), host: room.state().host().map(ToOwned::to_owned) }
    }
}

/// `people` are those whom it speaks to without having them as targets.
pub(in crate::portal) fn relation_of(
    fixtures: &Fixtures,
    readers: &Readers,
    event: &ConversationEvent,
    people: &[ParticipantId],
) -> Result<Option<Relation>> {
    if let Some(request) = event.replaces.as_ref().and_then(EventId::request) {
        return Ok(card_of(fixtures, Some(&fixtures.names.host), &request)?.map(Relation::Edit));
    }
    let moved = event.request.as_ref().filter(|request| request.action != Some(RequestMove::Open) && !event.is_line());
    if let Some(request) = event.quotes.as_ref().and_then(EventId::request).or_else(|| moved?.id.clone()) {
        let root = card_of(fixtures, readers.host.as_deref(), &request)?;
        return Ok(root.map(|root| Relation::Thread { root, reply_to: None }));
    }
    let Some(line) = event.answers.last().or(event.transcribes.as_ref()).or(event.quotes.as_ref()) else {
        return Ok(None);
    };
    let is_a_card = event.event_id.request().is_some();
    // Under a tight limit a visitor's question and its answer share a bundle. An old room hides a request's opening.
    let is_worth_a_search = if is_a_card { readers.are_new } else { !fixtures.names.has_a_tight_limit() };
    let place = match line.as_str() {
        id if id.starts_with('$') => Some(id.to_owned()),
        _ if is_worth_a_search => {
            place_of(fixtures, line, event.targets.iter().map(|target| &target.id).chain(people))?
        }
        _ => None,
    };
    let Some(place) = place else { return Ok(None) };
    let is_a_command_s_reply = event.notice && event.quotes.is_some() && !is_a_card;
    Ok(match fixtures.seen.said(&place)?.and_then(|said| said.thread) {
        // It begins a thread, and so cannot be in one.
        Some(_) if is_a_card => None,
        Some(root) => Some(Relation::Thread { root, reply_to: Some(place) }),
        None if is_a_command_s_reply => None,
        None => Some(Relation::Reply(place)),
    })
}

/// The Matrix id of the card that this host has posted for the request.
pub(super) fn card_of(fixtures: &Fixtures, host: Option<&UserId>, request: &RequestId) -> Result<Option<String>> {
    let Some(host) = host else { return Ok(None) };
    let key = EventKey { sender: names::room_id(host, None), event_id: EventId::of_request(request) };
    fixtures.seen.place_of(&fixtures.store, &key)
}

fn place_of<'a>(
    fixtures: &Fixtures,
    line: &EventId,
    authors: impl Iterator<Item = &'a ParticipantId>,
) -> Result<Option<String>> {
    for author in authors {
        let key = EventKey { sender: fixtures.names.to_room(author), event_id: line.clone() };
        if let Some(place) = fixtures.seen.place_of(&fixtures.store, &key)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}
