//! A turn held by one of this venue's agents: offered, drafted, then released or withdrawn.

mod turn;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::json;
use stackchan_protocol::{
    Act, AgentId, Cancel, CancelReason, ConversationEvent, DecisionId, Draft, EventId, GatewayFrame, HostDecision,
    ParticipantKind, ParticipantRef, Phase, PlayId, ProtocolError, text,
};

use self::turn::{LocalTurn, Progress};
use crate::{
    Effect, Millis, bounded::push_bounded, rules::drafts::not_your_turn, scene::Scene, step::Step, voice::Voice,
};
const CANCELLED_KEPT: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Floor {
    turn: Option<LocalTurn>,
    /// So that a draft which crosses its `cancel`, or is sent again, gets the same answer.
    cancelled: VecDeque<Cancelled>,
    shown_thinking: Option<AgentId>,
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
    /// The decision that gave the turn.
    pub decision_id: DecisionId,
    /// When the turn times out: a point on the conversation's clock, not a duration.
    pub deadline: Millis,
}

/// What is due for the turn.
#[derive(Debug, PartialEq)]
pub(crate) enum Due {
    Fail(AgentId, CancelReason),
    Offer(AgentId),
    Release,
    /// The start of its line can be said.
    Begin,
    /// Its time is up, so the start of its line is all of it.
    CutShort,
}

impl Floor {
    pub(crate) fn remembering(cancelled: Vec<Cancelled>) -> Self {
        Self { cancelled: cancelled.into(), ..Self::default() }
    }

    pub(crate) fn cancelled(&self) -> impl Iterator<Item = &Cancelled> {
        self.cancelled.iter()
    }

    pub(crate) fn held_since(&self) -> Option<Millis> {
        self.turn.as_ref().map(|turn| turn.taken_at)
    }

    /// What becomes of the open turn if the gateway stops now: drafts are never stored.
    pub(crate) fn as_interrupted(&self) -> Option<Cancelled> {
        let turn = self.turn.as_ref()?;
        Some(Cancelled {
            agent: turn.agent.clone(),
            decision_id: turn.decision.decision_id.clone(),
            event_id: None,
            reason: CancelReason::Restarted,
        })
    }

    /// The decision that has given this agent the floor.
    pub(crate) fn decision_for(&self, agent: &AgentId) -> Option<DecisionId> {
        Some(self.turn_of(agent)?.decision.decision_id.clone())
    }

    pub(crate) fn held_by(&self, agent: &AgentId) -> Option<HeldTurn> {
        let turn = self.turn_of(agent).filter(|turn| turn.progress == Progress::Writing)?;
        Some(HeldTurn { decision_id: turn.decision.decision_id.clone(), deadline: turn.deadline? })
    }

    /// Starts the turn, if the decision's speaker is at this venue.
    pub(crate) fn take(&mut self, now: Millis, decision: HostDecision) {
        if let Some(agent) = decision.selected_speaker.as_ref().and_then(|speaker| speaker.id.local_agent()) {
            self.turn = Some(LocalTurn::new(decision, agent, now));
        }
    }

    /// `hold_until` is how long a person, whom the host has not yet picked up, holds back other drafts.
    pub(crate) fn due(
        &self,
        scene: &Scene,
        voice: &Voice,
        step: &mut Step,
        phase: Phase,
        hold_until: Option<Millis>,
    ) -> Option<Due> {
        let turn = self.turn.as_ref().filter(|turn| turn.progress != Progress::Live)?;
        if let Some(reason) = turn.reason_to_fail(scene, step) {
            return Some(Due::Fail(turn.agent.clone(), reason));
        }
        if turn.deadline.is_none() && turn.may_be_offered(scene, voice, step, hold_until) {
            return Some(Due::Offer(turn.agent.clone()));
        }
        let may_be_released = turn.may_be_released(scene, voice, step, hold_until);
        match (&turn.draft, turn.deadline) {
            _ if turn.progress == Progress::Whole => may_be_released.then_some(Due::Release),
            (Some(_), Some(deadline)) if step.reached(deadline) => Some(Due::CutShort),
            (Some(start), _) if may_be_released && voice.can_begin(scene, step, phase, start) => Some(Due::Begin),
            _ => None,
        }
    }

    pub(crate) fn offer(&mut self, scene: &Scene, voice: &mut Voice, step: &mut Step, timeout: Millis) {
        let Some(turn) = &mut self.turn else { return };
        let deadline = step.now + timeout;
        turn.deadline = Some(deadline);
        if turn.speaks_as_it_answers(scene) {
            voice.reserve(scene, step, &turn.agent, deadline);
        }
        turn.send(scene, step);
        voice.show_attention(scene, step, &turn.agent, &turn.decision);
    }

    /// Sends an open turn again to an agent that has reconnected.
    pub(crate) fn repeat(&self, scene: &Scene, step: &mut Step, agent: &AgentId) {
        if let Some(turn) = self.turn_of(agent).filter(|turn| turn.progress == Progress::Writing) {
            turn.send(scene, step);
        }
    }

