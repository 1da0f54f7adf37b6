//! Reading back through a room for what was not pushed. An account gets all its events this way.

use ruma::{RoomId, api::client::message::get_message_events};
use tokio::time::Instant;

use super::{Attempt, Portal, seen::Seen};
use crate::{lock, mapping::RoomEvent};

const FIRST_PAGE: u32 = 20;
const PAGE: u32 = 100;
const MOST_PAGES: usize = 100;
/// Gateways take what is older as history.
const FRESH_MS: u64 = 15_000;

#[derive(Default)]
pub(super) struct Missed {
    /// Oldest first.
    pub(super) events: Vec<Aged>,
    /// The id of the newest event in the room.
    pub(super) newest: Option<String>,
}

pub(super) struct Aged {
    pub(super) event: RoomEvent,
    age_then: Option<u64>,
    then: Instant,
}

impl Aged {
    pub(super) fn new(event: RoomEvent, age: Option<u64>) -> Self {
        Self { event, age_then: age, then: Instant::now() }
    }

    pub(super) fn age(&self) -> Option<u64> {
        self.age_then.map(|age| age.saturating_add(self.then.elapsed().as_millis() as u64))
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.age().is_some_and(|age| age <= FRESH_MS)
    }
}

impl Portal {
    /// Whether what followed the venue's invitation could still be fresh.
    pub(super) fn is_newly_invited(&self) -> bool {
        lock(&self.stored).place.invited_at.is_some_and(|at| self.hub.homeserver.unix_ms().abs_diff(at) <= FRESH_MS)
    }

    /// Reads back to the last catch-up, or to the venue's entry: it gets nothing from before that.
    /// With `holes` it reads past the last catch-up, until it has them and a page holds nothing new.
    pub(super) async fn fetch_missed(&self, room: &RoomId, seen: &Seen, holes: &[String]) -> Attempt<Missed> {
        let (homeserver, host) = (&self.hub.homeserver, &self.names.host);
        let (caught_up_to, began_at, invited_at) = {
            let place = &lock(&self.stored).place;
            (place.caught_up_to.clone(), place.began_at.clone(), place.invited_at)
        };
        // The owner may have been in the room for years.
        let starts_now = self.names.is_account() && caught_up_to.is_none();
        let mark = if holes.is_empty() { &caught_up_to } else { &began_at };
        let is_the_start = |event: &RoomEvent| match invited_at.filter(|_| caught_up_to.is_none()) {
            Some(invited_at) => event.origin_server_ts < Some(invited_at),
            None => mark.as_ref() == Some(&event.event_id) || event.is_entry_of(host),
        };
        let (mut missed, mut from, mut sought) = (Missed::default(), None, Vec::from_iter(holes));
        'pages: for page in 0..MOST_PAGES {
            let mut request = get_message_events::v3::Request::backward(room.to_owned()).from(from);
            request.limit = if page == 0 { FIRST_PAGE } else { PAGE }.into();
            let response = match homeserver.as_user(host, request).await {
                // Pushes still work in a room whose history cannot be read.
                Err(error) if error.is_final() && !self.names.is_account() => return Ok(Missed::default()),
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
}
