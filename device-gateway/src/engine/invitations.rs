//! Which conversation an agent is asked into.

use std::time::{Duration, SystemTime};

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ConversationId, ErrorCode, GatewayFrame, HostHint, Invite, Phase, ProtocolError};

use super::{Engine, talks::Talk, visitors::is_visitor};
use crate::data::Origin;

impl Engine {
    /// Invites an agent that has no place: to a seat with its name, or else to the first open or followed talk.
    pub(super) fn invite_if_idle(&mut self, agent: &AgentId) {
        let running = || self.talks.iter().filter(|talk| talk.conversation.phase() != Phase::Ended);
        // Being someone's guest takes it away from no other talk.
        let only = is_visitor(agent).then(|| self.open_to_visitors());
        let is_for_it = |talk: &&Talk| only.as_ref().is_none_or(|only| only.as_ref() == Some(talk.conversation.id()));
        let own_choice = || {
            running().filter(is_for_it).filter(|talk| !is_by_invitation(talk) && !talk.conversation.is_barred(agent))
        };
        let Some(device) = self.devices.paired(agent) else { return };
        let has_a_place = |talk: &Talk| {
            talk.conversation.has_member(agent) || device.invitations.contains_key(talk.conversation.id())
        };
        if own_choice().any(has_a_place) {
            return;
        }
        let is_open = |talk: &&Talk| {
            talk.conversation.charter().members.is_empty() || matches!(talk.origin, Origin::Followed { .. })
        };
        let card = self.card_of(agent);
        let with_its_seat = own_choice().find(|talk| talk.conversation.seat_meant_for(&card).is_some());
        if let Some(talk) = with_its_seat.or_else(|| own_choice().find(is_open)) {
            self.invite(agent, &talk.conversation.id().clone(), None);
        }
    }

    /// Asks an agent into the talks that people invited it to while it was away.
    pub(super) fn invite_guest(&mut self, agent: &AgentId) {
        let awaits_it = |talk: &&Talk| {
            let talk = &talk.conversation;
            talk.guests().any(|guest| guest == agent) && !talk.has_member(agent) && talk.phase() != Phase::Ended
        };
        let ids: Vec<_> = self.talks.iter().filter(awaits_it).map(|talk| talk.conversation.id().clone()).collect();
        ids.iter().for_each(|id| self.invite(agent, id, None));
    }

    pub(super) fn invite_all_idle(&mut self) {
        let agents: Vec<_> = self.devices.by_agent.keys().cloned().collect();
        agents.iter().for_each(|agent| self.invite_if_idle(agent));
    }

    pub(super) fn invite(&mut self, agent: &AgentId, id: &ConversationId, seat: Option<&str>) {
        let (now, card) = (self.now(), self.devices.paired(agent).map(|_| self.card_of(agent)));
        let (Some(talk), Some(device)) = (self.talks.get(id), self.devices.by_agent.get_mut(agent)) else { return };
        let conversation = &talk.conversation;
        let valid_for = conversation.charter().limits.invite_ms;
        device.invitations.insert(id.clone(), now + valid_for);
        let seat =
            seat.map_or_else(|| conversation.seat_meant_for(card.as_ref()?), |seat| conversation.charter().seat(seat));
        let (host_type, host_runtime) = conversation.host_kind();
        let expires_at = SystemTime::now().max(SystemTime::UNIX_EPOCH) + Duration::from_millis(valid_for);
        let invite = Invite {
            conversation_id: id.clone(),
            host_hint: HostHint { host_type, host_runtime },
            requested_role: seat.and_then(|seat| seat.role.clone()).unwrap_or_else(|| "guest".to_owned()),
            seat: seat.map(|seat| seat.name.clone()),
            capability_grant: conversation.offered_grant(seat),
            expires_at: humantime::format_rfc3339_seconds(expires_at).to_string(),
            expires_in_ms: valid_for,
        };
        self.send_to_agent(agent, GatewayFrame::Invite(invite));
    }

    pub(super) fn take_out_of_all_but(&mut self, agent: &AgentId, kept: Option<&ConversationId>) {
        if let Some(device) = self.devices.by_agent.get_mut(agent) {
            device.invitations.retain(|id, _| Some(id) == kept);
        }
        for id in self.talks.of_agent(agent).iter().filter(|id| Some(*id) != kept) {
            self.feed(id, Input::Removed { agent: agent.clone() });
            let moved = ProtocolError::new(ErrorCode::Removed, "the operator has moved you; wait for a new invite");
            self.send_to_agent(agent, GatewayFrame::Error(moved.in_conversation(id)));
        }
    }

    /// Pairing is what lets an agent in; an invitation only says where. But one that has lapsed is not taken up.
    pub(super) fn check_invitation(&mut self, agent: &AgentId, id: &ConversationId) -> Result<(), ProtocolError> {
        let now = self.now();
        let Some(device) = self.devices.by_agent.get_mut(agent) else { return Ok(()) };
        if device.invitations.get(id).is_some_and(|lapses_at| *lapses_at <= now) {
            return Err(ProtocolError::new(
                ErrorCode::InviteExpired,
                "the invitation has lapsed; reconnect for a new one",
            ));
        }
        let is_for_others =
            |talk: &Talk| is_by_invitation(talk) && talk.conversation.guests().all(|guest| guest != agent);
        if device.invitations.remove(id).is_none() && self.talks.get(id).is_some_and(is_for_others) {
            return Err(ProtocolError::new(ErrorCode::NotGranted, "this conversation is only for those invited to it"));
        }
        Ok(())
    }
}

pub(super) fn is_by_invitation(talk: &Talk) -> bool {
    matches!(talk.origin, Origin::Invited { .. })
}
