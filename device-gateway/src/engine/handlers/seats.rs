//! The commands of a seat that is held through the API.

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ConversationId, ErrorCode, ProtocolError, Text, text, vet_name};

use super::{letters, mail};
use crate::{
    api::{ApiErrorCode, SeatAction, SeatCommand, SeatReply, agent_in},
    denial::Denial,
    engine::{
        desk::Desk,
        seats::{Reply, answer, not_joined},
        venue::Venue,
    },
    pairing::token_hash,
};
const MOST_TOKENS: usize = 4096;

pub(in crate::engine) fn obey(venue: &mut Venue, command: SeatCommand, reply: Reply) {
    let SeatCommand { conversation, seat, action } = command;
    let id = match talk_of(venue, conversation, &seat) {
        Ok(id) => id,
        Err(denial) => return answer(&mut venue.pending, reply, Err(denial)),
    };
    let outcome = match action {
        SeatAction::Join => join(venue, &id, seat).map(|briefing| (briefing, None)),
        SeatAction::Token => issue_token(venue, &id, seat).map(|token| (SeatReply::Token(token), None)),
        SeatAction::Leave => {
            leave(venue, &id, &agent_in(&seat));
            Ok((SeatReply::Done {}, None))
        }
        SeatAction::Send(letter) => match attend(venue, &id, &seat) {
            Ok(desk) => return letters::send(venue, &id, desk, letter, reply),
            Err(denial) => Err(denial),
        },
        SeatAction::Read { until, .. } => {
            attend(venue, &id, &seat).and_then(|desk| mail::read(venue, &id, &desk, until))
        }
        SeatAction::Received { through, turn, briefing_mark } => {
            let marked = attend(venue, &id, &seat)
                .and_then(|desk| mail::mark_received(venue, &id, desk, through, turn, briefing_mark));
            marked.map(|()| (SeatReply::Done {}, None))
        }
    };
    venue.pending.after_commit(move || drop(reply.send(outcome)));
}

/// One that has let minutes pass is away until its next command, or it would hold up every round.
pub(in crate::engine) fn excuse_lapsed(venue: &mut Venue) {
    for (id, agent) in venue.seats.take_lapsed() {
        venue.feed(&id, Input::Disconnected { agent });
    }
}

/// Returns whether the agent held a seat or a token.
pub(super) fn revoke(venue: &mut Venue, agent: &AgentId) -> Result<bool, Denial> {
    let tokens = venue.data.seat_tokens.all()?.into_iter().filter(|(_, (_, seat))| agent_in(seat) == *agent);
    let hashes: Vec<_> = tokens.map(|(hash, _)| hash).collect();
    hashes.iter().for_each(|hash| venue.data.seat_tokens.remove(venue.pending.batch(), hash));
    let was_known = venue.seats.is_a_seat(agent) || !hashes.is_empty();
    for id in venue.seats.known_in(agent).cloned().collect::<Vec<_>>() {
        leave(venue, &id, agent);
        venue.seats.change(venue.pending.batch(), &id, agent, Desk::forget_stays);
    }
    Ok(was_known)
}

fn talk_of(venue: &Venue, asked: Option<ConversationId>, seat: &str) -> Result<ConversationId, Denial> {
    let agent = agent_in(seat);
    let held = || venue.talks.in_order(venue.seats.held_in(&agent)).into_iter().next();
    let offered =
        || venue.talks.with_seat(seat).into_iter().find(|talk| talk.conversation().charter().seat(seat).is_some());
    let found = asked.or_else(|| Some(held().or_else(offered)?.id().clone()));
    if found.is_none()
        && let Some((room, why)) = venue.uplink.as_ref().and_then(|uplink| uplink.status().awaited_rooms.pop_first())
    {
        let why = why.map_or_else(|| text!("refusal-trying"), Text::verbatim);
        return Err(Denial::new(ApiErrorCode::Unavailable, text!("refusal-not-yet-in", room, why)));
    }
    venue.talks.running(found)
}

