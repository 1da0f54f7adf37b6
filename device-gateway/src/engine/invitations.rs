//! Which conversation an agent is asked into, and the invitations that are open.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::{Duration, SystemTime},
};

use stackchan_conversation::Millis;
use stackchan_protocol::{
    AgentId, ConversationId, ErrorCode, HostHint, Invite, ProtocolError, StackChanAgentCard, text,
};

use super::talks::{Talk, Talks};

#[derive(Default)]
pub(super) struct Invitations {
    open: HashMap<AgentId, BTreeMap<ConversationId, Open>>,
    /// Every connected agent that has no place is among these.
    maybe_idle: BTreeSet<AgentId>,
}

struct Open {
    lapses_at: Millis,
    terms: Terms,
}

#[derive(Debug, Default)]
pub(super) struct Terms {
    pub(super) seat: Option<String>,
    /// Whoever takes it up leaves its other conversations.
    pub(super) is_a_move: bool,
}

impl Invitations {
    pub(super) fn maybe_idle(&self) -> Vec<AgentId> {
        self.maybe_idle.iter().cloned().collect()
    }

    pub(super) fn has_any(&self, agent: &AgentId) -> bool {
        self.open.get(agent).is_some_and(|open| !open.is_empty())
    }

    pub(super) fn note_maybe_idle(&mut self, agent: AgentId) {
        self.maybe_idle.insert(agent);
    }

    /// For an agent with no place: a talk with a seat in its name, or else the first open or followed one. Being
    /// someone's guest takes it away from no other talk. Only those that `is_for_it` count.
    pub(super) fn choose(
        &mut self,
        talks: &Talks,
        card: &StackChanAgentCard,
        is_for_it: impl Fn(&Talk) -> bool,
    ) -> Option<ConversationId> {
        let agent = &card.agent_id;
        let would_do = |talk: &&Talk| talk.takes_agents() && is_for_it(talk) && !talk.conversation().is_barred(agent);
        let is_one_of_them = |id: &ConversationId| talks.get(id).filter(would_do).is_some();
        // It stays in a talk that has ended, and is there if that is opened again.
        let keeps_it =
            |id: &ConversationId| talks.get(id).is_some_and(|talk| !talk.is_by_invitation() && is_for_it(talk));
        if talks.of_agent(agent).iter().any(keeps_it) {
            self.maybe_idle.remove(agent);
            return None;
        }
        self.maybe_idle.insert(agent.clone());
        if self.open.get(agent).is_some_and(|open| open.keys().any(is_one_of_them)) {
            return None;
        }
        let has_its_seat = |talk: &&Talk| talk.conversation().seat_meant_for(card).is_some();
        let with_its_seat = talks.with_seat_for(card).into_iter().filter(would_do).find(has_its_seat);
        Some(with_its_seat.or_else(|| talks.open_to_all().find(would_do))?.id().clone())
    }

    pub(super) fn issue(&mut self, now: Millis, talk: &Talk, card: &StackChanAgentCard, terms: Terms) -> Invite {
        let conversation = talk.conversation();
        let valid_for = conversation.charter().limits.invite_ms;
        let seat = terms
            .seat
            .as_deref()
            .map_or_else(|| conversation.seat_meant_for(card), |seat| conversation.charter().seat(seat));
        let terms = Terms { seat: seat.map(|seat| seat.name.clone()), ..terms };
        let open = Open { lapses_at: now + valid_for, terms };
        self.open.entry(card.agent_id.clone()).or_default().insert(talk.id().clone(), open);
        let (host_type, host_runtime) = conversation.host_kind();
        let expires_at = SystemTime::now().max(SystemTime::UNIX_EPOCH) + Duration::from_millis(valid_for);
        Invite {
            conversation_id: talk.id().clone(),
            host_hint: HostHint { host_type, host_runtime },
            requested_role: seat.and_then(|seat| seat.role.clone()).unwrap_or_else(|| "guest".to_owned()),
            seat: seat.map(|seat| seat.name.clone()),
            capability_grant: conversation.offered_grant(seat),
            expires_at: humantime::format_rfc3339_seconds(expires_at).to_string(),
            expires_in_ms: valid_for,
        }
    }

    /// Pairing is what lets an agent in; an invitation only says where. But one that has lapsed is not taken up.
    pub(super) fn take_up(&mut self, now: Millis, talk: &Talk, agent: &AgentId) -> Result<Terms, ProtocolError> {
        let open = self.open.entry(agent.clone()).or_default();
        if open.get(talk.id()).is_some_and(|open| open.lapses_at <= now) {
            return Err(ProtocolError::because(ErrorCode::InviteExpired, text!("refusal-invitation-lapsed")));
        }
        let invitation = open.remove(talk.id());
        if invitation.is_none() && talk.is_by_invitation() && talk.conversation().guests().all(|guest| guest != agent) {
            return Err(ProtocolError::because(ErrorCode::NotGranted, text!("refusal-invited-only")));
        }
        Ok(invitation.map(|open| open.terms).unwrap_or_default())
    }

    /// Whether another agent has been asked into this seat, and may yet come.
    pub(super) fn is_promised(&self, now: Millis, id: &ConversationId, seat: &str, but_to: &AgentId) -> bool {
        let mut to_others = self.open.iter().filter(|(agent, _)| *agent != but_to).filter_map(|(_, open)| open.get(id));
        to_others.any(|open| now < open.lapses_at && open.terms.seat.as_deref() == Some(seat))
    }

    /// Whether anyone else has been asked into the conversation, and may yet come.
    pub(super) fn awaits_others(&self, now: Millis, id: &ConversationId, but: &[AgentId]) -> bool {
        let to_others = self.open.iter().filter(|(agent, _)| !but.contains(agent));
        to_others.filter_map(|(_, open)| open.get(id)).any(|open| now < open.lapses_at)
    }

    pub(super) fn withdraw(&mut self, agent: &AgentId, id: &ConversationId) {
        if let Some(open) = self.open.get_mut(agent) {
            open.remove(id);
        }
    }

    pub(super) fn withdraw_all_but(&mut self, agent: &AgentId, kept: Option<&ConversationId>) {
        if let Some(open) = self.open.get_mut(agent) {
            open.retain(|id, _| Some(id) == kept);
        }
    }

    pub(super) fn withdraw_those_to(&mut self, closed: &ConversationId) {
        self.open.values_mut().for_each(|open| open.retain(|id, _| id != closed));
    }

    /// An invitation lasts no longer than its connection.
    pub(super) fn forget(&mut self, agent: &AgentId) {
        self.open.remove(agent);
        self.maybe_idle.remove(agent);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::testing::{card, data, talks};

    #[test]
    fn a_seat_in_its_name_comes_before_the_lobby_and_an_invitation_is_sent_once_and_lapses() {
        let (_folder, data) = data();
        let talks = talks(&data, &[json!({"band": "lobby"}), json!({"band": "game", "members": [{"name": "a"}]})]);
        let mut invitations = Invitations::default();
        let chosen = ["a", "b"].map(|name| invitations.choose(&talks, &card(name), |_| true).unwrap());
        assert_eq!(chosen.each_ref().map(ConversationId::as_str), ["game", "lobby"]);

        let game = talks.found(&chosen[0]);
        let invite = invitations.issue(0, game, &card("a"), Terms::default());
        assert_eq!((invite.seat.as_deref(), invitations.choose(&talks, &card("a"), |_| true)), (Some("a"), None));
        let late = invitations.take_up(invite.expires_in_ms, game, &card("a").agent_id);
        assert_eq!(late.unwrap_err().code, ErrorCode::InviteExpired);
    }
}
