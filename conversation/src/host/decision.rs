//! Turning the host's choice into a decision, and into words where the host has a voice.

use stackchan_protocol::{CancelReason, DecisionId, HostDecision, Phase, ReasonCode, Text};

use super::{
    choice::{Choice, Silence},
    course::Cause,
};
use crate::{Millis, air::Air, roster::seating::holders_to_tell, scene::Scene, text::wording};

/// All but what depends on whether the host says something first.
pub(super) fn draw_up(scene: &Scene, now: Millis, choice: &Choice, number: u64, cause: Option<Cause>) -> HostDecision {
    let reason = match (choice.reason, cause) {
        (reason, _) if choice.speaker.is_none() || reason == ReasonCode::ManualOverride => reason,
        (_, Some(Cause::Safety)) => ReasonCode::SafetyFallback,
        (ReasonCode::LongestSilent | ReasonCode::OpenQuestion, Some(Cause::Timeout)) => ReasonCode::Timeout,
        (reason, _) => reason,
    };
    let (host_type, host_runtime) = scene.host_kind();
    let mut decision = HostDecision::new(DecisionId::new(number, scene.terms.host_mark()), scene.id().clone(), reason);
    decision.host_type = host_type;
    decision.host_runtime = host_runtime;
    decision.selected_speaker.clone_from(&choice.speaker);
    decision.target_participants.clone_from(&choice.addressees);
    decision.answers.clone_from(&choice.answers);
    decision.phase = choice.phase;
    decision.moves_on_from = choice.moves_on_from;
    decision.stand_in = scene.venues.standing_in();
    if scene.roster.has_others() {
        decision.seat_holders = holders_to_tell(scene.charter(), &scene.roster);
    }
    if let Some(Silence::Calling(_)) = choice.silence {
        decision.bid_window_ms = Some(scene.charter().limits.bid_ms);
    }
    if let Some(Silence::Asking { until }) = choice.silence {
        decision.wait_ms = Some(until.saturating_sub(now));
    }
    decision
}

/// Adds what the host has said, and the line that the decision follows.
pub(crate) fn complete(scene: &Scene, choice: &Choice, decision: &mut HostDecision, spoken: Option<String>) {
    decision.visible_utterance = spoken.or_else(|| Some(choice.silence.as_ref()?.text().in_language(scene.language())));
    let after = match &choice.silence {
        Some(Silence::Calling(question)) => Some(question.clone()),
        _ => scene.recent.last_line().map(|line| line.key()),
    };
    if let Some(after) = after {
        decision.after = Some(after.event_id);
        decision.after_sender = Some(after.sender);
    }
}

/// It announces topics and hands over, but stays out of the way when one speaker has passed to the next.
pub(super) fn words_of_system_voice(
    scene: &Scene,
    air: Air,
    choice: &Choice,
    reason: ReasonCode,
    new_topic: Option<&str>,
    variety: u64,
) -> Option<Text> {
    if !scene.has_system_voice() || !choice.answers.is_empty() {
        return None;
    }
    let Some(speaker) = &choice.speaker else {
        return (choice.silence == Some(Silence::Finale)).then(|| Silence::Finale.text());
    };
    if let Some(title) = new_topic {
        let is_first = choice.topic.is_some() && choice.topic.as_ref() == scene.charter().topics.first();
        let own_words = choice.topic.as_ref().and_then(|topic| topic.announce.as_ref()).map(Text::verbatim);
        return Some(wording::over_to(
            own_words.unwrap_or_else(|| wording::announcement(title, is_first)),
            &speaker.name,
        ));
    }
    let was_passed_to =
        matches!(reason, ReasonCode::ExplicitAddress | ReasonCode::RoleMatch | ReasonCode::OpenQuestion);
    // With a line of its own still unheard, another would only pile up behind it.
    let has_just_spoken =
        scene.recent.last_line().is_some_and(|line| line.sender.id == scene.host_ref().id) && air.idle_since.is_none();
    (!was_passed_to && !has_just_spoken).then(|| wording::handover(reason, &speaker.name, variety))
}

/// What an agent is told whose turn this decision overtakes.
pub(crate) fn reason_to_cancel_for(decision: &HostDecision) -> CancelReason {
    if decision.phase == Phase::Ended {
        CancelReason::Ended
    } else if decision.phase == Phase::Paused && decision.selected_speaker.is_none() {
        CancelReason::Stopped
    } else if !decision.answers.is_empty() || decision.bid_window_ms.is_some() {
        CancelReason::PersonSpoke
    } else {
        CancelReason::NewerDecision
    }
}