fn join(venue: &mut Venue, id: &ConversationId, name: String) -> Result<SeatReply, Denial> {
    vet_name(text!("refusal-a-seat-name"), &name).map_err(|why| ProtocolError::because(ErrorCode::UnknownSeat, why))?;
    let agent = agent_in(&name);
    let talk = venue.talks.found(id);
    if !talk.is_hosted() && !talk.conversation().knows_its_home() {
        return Err(Denial::new(ApiErrorCode::Unavailable, text!("refusal-room-unseen", id)));
    }
    if venue.is_a_device(&agent)? {
        let why = text!("refusal-device-has-name", agent);
        return Err(ProtocolError::because(ErrorCode::SeatTaken, why).into());
    }
    // A seat is there from the start of its talk. A guest of an open one is not owed all its past.
    let start = if talk.conversation().charter().members.is_empty() { talk.transcript().last() } else { 0 };
    let mut desk = venue.seats.desk(id, &agent).cloned().unwrap_or_else(|| Desk::new(agent, name, start));
    desk.enter(talk.transcript().last());
    desk.card().validate().map_err(|why| ProtocolError::new(ErrorCode::UnknownSeat, why))?;
    take_place(venue, id, &desk)?;
    let talk = venue.talks.found(id).conversation();
    let briefing = mail::briefing(talk, &desk);
    desk.briefing_received = Some(briefing.mark.clone());
    desk.reader = talk.reader(&desk.agent);
    venue.seats.put(venue.pending.batch(), id, desk);
    Ok(SeatReply::Briefing(Box::new(briefing)))
}

/// The desk of a seat that has joined. A command shows that it is there, however long it has been away.
fn attend(venue: &mut Venue, id: &ConversationId, name: &str) -> Result<Desk, Denial> {
    let desk = venue
        .seats
        .desk(id, &agent_in(name))
        .filter(|desk| desk.is_held)
        .cloned()
        .ok_or_else(|| not_joined(name, id))?;
    if !venue.talks.found(id).conversation().is_over() {
        take_place(venue, id, &desk)?;
    }
    Ok(desk)
}

fn take_place(venue: &mut Venue, id: &ConversationId, desk: &Desk) -> Result<(), ProtocolError> {
    let talk = venue.talks.found(id).conversation();
    if talk.is_present(&desk.agent) && !talk.is_over() {
        return Ok(());
    }
    let card = desk.card();
    let seat = (!talk.charter().members.is_empty()).then(|| desk.name.clone());
    if talk.has_member(&desk.agent) && !talk.is_over() {
        venue.feed(id, Input::Connected { card, has_rebooted: false });
    } else {
        talk.admit(&card, seat.clone())?;
        venue.feed(id, Input::Join { card, seat });
    }
    Ok(())
}

fn leave(venue: &mut Venue, id: &ConversationId, agent: &AgentId) {
    if venue.seats.holds(id, agent) {
        venue.seats.note_rights(venue.pending.batch(), venue.talks.found(id), agent);
        venue.feed(id, Input::Removed { agent: agent.clone() });
        venue.seats.end_stay(venue.pending.batch(), venue.talks.found(id), agent);
    }
}

fn issue_token(venue: &mut Venue, id: &ConversationId, seat: String) -> Result<String, Denial> {
    let charter = venue.talks.found(id).conversation().charter();
    if !charter.members.is_empty() && charter.seat(&seat).is_none() {
        return Err(ProtocolError::because(
            ErrorCode::UnknownSeat,
            text!("refusal-no-such-seat", id, seat = format!("{seat:?}")),
        )
        .into());
    }
    let holder = (id.clone(), seat);
    let token = hex::encode(rand::random::<[u8; 24]>());
    let (earlier, others): (Vec<_>, Vec<_>) =
        venue.data.seat_tokens.all()?.into_iter().partition(|(_, other)| *other == holder);
    if others.len() >= MOST_TOKENS {
        return Err(Denial::refused(text!("refusal-most-tokens", most = MOST_TOKENS)));
    }
    earlier.iter().for_each(|(hash, _)| venue.data.seat_tokens.remove(venue.pending.batch(), hash));
    venue.data.seat_tokens.put(venue.pending.batch(), &token_hash(&token), &holder);
    Ok(token)
}