    /// Whether it is the held draft over again, as after a reconnect: the one answer is then still to come.
    /// An id that a held or cancelled draft had for something else is refused.
    pub(crate) fn holds_already(&self, agent: &AgentId, draft: &Draft) -> Result<bool, ProtocolError> {
        let held =
            self.turn_of(agent).filter(|turn| turn.progress == Progress::Whole).and_then(|turn| turn.draft.as_ref());
        if let Some(held) = held.filter(|held| held.event_id == draft.event_id) {
            return if draft.repeats(held) { Ok(true) } else { Err(ProtocolError::event_id_reused()) };
        }
        let reuses_id = self.cancelled.iter().any(|cancelled| {
            cancelled.agent == *agent
                && cancelled.event_id.as_ref() == Some(&draft.event_id)
                && draft.decision_id.as_ref() != Some(&cancelled.decision_id)
        });
        if reuses_id { Err(ProtocolError::event_id_reused()) } else { Ok(false) }
    }

    pub(crate) fn was_cancelled(&self, id: &DecisionId) -> bool {
        self.cancelled.iter().any(|cancelled| cancelled.decision_id == *id)
    }

    /// Takes an event that names a decision. It is held, cancelled or refused.
    pub(crate) fn take_draft(
        &mut self,
        scene: &Scene,
        voice: &mut Voice,
        step: &mut Step,
        phase: Phase,
        event: ConversationEvent,
    ) -> Result<(), ProtocolError> {
        let is_its_turn =
            |turn: &&mut LocalTurn| turn.deadline.is_some() && answers(&event, &turn.agent, &turn.decision.decision_id);
        let Some(turn) = self.turn.as_mut().filter(is_its_turn) else {
            return self.answer_late_draft(scene, voice, step, &event);
        };
        if turn.progress != Progress::Writing {
            return Err(not_your_turn(text!("refusal-second-draft")));
        }
        turn.hold(scene, voice, step, phase, event, Progress::Whole);
        Ok(())
    }

    /// Takes the start of a line, in place of what it had. One that has crossed its turn's end needs no answer.
    pub(crate) fn take_partial(
        &mut self,
        scene: &Scene,
        voice: &Voice,
        step: &mut Step,
        phase: Phase,
        start: ConversationEvent,
    ) {
        if let Some(turn) = &mut self.turn
            && turn.deadline.is_some()
            && turn.progress == Progress::Writing
            && answers(&start, &turn.agent, &turn.decision.decision_id)
            && !start.unscreened
        {
            turn.hold(scene, voice, step, phase, start, Progress::Writing);
        }
    }

    pub(crate) fn cut_short(&mut self, scene: &Scene, voice: &Voice, step: &mut Step, phase: Phase) {
        if let Some(turn) = &mut self.turn
            && let Some(mut draft) = turn.draft.clone()
        {
            draft.cut_short = true;
            turn.hold(scene, voice, step, phase, draft, Progress::Whole);
        }
    }

    /// Gives the start of the line to be said, and the turn's deadline. The turn lasts until [`Floor::end_live`].
    pub(crate) fn go_live(&mut self) -> Option<(ConversationEvent, Millis)> {
        let turn = self.turn.as_mut()?;
        turn.progress = Progress::Live;
        turn.draft.take().zip(turn.deadline)
    }

    /// Whatever else its agent sends for the turn is then cancelled for this reason.
    pub(crate) fn end_live(&mut self, reason: CancelReason) {
        if let Some(turn) = self.turn.take() {
            self.remember(Cancelled {
                agent: turn.agent,
                decision_id: turn.decision.decision_id,
                event_id: None,
                reason,
            });
        }
    }

    /// The turn whose line has not begun to sound.
    pub(crate) fn silent_turn(&self) -> Option<&DecisionId> {
        self.turn.as_ref().filter(|turn| turn.progress != Progress::Live).map(|turn| &turn.decision.decision_id)
    }

