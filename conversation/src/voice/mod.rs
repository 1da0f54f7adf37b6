//! What is heard and shown at this venue: lines on shells and on the stage, and people who speak aloud.

mod bystanders;
mod casting;
mod playout;
pub(crate) mod reactions;
mod stage;

use std::collections::BTreeSet;

use stackchan_protocol::{
    Act, AgentId, Cancel, CancelReason, CapabilityManifest, ConversationEvent, EventKey, GatewayFrame, Heard,
    HostDecision, Language, ParticipantId, ParticipantKind, ParticipantRef, Phase, Play, PlayId, Prepare,
};

use self::{
    bystanders::{Bystanders, check_ears},
    casting::Casting,
    playout::{Playout, Slot},
    stage::{Stage, caption},
};
use crate::{
    Audience, Cue, Millis, Shells,
    air::Air,
    cue::caption_key,
    rules::{safety, saying},
    scene::Scene,
    speech_time,
    step::Step,
    text::wording,
};
const LONGEST_CAPTION: Millis = 10_000;
/// What a shell gets beyond one and a half times a line's estimated length.
const PLAY_MARGIN: Millis = 3_000;

#[derive(Debug, Default)]
pub(crate) struct Voice {
    playout: Playout,
    stage: Stage,
    bystanders: Bystanders,
    /// These let their last `play` run out, so they are not lent to others until they answer one.
    shells_in_doubt: BTreeSet<AgentId>,
}

impl Voice {
    pub(crate) fn air(&self, scene: &Scene) -> Air {
        Air { idle_since: self.playout.idle_since(), has_voices: self.has_voices(scene) }
    }

    pub(crate) fn sounding(&self) -> Option<&ConversationEvent> {
        self.playout.sounding()
    }

    pub(crate) fn has_a_screen(&self) -> bool {
        self.stage.has_a_screen()
    }

    pub(crate) fn doubts(&self, shell: &AgentId) -> bool {
        self.shells_in_doubt.contains(shell)
    }

    /// Whether the line that this decision asks for could be queued now.
    pub(crate) fn is_ready_for(&self, decision: &HostDecision) -> bool {
        self.playout.is_ready_for(decision)
    }

    /// Whether the agent could start to speak now without being heard over anyone.
    pub(crate) fn is_quiet_for(&self, scene: &Scene, step: &mut Step, agent: &AgentId) -> bool {
        !step.shells.is_sounding(agent)
            && self.playout.idle_since().is_some_and(|since| step.reached(since))
            && !self.must_keep_quiet(scene, step)
    }

    /// Someone whose voice is not the playout's has the venue's ear.
    pub(crate) fn must_keep_quiet(&self, scene: &Scene, step: &mut Step) -> bool {
        step.shells.on_trial.as_ref().is_some_and(|agent| scene.roster.has_agent(agent))
            || self.bystanders.is_speaking(step)
    }

    pub(crate) fn queue(&mut self, scene: &Scene, step: &mut Step, phase: Phase, line: &ConversationEvent) {
        let speaker = line.sender.id.local_agent();
        if line.unscreened && speaker.is_some() {
            return self.start(scene, step, phase, line.clone(), speaker);
        }
        // Another venue may not have checked it, and a person can type anything. It stays in the record alone.
        if safety::is_withheld(scene, line) {
            return;
        }
        // Everyone here has heard a bystander already.
        let is_unvoiced = !self.has_voices(scene) || line.sender.id == ParticipantId::bystander();
        if is_unvoiced || line.sender.kind == ParticipantKind::Person {
            self.stage.show(scene, step, line);
        }
        if is_unvoiced || saying::words_to_say(scene, line).is_empty() {
            return;
        }
        let was_prepared = speaker.and_then(|agent| capabilities(scene, &agent)).is_some_and(|can| can.prepares);
        if !self.playout.is_idle() && !was_prepared {
            self.prepare(scene, step, phase, line);
        }
        // It has gone out as an `event`, so dropping it here leaves it a caption.
        if let Some(dropped) = self.playout.queue(line.clone())
            && dropped.sender.kind != ParticipantKind::Person
        {
            self.stage.show(scene, step, &dropped);
        }
    }

