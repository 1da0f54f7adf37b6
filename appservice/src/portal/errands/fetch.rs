//! Reading back through a room for what was not pushed. An account gets all its events this way.

use ruma::{RoomId, api::client::message::get_message_events};

use super::Errands;
use crate::{
    mapping::RoomEvent,
    portal::room::{
        aged::{Aged, FRESH_MS},
        stored::Place,
    },
    setback::Attempt,
};
const FIRST_PAGE: u32 = 20;
const PAGE: u32 = 100;
const MOST_PAGES: usize = 100;

#[derive(Default)]
pub(super) struct Missed {
    /// Oldest first.
    pub(super) events: Vec<Aged>,
    /// The id of the newest event in the room.
    pub(super) newest: Option<String>,
}

/// Whether what followed the venue's invitation could still be fresh.
pub(super) async fn is_newly_invited(errands: &Errands) -> bool {
    let invited_at = errands.ask(|room| room.stored().place.invited_at).await;
    invited_at.is_some_and(|at| errands.hub.homeserver.unix_ms().abs_diff(at) <= FRESH_MS)
}

/// Reads back to the last catch-up, or to the venue's entry: it gets nothing from before that.
/// With `holes` it reads past the last catch-up, until it has them and a page holds nothing new.
pub(super) async fn fetch_missed(errands: &Errands, room: &RoomId, holes: &[String]) -> Attempt<Missed> {
    let homeserver = &errands.hub.homeserver;
    let host = &errands.names().host;
    let seen = &errands.fixtures().seen;
    let Place { caught_up_to, began_at, invited_at, .. } = errands.ask(|room| room.stored().place.clone()).await;
    // The owner may have been in the room for years.
    let starts_now = errands.names().is_account() && caught_up_to.is_none();
    let mark = if holes.is_empty() { &caught_up_to } else { &began_at };
    let is_the_start = |event: &RoomEvent| match invited_at {
        Some(invited_at) if caught_up_to.is_none() => event.origin_server_ts < Some(invited_at),
        _ => mark.as_ref() == Some(&event.event_id) || event.is_entry_of(host),
    };
    let mut missed = Missed::default();
    let mut from = None;
    let mut sought = Vec::from_iter(holes);
    'pages: for page in 0..MOST_PAGES {
        let mut request = get_message_events::v3::Request::backward(room.to_owned()).from(from);
        request.limit = if page == 0 { FIRST_PAGE } else { PAGE }.into();
        let response = match homeserver.as_user(host, request).await {
            // Pushes still work in a room whose history cannot be read.
            Err(error) if error.is_final() && !errands.names().is_account() => return Ok(Missed::default()),
            response => response?,
        };
        let found_before = missed.events.len();
        for event in response.chunk.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
            missed.newest.get_or_insert_with(|| event.event_id.clone());
            sought.retain(|hole| **hole != event.event_id);
            if is_the_start(&event) {
                break 'pages;
            }
            if !seen.has(&event.event_id)? && (event.state_key.is_some() || !starts_now) {
                let age = event.age(&homeserver.name, homeserver.unix_ms());
                missed.events.push(Aged::new(event, age));
            }
        }
        from = response.end;
        let is_past_holes = !holes.is_empty() && sought.is_empty() && missed.events.len() == found_before;
        if from.is_none() || starts_now || is_past_holes {
            break;
        }
    }
    missed.events.reverse();
    Ok(missed)
}
