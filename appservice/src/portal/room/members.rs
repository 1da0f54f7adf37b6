//! What is decided of the venue's own members: puppets with their cards, and the host with its claim.

use ruma::{OwnedUserId, UserId};
use serde_json::Value;
use stackchan_protocol::{Act, AgentId, ConversationEvent, StackChanAgentCard, text};
use stackchan_store::Result;

use super::Room;
use crate::mapping::{self, Puppet, Standing};

/// `None` if it holds no place, or a moderator has put it out.
pub(in crate::portal) fn card_to_bring_in(room: &Room, agent: &AgentId) -> Option<StackChanAgentCard> {
    if !room.has_puppet(agent) || room.state().was_removed(&room.names().puppet(agent)) {
        return None;
    }
    Some(room.puppets.get(agent)?.card.clone())
}

pub(in crate::portal) fn needs_invitation(room: &Room, user: &UserId) -> bool {
    !room.state().is_public() && room.state().membership(user) == "leave"
}

/// What the user's member event should say, unless it does already.
pub(in crate::portal) fn member_change(room: &Room, user: &UserId, is_retiring: bool) -> Result<Option<Value>> {
    let names = room.names();
    let agents = room.puppets.iter().filter(|puppet| names.puppet(&puppet.card.agent_id) == user).collect();
    let standing = Standing {
        agents,
        avatar: room.fixtures.venue.profiles.avatar_of(user)?,
        is_retiring,
        lane: room.lane.announcement().clone(),
    };
    let content = mapping::member_content(names, room.state(), user, &standing);
    // Only an invitation or a join brings the host in, never a write of its member event.
    let is_out = user == names.host && !room.state().is_joined(user);
    Ok((*room.state().member_content(user) != content && !is_out).then_some(content))
}

/// Gives the sender a place if it has none. Returns false for a failure reported in the name of an agent that has
/// left: its leaving says as much.
pub(in crate::portal) fn place_sender(room: &mut Room, agent: &AgentId, event: &ConversationEvent) -> Result<bool> {
    if !room.has_puppet(agent) && event.act == Act::Failure {
        return Ok(false);
    }
    if room.puppets.get(agent).is_none() && !room.stored().removed.contains(agent) {
        // This store is newer than the agent's joining. The room may still have its card.
        let shown =
            room.state().agents_of(&room.names().puppet(agent)).into_iter().find(|shown| shown.card.agent_id == *agent);
        room.puppets.put(match shown {
            Some(shown) => Puppet { card: shown.card, seat: shown.seat },
            None => Puppet { card: StackChanAgentCard::new(agent.clone(), &event.sender.name), seat: None },
        })?;
    }
    Ok(true)
}

/// Leaving would decline a new invitation. For one that was put out, that may still be on its way here.
pub(in crate::portal) fn may_leave(room: &Room, user: &UserId) -> bool {
    let is_invited = room.state().inviter_of(user).is_some_and(|inviter| !room.names().owns(inviter));
    !is_invited && !room.state().was_removed(user)
}

/// Also one that accepted an invitation while its robot was away, and holds no place.
pub(in crate::portal) fn joined_puppets(room: &Room) -> Vec<OwnedUserId> {
    let names = room.names();
    room.state().joined_users().filter(|user| names.owns(user) && *user != names.host).map(ToOwned::to_owned).collect()
}

/// Who deletes a line of this author from the room, or why nobody can.
pub(in crate::portal) fn redactor_for(
    room: &Room,
    author: Option<&UserId>,
) -> std::result::Result<OwnedUserId, String> {
    let own_author = author.filter(|user| room.names().owns(user) && room.state().is_joined(user));
    let user = own_author.unwrap_or(&room.names().host);
    // A homeserver may take a redaction of another server's event, and then not honour it.
    if author != Some(user) && !room.state().may_redact_others(user) {
        return Err(text!("problem-no-moderator", user).in_process_language());
    }
    Ok(user.to_owned())
}