    /// Ends a line that has run out, or starts the next. Returns whether it did.
    pub(crate) fn run(&mut self, scene: &Scene, step: &mut Step, phase: Phase) -> bool {
        if let Some(slot) = self.playout.current() {
            // This holds for a shell that has dropped out too, since it may well be finishing its line.
            let has_run_out = step.reached(slot.latest_end);
            if has_run_out {
                self.time_out(scene, step);
            }
            return has_run_out;
        }
        let Some(line) = self.playout.due(step) else { return false };
        if self.must_keep_quiet(scene, step) {
            return false;
        }
        let heard = scene.recent.lines().find(|heard| heard.event.key() == line.key());
        if heard.is_some_and(|heard| scene.clock.has_expired(line, heard.heard_at, step.now)) {
            return self.playout.take_next().is_some();
        }
        let shell = self.casting(scene, phase).shell_for(line, step.shells).map(|member| member.card.agent_id.clone());
        if shell.as_ref().is_some_and(|shell| step.shells.is_sounding(shell)) {
            return false;
        }
        let line = self.playout.take_next().expect("it was just looked at");
        self.start(scene, step, phase, line, shell);
        true
    }

    /// A draft is seen by nobody, so only what will voice it for its speaker is told of it, and only once it has been
    /// screened. Returns what the shell's answer will name, if one is to come.
    pub(crate) fn prepare_draft(
        &self,
        scene: &Scene,
        step: &mut Step,
        phase: Phase,
        draft: &ConversationEvent,
    ) -> Option<PlayId> {
        let casting = self.casting(scene, phase);
        let is_its_own = casting.shell_for(draft, step.shells).is_some_and(|shell| shell.id == draft.sender.id);
        if !(is_its_own || casting.is_for_stage(draft))
            || !draft.is_line()
            || draft.unscreened
            || safety::is_unsafe(scene, draft)
        {
            return None;
        }
        self.prepare(scene, step, phase, draft)
    }

    pub(crate) fn played(&mut self, scene: &Scene, step: &mut Step, agent: &AgentId, play_id: &PlayId) {
        if self.playout.slot_of(agent).is_some_and(|slot| slot.play_id.as_ref() == Some(play_id)) {
            self.shells_in_doubt.remove(agent);
            self.finish(scene, step);
        }
    }

    pub(crate) fn played_on_stage(&mut self, scene: &Scene, step: &mut Step, play_id: &PlayId) {
        if self.playout.current().is_some_and(|slot| slot.is_voiced_by_stage && slot.shown_as.as_ref() == Some(play_id))
        {
            self.finish(scene, step);
        }
    }

    /// Cuts off whatever has the venue's ear.
    pub(crate) fn cut(&mut self, scene: &Scene, step: &mut Step, reason: CancelReason) {
        self.playout.end_on_stage(step, true);
        if let Some(Slot { shell: Some(shell), play_id: play_id @ Some(_), .. }) = self.playout.current() {
            let cancel = Cancel {
                conversation_id: scene.id().clone(),
                decision_id: None,
                event_id: None,
                play_id: play_id.clone(),
                reason,
            };
            step.send(shell, GatewayFrame::Cancel(cancel));
            let goes_on = capabilities(scene, shell).is_some_and(|can| can.cannot_stop);
            if goes_on && !matches!(reason, CancelReason::Timeout | CancelReason::Ended | CancelReason::Left) {
                return self.playout.disown_line();
            }
        }
        self.finish(scene, step);
    }

    /// The lines that wait go too.
    pub(crate) fn cut_all(&mut self, scene: &Scene, step: &mut Step, reason: CancelReason) {
        self.drop_waiting();
        self.cut(scene, step, reason);
    }

    pub(crate) fn cut_shell(&mut self, scene: &Scene, step: &mut Step, shell: &AgentId, reason: CancelReason) {
        if self.playout.slot_of(shell).is_some() {
            self.cut(scene, step, reason);
        }
    }

    pub(crate) fn drop_waiting(&mut self) {
        self.playout.drop_waiting();
    }

    pub(crate) fn retract(&mut self, scene: &Scene, step: &mut Step, key: &EventKey) {
        self.playout.drop_line(key);
        self.stage.cue(step, || Some(Cue::Retract(caption_key(key))));
        if self.sounding().is_some_and(|line| line.key() == *key) {
            self.cut(scene, step, CancelReason::Redacted);
        }
    }

    /// Goes on without the `played` of a shell that has restarted in mid-line.
    pub(crate) fn give_up_on(&mut self, scene: &Scene, step: &mut Step, shell: &AgentId) {
        if self.playout.slot_of(shell).is_some_and(|slot| slot.line.is_some()) {
            self.finish(scene, step);
        }
    }

    pub(crate) fn expect_end_soon(&mut self, now: Millis, shell: &AgentId) {
        if self.playout.slot_of(shell).is_some() {
            self.playout.end_no_later_than(now + PLAY_MARGIN);
        }
    }

    pub(crate) fn forget(&mut self, shell: &AgentId) {
        self.shells_in_doubt.remove(shell);
    }

