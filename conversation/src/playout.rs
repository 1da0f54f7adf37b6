//! One voice at a time. This rule is local, so it holds whatever the network does.

use std::collections::VecDeque;

use stackchan_protocol::{
    AgentId, Cancel, CancelReason, ConversationEvent, EventKey, GatewayFrame, HostDecision, ParticipantId,
    ParticipantKind, Play, PlayId, shorten,
};

use crate::{Audience, Conversation, Cue, Effect, Millis, speech_time, step::Step};

const MOST_WAITING: usize = 2;
/// A pasted essay is recorded whole, but must not hold the room for minutes.
const MOST_SPOKEN_CHARS: usize = 500;
const LONGEST_CAPTION: Millis = 10_000;
/// What a shell gets beyond one and a half times a line's estimated length.
const PLAY_MARGIN: Millis = 3_000;

#[derive(Debug, Default)]
pub(crate) struct Playout {
    current: Option<Slot>,
    waiting: VecDeque<ConversationEvent>,
    /// When the pause after the last line is over.
    quiet_until: Millis,
    /// The operator of a follower has silenced this venue, while the talk goes on elsewhere.
    pub(crate) hushed: bool,
    /// The operator has silenced every conversation of the venue.
    pub(crate) is_silenced: bool,
}

/// What has the venue's ear.
#[derive(Debug, Default)]
struct Slot {
    /// `None` while it is kept for a ghost that speaks as it answers.
    line: Option<ConversationEvent>,
    /// `None` for a caption, and for a line that the stage voices.
    shell: Option<AgentId>,
    play_id: Option<PlayId>,
    /// What the stage knows the line by, until it has been told of its end.
    shown_as: Option<PlayId>,
    is_voiced_by_stage: bool,
    latest_end: Millis,
}

impl Playout {
    /// Whether the line that `decision` follows is over, and another would push none out.
    pub(crate) fn is_ready_for(&self, decision: &HostDecision) -> bool {
        let mut unfinished = self.sounding().into_iter().chain(&self.waiting);
        self.waiting.len() < MOST_WAITING && !unfinished.any(|line| decision.follows(&line.key()))
    }

    pub(crate) fn sounding(&self) -> Option<&ConversationEvent> {
        self.current.as_ref()?.line.as_ref()
    }

    pub(crate) fn is_hushed(&self) -> bool {
        self.hushed || self.is_silenced
    }

    pub(crate) fn is_voiced_by_stage(&self) -> bool {
        self.current.as_ref().is_some_and(|slot| slot.is_voiced_by_stage)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }

    /// Since when it has been silent, if it is.
    pub(crate) fn idle_since(&self) -> Option<Millis> {
        self.is_idle().then_some(self.quiet_until)
    }

    pub(crate) fn drop_waiting(&mut self) {
        self.waiting.clear();
    }

    pub(crate) fn drop_line(&mut self, key: &EventKey) {
        self.waiting.retain(|line| line.key() != *key);
    }

    /// After a restart, a shell may still be saying the last line.
    pub(crate) fn outlast(&mut self, now: Millis, line: &ConversationEvent) {
        self.quiet_until = now + line.spoken_text().map_or(0, speech_time).min(LONGEST_CAPTION);
    }

    pub(crate) fn expect_end_soon(&mut self, now: Millis, agent: &AgentId) {
        if let Some(slot) = self.current.as_mut().filter(|slot| slot.shell.as_ref() == Some(agent)) {
            slot.latest_end = slot.latest_end.min(now + PLAY_MARGIN);
        }
    }

    fn is_reserved_for(&self, agent: &AgentId) -> bool {
        self.current.as_ref().is_some_and(|slot| slot.line.is_none() && slot.shell.as_ref() == Some(agent))
    }
}

impl Conversation {
    pub(crate) fn queue_line(&mut self, step: &mut Step, line: &ConversationEvent) {
        if let Some(agent) = line.sender.id.local_agent().filter(|_| line.unscreened) {
            return self.start(step, line.clone(), Some(agent));
        }
        // Another venue may not have checked it, and a person can type anything. It stays in the record alone.
        if self.is_withheld(line) {
            return;
        }
        // Everyone here has heard a bystander already.
        let is_unvoiced = !self.has_voices() || line.sender.id == ParticipantId::bystander();
        if is_unvoiced || line.sender.kind == ParticipantKind::Person {
            self.show(step, line);
        }
        if is_unvoiced || self.words_to_say(line).is_empty() {
            return;
        }
        if !self.playout.is_idle() && line.sender.id.local_agent().is_none_or(|agent| !self.prepares(&agent)) {
            self.prepare(step, line);
        }
        let waiting = &mut self.playout.waiting;
        waiting.push_back(line.clone());
        if waiting.len() > MOST_WAITING {
            // It has gone out as an `event`, so dropping it here leaves it a caption.
            let oldest_of_a_person = waiting.iter().position(|line| line.sender.kind == ParticipantKind::Person);
            let dropped = waiting.remove(oldest_of_a_person.unwrap_or(0));
            dropped.iter().filter(|_| oldest_of_a_person.is_none()).for_each(|line| self.show(step, line));
        }
    }

