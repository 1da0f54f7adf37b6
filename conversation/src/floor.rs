//! A turn held by one of this venue's agents: offered, drafted, then released or cancelled.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::json;
use stackchan_protocol::{
    Act, AgentId, Cancel, CancelReason, ConversationEvent, DecisionId, Draft, ErrorCode, EventId, GatewayFrame,
    HostDecision, ParticipantKind, ParticipantRef, PlayId, ProtocolError, Turn, limits,
};

use crate::{Conversation, Effect, Millis, recent::push_bounded, roster::Member, step::Step};

/// How long a turn waits for the line that it follows to reach this venue.
const AFTER_WAIT: Millis = 2_000;
/// How long a turn waits for its speaker to reconnect.
const RECONNECT_WAIT: Millis = 5_000;
const CANCELLED_KEPT: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Floor {
    turn: Option<LocalTurn>,
    /// So that a draft which crosses its `cancel`, or is sent again, gets the same answer.
    pub(crate) cancelled: VecDeque<Cancelled>,
    shown_thinking: Option<AgentId>,
}

#[derive(Debug)]
struct LocalTurn {
    decision: HostDecision,
    agent: AgentId,
    taken_at: Millis,
    /// Set once the agent has been sent `turn`.
    deadline: Option<Millis>,
    draft: Option<ConversationEvent>,
    drafted_at: Millis,
    /// Its shell has yet to answer this `prepare`.
    preparing: Option<PlayId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cancelled {
    pub(crate) agent: AgentId,
    pub(crate) decision_id: DecisionId,
    pub(crate) event_id: Option<EventId>,
    pub(crate) reason: CancelReason,
}

/// A turn that has been offered, and not yet answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HeldTurn {
    pub decision_id: DecisionId,
    pub deadline: Millis,
}

impl Floor {
    pub(crate) fn held_since(&self) -> Option<Millis> {
        self.turn.as_ref().map(|turn| turn.taken_at)
    }

    pub(crate) fn held_draft(&self, agent: &AgentId) -> Option<&ConversationEvent> {
        self.turn.as_ref().filter(|turn| turn.agent == *agent)?.draft.as_ref()
    }

    /// What becomes of the open turn if the gateway stops now: drafts are never stored.
    pub(crate) fn as_interrupted(&self) -> Option<Cancelled> {
        let turn = self.turn.as_ref()?;
        let (agent, decision_id) = (turn.agent.clone(), turn.decision.decision_id.clone());
        Some(Cancelled { agent, decision_id, event_id: None, reason: CancelReason::Restarted })
    }

    pub(crate) fn note_prepared(&mut self, agent: &AgentId, id: &PlayId) {
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.agent == *agent) {
            turn.preparing.take_if(|awaited| awaited == id);
        }
    }

    pub(crate) fn remember(&mut self, cancelled: Cancelled) {
        push_bounded(&mut self.cancelled, cancelled, CANCELLED_KEPT);
    }
}

impl Conversation {
    pub fn turn_of(&self, agent: &AgentId) -> Option<HeldTurn> {
        let turn = self.floor.turn.as_ref().filter(|turn| turn.agent == *agent && turn.draft.is_none())?;
        Some(HeldTurn { decision_id: turn.decision.decision_id.clone(), deadline: turn.deadline? })
    }

    pub(crate) fn turn_timeout_of(&self, member: &Member) -> Millis {
        let limits = &self.charter.limits;
        let is_waited_for = || self.seating.vouches_for(member) || !self.could_go_on_without(member, 2);
        if member.card.capabilities.slow && is_waited_for() { limits.seat_timeout_ms } else { limits.turn_timeout_ms }
    }

    /// Starts the turn, if the decision's speaker is at this venue.
    pub(crate) fn take_floor(&mut self, step: &mut Step, decision: HostDecision) {
        if let Some(agent) = decision.selected_speaker.as_ref().and_then(|speaker| speaker.id.local_agent()) {
            self.floor.turn = Some(LocalTurn {
                decision,
                agent,
                taken_at: step.now,
                deadline: None,
                draft: None,
                drafted_at: 0,
                preparing: None,
            });
        }
    }

    pub(crate) fn run_floor(&mut self, step: &mut Step) -> bool {
        let Some(turn) = &self.floor.turn else { return false };
        if let Some(reason) = self.reason_to_fail(step, turn) {
            let agent = turn.agent.clone();
            self.fail_turn_of(step, &agent, reason);
        } else if turn.deadline.is_none() && self.may_offer(step, turn) {
            self.offer(step);
        } else if turn.draft.as_ref().is_some_and(|draft| self.may_release(step, turn, draft)) {
            self.release(step);
        } else {
            return false;
        }
        true
    }

    pub(crate) fn announce_thinker(&mut self, step: &mut Step) {
        let thinker = self.floor.turn.as_ref().filter(|turn| turn.deadline.is_some()).map(|turn| &turn.agent);
        if thinker != self.floor.shown_thinking.as_ref() {
            self.floor.shown_thinking = thinker.cloned();
            step.effects.push(Effect::Thinking(self.floor.shown_thinking.clone()));
        }
    }

