//! Moves as they are recorded. Those from the room say what their senders like; agents are told what this venue has
//! worked out.

use stackchan_protocol::{
    Act, ConversationEvent, MessageKind, ParticipantId, ParticipantKind, RequestId, RequestMove, RequestRef,
};

use super::moves::{move_of, needs_person};
use crate::{
    Effect,
    requests::{
        ledger::{MOST_REQUESTS, series_of},
        story::Move,
    },
    scene::Scene,
    step::Step,
};

/// Adds an event's move to its request. This is a lasting effect, so it applies however late the event is.
pub(crate) fn note_move(scene: &mut Scene, step: &mut Step, event: &ConversationEvent) {
    let Some(stated @ RequestRef { id: Some(id), action: Some(action), .. }) = &event.request else { return };
    // Only the host speaks for people, having checked their right to approve.
    let by = match event.sender.kind {
        ParticipantKind::Agent => Some(event.sender.clone()),
        ParticipantKind::Host => stated.by.clone(),
        ParticipantKind::Person => None,
    };
    let Some(by) = by else { return };
    if stated.validate().is_err() {
        return;
    }
    let sent_at = scene.clock.unix_ms(step.now).saturating_sub(event.age_ms.unwrap_or(0));
    let made = Move {
        sender: event.sender.id.clone(),
        event_id: event.event_id.clone(),
        by,
        action: *action,
        step: stated.step,
        to: event.targets.first().cloned(),
        kind: stated.kind.clone(),
        tool: stated.tool.clone(),
        due_unix_ms: stated.deadline_ms.map(|deadline| sent_at + deadline),
        needs_person: stated.needs_person || needs_person(scene, stated),
        private: event.private,
    };
    if let Some(request) = scene.requests.add_move(id, made) {
        step.push(Effect::StoreRequest(request));
    }
}

/// Adds the event's move to its request, if it may be made, and puts this venue's own account of it in the event.
pub(crate) fn weigh_move(
    scene: &mut Scene,
    step: &mut Step,
    event: &mut ConversationEvent,
    venue: Option<&ParticipantId>,
) {
    let Some(stated) = event.request.clone() else {
        if matches!(event.message_kind, Some(MessageKind::Request | MessageKind::Response)) {
            event.message_kind = Some(MessageKind::Report);
        }
        return;
    };
    let opens = stated.action == Some(RequestMove::Open);
    if !event.late && stated.id.as_ref().is_some_and(|id| takes_moves_for(scene, id, opens, venue)) {
        note_move(scene, step, event);
    }
    let standing = scene.requests.standing_of(event).filter(|standing| !standing.opening.private);
    let mut told = RequestRef::default();
    told.id = stated.id;
    // It keeps what is not known to be allowed from a tool's owner.
    told.tool = stated.tool;
    if let Some(standing) = standing {
        told.kind.clone_from(&standing.opening.kind);
        told.tool.clone_from(&standing.opening.tool);
        told.state = Some(standing.state);
        told.step = standing.step;
        told.needs_person = standing.opening.needs_person;
        let is_this_one = |made: &&&Move| (&made.sender, &made.event_id) == (&event.sender.id, &event.event_id);
        if let Some(made) = standing.story.iter().find(is_this_one) {
            told.action = Some(made.action);
            told.deadline_ms = stated.deadline_ms;
            told.by = (event.sender.kind == ParticipantKind::Host).then(|| made.by.clone());
        }
    }
    if told.action.is_none() && move_of(event.act).is_some() {
        event.act = Act::Inform;
    }
    let is_asking = matches!(told.action, Some(RequestMove::Open | RequestMove::Resubmit));
    event.message_kind = Some(if is_asking { MessageKind::Request } else { MessageKind::Response });
    event.request = Some(told);
}

/// A venue opens requests only in its own series, and nobody elsewhere knows of one that was opened here in private.
fn takes_moves_for(scene: &Scene, id: &RequestId, opens: bool, venue: Option<&ParticipantId>) -> bool {
    let series = series_of(id.number());
    let is_its_series = match scene.venues.series().get(series as usize) {
        Some(owner) => Some(owner) == venue,
        // A follower may hear of a request before it hears of the series.
        None => !scene.venues.is_home(),
    };
    if opens && !is_its_series {
        return false;
    }
    match scene.requests.get(id) {
        Some(known) => known.standing().is_none_or(|standing| !standing.opening.private),
        None => {
            Some(series) != scene.venues.own_series()
                && scene.requests.count(scene.venues.own_series(), false) < MOST_REQUESTS
        }
    }
}
