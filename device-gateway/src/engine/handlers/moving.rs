//! Moving an agent from one conversation to another.

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ConversationId, ErrorCode, GatewayFrame, ProtocolError, text};

use crate::{
    denial::Denial,
    engine::{
        ids::is_visitor,
        venue::Venue,
        visitors::{self, Visitors},
    },
};

/// With `only`, it is also taken out of its other conversations.
pub(in crate::engine) fn invite_agent(
    venue: &mut Venue,
    id: Option<ConversationId>,
    agent: &AgentId,
    seat: Option<&str>,
    only: bool,
) -> Result<(), Denial> {
    let id = venue.talks.running(id)?;
    let talk = venue.talks.found(&id).conversation();
    if venue.devices.paired(agent).is_none() {
        return Err(Denial::not_found(text!("refusal-not-connected", agent)));
    }
    if talk.is_barred(agent) {
        return Err(Denial::refused(text!("refusal-barred", agent)));
    }
    if let Some(seat) = seat.filter(|seat| talk.charter().seat(seat).is_none()) {
        return Err(Denial::not_found(text!("refusal-no-such-seat", id, seat = format!("{seat:?}"))));
    }
    if is_visitor(agent) {
        visitors::check_place(venue, &id).map_err(Denial::refused)?;
    }
    venue.invite(agent, &id, seat);
    if only {
        take_out_of_all_but(venue, agent, Some(&id));
    }
    Ok(())
}

/// Makes it the venue's first, and has every robot without a seat come over. They are invited once its charter is known.
pub(super) fn bring_robots_along(venue: &mut Venue, id: &ConversationId) -> stackchan_store::Result<()> {
    venue.talks.put_first(id);
    venue.data.set_put_first(venue.pending.batch(), id);
    venue.data.set_running(venue.pending.batch(), venue.talks.ids().to_vec());
    let left = venue
        .talks
        .iter()
        .filter(|talk| talk.id() != id && talk.takes_agents() && talk.conversation().charter().members.is_empty());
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

fn take_out_of_all_but(venue: &mut Venue, agent: &AgentId, kept: Option<&ConversationId>) {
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
