//! Checking a move that is made at this venue, and filling in what follows from it.

use stackchan_protocol::{
    Act, ConversationEvent, ErrorCode, MessageKind, ParticipantKind, ParticipantRef, ProtocolError, RequestId,
    RequestMove, RequestRef, RequestState, wire_name,
};

use super::{
    MOST_MOVES, MOST_REQUESTS,
    rules::{MOVES, Standing},
};
use crate::Conversation;

impl Conversation {
    /// Does nothing to an event that is about no request. It may be called again on its own result.
    pub(crate) fn fill_in_move(&self, event: &mut ConversationEvent) -> Result<(), ProtocolError> {
        let is_a_written_request =
            event.act == Act::Request && event.decision_id.is_none() && !event.targets.is_empty();
        let Some(mut request) = event.request.take().or_else(|| is_a_written_request.then(RequestRef::default)) else {
            return check_message_kind(event);
        };
        request.by.take_if(|_| event.sender.kind != ParticipantKind::Host);
        match request.id.clone().filter(|_| request.action != Some(RequestMove::Open)) {
            None => self.fill_in_opening(event, &mut request)?,
            Some(id) => self.fill_in_later_move(event, &mut request, &id)?,
        }
        let is_asking = matches!(request.action, Some(RequestMove::Open | RequestMove::Resubmit));
        event.message_kind = Some(if is_asking { MessageKind::Request } else { MessageKind::Response });
        event.request = Some(request);
        Ok(())
    }

    fn fill_in_opening(&self, event: &mut ConversationEvent, request: &mut RequestRef) -> Result<(), ProtocolError> {
        if request.action.is_some_and(|action| action != RequestMove::Open)
            || (request.action.is_none() && event.act != Act::Request)
        {
            return Err(wrong_move("a move needs request.id; a new request has the act \"request\""));
        }
        if event.targets.is_empty() {
            event.targets.extend(request.tool.as_deref().and_then(|tool| self.owner_of_host_tool(tool)));
        }
        let to = one_other(event, &[request.by.as_ref().unwrap_or(&event.sender)])?;
        self.check_tool(request.tool.as_deref(), &event.sender, to)?;
        if self.requests.count(self.own_series(), true) >= MOST_REQUESTS {
            return Err(wrong_move(format!("a venue opens at most {MOST_REQUESTS} requests in a conversation")));
        }
        let not_ready = "the hosting venue has not yet given this one its request numbers; try again in a moment";
        request.id = Some(self.next_request_id().ok_or_else(|| ProtocolError::new(ErrorCode::NotReady, not_ready))?);
        (request.action, request.state, request.step) = (Some(RequestMove::Open), Some(RequestState::Pending), 1);
        request.needs_person = self.needs_person(request);
        Ok(())
    }

    fn fill_in_later_move(
        &self,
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
        let unknown = || ProtocolError::new(ErrorCode::UnknownRequest, format!("there is no request {id}"));
        let standing = self.requests.standing(id).filter(is_known_to_it).ok_or_else(unknown)?;
        let action = request.action.or(move_of(event.act)).filter(|action| standing.allows(&by, *action));
        let action = action.ok_or_else(|| not_allowed(id, &standing, &by))?;
        if matches!(action, RequestMove::Reject | RequestMove::Revert) && event.text().is_none() {
            return Err(wrong_move(format!("to {} {id}, give the reason as text", wire_name(&action))));
        }
        if self.requests.by_id[id].moves.len() >= MOST_MOVES {
            return Err(wrong_move(format!("a request holds at most {MOST_MOVES} moves; open a new one")));
        }
        if standing.opening.private && event.decision_id.is_some() {
            return Err(wrong_move(format!("{id} is private, so its moves are made outside a turn")));
        }
        let (asker, tool) = (&standing.opening.by, standing.opening.tool.as_deref());
        match action {
            RequestMove::Handoff => {
                let to = one_other(event, &[&by, asker])?;
                self.check_target(to.id.as_str(), standing.opening.private)?;
                self.check_tool(tool, asker, to)?;
            }
            RequestMove::Resubmit | RequestMove::Approve | RequestMove::Start => {
                self.check_tool(tool, asker, standing.to)?
            }
            _ => {}
        }
        for party in [standing.to, asker] {
            if party.id != by.id && !event.is_for(&party.id) {
                event.targets.push(party.clone());
            }
        }
        event.private = standing.opening.private;
        (request.kind, request.tool) = (standing.opening.kind.clone(), standing.opening.tool.clone());
        (request.action, request.state) = (Some(action), Some(standing.state_after(action)));
        request.step = standing.step + u32::from(action != RequestMove::Receive);
        request.needs_person = standing.opening.needs_person;
        Ok(())
    }
}

fn check_message_kind(event: &ConversationEvent) -> Result<(), ProtocolError> {
    match event.message_kind {
        Some(MessageKind::Request | MessageKind::Response) => {
            Err(wrong_move("a request or a response needs the field \"request\""))
        }
        Some(MessageKind::Report) if event.targets.is_empty() => {
            Err(wrong_move("a report needs targets; news for all is a broadcast"))
        }
        Some(MessageKind::Broadcast) if !event.targets.is_empty() => {
            Err(wrong_move("a broadcast has no targets; news for some is a report"))
        }
        _ => Ok(()),
    }
}

fn move_of(act: Act) -> Option<RequestMove> {
    match act {
        Act::Request => Some(RequestMove::Resubmit),
        Act::Agree => Some(RequestMove::Approve),
        Act::Refuse => Some(RequestMove::Reject),
        Act::Failure => Some(RequestMove::Fail),
        Act::Handoff => Some(RequestMove::Handoff),
        _ => None,
    }
}

/// The first target, who is asked. The others only listen.
fn one_other<'a>(
    event: &'a ConversationEvent,
    parties: &[&ParticipantRef],
) -> Result<&'a ParticipantRef, ProtocolError> {
    let is_new =
        |to: &&ParticipantRef| to.kind != ParticipantKind::Host && parties.iter().all(|party| party.id != to.id);
    event
        .targets
        .first()
        .filter(is_new)
        .ok_or_else(|| wrong_move("the first target must be the agent or person who is to take the request on"))
}

fn not_allowed(id: &RequestId, standing: &Standing, by: &ParticipantRef) -> ProtocolError {
    let allowed: Vec<_> = MOVES.iter().filter(|action| standing.allows(by, **action)).map(wire_name).collect();
    let allowed = if allowed.is_empty() { "none".to_owned() } else { allowed.join(", ") };
    let waits = match standing.waits_for() {
        Some(next) => format!(" and waits for {}", next.name),
        None if standing.waits_for_a_person() => " and waits for a person's approval".to_owned(),
        None => String::new(),
    };
    wrong_move(format!("{id} is {}{waits}; moves allowed to {}: {allowed}", wire_name(&standing.state), by.name))
}

fn wrong_move(message: impl Into<String>) -> ProtocolError {
    ProtocolError::new(ErrorCode::WrongMove, message)
}
