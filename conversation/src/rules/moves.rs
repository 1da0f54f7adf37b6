//! Checking a move in a request that is made at this venue, and filling in what follows from it.

use stackchan_protocol::{
    Act, ConversationEvent, ErrorCode, MessageKind, ParticipantKind, ParticipantRef, ProtocolError, RequestId,
    RequestMove, RequestRef, RequestState, Text, text, wire_name,
};

use super::{targets, tools};
use crate::{
    language::Folded,
    requests::{
        ledger::{MOST_MOVES, MOST_REQUESTS},
        story::{MOVES, Standing},
    },
    scene::Scene,
    text::wording,
};

/// Does nothing to an event that is about no request. It may be called again on its own result.
pub(crate) fn fill_in_move(scene: &Scene, event: &mut ConversationEvent) -> Result<(), ProtocolError> {
    let is_a_written_request = event.act == Act::Request && event.decision_id.is_none() && !event.targets.is_empty();
    let Some(mut request) = event.request.take().or_else(|| is_a_written_request.then(RequestRef::default)) else {
        return check_message_kind(event);
    };
    if event.sender.kind != ParticipantKind::Host {
        request.by = None;
    }
    match request.id.clone() {
        Some(id) if request.action != Some(RequestMove::Open) => fill_in_later_move(scene, event, &mut request, &id)?,
        _ => fill_in_opening(scene, event, &mut request)?,
    }
    targets::check_private_request(scene, event)?;
    let is_asking = matches!(request.action, Some(RequestMove::Open | RequestMove::Resubmit));
    event.message_kind = Some(if is_asking { MessageKind::Request } else { MessageKind::Response });
    event.request = Some(request);
    Ok(())
}

fn fill_in_opening(
    scene: &Scene,
    event: &mut ConversationEvent,
    request: &mut RequestRef,
) -> Result<(), ProtocolError> {
    if request.action.is_some_and(|action| action != RequestMove::Open)
        || (request.action.is_none() && event.act != Act::Request)
    {
        return Err(wrong_move(text!("refusal-move-needs-id")));
    }
    if event.targets.is_empty() {
        event.targets.extend(request.tool.as_deref().and_then(|tool| tools::owner_of_host_tool(scene, tool)));
    }
    // An agent that runs a tool itself asks itself, so that grants and approvals hold and the call is recorded.
    let runs_it_itself = request.tool.is_some()
        && event.sender.kind == ParticipantKind::Agent
        && event.targets == [event.sender.clone()];
    let to =
        if runs_it_itself { &event.sender } else { one_other(event, &[request.by.as_ref().unwrap_or(&event.sender)])? };
    tools::check_tool(scene, request.tool.as_deref(), &event.sender, to)?;
    if scene.requests.count(scene.venues.own_series(), true) >= MOST_REQUESTS {
        return Err(wrong_move(text!("refusal-most-requests", most = MOST_REQUESTS)));
    }
    let Some(series) = scene.venues.own_series() else {
        let why = text!("refusal-no-series");
        return Err(ProtocolError::because(ErrorCode::NotReady, why));
    };
    request.id = Some(scene.requests.next_id(series));
    request.action = Some(RequestMove::Open);
    request.state = Some(RequestState::Pending);
    request.step = 1;
    request.needs_person = needs_person(scene, request);
    Ok(())
}