    /// Takes an event that names a decision. It is held, cancelled or refused.
    pub(crate) fn take_draft(&mut self, step: &mut Step, event: ConversationEvent) -> Result<(), ProtocolError> {
        let is_its_turn = |turn: &&LocalTurn| {
            turn.deadline.is_some()
                && event.sender.id.as_str() == turn.agent.as_str()
                && event.decision_id.as_ref() == Some(&turn.decision.decision_id)
        };
        match self.floor.turn.as_ref().filter(is_its_turn) {
            Some(turn) if turn.draft.is_none() => {
                let preparing = self.prepare_draft(step, &turn.agent.clone(), &event);
                let turn = self.floor.turn.as_mut().expect("it was just looked at");
                (turn.draft, turn.drafted_at, turn.preparing) = (Some(event), step.now, preparing);
                Ok(())
            }
            Some(_) => Err(not_your_turn("this turn already has a draft, and the first one wins")),
            None => self.answer_late_draft(step, &event),
        }
    }

    /// Refuses a draft whose id was that of a cancelled one for another turn.
    pub(crate) fn check_not_cancelled(&self, agent: &AgentId, draft: &Draft) -> Result<(), ProtocolError> {
        let reuses_id = self.floor.cancelled.iter().any(|cancelled| {
            cancelled.agent == *agent
                && cancelled.event_id.as_ref() == Some(&draft.event_id)
                && draft.decision_id.as_ref() != Some(&cancelled.decision_id)
        });
        if reuses_id { Err(ProtocolError::event_id_reused()) } else { Ok(()) }
    }

    /// Sends an open turn again to an agent that has reconnected.
    pub(crate) fn repeat_turn(&self, step: &mut Step, agent: &AgentId) {
        if let Some(turn) = self.floor.turn.as_ref().filter(|turn| turn.agent == *agent && turn.draft.is_none()) {
            self.send_turn(step, turn);
        }
    }

    /// Withdraws the turn. Its draft then appears nowhere.
    pub(crate) fn cancel_turn(&mut self, step: &mut Step, reason: CancelReason) {
        let Some(turn) = self.floor.turn.take().filter(|turn| turn.deadline.is_some()) else { return };
        match &turn.draft {
            Some(draft) => self.outlast_dropped_line(step, &turn.agent, draft),
            None => self.shorten_reservation(step, &turn.agent),
        }
        let cancelled = Cancelled {
            agent: turn.agent,
            decision_id: turn.decision.decision_id,
            event_id: turn.draft.map(|draft| draft.event_id),
            reason,
        };
        step.send(&cancelled.agent, self.cancel_frame(&cancelled));
        self.floor.remember(cancelled);
    }

    /// Withdraws the agent's turn, if it has one, and tells the host.
    pub(crate) fn fail_turn_of(&mut self, step: &mut Step, agent: &AgentId, reason: CancelReason) {
        let Some(turn) = self.floor.turn.as_ref().filter(|turn| turn.agent == *agent) else { return };
        let decision_id = turn.decision.decision_id.clone();
        self.cancel_turn(step, reason);
        self.report_failure(step, agent, decision_id, reason);
    }

    /// Ends a turn in the agent's name.
    pub(crate) fn report_failure(&mut self, step: &mut Step, agent: &AgentId, id: DecisionId, reason: CancelReason) {
        let name = self.roster.agent(agent).map_or(agent.as_str(), |member| &member.card.display_name).to_owned();
        let sender = ParticipantRef { id: agent.into(), name, kind: ParticipantKind::Agent };
        let mut event = self.new_event(sender, Act::Failure, json!({ "reason": reason }));
        event.decision_id = Some(id);
        self.commit(step, event);
    }

    fn reason_to_fail(&self, step: &mut Step, turn: &LocalTurn) -> Option<CancelReason> {
        let Some(member) = self.roster.agent(&turn.agent) else { return Some(CancelReason::Left) };
        if self.playout.is_hushed() {
            return Some(CancelReason::Stopped);
        }
        if self.is_muted(member) || !member.card.capabilities.has_ghost() {
            return Some(CancelReason::Muted);
        }
        if let Some(draft) = &turn.draft {
            let has_expired = self.expiry_of(draft, turn.drafted_at).is_some_and(|expiry| step.reached(expiry));
            return if self.is_unsafe(draft) {
                Some(CancelReason::Safety)
            } else {
                has_expired.then_some(CancelReason::Expired)
            };
        }
        if !member.online && step.reached(member.dropped_out_at + RECONNECT_WAIT) {
            return Some(CancelReason::Disconnected);
        }
        turn.deadline.is_some_and(|deadline| step.reached(deadline)).then_some(CancelReason::Timeout)
    }

    fn may_offer(&self, step: &mut Step, turn: &LocalTurn) -> bool {
        let decision = &turn.decision;
        let has_context = (decision.after.is_none() || self.recent.line_followed_by(decision).is_some())
            && decision.answers.first().is_none_or(|id| self.recent.line_of_person(id).is_some());
        if !has_context && !step.reached(turn.taken_at + AFTER_WAIT) {
            return false;
        }
        // Its words cannot be held back, so the turn itself is.
        !self.speaks_as_it_answers(&turn.agent)
            || (self.pace.may_send() && self.is_quiet_for(step, &turn.agent) && !self.is_held(step, turn))
    }

