//! Seats that need no turn, and the result with which they end the talk.

use stackchan_protocol::{AgentId, CancelReason, ConversationEvent, HostDecision, Intent, Phase, Seat};

use crate::{Conversation, roster::Member, step::Step};

impl Conversation {
    pub fn needs_no_turn(&self, agent: &AgentId) -> bool {
        self.roster.agent(agent).and_then(|member| self.seat_of(member)).is_some_and(Seat::needs_no_turn)
    }

    /// It has ended, or a result has been given and the host's word is all that is missing.
    pub fn is_over(&self) -> bool {
        self.has_ended() || self.host.result.is_some()
    }

    pub(crate) fn is_judge(&self, member: &Member) -> bool {
        self.seat_of(member).is_some_and(Seat::needs_no_turn) && self.seating.has_its_powers(member)
    }

    /// A person's pause or mute holds for a judge too.
    pub(crate) fn may_speak_unasked(&self, agent: &AgentId) -> bool {
        let is_free = self.roster.agent(agent).is_some_and(|member| self.is_judge(member) && !self.is_muted(member));
        is_free && (self.host.phase != Phase::Paused || self.host.is_paused_by_seat)
    }

    /// Every venue stops at once, so that no move slips in while the host's decision travels.
    pub(crate) fn note_result(&mut self, step: &mut Step, event: &ConversationEvent) {
        let is_from_a_judge =
            self.roster.get(&event.sender.id).is_some_and(|member| self.is_judge(member) && !self.is_muted(member));
        if event.intent == Some(Intent::Result) && event.is_line() && is_from_a_judge && !self.is_over() {
            self.host.result = Some(event.key());
            self.cancel_turn(step, CancelReason::Ended);
            if self.venues.is_home() {
                self.host.close();
            }
        }
    }

    /// A turn that follows the result means that the host has not taken it for one.
    pub(crate) fn weigh_result(&mut self, decision: &HostDecision) {
        let goes_on = |result: &mut _| decision.selected_speaker.is_some() && decision.follows(result);
        self.host.result.take_if(|result| decision.phase == Phase::Ended || goes_on(result));
    }
}