fn fill_in_later_move(
    scene: &Scene,
    event: &mut ConversationEvent,
    request: &mut RequestRef,
    id: &RequestId,
) -> Result<(), ProtocolError> {
    let by = request.by.clone().unwrap_or_else(|| event.sender.clone());
    let is_known_to_it = |standing: &Standing| {
        !standing.opening.private
            || by.kind == ParticipantKind::Person
            || [&standing.opening.by.id, &standing.to.id].contains(&&by.id)
    };
    let unknown = || ProtocolError::because(ErrorCode::UnknownRequest, text!("refusal-no-request", id));
    let standing = scene.requests.standing(id).filter(is_known_to_it).ok_or_else(unknown)?;
    let action = request.action.or(move_of(event.act)).filter(|action| standing.allows(&by, *action));
    let action = action.ok_or_else(|| not_allowed(id, &standing, &by))?;
    if matches!(action, RequestMove::Reject | RequestMove::Revert) && event.text().is_none() {
        return Err(wrong_move(text!("refusal-give-reason", id, action = wire_name(&action))));
    }
    if scene.requests.get(id).is_some_and(|known| known.moves().len() >= MOST_MOVES) {
        return Err(wrong_move(text!("refusal-most-moves", most = MOST_MOVES)));
    }
    if standing.opening.private && event.decision_id.is_some() {
        return Err(wrong_move(text!("refusal-private-request", id)));
    }
    let asker = &standing.opening.by;
    let tool = standing.opening.tool.as_deref();
    if action == RequestMove::Handoff {
        let to = one_other(event, &[&by, asker])?;
        targets::check_target(scene, to.id.as_str(), standing.opening.private)?;
        tools::check_tool(scene, tool, asker, to)?;
    } else if matches!(action, RequestMove::Resubmit | RequestMove::Approve | RequestMove::Start) {
        tools::check_tool(scene, tool, asker, standing.to)?;
    }
    for party in [standing.to, asker] {
        if party.id != by.id && !event.is_for(&party.id) {
            event.targets.push(party.clone());
        }
    }
    event.private = standing.opening.private;
    request.kind.clone_from(&standing.opening.kind);
    request.tool.clone_from(&standing.opening.tool);
    request.action = Some(action);
    request.state = Some(standing.state_after(action));
    request.step = standing.step + u32::from(action != RequestMove::Receive);
    request.needs_person = standing.opening.needs_person;
    Ok(())
}

pub(super) fn needs_person(scene: &Scene, request: &RequestRef) -> bool {
    let folded = |name: &str| Folded::new(name.trim()).into_text();
    let is_marked = |name: &String| scene.charter().approvals.iter().any(|kind| folded(kind) == folded(name));
    request.kind.iter().chain(&request.tool).any(is_marked)
}

fn check_message_kind(event: &ConversationEvent) -> Result<(), ProtocolError> {
    match event.message_kind {
        Some(MessageKind::Request | MessageKind::Response) => Err(wrong_move(text!("refusal-needs-request-field"))),
        Some(MessageKind::Report) if event.targets.is_empty() => Err(wrong_move(text!("refusal-report-targets"))),
        Some(MessageKind::Broadcast) if !event.targets.is_empty() => {
            Err(wrong_move(text!("refusal-broadcast-targets")))
        }
        _ => Ok(()),
    }
}

/// With no move named, these acts stand for one.
pub(super) fn move_of(act: Act) -> Option<RequestMove> {
    let moves = [
        (Act::Request, RequestMove::Resubmit),
        (Act::Agree, RequestMove::Approve),
        (Act::Refuse, RequestMove::Reject),
        (Act::Failure, RequestMove::Fail),
        (Act::Handoff, RequestMove::Handoff),
    ];
    moves.into_iter().find(|(known, _)| *known == act).map(|(_, action)| action)
}

/// The first target, who is asked. The others only listen.
fn one_other<'a>(
    event: &'a ConversationEvent,
    parties: &[&ParticipantRef],
) -> Result<&'a ParticipantRef, ProtocolError> {
    let is_new =
        |to: &&ParticipantRef| to.kind != ParticipantKind::Host && parties.iter().all(|party| party.id != to.id);
    event.targets.first().filter(is_new).ok_or_else(|| wrong_move(text!("refusal-first-target")))
}

fn not_allowed(id: &RequestId, standing: &Standing, by: &ParticipantRef) -> ProtocolError {
    let allowed: Vec<_> = MOVES.iter().filter(|action| standing.allows(by, **action)).map(wire_name).collect();
    let allowed = if allowed.is_empty() { text!("refusal-none") } else { Text::verbatim(allowed.join(", ")) };
    let state = wording::request_state(standing.state);
    let stands = match standing.waits_for() {
        Some(next) => text!("refusal-request-waits", id, state, name = next.name),
        None if standing.waits_for_a_person() => text!("refusal-request-needs-person", id, state),
        None => text!("refusal-request-is", id, state),
    };
    wrong_move(text!("refusal-moves-allowed", stands, allowed, name = by.name))
}

fn wrong_move(why: Text) -> ProtocolError {
    ProtocolError::because(ErrorCode::WrongMove, why)
}
