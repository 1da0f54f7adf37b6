//! A request's story, and which moves it allows. Every venue keeps all moves, and works out the same state from them
//! in whatever order they came.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    EventId, ParticipantId, ParticipantKind, ParticipantRef, RequestId, RequestMove, RequestState,
};

use RequestMove::{Approve, Complete, Fail, Handoff, Open, Receive, Reject, Resubmit, Revert, Start, Withdraw};
use RequestState::{Approved, Completed, Pending, Rejected, Reverted, Running, Withdrawn};

pub(super) const MOVES: [RequestMove; 10] =
    [Approve, Reject, Start, Complete, Revert, Fail, Resubmit, Withdraw, Handoff, Receive];

/// Everything that is kept of one request. Its words are in the record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: RequestId,
    pub(super) moves: Vec<Move>,
    /// The deadline of which the host has said that it has passed.
    pub(super) told_overdue: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Move {
    /// With `event_id`, the event's key in the record.
    pub(super) sender: ParticipantId,
    pub(super) event_id: EventId,
    pub(super) by: ParticipantRef,
    pub(super) action: RequestMove,
    pub(super) step: u32,
    pub(super) to: Option<ParticipantRef>,
    pub(super) kind: Option<String>,
    pub(super) tool: Option<String>,
    pub(super) due_unix_ms: Option<u64>,
    pub(super) needs_person: bool,
    pub(super) private: bool,
}

/// Where a request stands.
#[derive(Debug, Clone)]
pub(super) struct Standing<'a> {
    pub(super) opening: &'a Move,
    pub(super) to: &'a ParticipantRef,
    pub(super) state: RequestState,
    pub(super) step: u32,
    pub(super) is_received: bool,
    pub(super) due_unix_ms: Option<u64>,
    /// The moves that count, in order.
    pub(super) story: Vec<&'a Move>,
}

impl Request {
    /// `None` while its opening has not reached this venue.
    pub(super) fn standing(&self) -> Option<Standing<'_>> {
        let opening = self.moves.iter().find(|opening| opening.action == Open)?;
        let (to, due_unix_ms) = (opening.to.as_ref()?, opening.due_unix_ms);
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

    pub(super) fn void_moves(&self) -> usize {
        self.moves.len() - self.standing().map_or(0, |standing| standing.story.len())
    }

    fn next_moves<'a, 's>(&'a self, standing: &'s Standing) -> impl Iterator<Item = &'a Move> + use<'a, 's> {
        let is_next = |made: &&Move| made.step == standing.step + 1 && made.action != Receive;
        self.moves.iter().filter(is_next).filter(|made| standing.allows(&made.by, made.action))
    }
}

impl<'a> Standing<'a> {
    pub(super) fn allows(&self, who: &ParticipantRef, action: RequestMove) -> bool {
        let (asks, is_asked) = (who.id == self.opening.by.id, who.id == self.to.id);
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

    pub(super) fn state_after(&self, action: RequestMove) -> RequestState {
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
    pub(super) fn waits_for(&self) -> Option<&'a ParticipantRef> {
        match self.state {
            Pending if self.opening.needs_person => None,
            Pending | Approved | Running => Some(self.to),
            Rejected | Reverted => Some(&self.opening.by),
            Completed | Withdrawn => None,
        }
    }

    pub(super) fn waits_for_a_person(&self) -> bool {
        self.state == Pending && self.opening.needs_person
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(self.state, Completed | Withdrawn)
    }

    fn after(&self, made: &'a Move) -> Self {
        let state = self.state_after(made.action);
        Self {
            opening: self.opening,
            to: made.to.as_ref().filter(|_| made.action == Handoff).unwrap_or(self.to),
            state,
            step: made.step,
            is_received: self.is_received && state != Pending,
            due_unix_ms: made.due_unix_ms.filter(|_| made.action == Resubmit).or(self.due_unix_ms),
            story: self.story.iter().copied().chain([made]).collect(),
        }
    }
}
