//! What each agent is allowed.

use stackchan_protocol::{CapabilityGrant, GatewayFrame, GrantChange, ParticipantId, Seat, TranscriptVisibility};

use crate::{Conversation, roster::Member, step::Step};

impl Conversation {
    /// The grant of an agent that joins now.
    pub fn offered_grant(&self, seat: Option<&Seat>) -> CapabilityGrant {
        let change = seat.map_or(self.charter.grants, |seat| self.charter.grants.then(&seat.grants));
        // A follower's charter comes from the room, and nothing from a room widens a grant.
        match self.setup.charter {
            Some(_) => CapabilityGrant::default().changed_by(&change),
            None => CapabilityGrant::default().narrowed_by(&change),
        }
    }

    pub(crate) fn grant_of(&self, member: &Member) -> CapabilityGrant {
        self.offered_grant(self.seat_of(member)).changed_by(&member.grant).narrowed_by(&member.grant_from_home)
    }

    pub(crate) fn change_grant(&mut self, id: &ParticipantId, change: &GrantChange) {
        self.roster.get_mut(id).into_iter().for_each(|member| member.grant = member.grant.then(change));
    }

    /// Tells each agent here whose grant is no longer the one that it was told.
    pub(crate) fn announce_grants(&mut self, step: &mut Step) {
        let grants: Vec<_> = self.roster.connected().map(|member| (member.id.clone(), self.grant_of(member))).collect();
        for (id, capability_grant) in grants {
            let member = self.roster.get_mut(&id).expect("it was just listed");
            if member.told_grant.replace(capability_grant).is_some_and(|told| told != capability_grant) {
                step.send(
                    &member.card.agent_id,
                    GatewayFrame::Grant { conversation_id: self.setup.id.clone(), capability_grant },
                );
            }
        }
    }

    /// Gives a newcomer that may see the past the last lines, as history.
    pub(crate) fn share_transcript(&self, step: &mut Step, member: &Member) {
        if self.grant_of(member).transcript_visibility != TranscriptVisibility::Full {
            return;
        }
        let lines = self.recent.lines().rev().filter(|line| line.event.sender.id != member.id);
        for line in lines.filter(|line| self.may_know(&member.id, &line.event, line.heard_at)) {
            let mut event = Box::new(line.event.clone());
            (event.history, event.age_ms) = (true, None);
            step.send(&member.card.agent_id, GatewayFrame::Event { event });
        }
    }
}
