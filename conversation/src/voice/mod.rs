//! What is heard and shown at this venue: lines on shells and on the stage, and people who speak aloud.

mod attention;
mod bystanders;
mod casting;
mod feedback;
mod playout;
pub(crate) mod reactions;
mod script;
mod sentences;
mod sounding;
mod stage;
mod tempo;

use std::collections::BTreeSet;

use stackchan_protocol::{
    Act, AgentId, Cancel, CancelReason, ConversationEvent, DecisionId, EventKey, GatewayFrame, Heard, HostDecision,
    Language, ParticipantId, ParticipantKind, ParticipantRef, Phase, PlayId,
};

pub(crate) use self::stage::caption;
use self::{
    attention::Attention,
    bystanders::{Bystanders, check_ears},
    casting::Casting,
    feedback::Feedback,
    playout::{Playout, Slot},
    script::Script,
    sounding::{LONGEST_CAPTION, PLAY_MARGIN, capabilities},
    stage::Stage,
    tempo::Tempo,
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

#[derive(Debug, Default)]
pub(crate) struct Voice {
    playout: Playout,
    stage: Stage,
    bystanders: Bystanders,
    attention: Attention,
    feedback: Feedback,
    tempo: Tempo,
    /// The line that was begun before it was whole, until it comes to be queued as every line does.
    begun_early: Option<EventKey>,
    /// What had been said of that line, if it was cut off while more was awaited.
    broken_off: Option<String>,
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

    /// Whether the line that this decision asks for could be queued now. With a far venue on the lane, that is shortly
    /// before the last one ends.
    pub(crate) fn is_ready_for(&self, scene: &Scene, step: &mut Step, decision: &HostDecision) -> bool {
        if self.playout.is_ready_for(decision) {
            return true;
        }
        let lead = scene.lane.lead(scene.charter().limits.pause_ms);
        let Some((lead, slot)) = lead.zip(self.playout.last_piece()) else { return false };
        let is_a_caption = slot.shell.is_none() && !slot.is_voiced_by_stage;
        let end = if is_a_caption { slot.latest_end } else { self.tempo.earliest_end(slot.piece) };
        step.reached(end.saturating_sub(lead))
    }

    /// Whether the agent could start to speak now without being heard over anyone.
    pub(crate) fn is_quiet_for(&self, scene: &Scene, step: &mut Step, agent: &AgentId) -> bool {
        !step.shells.is_sounding(agent)
            && self.playout.idle_since().is_some_and(|since| step.reached(since))
            && !self.must_keep_quiet(scene, step)
            && step.may_sound()
    }

    /// Someone whose voice is not the playout's has the venue's ear.
    pub(crate) fn must_keep_quiet(&self, scene: &Scene, step: &mut Step) -> bool {
        step.shells.on_trial.as_ref().is_some_and(|agent| scene.roster.has_agent(agent))
            || self.bystanders.is_speaking(step)
    }

    pub(crate) fn queue(&mut self, scene: &Scene, step: &mut Step, phase: Phase, line: &ConversationEvent) {
        if self.begun_early.take_if(|key| *key == line.key()).is_some() {
            return;
        }
        let speaker = line.sender.id.local_agent();
        if line.unscreened && speaker.is_some() {
            return self.start(scene, step, phase, line.clone(), speaker, false);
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
        if !self.playout.is_idle()
            && !was_prepared
            && let Some(first) = self.casting(scene, phase).pieces_of(line, &Shells::default()).first()
        {
            self.prepare(scene, step, phase, line, first);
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
            let has_run_out = !slot.script.is_waiting() && step.reached(slot.latest_end);
            if has_run_out {
                self.time_out(scene, step);
            }
            return has_run_out;
        }
        let Some(line) = self.playout.next() else { return false };
        let shell = self.casting(scene, phase).shell_for(line, step.shells).map(|member| member.card.agent_id.clone());
        if !self.has_paused_for(scene, step, shell.as_ref()) || self.must_keep_quiet(scene, step) {
            return false;
        }
        let heard = scene.recent.lines().find(|heard| heard.event.key() == line.key());
        if heard.is_some_and(|heard| scene.clock.has_expired(line, heard.heard_at, step.now)) {
            return self.playout.take_next().is_some();
        }
        let has_a_voice = shell.is_some() || self.casting(scene, phase).is_for_stage(line);
        if (has_a_voice && !step.may_sound()) || shell.as_ref().is_some_and(|shell| step.shells.is_sounding(shell)) {
            return false;
        }
        let line = self.playout.take_next().expect("it was just looked at");
        self.start(scene, step, phase, line, shell, false);
        true
    }

    /// What would sound first of a draft. That is seen by nobody, so only what will voice it for its speaker is told of
    /// it, and only once it has been screened.
    pub(crate) fn first_sound(
        &self,
        scene: &Scene,
        step: &Step,
        phase: Phase,
        draft: &ConversationEvent,
        is_whole: bool,
    ) -> Option<String> {
        let casting = self.casting(scene, phase);
        let is_its_own = casting.shell_for(draft, step.shells).is_some_and(|shell| shell.id == draft.sender.id);
        if !(is_its_own || casting.is_for_stage(draft))
            || !(is_whole || casting.goes_by_sentence(draft, step.shells))
            || !draft.is_line()
            || draft.unscreened
            || safety::is_unsafe(scene, draft)
        {
            return None;
        }
        casting.pieces_of(draft, step.shells).into_iter().find(|piece| !piece.is_empty())
    }

    /// Tells what will most likely say this piece of the line, so that making its sound adds no gap. Returns what a
    /// shell's answer will name, if one is to come.
    pub(crate) fn prepare(
        &self,
        scene: &Scene,
        step: &mut Step,
        phase: Phase,
        line: &ConversationEvent,
        text: &str,
    ) -> Option<PlayId> {
        let casting = self.casting(scene, phase);
        if casting.is_for_stage(line) {
            sounding::prepare_stage(scene, step, &self.stage, line, text);
        }
        sounding::prepare_shell(scene, step, &casting.shell_for(line, &Shells::default())?.card.agent_id, line, text)
    }

    pub(crate) fn played(&mut self, scene: &Scene, step: &mut Step, agent: &AgentId, play_id: &PlayId) {
        if self.playout.slot_of(agent).is_some_and(|slot| slot.play_id.as_ref() == Some(play_id)) {
            self.shells_in_doubt.remove(agent);
            self.go_on(scene, step);
        }
    }

    pub(crate) fn played_on_stage(&mut self, scene: &Scene, step: &mut Step, play_id: &PlayId) {
        if self.playout.current().is_some_and(|slot| slot.is_voiced_by_stage && slot.shown_as.as_ref() == Some(play_id))
        {
            self.go_on(scene, step);
        }
    }

    /// Cuts off whatever has the venue's ear.
    pub(crate) fn cut(&mut self, scene: &Scene, step: &mut Step, reason: CancelReason) {
        self.note_if_broken_off();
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
        if self.playout.slot_of(shell).is_some_and(|slot| slot.line.is_some() || slot.is_filler) {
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

    pub(crate) fn show_feedback(&mut self, scene: &Scene, step: &mut Step, reaction: &ConversationEvent) {
        self.feedback.show(scene, step, &self.stage, reaction);
    }

    pub(crate) fn show_apology(&self, scene: &Scene, step: &mut Step, notice: &ConversationEvent) {
        self.stage.show_apology(scene, step, notice);
    }

    pub(crate) fn show_attention(&mut self, scene: &Scene, step: &mut Step, agent: &AgentId, turn: &HostDecision) {
        if !scene.hush.is_private() {
            self.attention.show(scene, step, &self.stage, agent, turn);
        }
    }

    /// Has a filler said, if `silent_turn` keeps a person waiting. Returns whether it did.
    pub(crate) fn fill(&mut self, scene: &Scene, step: &mut Step, silent_turn: Option<&DecisionId>) -> bool {
        let Some(shell) = self.attention.due(step, silent_turn) else { return false };
        if !self.is_quiet_for(scene, step, &shell) {
            return false;
        }
        let Some(slot) = self.attention.say_filler(step) else { return false };
        self.playout.occupy(step, slot);
        true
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
        if scene.hush.is_private() {
            return false;
        }
        let mut agents = scene.roster.iter().map(|member| &member.card.capabilities);
        agents.any(|can| can.shell || can.speaks_as_it_answers)
            || self.stage.has_a_screen()
            || scene.pace.venues().iter().any(|venue| scene.venues.has_stage(&venue.host))
    }

    fn is_reserved_for(&self, agent: &AgentId) -> bool {
        self.playout.slot_of(agent).is_some_and(|slot| slot.line.is_none() && !slot.is_filler)
    }

    fn has_paused_for(&self, scene: &Scene, step: &mut Step, shell: Option<&AgentId>) -> bool {
        let lead_in = shell.and_then(|shell| capabilities(scene, shell)).map_or(0, |can| can.lead_in_ms.into());
        self.playout.has_paused(step, lead_in)
    }

    fn start(
        &mut self,
        scene: &Scene,
        step: &mut Step,
        phase: Phase,
        line: ConversationEvent,
        shell: Option<AgentId>,
        is_open: bool,
    ) {
        self.finish(scene, step);
        self.bystanders.note_spoken(&saying::text_to_play(scene, &line));
        let casting = self.casting(scene, phase);
        let mut slot = Slot {
            is_voiced_by_stage: shell.is_none() && casting.is_for_stage(&line),
            script: Script::new(casting.pieces_of(&line, step.shells), is_open),
            line: Some(line.clone()),
            shell,
            ..Slot::default()
        };
        sounding::sound_next(scene, step, &self.stage, &mut slot);
        reactions::react_to(scene, step, &line, slot.shell.as_ref());
        self.playout.occupy(step, slot);
    }

    /// After a piece: the next one, or a wait for it, or the end of the line.
    fn go_on(&mut self, scene: &Scene, step: &mut Step) {
        self.playout.end_on_stage(step, false);
        let Some(slot) = self.playout.current_mut() else { return };
        self.tempo.note_end(std::mem::take(&mut slot.piece), step.now);
        if !sounding::sound_next(scene, step, &self.stage, slot) && !slot.script.is_open() {
            self.finish(scene, step);
        }
    }

    fn note_if_broken_off(&mut self) {
        if let Some(slot) = self.playout.current().filter(|slot| slot.script.is_open()) {
            self.broken_off = Some(slot.script.said());
        }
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
        self.note_if_broken_off();
        if self.playout.finish(step, scene.charter().limits.pause_ms) {
            self.bystanders.note_silence(step.now);
        }
    }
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
