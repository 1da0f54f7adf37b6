//! One turn, and the rules for when it is offered, released or failed.

use stackchan_protocol::{
    AgentId, CancelReason, ConversationEvent, GatewayFrame, HostDecision, Phase, PlayId, Turn, limits,
};

use crate::{
    Millis,
    rules::{reading, safety},
    scene::Scene,
    step::Step,
    voice::Voice,
};
/// How long a turn waits for the line that it follows to reach this venue.
const AFTER_WAIT: Millis = 2_000;
/// How long a turn waits for its speaker to reconnect.
const RECONNECT_WAIT: Millis = 5_000;

#[derive(Debug)]
pub(super) struct LocalTurn {
    pub(super) decision: HostDecision,
    pub(super) agent: AgentId,
    pub(super) taken_at: Millis,
    /// Set once the agent has been sent `turn`.
    pub(super) deadline: Option<Millis>,
    pub(super) draft: Option<ConversationEvent>,
    pub(super) progress: Progress,
    pub(super) drafted_at: Millis,
    first_sound: Option<String>,
    /// Its shell has yet to answer this `prepare`.
    pub(super) preparing: Option<PlayId>,
}

/// How far a turn's line has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    /// The draft, if there is one, is only its start.
    Writing,
    Whole,
    /// It is being said while it is written, and is no longer the floor's to release.
    Live,
}

impl LocalTurn {
    pub(super) fn new(decision: HostDecision, agent: AgentId, now: Millis) -> Self {
        Self {
            decision,
            agent,
            taken_at: now,
            deadline: None,
            draft: None,
            progress: Progress::Writing,
            drafted_at: 0,
            first_sound: None,
            preparing: None,
        }
    }

    /// Takes its draft, or the start of it, and has the first sound made unless that is as it was.
    pub(super) fn hold(
        &mut self,
        scene: &Scene,
        voice: &Voice,
        step: &mut Step,
        phase: Phase,
        draft: ConversationEvent,
        progress: Progress,
    ) {
        let first_sound = voice.first_sound(scene, step, phase, &draft, progress == Progress::Whole);
        if self.draft.is_none() || first_sound != self.first_sound {
            self.drafted_at = step.now;
            self.preparing = first_sound.as_ref().and_then(|text| voice.prepare(scene, step, phase, &draft, text));
            self.first_sound = first_sound;
        }
        self.draft = Some(draft);
        self.progress = progress;
    }

    pub(super) fn reason_to_fail(&self, scene: &Scene, step: &mut Step) -> Option<CancelReason> {
        let Some(member) = scene.roster.agent(&self.agent) else { return Some(CancelReason::Left) };
        if scene.hush.is_on() {
            return Some(CancelReason::Stopped);
        }
        if scene.is_muted(member) || !member.card.capabilities.has_ghost() {
            return Some(CancelReason::Muted);
        }
        if let Some(draft) = &self.draft {
            let has_expired = scene.clock.expiry_of(draft, self.drafted_at).is_some_and(|expiry| step.reached(expiry));
            return if safety::is_unsafe(scene, draft) {
                Some(CancelReason::Safety)
            } else {
                has_expired.then_some(CancelReason::Expired)
            };
        }
        if !member.online && step.reached(member.dropped_out_at + RECONNECT_WAIT) {
            return Some(CancelReason::Disconnected);
        }
        self.deadline.is_some_and(|deadline| step.reached(deadline)).then_some(CancelReason::Timeout)
    }

    pub(super) fn may_be_offered(
        &self,
        scene: &Scene,
        voice: &Voice,
        step: &mut Step,
        hold_until: Option<Millis>,
    ) -> bool {
        let decision = &self.decision;
        let has_context = (decision.after.is_none() || scene.recent.line_followed_by(decision).is_some())
            && decision.answers.first().is_none_or(|id| scene.recent.line_of_person(id).is_some());
        if !has_context && !step.reached(self.taken_at + AFTER_WAIT) {
            return false;
        }
        // Its words cannot be held back, so the turn itself is.
        !self.speaks_as_it_answers(scene)
            || (scene.pace.may_send()
                && voice.is_quiet_for(scene, step, &self.agent)
                && !self.is_held(scene, step, hold_until))
    }

    pub(super) fn may_be_released(
        &self,
        scene: &Scene,
        voice: &Voice,
        step: &mut Step,
        hold_until: Option<Millis>,
    ) -> bool {
        let Some(draft) = &self.draft else { return false };
        let is_online = scene.roster.agent(&self.agent).is_some_and(|member| member.online);
        let is_prepared = self.preparing.is_none() || !is_online || step.reached(self.drafted_at + limits::PREPARE_MS);
        let is_its_moment = !draft.is_line()
            || (voice.is_ready_for(scene, step, &self.decision)
                && !self.is_held(scene, step, hold_until)
                && !voice.must_keep_quiet(scene, step));
        draft.unscreened || (is_prepared && is_its_moment && scene.pace.may_send())
    }

    fn is_held(&self, scene: &Scene, step: &mut Step, hold_until: Option<Millis>) -> bool {
        self.decision.answers.is_empty() && hold_until.is_some_and(|time| !step.reached(time + scene.slack_of_home()))
    }

    pub(super) fn speaks_as_it_answers(&self, scene: &Scene) -> bool {
        scene.roster.agent(&self.agent).is_some_and(|member| member.card.capabilities.speaks_as_it_answers)
    }

    pub(super) fn send(&self, scene: &Scene, step: &mut Step) {
        let Some(deadline) = self.deadline else { return };
        let mut decision = self.decision.clone();
        let asked = decision.answers.first().and_then(|id| scene.recent.line_of_person(id));
        let reply_to = asked.or_else(|| scene.recent.line_followed_by(&decision));
        let reply_to =
            reply_to.filter(|line| reading::may_know(scene, &(&self.agent).into(), &line.event, line.heard_at));
        // Listeners get their reactions in `react`; here they would only swell the frame.
        decision.non_speaking_reactions.clear();
        decision.seat_holders = None;
        let frame = Turn {
            conversation_id: scene.id().clone(),
            timeout_ms: deadline.saturating_sub(step.now),
            reply_to: reply_to.map(|line| line.event.clone()),
            decision,
        };
        step.send(&self.agent, GatewayFrame::Turn(Box::new(frame)));
    }
}
