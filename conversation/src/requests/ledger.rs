//! All of a conversation's requests, with their numbers and deadlines.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{ConversationEvent, EventKey, RequestId};

use super::{
    quote::id_of_quote,
    story::{Move, Request, Standing},
};
pub(crate) const MOST_REQUESTS: usize = 10_000;
pub(crate) const MOST_MOVES: usize = 200;
/// Of those, so that strangers cannot use up the room that its parties need.
const MOST_VOID_MOVES: usize = 50;

#[derive(Debug, Default)]
pub(crate) struct Requests {
    by_id: BTreeMap<RequestId, Request>,
    /// Of open requests, by the wall clock, unless the host has already said that it has passed.
    deadlines: BTreeSet<(u64, RequestId)>,
}

impl Requests {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Request> {
        self.by_id.values()
    }

    pub(crate) fn get(&self, id: &RequestId) -> Option<&Request> {
        self.by_id.get(id)
    }

    pub(crate) fn standing(&self, id: &RequestId) -> Option<Standing<'_>> {
        self.by_id.get(id)?.standing()
    }

    pub(crate) fn standing_of(&self, event: &ConversationEvent) -> Option<Standing<'_>> {
        self.standing(event.request.as_ref()?.id.as_ref()?)
    }

    /// How many there are of this series, or of all the others.
    pub(crate) fn count(&self, series: Option<u32>, is_of_it: bool) -> usize {
        self.by_id.keys().filter(|id| (Some(series_of(id.number())) == series) == is_of_it).count()
    }

    /// Whether the host's quote of this event would have the id of its quote of someone else's. Anyone can copy the ids
    /// that it is made from.
    pub(crate) fn has_its_quote_already(&self, key: &EventKey) -> bool {
        let moves = self.by_id.values().flat_map(|request| request.moves());
        moves.filter(|it| it.needs_person && it.event_id == key.event_id && it.sender != key.sender).any(|it| {
            id_of_quote(&EventKey { sender: it.sender.clone(), event_id: it.event_id.clone() }) == id_of_quote(key)
        })
    }

    /// Whether `event` has put a request to the people, who have not yet answered.
    pub(crate) fn awaits_approval(&self, event: &ConversationEvent) -> bool {
        let is_a_move = event.request.as_ref().is_some_and(|request| request.action.is_some());
        is_a_move && self.standing_of(event).is_some_and(|standing| standing.waits_for_a_person())
    }

    /// Each venue counts in a series of its own, so that numbers are unique with no venue waiting for another.
    pub(crate) fn next_id(&self, own_series: u32) -> RequestId {
        let in_series = |number: &u32| series_of(*number) == own_series && *number < 100_000_000;
        RequestId::new(match self.by_id.keys().map(RequestId::number).filter(in_series).max() {
            None => own_series * 1000 + 1,
            Some(last) if last % 1000 == 999 => last - 998 + 1_000_000,
            Some(last) => last + 1,
        })
    }

    /// By the wall clock.
    pub(crate) fn next_deadline(&self) -> Option<u64> {
        self.deadlines.first().map(|(due, _)| *due)
    }

    pub(crate) fn insert(&mut self, request: Request) {
        self.deadlines.retain(|(_, id)| *id != request.id);
        if let Some(due) = request.deadline() {
            self.deadlines.insert((due, request.id.clone()));
        }
        self.by_id.insert(request.id.clone(), request);
    }

    /// Returns the request to store, unless it has no room for the move.
    pub(crate) fn add_move(&mut self, id: &RequestId, made: Move) -> Option<Request> {
        let mut request = self.get(id).cloned().unwrap_or_else(|| Request::new(id.clone()));
        request.add(made);
        if request.moves().len() > MOST_MOVES || request.void_moves() > MOST_VOID_MOVES {
            return None;
        }
        self.insert(request.clone());
        Some(request)
    }

    /// Notes that the next deadline has passed. Returns the request to store.
    pub(crate) fn pass_deadline(&mut self) -> Option<Request> {
        let (_, id) = self.deadlines.pop_first()?;
        let request = self.by_id.get_mut(&id)?;
        request.note_told_overdue();
        Some(request.clone())
    }
}

pub(crate) fn series_of(number: u32) -> u32 {
    number / 1000 % 1000
}

#[cfg(test)]
mod tests {
    use stackchan_protocol::RequestMove;

    use super::*;
    use crate::testing::robot;

    fn made(by: &str, action: RequestMove, step: u32) -> Move {
        let by = robot(by).to_ref();
        Move {
            sender: by.id.clone(),
            event_id: "1".parse().unwrap(),
            by,
            action,
            step,
            to: Some(robot("b").to_ref()),
            kind: None,
            tool: None,
            due_unix_ms: Some(500),
            needs_person: false,
            private: false,
        }
    }

    #[test]
    fn numbers_go_on_past_a_full_series_without_entering_another_s() {
        let mut requests = Requests::default();
        assert_eq!(requests.next_id(1).number(), 1001);
        requests.add_move(&RequestId::new(1999), made("a", RequestMove::Open, 1));
        assert_eq!([0, 1].map(|series| requests.next_id(series).number()), [1, 1_001_001]);
    }

    #[test]
    fn a_deadline_passes_once_and_a_stranger_s_moves_leave_room_for_the_parties() {
        let mut requests = Requests::default();
        let id = RequestId::new(1);
        requests.add_move(&id, made("a", RequestMove::Open, 1));
        assert_eq!(requests.next_deadline(), Some(500));
        requests.pass_deadline().unwrap();
        let kept = (0..MOST_MOVES).filter_map(|_| requests.add_move(&id, made("c", RequestMove::Approve, 2))).count();
        assert_eq!(kept, MOST_VOID_MOVES);
        assert!(requests.add_move(&id, made("b", RequestMove::Approve, 2)).is_some());
        assert_eq!(requests.next_deadline(), None);
    }
}