    /// After a restart, a shell may still be saying the last line.
    pub(crate) fn outlast(&mut self, now: Millis, line: &ConversationEvent) {
        self.playout.keep_quiet_until(now + line.spoken_text().map_or(0, speech_time).min(LONGEST_CAPTION));
    }

    /// Keeps the silence for a ghost that speaks as it answers.
    pub(crate) fn reserve(&mut self, scene: &Scene, step: &mut Step, agent: &AgentId, until: Millis) {
        self.finish(scene, step);
        self.playout.occupy(step, Slot { shell: Some(agent.clone()), latest_end: until, ..Slot::default() });
    }

    pub(crate) fn end_reservation(&mut self, scene: &Scene, step: &mut Step, agent: &AgentId) {
        if self.is_reserved_for(agent) {
            self.finish(scene, step);
        }
    }

    /// A `cancel` may come too late to keep such a ghost from speaking, so others wait for what may be in the air.
    pub(crate) fn outlast_cancelled(
        &mut self,
        scene: &Scene,
        step: &mut Step,
        agent: &AgentId,
        draft: Option<&ConversationEvent>,
    ) {
        let is_reserved = self.is_reserved_for(agent);
        match draft {
            None if is_reserved => self.expect_end_soon(step.now, agent),
            Some(draft) if is_reserved || (draft.unscreened && self.is_quiet_for(scene, step, agent)) => {
                let delay = capabilities(scene, agent).map_or(0, |can| can.speech_delay_ms.into());
                self.reserve(scene, step, agent, step.now + delay + draft.spoken_text().map_or(0, speech_time));
            }
            _ => {}
        }
    }

    pub(crate) fn seat_audience(&mut self, scene: &Scene, step: &mut Step, audience: Audience) {
        self.stage.seat(audience);
        if self.playout.current().is_some_and(|slot| slot.is_voiced_by_stage) && self.stage.delay().is_none() {
            self.cut(scene, step, CancelReason::Disconnected);
        }
    }

    pub(crate) fn show_silence(&self, scene: &Scene, step: &mut Step, decision: &HostDecision) {
        self.stage.show_silence(scene, step, decision);
    }

    pub(crate) fn show_reaction(&self, step: &mut Step, event: &ConversationEvent) {
        self.stage.show_reaction(step, event);
    }

    pub(crate) fn wait_for_bystander(&mut self, scene: &Scene, now: Millis, agent: &AgentId, is_over: bool) {
        if check_ears(scene, agent, is_over).is_ok() {
            self.bystanders.wait_for(now, agent);
        }
    }

    /// Returns the bystander's line, if it is one.
    pub(crate) fn hear_bystander(
        &mut self,
        scene: &Scene,
        step: &mut Step,
        agent: &AgentId,
        heard: &Heard,
        is_over: bool,
    ) -> Option<ConversationEvent> {
        self.bystanders.stop_waiting_for(agent);
        let text = heard.text.replace(char::is_control, " ").trim().to_owned();
        if text.is_empty() {
            return None;
        }
        if let Err(why) = check_ears(scene, agent, is_over) {
            step.refuse(agent, why);
            return None;
        }
        if !self.bystanders.hear(step.now, agent, &text, heard.age_ms) {
            return None;
        }
        let name = wording::bystander_name(Language::of(&text));
        let sender = ParticipantRef { id: ParticipantId::bystander(), name, kind: ParticipantKind::Person };
        Some(step.new_event(sender, Act::Inform, text.into()))
    }

    fn casting<'a>(&'a self, scene: &'a Scene, phase: Phase) -> Casting<'a> {
        Casting { scene, phase, stage_has_sound: self.stage.delay().is_some(), shells_in_doubt: &self.shells_in_doubt }
    }

    fn has_voices(&self, scene: &Scene) -> bool {
        let mut agents = scene.roster.iter().map(|member| &member.card.capabilities);
        agents.any(|can| can.shell || can.speaks_as_it_answers)
            || self.stage.has_a_screen()
            || scene.pace.venues().iter().any(|venue| scene.venues.has_stage(&venue.host))
    }

    fn is_reserved_for(&self, agent: &AgentId) -> bool {
        self.playout.slot_of(agent).is_some_and(|slot| slot.line.is_none())
    }

