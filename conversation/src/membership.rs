//! Agents joining, dropping out, resuming and leaving. A place is a lease, not a socket.

use stackchan_protocol::{
    AgentId, ErrorCode, ProtocolError, RoomAgent, Seat, StackChanAgentCard, Text, ToRoom, limits, text,
};

use crate::{
    Effect, Entry, Millis, Movement,
    announcer::send_joined,
    claims,
    deletion::forget_frame,
    host::Host,
    roster::member::Member,
    rules::{drafts, reading},
    scene::Scene,
    step::Step,
};
/// How long an agent that has dropped out keeps its place.
const LEASE: Millis = 10 * 60 * 1000;

pub(crate) fn join(scene: &mut Scene, host: &Host, step: &mut Step, card: StackChanAgentCard, seat: Option<String>) {
    let agent = card.agent_id.clone();
    if scene.roster.has_agent(&agent) && !host.course.has_ended() {
        return send_joined(scene, host, step, &agent);
    }
    let seat = match admit(scene, host, &card, seat) {
        Ok(seat) => seat,
        Err(why) => return step.refuse(&agent, why),
    };
    let member = Member::local(card, seat, scene.roster.take_invited_at(&agent).unwrap_or(step.now));
    note(step, &member, Movement::Joined);
    scene.publish(step, joined_room(&member));
    scene.roster.add(member.clone());
    scene.venues.note_newcomer(step.now);
    send_joined(scene, host, step, &agent);
    reading::share_transcript(scene, step, &member);
}

/// The seat that a newcomer takes, if the conversation has seats.
pub(crate) fn admit(
    scene: &Scene,
    host: &Host,
    card: &StackChanAgentCard,
    seat: Option<String>,
) -> Result<Option<String>, ProtocolError> {
    let refuse = |code, why: Text| Err(ProtocolError::because(code, why));
    if host.course.is_over() {
        return Err(drafts::ended());
    }
    if scene.roster.is_barred(&card.agent_id) {
        return Err(removed());
    }
    if scene.roster.local().count() >= limits::AGENTS_PER_CONVERSATION {
        return refuse(ErrorCode::ConversationFull, text!("refusal-full", most = limits::AGENTS_PER_CONVERSATION));
    }
    let seats = scene.free_seats().map(|seat| seat.name.as_str()).collect::<Vec<_>>().join(", ");
    let free = if seats.is_empty() { text!("refusal-no-free-seat") } else { text!("refusal-free-seats", seats) };
    match seat.or_else(|| seat_meant_for(scene, card).map(|seat| seat.name.clone())) {
        None if scene.charter().members.is_empty() => Ok(None),
        None => refuse(ErrorCode::SeatRequired, text!("refusal-seat-required", free)),
        Some(seat) if scene.charter().seat(&seat).is_none() => {
            refuse(ErrorCode::UnknownSeat, text!("refusal-unknown-seat", free))
        }
        Some(seat) if scene.roster.in_seat(&seat).is_some() => {
            refuse(ErrorCode::SeatTaken, text!("refusal-seat-taken", seat, free))
        }
        seat => Ok(seat),
    }
}

pub(crate) fn seat_meant_for<'a>(scene: &'a Scene, card: &StackChanAgentCard) -> Option<&'a Seat> {
    let is_its_name = |name: &String| name == card.agent_id.as_str() || *name == card.display_name;
    scene.free_seats().find(|seat| is_its_name(&seat.name) || seat.aliases.iter().any(is_its_name))
}

/// Does nothing for an agent that holds no place.
pub(crate) fn resume(scene: &mut Scene, host: &mut Host, step: &mut Step, card: StackChanAgentCard) {
    let agent = card.agent_id.clone();
    let Some(before) = scene.roster.agent(&agent) else { return };
    let has_a_new_card = before.card.public() != card.public();
    let was_away = !before.online;
    let missed_deletions = scene.roster.reconnect(card);
    let member = scene.roster.agent(&agent).expect("it has just reconnected");
    host.turns.note_reconnected(&member.id);
    if was_away {
        note(step, member, Movement::Resumed);
    }
    if has_a_new_card {
        scene.publish(step, joined_room(member));
        scene.roster.note_change();
    }
    scene.venues.note_newcomer(step.now);
    send_joined(scene, host, step, &agent);
    missed_deletions.iter().for_each(|key| step.send(&agent, forget_frame(scene.id(), key)));
}

