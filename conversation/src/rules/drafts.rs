//! Checking what this venue's agents send.

use stackchan_protocol::{
    Act, AgentId, ContentType, ConversationEvent, Draft, ErrorCode, ParticipantKind, ProtocolError, Target, Text,
    limits, text,
};

use super::{moves, targets};
use crate::{Millis, roster::member::Member, scene::Scene};

/// The event that a draft would be. `mark_bid` may make a bid of it before it is checked.
pub(crate) fn check(
    scene: &Scene,
    now: Millis,
    agent: &AgentId,
    draft: Draft,
    mark_bid: impl FnOnce(&mut ConversationEvent),
) -> Result<ConversationEvent, ProtocolError> {
    let Some(member) = scene.roster.agent(agent) else {
        return Err(ProtocolError::because(ErrorCode::NotJoined, text!("refusal-join-to-send")));
    };
    // People with no account share an id, so the turn says which of them is meant.
    let turn = scene.recent.decisions().find(|decision| draft.decision_id.as_ref() == Some(&decision.decision_id));
    let resolve = |target: &Target| {
        let mut answered = turn.iter().flat_map(|turn| &turn.target_participants);
        match answered.find(|one| one.kind == ParticipantKind::Person && one.id.as_str() == target.as_str()) {
            Some(person) => Ok(person.clone()),
            None => targets::check_target(scene, target.as_str(), draft.private),
        }
    };
    let targets = draft.targets.iter().map(resolve).collect::<Result<_, _>>()?;
    let mut event = draft.into_event(member.to_ref(), targets);
    event.answers = scene.recent.answered_by(&event);
    if event.act == Act::Reaction {
        event.decision_id = None;
    }
    if scene.clock.has_expired(&event, now, now) {
        return Err(ProtocolError::because(ErrorCode::Expired, text!("refusal-expired")));
    }
    mark_bid(&mut event);
    moves::fill_in_move(scene, &mut event)?;
    check_steering(scene, member, &event)?;
    event.unscreened = member.card.capabilities.speaks_as_it_answers && event.is_line();
    check_grant(scene, member, &event)?;
    check_size(&event)?;
    Ok(event)
}

/// For an event that answers no turn. Only a judge may say a line so, and not while a person has paused the talk.
pub(crate) fn check_unasked(
    scene: &Scene,
    event: &ConversationEvent,
    is_paused_by_person: bool,
) -> Result<(), ProtocolError> {
    if event.is_line()
        && let Some(member) = scene.roster.get(&event.sender.id)
    {
        if scene.seat_of(member).is_some_and(|seat| seat.needs_no_turn()) && !scene.is_judge(member) {
            return Err(not_your_turn(text!("refusal-awaits-yes")));
        }
        if !scene.is_judge(member) || scene.is_muted(member) || is_paused_by_person {
            return Err(not_your_turn(text!("refusal-needs-floor")));
        }
    }
    if !event.private && super::safety::is_unsafe(scene, event) {
        return Err(ProtocolError::because(ErrorCode::Unsafe, text!("refusal-unsafe")));
    }
    Ok(())
}

pub(crate) fn ended() -> ProtocolError {
    ProtocolError::because(ErrorCode::ConversationEnded, text!("refusal-ended"))
}

pub(crate) fn not_your_turn(why: Text) -> ProtocolError {
    ProtocolError::because(ErrorCode::NotYourTurn, why)
}

/// The agent that an `invite` with `{"agent": …}` brings in from the venue. One with words only asks its targets to speak.
pub(crate) fn invited_agent(event: &ConversationEvent) -> Option<AgentId> {
    if event.act != Act::Invite {
        return None;
    }
    event.content["agent"].as_str()?.parse().ok()
}

/// Applies with or without a room, so that a firmware behaves the same at every venue.
pub(crate) fn check_size(event: &ConversationEvent) -> Result<(), ProtocolError> {
    let bytes = event.room_bytes();
    if bytes <= limits::EVENT_BYTES {
        return Ok(());
    }
    let why = text!("refusal-too-large", bytes, most = limits::EVENT_BYTES);
    Err(ProtocolError::because(ErrorCode::EventTooLarge, why))
}

fn check_steering(scene: &Scene, member: &Member, event: &ConversationEvent) -> Result<(), ProtocolError> {
    let steers = event.steer.is_some()
        || event.act == Act::HostPrompt
        || (event.topic.is_some() && !scene.hands_off_topic(event));
    if steers && !scene.may_steer(member) {
        let why = text!("refusal-may-not-steer");
        return Err(ProtocolError::because(ErrorCode::NotGranted, why));
    }
    Ok(())
}

fn check_grant(scene: &Scene, member: &Member, event: &ConversationEvent) -> Result<(), ProtocolError> {
    let grant = scene.grant_of(member);
    let is_a_reaction = event.act == Act::Reaction;
    // Neither a reaction nor a leaving says anything, unless it carries content of its own.
    let is_wordless = event.content_type == ContentType::Text
        && (is_a_reaction || (event.act == Act::Leave && event.text().is_none()));
    let missing = if is_a_reaction && !grant.can_perform_own_shell_reactions {
        "canPerformOwnShellReactions"
    } else if invited_agent(event).is_some() && !grant.can_access_host_tools {
        "canAccessHostTools"
    } else if !is_wordless && !grant.can_speak && event.decision_id.is_none() {
        // A draft is answered by the floor, which has already cancelled the turn of one who may not speak.
        "canSpeak"
    } else {
        return Ok(());
    };
    Err(ProtocolError::because(ErrorCode::NotGranted, text!("refusal-grant-lacks", missing)))
}
