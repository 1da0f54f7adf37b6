//! What the screens are told of the conversation on stage.

use stackchan_conversation::{AgentStatus, Conversation, Status};
use stackchan_protocol::{HostType, ParticipantRef, Phase, VenueName};

use super::ids::is_visitor;
use crate::screen::{Face, Scene, WaitsFor};

pub(super) fn of(talk: Option<&Conversation>, venue: &VenueName, is_silenced: bool, pass: Option<&str>) -> Scene {
    let empty = Scene { silenced: is_silenced, pass: pass.map(str::to_owned), ..Scene::empty(venue.to_string()) };
    let Some(talk) = talk else { return empty };
    let mut status = talk.status();
    status.agents.sort_by_key(|agent| (agent.position.is_none(), agent.position));
    let thinking = talk.thinker().cloned();
    let open_turn = status.last_decision.as_ref().filter(|decision| {
        thinking.is_some() && decision.selected_speaker.as_ref().map(|speaker| &speaker.id) == thinking.as_ref()
    });
    Scene {
        participants: status.agents.iter().map(|agent| face_of(talk, venue, agent)).collect(),
        conversation: Some(talk.id().clone()),
        language: talk.language(),
        phase: talk.phase(),
        silenced: is_silenced || status.hushed,
        answering: open_turn.map(|decision| decision.answers.clone()).unwrap_or_default(),
        thinking,
        has_system_voice: status.host_type == HostType::SystemVoice,
        has_seats: !status.seats.is_empty(),
        waits_for: waits_for(&status),
        purpose: status.purpose,
        topic: status.topic,
        ..empty
    }
}

/// As the public may see them.
pub(super) fn names_of(talk: Option<&Conversation>, who: &[ParticipantRef]) -> Vec<String> {
    talk.iter().flat_map(|talk| who.iter().map(|one| talk.as_shown(one).name)).collect()
}

fn face_of(talk: &Conversation, venue: &VenueName, agent: &AgentStatus) -> Face {
    Face {
        participant: talk.as_shown(&agent.participant),
        venue: agent.venue.clone().unwrap_or_else(|| venue.to_string()),
        state: agent.state,
        has_shell: agent.has_shell,
        is_visitor: agent.participant.id.local_agent().is_some_and(|agent| is_visitor(&agent)),
        can_be_asked: agent.can_be_asked,
    }
}

fn waits_for(status: &Status) -> Option<WaitsFor> {
    if status.phase != Phase::Waiting {
        None
    } else if status.host_type == HostType::Operator {
        Some(WaitsFor::Operator)
    } else {
        status.seats.iter().any(|seat| seat.holder.is_none()).then_some(WaitsFor::Seats)
    }
}