    pub(crate) fn note_prepared(&mut self, agent: &AgentId, id: &PlayId) {
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.agent == *agent) {
            turn.preparing.take_if(|awaited| awaited == id);
        }
    }

    /// Ends the turn, and gives its draft.
    pub(crate) fn release(&mut self, now: Millis) -> Option<(AgentId, DecisionId, ConversationEvent)> {
        let turn = self.turn.take()?;
        let mut event = turn.draft?;
        event.expires_in_ms = event.expires_in_ms.map(|lifetime| lifetime.saturating_sub(now - turn.drafted_at));
        Some((turn.agent, turn.decision.decision_id, event))
    }

    /// Ends the turn, and tells its agent if that has been offered it. Its draft then appears nowhere.
    pub(crate) fn withdraw(&mut self, scene: &Scene, voice: &mut Voice, step: &mut Step, reason: CancelReason) {
        let Some(turn) = self.turn.take().filter(|turn| turn.deadline.is_some()) else { return };
        voice.outlast_cancelled(scene, step, &turn.agent, turn.draft.as_ref());
        let cancelled = Cancelled {
            agent: turn.agent,
            decision_id: turn.decision.decision_id,
            event_id: turn.draft.map(|draft| draft.event_id),
            reason,
        };
        cancelled.send(step);
        self.remember(cancelled);
    }

    pub(crate) fn remember(&mut self, cancelled: Cancelled) {
        push_bounded(&mut self.cancelled, cancelled, CANCELLED_KEPT);
    }

    pub(crate) fn announce_thinker(&mut self, step: &mut Step) {
        let is_thinking = |turn: &&LocalTurn| turn.deadline.is_some() && turn.progress != Progress::Whole;
        let thinker = self.turn.as_ref().filter(is_thinking).map(|turn| &turn.agent);
        if thinker != self.shown_thinking.as_ref() {
            self.shown_thinking = thinker.cloned();
            step.push(Effect::Thinking(self.shown_thinking.clone()));
        }
    }

    fn turn_of(&self, agent: &AgentId) -> Option<&LocalTurn> {
        self.turn.as_ref().filter(|turn| turn.agent == *agent)
    }

    fn answer_late_draft(
        &mut self,
        scene: &Scene,
        voice: &mut Voice,
        step: &mut Step,
        event: &ConversationEvent,
    ) -> Result<(), ProtocolError> {
        let Some(cancelled) = self.cancelled.iter_mut().find(|it| answers(event, &it.agent, &it.decision_id)) else {
            return Err(not_your_turn(text!("refusal-not-this-turn")));
        };
        cancelled.event_id = Some(event.event_id.clone());
        cancelled.send(step);
        voice.outlast_cancelled(scene, step, &cancelled.agent, Some(event));
        Ok(())
    }
}

impl Cancelled {
    fn send(&self, step: &mut Step) {
        let cancel = Cancel {
            conversation_id: step.conversation_id(),
            decision_id: Some(self.decision_id.clone()),
            event_id: self.event_id.clone(),
            play_id: None,
            reason: self.reason,
        };
        step.send(&self.agent, GatewayFrame::Cancel(cancel));
    }
}

/// What ends a turn in the agent's name.
pub(crate) fn failure(
    scene: &Scene,
    step: &mut Step,
    agent: &AgentId,
    turn: DecisionId,
    reason: CancelReason,
) -> ConversationEvent {
    let name = scene.roster.agent(agent).map_or(agent.as_str(), |member| &member.card.display_name).to_owned();
    let sender = ParticipantRef { id: agent.into(), name, kind: ParticipantKind::Agent };
    let mut event = step.new_event(sender, Act::Failure, json!({ "reason": reason }));
    event.decision_id = Some(turn);
    event
}

fn answers(event: &ConversationEvent, agent: &AgentId, turn: &DecisionId) -> bool {
    event.sender.id.as_str() == agent.as_str() && event.decision_id.as_ref() == Some(turn)
}

#[cfg(test)]
mod tests {
    use stackchan_protocol::ErrorCode;

    use super::*;
    use crate::testing::{agent, at, frames, line, scene, turn_for};

    fn offered() -> (Scene, Voice, Floor, ConversationEvent) {
        let scene = scene(json!({}), &["a"]);
        let mut voice = Voice::default();
        let mut floor = Floor::default();
        floor.take(0, turn_for("a"));
        assert_eq!(frames(&at(0, |step| floor.offer(&scene, &mut voice, step, 5000))), ["a: turn"]);
        let mut draft = line("a", "hello");
        draft.decision_id = floor.decision_for(&agent("a"));
        (scene, voice, floor, draft)
    }

    #[test]
    fn a_turn_times_out_but_a_draft_waits_for_a_person_past_that() {
        let (scene, mut voice, mut floor, draft) = offered();
        at(5000, |step| {
            assert_eq!(
                floor.due(&scene, &voice, step, Phase::Talking, None),
                Some(Due::Fail(agent("a"), CancelReason::Timeout))
            );
            floor.take_draft(&scene, &mut voice, step, Phase::Talking, draft).unwrap();
            assert_eq!(floor.due(&scene, &voice, step, Phase::Talking, Some(6000)), None);
            assert_eq!(floor.due(&scene, &voice, step, Phase::Talking, None), Some(Due::Release));
        });
    }

    #[test]
    fn a_draft_that_crosses_its_cancel_gets_the_same_answer_and_a_stranger_s_is_refused() {
        let (scene, mut voice, mut floor, mut draft) = offered();
        let effects = at(1, |step| {
            floor.withdraw(&scene, &mut voice, step, CancelReason::PersonSpoke);
            floor.take_draft(&scene, &mut voice, step, Phase::Talking, draft.clone()).unwrap();
            draft.sender = line("b", "x").sender;
            assert_eq!(
                floor.take_draft(&scene, &mut voice, step, Phase::Talking, draft).unwrap_err().code,
                ErrorCode::NotYourTurn
            );
        });
        assert_eq!(frames(&effects), ["a: cancel", "a: cancel"]);
    }
}