    fn offer(&mut self, step: &mut Step) {
        let speaker = self.floor.turn.as_ref().and_then(|turn| self.roster.agent(&turn.agent));
        let deadline = step.now + speaker.map_or(0, |speaker| self.turn_timeout_of(speaker));
        let Some(turn) = &mut self.floor.turn else { return };
        turn.deadline = Some(deadline);
        let agent = turn.agent.clone();
        if self.speaks_as_it_answers(&agent) {
            self.reserve_playout(step, &agent, deadline);
        }
        self.repeat_turn(step, &agent);
    }

    fn send_turn(&self, step: &mut Step, turn: &LocalTurn) {
        let Some(deadline) = turn.deadline else { return };
        let decision = &turn.decision;
        let asked = decision.answers.first().and_then(|id| self.recent.line_of_person(id));
        let reply_to = asked.or_else(|| self.recent.line_followed_by(decision));
        let reply_to = reply_to.filter(|line| self.may_know(&(&turn.agent).into(), &line.event, line.heard_at));
        let frame = Turn {
            conversation_id: self.id().clone(),
            timeout_ms: deadline.saturating_sub(step.now),
            reply_to: reply_to.map(|line| line.event.clone()),
            // Listeners get their reactions in `react`; here they would only swell the frame.
            decision: without_reactions(decision),
        };
        step.send(&turn.agent, GatewayFrame::Turn(Box::new(frame)));
    }

    fn may_release(&self, step: &mut Step, turn: &LocalTurn, draft: &ConversationEvent) -> bool {
        let is_online = self.is_present(&turn.agent);
        let is_prepared = turn.preparing.is_none() || !is_online || step.reached(turn.drafted_at + limits::PREPARE_MS);
        let is_its_moment = !draft.is_line()
            || (self.playout.is_ready_for(&turn.decision) && !self.is_held(step, turn) && !self.must_keep_quiet(step));
        draft.unscreened || (is_prepared && is_its_moment && self.pace.may_send())
    }

    /// Whether the turn must wait, because a person has spoken and the host has not yet said who answers.
    fn is_held(&self, step: &mut Step, turn: &LocalTurn) -> bool {
        turn.decision.answers.is_empty()
            && self.people.hold_until().is_some_and(|time| !step.reached(time + self.slack_of_home()))
    }

    fn release(&mut self, step: &mut Step) {
        let Some(LocalTurn { agent, decision, draft: Some(mut event), drafted_at, .. }) = self.floor.turn.take() else {
            return;
        };
        event.expires_in_ms = event.expires_in_ms.map(|lifetime| lifetime.saturating_sub(step.now - drafted_at));
        // Its request may have moved on while it was held.
        let checked = self.fill_in_move(&mut event);
        if !event.is_line() || checked.is_err() {
            self.end_reservation(step, &agent);
        }
        match checked {
            Ok(()) => self.accept(step, &agent, event),
            Err(error) => {
                step.send(&agent, GatewayFrame::Error(error.in_conversation(self.id()).about_event(&event.event_id)));
                self.report_failure(step, &agent, decision.decision_id, CancelReason::Expired);
            }
        }
    }

    fn answer_late_draft(&mut self, step: &mut Step, event: &ConversationEvent) -> Result<(), ProtocolError> {
        let is_its_turn = |cancelled: &&mut Cancelled| {
            event.sender.id.as_str() == cancelled.agent.as_str()
                && event.decision_id.as_ref() == Some(&cancelled.decision_id)
        };
        let Some(cancelled) = self.floor.cancelled.iter_mut().find(is_its_turn) else {
            return Err(not_your_turn("this decision does not give you the floor, or its turn is over; wait for turn"));
        };
        cancelled.event_id = Some(event.event_id.clone());
        let cancelled = cancelled.clone();
        step.send(&cancelled.agent, self.cancel_frame(&cancelled));
        self.outlast_dropped_line(step, &cancelled.agent, event);
        Ok(())
    }

    fn cancel_frame(&self, cancelled: &Cancelled) -> GatewayFrame {
        GatewayFrame::Cancel(Cancel {
            conversation_id: self.id().clone(),
            decision_id: Some(cancelled.decision_id.clone()),
            event_id: cancelled.event_id.clone(),
            play_id: None,
            reason: cancelled.reason,
        })
    }

    pub(crate) fn speaks_as_it_answers(&self, agent: &AgentId) -> bool {
        self.roster.agent(agent).is_some_and(|member| member.card.capabilities.speaks_as_it_answers)
    }
}

pub(crate) fn not_your_turn(message: &str) -> ProtocolError {
    ProtocolError::new(ErrorCode::NotYourTurn, message)
}

fn without_reactions(decision: &HostDecision) -> HostDecision {
    let mut decision = decision.clone();
    decision.non_speaking_reactions.clear();
    decision.seat_holders = None;
    decision
}