    pub(crate) fn run_playout(&mut self, step: &mut Step) -> bool {
        if let Some(slot) = &self.playout.current {
            // This holds for a shell that has dropped out too, since it may well be finishing its line.
            if !step.reached(slot.latest_end) {
                return false;
            }
            let shell = slot.shell.as_ref().filter(|_| slot.play_id.is_some());
            if let Some(member) = shell.and_then(|shell| self.roster.agent_mut(shell)) {
                member.shell_in_doubt = member.online;
            }
            if slot.is_voiced_by_stage {
                self.audience = Audience::Screen;
                self.cue(step, || Some(Cue::GivenUp));
            }
            if slot.play_id.is_some() || slot.is_voiced_by_stage {
                self.stop_sounding(step, CancelReason::Timeout);
            } else {
                self.finish(step);
            }
            return true;
        }
        let Some(line) = self.playout.waiting.front().filter(|_| step.reached(self.playout.quiet_until)) else {
            return false;
        };
        if self.must_keep_quiet(step) {
            return false;
        }
        let heard = self.recent.lines().find(|heard| heard.event.key() == line.key());
        if heard.is_some_and(|heard| self.has_expired(line, heard.heard_at, step.now)) {
            return self.playout.waiting.pop_front().is_some();
        }
        let shell = self.shell_for(line, step.shells).map(|member| member.card.agent_id.clone());
        if shell.as_ref().is_some_and(|shell| step.shells.sounding.contains_key(shell)) {
            return false;
        }
        let line = self.playout.waiting.pop_front().expect("it was just looked at");
        self.start(step, line, shell);
        true
    }

    pub(crate) fn played(&mut self, step: &mut Step, agent: &AgentId, play_id: &PlayId) {
        let is_current = |slot: &Slot| slot.shell.as_ref() == Some(agent) && slot.play_id.as_ref() == Some(play_id);
        if self.playout.current.as_ref().is_some_and(is_current) {
            self.roster.agent_mut(agent).into_iter().for_each(|member| member.shell_in_doubt = false);
            self.finish(step);
        }
    }

    pub(crate) fn played_on_stage(&mut self, step: &mut Step, play_id: &PlayId) {
        let is_current = |slot: &Slot| slot.is_voiced_by_stage && slot.shown_as.as_ref() == Some(play_id);
        if self.playout.current.as_ref().is_some_and(is_current) {
            self.finish(step);
        }
    }

    /// Cuts off whatever has the venue's ear.
    pub(crate) fn stop_sounding(&mut self, step: &mut Step, reason: CancelReason) {
        self.end_on_stage(step, true);
        if let Some(Slot { shell: Some(shell), play_id: play_id @ Some(_), .. }) = &self.playout.current {
            let (conversation_id, play_id) = (self.id().clone(), play_id.clone());
            let cancel = Cancel { conversation_id, decision_id: None, event_id: None, play_id, reason };
            step.send(shell, GatewayFrame::Cancel(cancel));
            let goes_on = self.roster.agent(shell).is_some_and(|member| member.card.capabilities.cannot_stop);
            if goes_on && !matches!(reason, CancelReason::Timeout | CancelReason::Ended | CancelReason::Left) {
                return self.playout.current.iter_mut().for_each(|slot| slot.line = None);
            }
        }
        self.finish(step);
    }

    pub(crate) fn silence_shell(&mut self, step: &mut Step, agent: &AgentId, reason: CancelReason) {
        if self.playout.current.as_ref().is_some_and(|slot| slot.shell.as_ref() == Some(agent)) {
            self.stop_sounding(step, reason);
        }
    }

    /// Goes on without the `played` of a shell that has restarted in mid-line.
    pub(crate) fn give_up_on_shell(&mut self, step: &mut Step, agent: &AgentId) {
        if self.playout.sounding().is_some()
            && self.playout.current.as_ref().is_some_and(|slot| slot.shell.as_ref() == Some(agent))
        {
            self.finish(step);
        }
    }

    /// Whether the agent could start to speak now without being heard over anyone.
    pub(crate) fn is_quiet_for(&self, step: &mut Step, agent: &AgentId) -> bool {
        self.playout.is_idle()
            && !step.shells.sounding.contains_key(agent)
            && step.reached(self.playout.quiet_until)
            && !self.must_keep_quiet(step)
    }

    /// Someone whose voice is not the playout's has the venue's ear.
    pub(crate) fn must_keep_quiet(&self, step: &mut Step) -> bool {
        step.shells.on_trial.as_ref().is_some_and(|agent| self.has_member(agent)) || self.bystanders.is_speaking(step)
    }

