//! Turning the host's choice into a decision, and into words where the host has a voice.

use stackchan_protocol::{
    Act, DecisionId, EndpointKind, HostDecision, HostRuntime, HostType, Phase, ReasonCode, ToRoom,
};

use crate::{
    Conversation, Entry,
    choice::{Choice, Silence},
    host::Cause,
    seating::holders_to_tell,
    step::Step,
    wording,
};

impl Conversation {
    /// Who decides, and where that runs.
    pub fn host_kind(&self) -> (HostType, HostRuntime) {
        let usual = match self.chair().map(|chair| chair.card.endpoint_kind) {
            _ if self.charter.host.kind == HostType::Operator => HostRuntime::OperatorConsole,
            Some(EndpointKind::PhoneCompanion | EndpointKind::BrowserSimulator) => HostRuntime::Companion,
            Some(EndpointKind::CloudProxy) => HostRuntime::Cloud,
            _ => HostRuntime::Edge,
        };
        (self.charter.host.kind, self.charter.host.runtime.unwrap_or(usual))
    }

    /// A stand-in has no voice, since other venues would not take its words for the host's.
    pub(crate) fn has_system_voice(&self) -> bool {
        self.charter.host.kind == HostType::SystemVoice && self.venues.is_home()
    }

    pub(crate) fn decide(&mut self, step: &mut Step, choice: Choice) {
        let mut decision = self.draw_up(step, &choice);
        let spoken = self.words_of_system_voice(&choice, &decision);
        self.topics.is_unannounced &= choice.speaker.is_none() || !choice.answers.is_empty();
        if let Some(text) = &spoken {
            let mut line = self.new_event(self.host_ref(), Act::HostPrompt, text.as_str().into());
            line.targets.extend(choice.speaker.clone());
            self.commit(step, line);
        }
        let silence = choice.silence.as_ref().map(|silence| wording::silence(self.language(), silence));
        decision.visible_utterance = spoken.clone().or(silence);
        let after = match &choice.silence {
            Some(Silence::Calling(question)) => Some(question.clone()),
            _ => self.recent.last_line().map(|line| line.key()),
        };
        (decision.after, decision.after_sender) = after.map(|key| (key.event_id, key.sender)).unzip();
        decision.non_speaking_reactions = self.plan_reactions(&decision);

        step.record(Entry::Decision { decision: Box::new(decision.clone()) });
        if !decision.stand_in {
            self.publish(step, ToRoom::Decision { decision: Box::new(decision.clone()) });
        }
        let stops = decision.phase != self.host.phase
            && matches!(decision.phase, Phase::Resting | Phase::Paused | Phase::Ended);
        if let Some(text) = decision.visible_utterance.as_deref().filter(|_| stops && spoken.is_none()) {
            self.commit_notice(step, text);
        }
        if choice.silence == Some(Silence::Finale) {
            self.topics.start_over();
        }
        self.adopt(step, decision);
        self.host.silence = choice.silence;
    }

    fn draw_up(&mut self, step: &Step, choice: &Choice) -> HostDecision {
        let cause = self.host.due.take();
        (self.host.nominee, self.host.wanted_phase) = (None, None);
        self.host.last_number += 1;
        choice.topic.iter().for_each(|topic| self.open_planned_topic(topic));
        let reason = match (choice.reason, cause) {
            (reason, _) if choice.speaker.is_none() || reason == ReasonCode::ManualOverride => reason,
            (_, Some(Cause::Safety)) => ReasonCode::SafetyFallback,
            (ReasonCode::LongestSilent | ReasonCode::OpenQuestion, Some(Cause::Timeout)) => ReasonCode::Timeout,
            (reason, _) => reason,
        };
        let id = DecisionId::new(self.host.last_number, self.setup.host_mark);
        let mut decision = HostDecision::new(id, self.id().clone(), reason);
        (decision.host_type, decision.host_runtime) = self.host_kind();
        decision.selected_speaker.clone_from(&choice.speaker);
        decision.target_participants.clone_from(&choice.addressees);
        decision.answers.clone_from(&choice.answers);
        decision.phase = choice.phase;
        decision.topic.clone_from(&self.topics.current);
        decision.stand_in = self.venues.standing_in();
        if self.roster.iter().any(|member| !member.is_local()) {
            decision.seat_holders = holders_to_tell(&self.charter, &self.roster);
        }
        match choice.silence {
            Some(Silence::Calling(_)) => decision.bid_window_ms = Some(self.charter.limits.bid_ms),
            Some(Silence::Asking { until }) => decision.wait_ms = Some(until.saturating_sub(step.now)),
            _ => {}
        }
        decision
    }

    /// It announces topics and hands over, but stays out of the way when one speaker has passed to the next.
    fn words_of_system_voice(&self, choice: &Choice, decision: &HostDecision) -> Option<String> {
        let language = self.language();
        if !self.has_system_voice() || !choice.answers.is_empty() {
            return None;
        }
        let Some(speaker) = &choice.speaker else {
            return (choice.silence == Some(Silence::Finale)).then(|| wording::silence(language, &Silence::Finale));
        };
        if let Some(title) = self.topics.current.as_deref().filter(|_| self.topics.is_unannounced) {
            let is_first = choice.topic.is_some() && choice.topic.as_ref() == self.charter.topics.first();
            let own_words = choice.topic.as_ref().and_then(|topic| topic.announce.clone());
            let announcement = own_words.unwrap_or_else(|| wording::announcement(language, title, is_first));
            return Some(wording::over_to(language, &announcement, &speaker.name));
        }
        let was_passed_to = matches!(
            decision.reason_code,
            ReasonCode::ExplicitAddress | ReasonCode::RoleMatch | ReasonCode::OpenQuestion
        );
        // With a line of its own still unheard, another would only pile up behind it.
        let has_just_spoken =
            self.recent.last_line().is_some_and(|line| line.sender.id == self.host_ref().id) && !self.playout.is_idle();
        (!was_passed_to && !has_just_spoken)
            .then(|| wording::handover(language, decision.reason_code, &speaker.name, self.host.last_number))
    }
}