    /// Tells the shell that will most likely say the line, so that making its sound adds no gap.
    fn prepare(&self, scene: &Scene, step: &mut Step, phase: Phase, line: &ConversationEvent) -> Option<PlayId> {
        let casting = self.casting(scene, phase);
        if casting.is_for_stage(line) {
            self.stage.cue(step, || caption(scene, line).map(Cue::Prepare));
        }
        let shell = casting.shell_for(line, &Shells::default()).filter(|shell| shell.card.capabilities.prepares)?;
        let text = saying::text_to_play(scene, line);
        if text.is_empty() {
            return None;
        }
        let prepare_id = step.new_play_id();
        let prepare = Prepare {
            conversation_id: scene.id().clone(),
            prepare_id: prepare_id.clone(),
            text,
            emotion: line.emotion.unwrap_or_default(),
            speaker: line.sender.clone(),
        };
        step.send(&shell.card.agent_id, GatewayFrame::Prepare(prepare));
        Some(prepare_id)
    }

    fn start(&mut self, scene: &Scene, step: &mut Step, phase: Phase, line: ConversationEvent, shell: Option<AgentId>) {
        let text = saying::text_to_play(scene, &line);
        self.finish(scene, step);
        self.bystanders.note_spoken(&text);
        let length = speech_time(&text);
        let is_voiced_by_stage = shell.is_none() && self.casting(scene, phase).is_for_stage(&line);
        let expected_ms = if shell.is_some() || is_voiced_by_stage { length } else { length.min(LONGEST_CAPTION) };
        let mut slot = Slot { shell, is_voiced_by_stage, latest_end: step.now + expected_ms, ..Slot::default() };
        if is_voiced_by_stage {
            slot.latest_end += length / 2 + PLAY_MARGIN + self.stage.delay().unwrap_or(0);
        }
        if let Some(shell) = &slot.shell
            && let Some(can) = capabilities(scene, shell).filter(|can| can.shell)
        {
            let play_id = step.new_play_id();
            let play = Play {
                conversation_id: scene.id().clone(),
                play_id: play_id.clone(),
                text,
                emotion: line.emotion.unwrap_or_default(),
                speaker: line.sender.clone(),
                already_sounding: line.unscreened && line.sender.id.as_str() == shell.as_str(),
            };
            step.send(shell, GatewayFrame::Play(play));
            slot.play_id = Some(play_id);
            slot.latest_end += length / 2 + PLAY_MARGIN + Millis::from(can.speech_delay_ms);
        }
        if self.stage.is_watched() {
            let play_id = slot.shown_as.insert(step.new_play_id()).clone();
            let reactions = reactions::reactions_on_stage(scene, &line);
            self.stage.cue(step, || {
                Some(Cue::Begin {
                    line: caption(scene, &line)?,
                    play_id,
                    is_voiced: is_voiced_by_stage,
                    expected_ms,
                    reactions,
                })
            });
        }
        reactions::react_to(scene, step, &line, slot.shell.as_ref());
        self.playout.occupy(step, Slot { line: Some(line), ..slot });
    }

    fn time_out(&mut self, scene: &Scene, step: &mut Step) {
        let Some(slot) = self.playout.current() else { return };
        if slot.is_voiced_by_stage {
            self.stage.seat(Audience::Screen);
            self.stage.cue(step, || Some(Cue::GivenUp));
        } else if let (Some(shell), Some(_)) = (&slot.shell, &slot.play_id) {
            if scene.roster.agent(shell).is_some_and(|member| member.online) {
                self.shells_in_doubt.insert(shell.clone());
            } else {
                self.shells_in_doubt.remove(shell);
            }
        } else {
            return self.finish(scene, step);
        }
        self.cut(scene, step, CancelReason::Timeout);
    }

    fn finish(&mut self, scene: &Scene, step: &mut Step) {
        if self.playout.finish(step, scene.charter().limits.pause_ms) {
            self.bystanders.note_silence(step.now);
        }
    }
}

fn capabilities<'a>(scene: &'a Scene, agent: &AgentId) -> Option<&'a CapabilityManifest> {
    scene.roster.agent(agent).map(|member| &member.card.capabilities)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{agent, at, frames, line, scene};

    #[test]
    fn a_shell_that_lets_a_line_run_out_is_not_lent_again() {
        let scene = scene(json!({}), &["a", "b"]);
        let mut voice = Voice::default();
        let mut play = |now, text: Option<&str>| {
            frames(&at(now, |step| {
                if let Some(text) = text {
                    voice.queue(&scene, step, Phase::Talking, &line("@p", text));
                }
                while voice.run(&scene, step, Phase::Talking) {}
            }))
        };
        assert_eq!(play(0, Some("one")), ["a: play", "b: react"]);
        assert_eq!(play(60_000, None), ["a: cancel"]);
        assert_eq!(play(70_000, Some("two")), ["b: play", "a: react"]);
        assert!(voice.doubts(&agent("a")));
    }
}