    /// What a shell is given to say.
    pub(crate) fn text_to_play(&self, line: &ConversationEvent) -> String {
        shorten(&self.words_to_say(line), MOST_SPOKEN_CHARS).into_owned()
    }

    /// Keeps the silence for a ghost that speaks as it answers.
    pub(crate) fn reserve_playout(&mut self, step: &mut Step, agent: &AgentId, until: Millis) {
        let shell = Some(agent.clone());
        self.occupy(step, Slot { shell, latest_end: until, ..Slot::default() });
    }

    /// The `cancel` may come too late to keep it from speaking, so the silence is kept a little longer.
    pub(crate) fn shorten_reservation(&mut self, step: &mut Step, agent: &AgentId) {
        if self.playout.is_reserved_for(agent) {
            self.playout.expect_end_soon(step.now, agent);
        }
    }

    pub(crate) fn end_reservation(&mut self, step: &mut Step, agent: &AgentId) {
        if self.playout.is_reserved_for(agent) {
            self.finish(step);
        }
    }

    /// A cancelled draft that was spoken as it was made is still in the air, so others wait for it.
    pub(crate) fn outlast_dropped_line(&mut self, step: &mut Step, agent: &AgentId, draft: &ConversationEvent) {
        if self.playout.is_reserved_for(agent) || (draft.unscreened && self.is_quiet_for(step, agent)) {
            let delay = self.roster.agent(agent).map_or(0, |member| member.card.capabilities.speech_delay_ms.into());
            self.reserve_playout(step, agent, step.now + delay + draft.spoken_text().map_or(0, speech_time));
        }
    }

    fn start(&mut self, step: &mut Step, line: ConversationEvent, shell: Option<AgentId>) {
        let text = self.text_to_play(&line);
        self.finish(step);
        self.bystanders.note_spoken(&text);
        let length = speech_time(&text);
        let stage_delay = self.stage_delay().filter(|_| shell.is_none() && self.is_for_stage(&line));
        let expected_ms = if shell.is_some() || stage_delay.is_some() { length } else { length.min(LONGEST_CAPTION) };
        let mut slot = Slot { shell, latest_end: step.now + expected_ms, ..Slot::default() };
        if let Some(delay) = stage_delay {
            slot.is_voiced_by_stage = true;
            slot.latest_end += length / 2 + PLAY_MARGIN + delay;
        }
        let member = slot.shell.as_ref().and_then(|shell| self.roster.agent(shell));
        if let Some(card) = member.map(|member| &member.card).filter(|card| card.capabilities.shell) {
            let (agent, delay) = (card.agent_id.clone(), Millis::from(card.capabilities.speech_delay_ms));
            let play_id = PlayId::new(self.setup.boot_mark, self.next_number());
            let play = Play {
                conversation_id: self.id().clone(),
                play_id: play_id.clone(),
                text,
                emotion: line.emotion.unwrap_or_default(),
                speaker: line.sender.clone(),
                already_sounding: line.unscreened && line.sender.id.as_str() == agent.as_str(),
            };
            step.send(&agent, GatewayFrame::Play(play));
            slot.play_id = Some(play_id);
            slot.latest_end += length / 2 + PLAY_MARGIN + delay;
        }
        if self.audience != Audience::Absent {
            let play_id = slot.shown_as.insert(PlayId::new(self.setup.boot_mark, self.next_number())).clone();
            let (is_voiced, reactions) = (slot.is_voiced_by_stage, self.reactions_on_stage(&line));
            self.cue(step, || {
                Some(Cue::Begin { line: self.caption(&line)?, play_id, is_voiced, expected_ms, reactions })
            });
        }
        self.react_to(step, &line, slot.shell.as_ref());
        self.occupy(step, Slot { line: Some(line), ..slot });
    }

    fn occupy(&mut self, step: &mut Step, slot: Slot) {
        self.finish(step);
        if let Some(shell) = &slot.shell {
            step.shells.sounding.insert(shell.clone(), self.id().clone());
        }
        if slot.is_voiced_by_stage {
            step.shells.on_stage = Some(self.id().clone());
        }
        self.playout.current = Some(slot);
    }

    fn end_on_stage(&mut self, step: &mut Step, is_cut: bool) {
        if let Some(play_id) = self.playout.current.as_mut().and_then(|slot| slot.shown_as.take()) {
            step.effects.push(Effect::Stage(Box::new(Cue::Done { play_id, is_cut })));
        }
    }

    fn finish(&mut self, step: &mut Step) {
        self.end_on_stage(step, false);
        let Some(slot) = self.playout.current.take() else { return };
        step.shells.on_stage.take_if(|_| slot.is_voiced_by_stage);
        self.playout.quiet_until = step.now + self.charter.limits.pause_ms;
        self.bystanders.note_silence(step.now);
        if let Some(shell) = slot.shell {
            step.shells.sounding.remove(&shell);
            step.effects.push(Effect::ShellFreed(shell));
        }
    }
}