/// Returns whether it was a page, whose sound ends with its tab.
pub(crate) fn drop_out(scene: &mut Scene, step: &mut Step, agent: &AgentId) -> bool {
    let Some(member) = scene.roster.agent(agent).filter(|member| member.online) else { return false };
    let is_a_page = member.is_a_page();
    note(step, member, Movement::DroppedOut);
    scene.roster.drop_out(&agent.into(), step.now);
    is_a_page
}

/// Its turn and its sound must have been ended.
pub(crate) fn leave(scene: &mut Scene, host: &mut Host, step: &mut Step, agent: &AgentId) {
    let Some(member) = scene.roster.remove(&agent.into()) else { return };
    host.turns.forget(&member.id);
    note(step, &member, Movement::Left);
    scene.publish(step, ToRoom::Left { agent: agent.clone() });
}

/// An agent that has been away for too long.
pub(crate) fn lapsed(scene: &Scene, step: &mut Step) -> Option<AgentId> {
    let lapsed = scene.roster.local().find(|member| !member.online && step.reached(member.dropped_out_at + LEASE))?;
    Some(lapsed.card.agent_id.clone())
}

/// Someone in the room has invited it, even if a moderator has put it out before.
pub(crate) fn readmit(scene: &mut Scene, host: &Host, step: &mut Step, agent: AgentId) {
    scene.roster.readmit(&agent);
    if !scene.roster.has_agent(&agent) && !host.course.has_ended() {
        scene.roster.note_invited(&agent, step.now);
        step.push(Effect::Invite(agent));
    }
}

/// Makes the agents of other venues those that the room shows.
pub(crate) fn follow_room(scene: &mut Scene, host: &mut Host, step: &mut Step, agents: Vec<RoomAgent>) {
    let has_left = |member: &&Member| !member.is_local() && agents.iter().all(|agent| agent.id != member.id);
    for member in scene.roster.iter().filter(has_left).cloned().collect::<Vec<_>>() {
        scene.roster.remove(&member.id);
        host.turns.forget(&member.id);
        note(step, &member, Movement::Left);
    }
    let mut newcomers = Vec::new();
    for agent in agents.into_iter().filter(|agent| agent.id.local_agent().is_none()) {
        let known = scene.roster.get(&agent.id);
        if known.and_then(|member| member.claim.as_ref()) != agent.seat.as_ref() {
            // Its venue learns from the next decision whether the seat is its own.
            host.course.remind();
        }
        if known.is_some() {
            scene.roster.update(agent);
            continue;
        }
        if !scene.roster.has_venue(&agent.venue.host) {
            scene.venues.greet();
            host.course.remind();
        }
        newcomers.push(agent.id.clone());
        scene.roster.add(Member::remote(agent, step.now));
    }
    scene.roster.note_change();
    claims::review(scene, &mut host.course);
    for member in newcomers.iter().filter_map(|id| scene.roster.get(id)) {
        note(step, member, Movement::Joined);
    }
    let home = scene.venues.home().cloned();
    scene.venues.retain(|venue| scene.roster.has_venue(venue) || home.as_ref() == Some(venue));
}

pub(crate) fn removed() -> ProtocolError {
    ProtocolError::because(ErrorCode::Removed, text!("refusal-removed"))
}

pub(crate) fn displaced() -> ProtocolError {
    ProtocolError::because(ErrorCode::SeatTaken, text!("refusal-displaced"))
}

pub(crate) fn joined_room(member: &Member) -> ToRoom {
    ToRoom::Joined { card: Box::new(member.card.public()), seat: member.seat.clone() }
}

fn note(step: &mut Step, member: &Member, movement: Movement) {
    step.record(Entry::Presence { participant: member.to_ref(), movement });
}
