//! Requests as the operator sees them.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{EventId, ParticipantId, ParticipantRef, RequestId, RequestMove, RequestState};

use super::story::{MOVES, Move, Request};

/// Where one request stands, and how it got there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestStatus {
    /// What a move names it by.
    pub id: RequestId,
    /// What the charter's `approvals` go by, such as `shutdown`, if the asker gave it.
    pub kind: Option<String>,
    /// The tool whose use is asked for, if any.
    pub tool: Option<String>,
    /// The asker.
    pub from: ParticipantRef,
    /// The one asked now. A handoff changes it.
    pub to: ParticipantRef,
    /// What the moves that count have led to.
    pub state: RequestState,
    /// The one asked has said that it has seen it. False again whenever the request goes back to pending.
    pub received: bool,
    /// It is completed or withdrawn. A rejected one is still open, since it can be resubmitted.
    pub closed: bool,
    /// The party that must move. `None` if it is closed, or if any person may approve it.
    pub waits_for: Option<ParticipantRef>,
    /// That party is an agent that is offline or has left.
    pub is_away: bool,
    /// What that party can do.
    pub next_moves: Vec<RequestMove>,
    /// Negative once it is overdue.
    pub due_in_ms: Option<i64>,
    /// The moves that count, in order, and then those that do not.
    pub moves: Vec<MoveStatus>,
}

/// One move in a request, without its words, which are in the record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MoveStatus {
    /// Who made it. For a person's move this is the person, though the host sent the event.
    pub by: ParticipantRef,
    /// Written as `move`.
    #[serde(rename = "move")]
    pub action: RequestMove,
    /// False for one that crossed another and lost, or that was not its maker's to make.
    pub counts: bool,
    /// With `event_id`, the event's key in the record.
    pub sender: ParticipantId,
    /// The event that carried the move, and has its words.
    pub event_id: EventId,
}

pub(crate) fn status_of(
    request: &Request,
    unix_ms: u64,
    is_away: impl Fn(&ParticipantRef) -> bool,
) -> Option<RequestStatus> {
    let standing = request.standing()?;
    let next_moves = match standing.waits_for() {
        Some(party) => MOVES.into_iter().filter(|action| standing.allows(party, *action)).collect(),
        None if standing.waits_for_a_person() => vec![RequestMove::Approve, RequestMove::Reject],
        None => Vec::new(),
    };
    let status = |made: &Move| MoveStatus {
        by: made.by.clone(),
        action: made.action,
        counts: standing.story.contains(&made),
        sender: made.sender.clone(),
        event_id: made.event_id.clone(),
    };
    let void = request.moves().iter().filter(|made| !standing.story.contains(made));
    Some(RequestStatus {
        id: request.id.clone(),
        kind: standing.opening.kind.clone(),
        tool: standing.opening.tool.clone(),
        from: standing.opening.by.clone(),
        to: standing.to.clone(),
        state: standing.state,
        received: standing.is_received,
        closed: standing.is_closed(),
        waits_for: standing.waits_for().cloned(),
        is_away: standing.waits_for().is_some_and(is_away),
        next_moves,
        due_in_ms: if standing.is_closed() {
            None
        } else {
            standing.due_unix_ms.map(|due| due as i64 - unix_ms as i64)
        },
        moves: standing.story.iter().copied().chain(void).map(status).collect(),
    })
}
