//! Fetches of a room's state while its events keep coming. No answer may undo an event, or a newer answer.

use std::collections::BTreeMap;

use crate::mapping::{RoomEvent, RoomState};

/// A fetch that is given up says nothing, so beyond these limits the oldest is forgotten.
const MOST_AT_ONCE: usize = 64;
const MOST_EVENTS: usize = 1000;

#[derive(Default)]
pub(super) struct Loads {
    begun: u64,
    installed: u64,
    /// For each fetch under way, the state events that have come since it began.
    meanwhile: BTreeMap<u64, Vec<RoomEvent>>,
}

pub(super) enum Loaded {
    Good(RoomState),
    /// The answer to a later fetch is in use.
    Overtaken,
    InDoubt(RoomState),
}

impl Loads {
    pub(super) fn begin(&mut self) -> u64 {
        if self.meanwhile.len() >= MOST_AT_ONCE {
            self.meanwhile.pop_first();
        }
        self.begun += 1;
        self.meanwhile.insert(self.begun, Vec::new());
        self.begun
    }

    pub(super) fn note(&mut self, event: &RoomEvent) {
        if RoomState::is_about(event) {
            self.meanwhile.retain(|_, events| events.len() < MOST_EVENTS);
            self.meanwhile.values_mut().for_each(|events| events.push(event.clone()));
        }
    }

    /// Adds to the answer what has come since its fetch began.
    pub(super) fn finish(&mut self, number: u64, mut state: RoomState) -> Loaded {
        match self.meanwhile.remove(&number) {
            _ if number < self.installed => Loaded::Overtaken,
            // Only timestamps say which of two is newer, and a sender's server can lie in those.
            Some(events) if events.iter().filter(|event| !state.apply(event)).count() == 0 => Loaded::Good(state),
            _ => Loaded::InDoubt(state),
        }
    }

    pub(super) fn note_installed(&mut self, number: u64) {
        self.installed = number;
        self.meanwhile.retain(|other, _| *other > number);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const GUEST: &str = "@guest:example.org";

    fn member(membership: &str, sent_at: u64) -> RoomEvent {
        let event = json!({"event_id": "$1", "room_id": "!r", "sender": GUEST, "type": "m.room.member",
            "state_key": GUEST, "content": {"membership": membership}, "origin_server_ts": sent_at});
        RoomEvent::parse(&event.to_string()).unwrap()
    }

    /// A fetch whose answer has the guest's join, and during which the guest is banned.
    fn after_a_ban_during_the_fetch(joined_at: u64) -> Loaded {
        let mut loads = Loads::default();
        let mut stale = RoomState::default();
        stale.apply(&member("join", joined_at));
        let number = loads.begin();
        loads.note(&member("ban", 20));
        loads.finish(number, stale)
    }

    #[test]
    fn an_answer_that_was_on_its_way_does_not_undo_a_ban() {
        let Loaded::Good(state) = after_a_ban_during_the_fetch(10) else { panic!("it is not taken") };
        assert_eq!(state.membership(GUEST.try_into().unwrap()), "ban");
    }

    #[test]
    fn one_with_a_join_that_is_dated_in_the_future_is_fetched_again() {
        assert!(matches!(after_a_ban_during_the_fetch(u64::MAX), Loaded::InDoubt(_)));
    }

    #[test]
    fn an_older_answer_never_lands_after_a_newer_one() {
        let mut loads = Loads::default();
        let older = loads.begin();
        let newer = loads.begin();
        loads.note_installed(newer);
        assert!(matches!(loads.finish(older, RoomState::default()), Loaded::Overtaken));
    }
}
