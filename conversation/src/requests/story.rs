//! A request's story, and which moves it allows. Every venue keeps all moves, and works out the same state from them
//! in whatever order they came.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    EventId, ParticipantId, ParticipantKind, ParticipantRef, RequestId, RequestMove, RequestState,
};

use RequestMove::{Approve, Complete, Fail, Handoff, Open, Receive, Reject, Resubmit, Revert, Start, Withdraw};
use RequestState::{Approved, Completed, Pending, Rejected, Reverted, Running, Withdrawn};

pub(crate) const MOVES: [RequestMove; 10] =
    [Approve, Reject, Start, Complete, Revert, Fail, Resubmit, Withdraw, Handoff, Receive];

/// Everything that is kept of one request. Its words are in the record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// The same at every venue.
    pub id: RequestId,
    moves: Vec<Move>,
    /// The deadline of which the host has said that it has passed.
    told_overdue: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Move {
    /// With `event_id`, the event's key in the record.
    pub(crate) sender: ParticipantId,
    pub(crate) event_id: EventId,
    pub(crate) by: ParticipantRef,
    pub(crate) action: RequestMove,
    pub(crate) step: u32,
    pub(crate) to: Option<ParticipantRef>,
    pub(crate) kind: Option<String>,
    pub(crate) tool: Option<String>,
    pub(crate) due_unix_ms: Option<u64>,
    pub(crate) needs_person: bool,
    pub(crate) private: bool,
}

/// Where a request stands.
#[derive(Debug, Clone)]
pub(crate) struct Standing<'a> {
    pub(crate) opening: &'a Move,
    pub(crate) to: &'a ParticipantRef,
    pub(crate) state: RequestState,
    pub(crate) step: u32,
    pub(crate) is_received: bool,
    pub(crate) due_unix_ms: Option<u64>,
    /// The moves that count, in order.
    pub(crate) story: Vec<&'a Move>,
}

impl Request {
    pub(crate) fn new(id: RequestId) -> Self {
        Self { id, moves: Vec::new(), told_overdue: None }
    }

    /// In the order in which they came, whether or not they count.
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn add(&mut self, made: Move) {
        self.moves.push(made);
    }

    /// Its deadline by the wall clock, if it is open and the host has not yet said that this has passed.
    pub(crate) fn deadline(&self) -> Option<u64> {
        let due = self.standing().filter(|standing| !standing.is_closed())?.due_unix_ms?;
        (self.told_overdue != Some(due)).then_some(due)
    }

    pub(crate) fn note_told_overdue(&mut self) {
        self.told_overdue = self.deadline();
    }

    /// `None` while its opening has not reached this venue.
    pub(crate) fn standing(&self) -> Option<Standing<'_>> {
        let opening = self.moves.iter().find(|opening| opening.action == Open)?;
        let to = opening.to.as_ref()?;
        let due_unix_ms = opening.due_unix_ms;
        let mut standing =
            Standing { opening, to, state: Pending, step: 1, is_received: false, due_unix_ms, story: vec![opening] };
        loop {
            let is_a_receipt = |made: &&Move| {
                made.action == Receive && made.step == standing.step && standing.allows(&made.by, Receive)
            };
            if let Some(receipt) = self.moves.iter().find(is_a_receipt) {
                standing.is_received = true;
                standing.story.push(receipt);
            }
            // Of moves that crossed, one that has been acted on stands: work that was done stays done.
            let rank = |made: &&Move| {
                (self.next_moves(&standing.after(made)).next().is_none(), made.action, made.event_id.clone())
            };
            let Some(next) = self.next_moves(&standing).min_by_key(rank) else { return Some(standing) };
            standing = standing.after(next);
        }
    }

    pub(crate) fn void_moves(&self) -> usize {
        self.moves.len() - self.standing().map_or(0, |standing| standing.story.len())
    }

    fn next_moves<'a, 's>(&'a self, standing: &'s Standing) -> impl Iterator<Item = &'a Move> + use<'a, 's> {
        let is_next = |made: &&Move| made.step == standing.step + 1 && made.action != Receive;
        self.moves.iter().filter(is_next).filter(|made| standing.allows(&made.by, made.action))
    }
}

impl<'a> Standing<'a> {
    pub(crate) fn allows(&self, who: &ParticipantRef, action: RequestMove) -> bool {
        let asks = who.id == self.opening.by.id;
        let is_asked = who.id == self.to.id;
        let approves = self.opening.needs_person && who.kind == ParticipantKind::Person;
        match (self.state, action) {
            (Pending, Approve) if self.opening.needs_person => approves,
            // So that a request whose parties have gone can be closed. The host has checked the person's right.
            (Pending | Approved | Running | Rejected | Reverted, Withdraw) if who.kind == ParticipantKind::Person => {
                true
            }
            (Pending, Reject) => is_asked || approves,
            (Pending, Approve) | (Approved, Start | Fail) | (Running, Complete | Fail) => is_asked,
            (Pending | Approved | Running, Handoff) => is_asked,
            (Pending | Approved | Running, Receive) => is_asked && !self.is_received,
            (Running, Revert) | (Rejected | Reverted, Resubmit) => asks,
            (Pending | Approved | Rejected | Reverted, Withdraw) => asks,
            _ => false,
        }
    }

    pub(crate) fn state_after(&self, action: RequestMove) -> RequestState {
        match action {
            Open | Resubmit | Handoff => Pending,
            Approve => Approved,
            Reject => Rejected,
            Start => Running,
            Complete => Completed,
            Revert | Fail => Reverted,
            Withdraw => Withdrawn,
            Receive => self.state,
        }
    }

    /// The party that must move. `None` if the request is closed, or waits for any person's approval.
    pub(crate) fn waits_for(&self) -> Option<&'a ParticipantRef> {
        match self.state {
            Pending if self.opening.needs_person => None,
            Pending | Approved | Running => Some(self.to),
            Rejected | Reverted => Some(&self.opening.by),
            Completed | Withdrawn => None,
        }
    }

    pub(crate) fn waits_for_a_person(&self) -> bool {
        self.state == Pending && self.opening.needs_person
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.state, Completed | Withdrawn)
    }

    fn after(&self, made: &'a Move) -> Self {
        let state = self.state_after(made.action);
        Self {
            opening: self.opening,
            to: if made.action == Handoff { made.to.as_ref().unwrap_or(self.to) } else { self.to },
            state,
            step: made.step,
            is_received: self.is_received && state != Pending,
            due_unix_ms: if made.action == Resubmit { made.due_unix_ms.or(self.due_unix_ms) } else { self.due_unix_ms },
            story: self.story.iter().copied().chain([made]).collect(),
        }
    }
}
