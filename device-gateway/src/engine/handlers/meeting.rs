//! Introducing the devices that were shaken together.

use stackchan_conversation::{Control, Input, Meeting};
use stackchan_protocol::{AgentId, CapabilityGrant, Charter, ConversationId, GatewayFrame, NotMet, Phase, Shake, text};

use super::{hosting, robots};
use crate::{
    api::RobotChange,
    denial::Denial,
    engine::{
        admission::Admission,
        ids::{is_visitor, you},
        invitations::Terms,
        talks::Talk,
        venue::Venue,
    },
};

/// Conversations that are opened for meetings. One that has emptied is used again.
const MOST_PLACES: usize = 32;

pub(super) fn feel(venue: &mut Venue, agent: AgentId, shake: Shake) {
    let is_a_stranger = venue.devices.paired(&agent).is_none();
    if !is_a_stranger && let Err(why) = venue.devices.count_act(&agent) {
        return venue.send_to_agent(&agent, GatewayFrame::Error(why));
    }
    let now = venue.now();
    if let Err(reason) = venue.meetings.feel(now, agent.clone(), is_a_stranger, shake) {
        venue.send_to_agent(&agent, GatewayFrame::NotMet { reason });
    }
}

pub(in crate::engine) fn run(venue: &mut Venue, admission: &mut Admission) {
    let now = venue.now();
    for meeting in venue.meetings.take_due(now) {
        match meeting {
            Meeting::Missed(agent, reason) => venue.send_to_agent(&agent, GatewayFrame::NotMet { reason }),
            Meeting::Of(group) => {
                if let Err(reason) = introduce(venue, admission, &group) {
                    group.iter().for_each(|agent| venue.send_to_agent(agent, GatewayFrame::NotMet { reason }));
                }
            }
        }
    }
}

fn introduce(venue: &mut Venue, admission: &mut Admission, group: &[AgentId]) -> Result<(), NotMet> {
    if group.iter().any(|agent| venue.devices.get(agent).is_none()) {
        return Err(NotMet::Nobody);
    }
    let strangers = Vec::from_iter(group.iter().filter(|agent| venue.devices.paired(agent).is_none()));
    if !strangers.iter().all(|stranger| may_come_in(venue, admission, stranger, group)) {
        return Err(NotMet::Stranger);
    }
    let id = place_for(venue, group).ok_or(NotMet::NoPlace)?;
    for stranger in strangers {
        admit(venue, admission, stranger, &id).map_err(|_| NotMet::Stranger)?;
    }
    let cards = Vec::from_iter(group.iter().filter_map(|agent| Some(venue.card_of(agent)?.public())));
    for agent in group {
        let partners = cards.iter().filter(|card| card.agent_id != *agent).cloned().collect();
        venue.send_to_agent(agent, GatewayFrame::Met { conversation_id: id.clone(), partners });
        venue.invite(agent, &id, Terms { seat: None, is_a_move: true });
    }
    let names = Vec::from_iter(cards.iter().map(|card| card.display_name.as_str())).join(", ");
    venue.feed(&id, Input::Deed { words: text!("deed-met", names) });
    let talk = venue.talks.found(&id).conversation();
    if talk.phase() == Phase::Resting && !talk.is_hushed() && !venue.is_silenced() {
        // A talk that cannot be started goes on resting, which its status shows.
        let _ = venue.step(&id, |talk, now, shells| talk.command(now, shells, Control::Start));
    }
    let now = venue.now();
    venue.meetings.show(now, cards.iter().map(you).collect());
    Ok(())
}

/// Someone must have had one of the venue's own robots in hand. A visitor's phone vouches for nobody.
fn may_come_in(venue: &Venue, admission: &Admission, stranger: &AgentId, group: &[AgentId]) -> bool {
    venue.meetings.admits_strangers()
        && group.iter().any(|agent| venue.devices.paired(agent).is_some() && !is_visitor(agent))
        && matches!(admission.is_kept_out(stranger), Ok(false))
}

fn admit(venue: &mut Venue, admission: &mut Admission, stranger: &AgentId, id: &ConversationId) -> Result<(), Denial> {
    // With an invitation open, it is not asked into the venue's usual talk, whose grant may be wider.
    if let Some(device) = venue.devices.get(stranger) {
        venue.invitations.issue(venue.now(), venue.talks.found(id), &device.card, Terms::default());
    }
    robots::approve(venue, admission, stranger, RobotChange::default())
}

fn place_for(venue: &mut Venue, group: &[AgentId]) -> Option<ConversationId> {
    let is_a_game = |id: &ConversationId| {
        let talk = venue.talks.found(id);
        talk.takes_agents() && !talk.conversation().charter().members.is_empty()
    };
    if group.iter().any(|agent| venue.talks.of_agent(agent).iter().any(is_a_game)) {
        return None;
    }
    // Visitors are in the conversation on stage, and in no other.
    if group.iter().any(is_visitor) {
        return venue.open_to_visitors().filter(|id| has_room_for(venue, venue.talks.found(id), group));
    }
    let has_only_them = |talk: &&Talk| {
        talk.is_hosted()
            && talk.conversation().offered_grant(None) == CapabilityGrant::default()
            && talk.conversation().members().all(|member| group.contains(member))
            && !venue.invitations.awaits_others(venue.now(), talk.id(), group)
            && has_room_for(venue, talk, group)
    };
    let theirs = group.iter().flat_map(|agent| venue.talks.of_agent(agent)).map(|id| venue.talks.found(&id));
    let places = Vec::from_iter((1..=MOST_PLACES).filter_map(|number| format!("meeting-{number}").parse().ok()));
    if let Some(talk) = theirs.chain(places.iter().filter_map(|id| venue.talks.get(id))).find(has_only_them) {
        return Some(talk.id().clone());
    }
    places.into_iter().find(|id| hosting::create(venue, Charter::open(id.clone())).is_ok())
}

fn has_room_for(venue: &Venue, talk: &Talk, group: &[AgentId]) -> bool {
    let conversation = talk.conversation();
    let fits = |agent| venue.devices.get(agent).is_some_and(|device| conversation.admit(&device.card, None).is_ok());
    talk.takes_agents() && group.iter().all(|agent| !conversation.is_barred(agent) && fits(agent))
}
