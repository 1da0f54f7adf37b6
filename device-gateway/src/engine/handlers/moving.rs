//! Moving an agent from one conversation to another.

use stackchan_conversation::{Conversation, Input};
use stackchan_protocol::{AgentId, ConversationId, ErrorCode, GatewayFrame, ProtocolError, StackChanAgentCard, text};

use crate::{
    denial::Denial,
    engine::{
        ids::is_visitor,
        invitations::Terms,
        venue::Venue,
        visitors::{self, Visitors},
    },
};

/// With `only`, it leaves its other conversations as it joins. One that cannot join stays where it is.
pub(in crate::engine) fn invite_agent(
    venue: &mut Venue,
    id: Option<ConversationId>,
    agent: &AgentId,
    seat: Option<&str>,
    only: bool,
) -> Result<(), Denial> {
    let id = venue.talks.running(id)?;
    let talk = venue.talks.found(&id).conversation();
    let card = venue.card_of(agent).ok_or_else(|| Denial::not_found(text!("refusal-not-connected", agent)))?;
    if talk.is_barred(agent) {
        return Err(Denial::refused(text!("refusal-barred", agent)));
    }
    if let Some(seat) = seat.filter(|seat| talk.charter().seat(seat).is_none()) {
        return Err(Denial::not_found(text!("refusal-no-such-seat", id, seat = format!("{seat:?}"))));
    }
    if is_visitor(agent) {
        visitors::check_place(venue, &id).map_err(Denial::refused)?;
    }
    if talk.has_member(agent) && !talk.is_over() {
        let seat = seat.map(str::to_owned);
        venue.invite(agent, &id, Terms { seat, is_a_move: false });
        if only {
            take_out_of_all_but(venue, agent, Some(&id));
        }
        return Ok(());
    }
    let seat = seat_for(venue, talk, &card, seat)?;
    talk.admit(&card, seat.clone())?;
    venue.feed(&id, Input::Deed { words: text!("deed-invite", name = card.display_name) });
    if only {
        venue.invitations.withdraw_all_but(agent, None);
    }
    venue.invite(agent, &id, Terms { seat, is_a_move: only });
    Ok(())
}

/// The one that is asked for, or else the one in its name, or else the first that is free.
fn seat_for(
    venue: &Venue,
    talk: &Conversation,
    card: &StackChanAgentCard,
    asked: Option<&str>,
) -> Result<Option<String>, Denial> {
    if talk.is_over() {
        return Err(Denial::refused(text!("refusal-ended-reopen")));
    }
    if asked.is_some() || talk.charter().members.is_empty() {
        return Ok(asked.map(str::to_owned));
    }
    let is_promised = |seat: &str| venue.invitations.is_promised(venue.now(), talk.id(), seat, &card.agent_id);
    let free = talk.seat_meant_for(card).or_else(|| talk.free_seats().find(|seat| !is_promised(&seat.name)));
    Ok(Some(free.ok_or_else(|| Denial::refused(text!("refusal-no-free-seat")))?.name.clone()))
}

/// A talk that is new gets the robots that are left in those that have ended, if it has a place for them.
pub(super) fn bring_over_from_ended(venue: &mut Venue, id: &ConversationId) {
    let ended = venue.talks.iter().filter(|talk| !talk.is_by_invitation() && !talk.takes_agents());
    let agents = Vec::from_iter(ended.flat_map(|talk| talk.conversation().members().cloned()));
    for agent in agents.iter().filter(|agent| !is_visitor(agent)) {
        let is_busy = venue.talks.of_agent(agent).iter().any(|other| venue.talks.found(other).takes_agents());
        let fits =
            venue.card_of(agent).is_some_and(|card| venue.talks.found(id).conversation().admit(&card, None).is_ok());
        if fits && !is_busy {
            leave_ended(venue, agent);
            venue.invite(agent, id, Terms::default());
        }
    }
}

fn leave_ended(venue: &mut Venue, agent: &AgentId) {
    for id in venue.talks.of_agent(agent) {
        if !venue.talks.found(&id).is_by_invitation() {
            take_out_of(venue, agent, &id);
        }
    }
}

/// Makes it the venue's first, and has every robot without a seat come over. They are invited once its charter is known.
pub(super) fn bring_robots_along(venue: &mut Venue, id: &ConversationId) -> stackchan_store::Result<()> {
    venue.talks.put_first(id);
    venue.data.set_put_first(venue.pending.batch(), id);
    venue.data.set_running(venue.pending.batch(), venue.talks.ids().to_vec());
    let left = venue
        .talks
        .iter()
        .filter(|talk| talk.id() != id && !talk.is_by_invitation())
        .filter(|talk| talk.conversation().is_over() || talk.conversation().charter().members.is_empty());
    let places: Vec<_> =
        left.flat_map(|talk| talk.conversation().members().map(|agent| (talk.id().clone(), agent.clone()))).collect();
    for (from, agent) in places {
        if venue.is_a_device(&agent)? && !is_visitor(&agent) {
            take_out_of(venue, &agent, &from);
        }
    }
    if venue.talks.found(id).conversation().knows_its_home() {
        venue.invite_all_idle();
    }
    Ok(())
}

pub(in crate::engine) fn bring_visitors_along(venue: &mut Venue, visitors: &mut Visitors) {
    let Some((staged, agents)) = visitors.follow_stage(venue) else { return };
    for agent in agents {
        take_out_of_all_but(venue, &agent, staged.as_ref());
        venue.invite_if_idle(&agent);
    }
}

pub(super) fn take_out_of_all_but(venue: &mut Venue, agent: &AgentId, kept: Option<&ConversationId>) {
    venue.invitations.withdraw_all_but(agent, kept);
    for id in venue.talks.of_agent(agent).iter().filter(|id| Some(*id) != kept) {
        take_out_of(venue, agent, id);
    }
}

fn take_out_of(venue: &mut Venue, agent: &AgentId, id: &ConversationId) {
    venue.feed(id, Input::Removed { agent: agent.clone() });
    let moved = ProtocolError::because(ErrorCode::Removed, text!("refusal-moved"));
    venue.send_to_agent(agent, GatewayFrame::Error(moved.in_conversation(id)));
}
