//! One voice at a time. This rule is local, so it holds whatever the network does.

use std::collections::VecDeque;

use stackchan_protocol::{
    AgentId, Cancel, CancelReason, ConversationEvent, EventKey, GatewayFrame, HostDecision, ParticipantId,
    ParticipantKind, Phase, Play, PlayId, shorten,
};

use crate::{Conversation, Effect, Millis, Shells, roster::Member, speech_time, step::Step};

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
}

/// What has the venue's ear.
#[derive(Debug)]
struct Slot {
    /// `None` while it is kept for a ghost that speaks as it answers.
    line: Option<ConversationEvent>,
    /// `None` for a caption.
    shell: Option<AgentId>,
    play_id: Option<PlayId>,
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

    fn is_reserved_for(&self, agent: &AgentId) -> bool {
        self.current.as_ref().is_some_and(|slot| slot.line.is_none() && slot.shell.as_ref() == Some(agent))
    }
}

impl Conversation {
    pub(crate) fn queue_line(&mut self, step: &mut Step, line: &ConversationEvent) {
        if let Some(agent) = line.sender.id.local_agent().filter(|_| line.unscreened) {
            return self.start(step, line.clone(), Some(agent));
        }
        // Another venue may not have checked it, and a person can type anything. It stays a caption.
        if !self.has_voices() || (line.sender.kind != ParticipantKind::Host && self.has_blocked_word(line)) {
            return;
        }
        // Everyone here has heard a bystander already.
        if self.words_to_say(line).is_empty() || line.sender.id == ParticipantId::bystander() {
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
            waiting.remove(oldest_of_a_person.unwrap_or(0));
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
            self.stop_sounding(step, CancelReason::Timeout);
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

    /// Cuts off whatever has the venue's ear.
    pub(crate) fn stop_sounding(&mut self, step: &mut Step, reason: CancelReason) {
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
        self.occupy(step, Slot { line: None, shell, play_id: None, latest_end: until });
    }

    /// The `cancel` may come too late to keep it from speaking, so the silence is kept a little longer.
    pub(crate) fn shorten_reservation(&mut self, step: &mut Step, agent: &AgentId) {
        if self.playout.is_reserved_for(agent) {
            self.playout
                .current
                .iter_mut()
                .for_each(|slot| slot.latest_end = slot.latest_end.min(step.now + PLAY_MARGIN));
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

    /// With no shell anywhere, the talk goes at the pace of text.
    pub(crate) fn has_voices(&self) -> bool {
        self.roster.iter().any(|member| member.card.capabilities.shell || member.card.capabilities.speaks_as_it_answers)
    }

    /// The speaker's own shell, or else one that is lent to it: the same one each time, where that can be.
    pub(crate) fn shell_for(&self, line: &ConversationEvent, shells: &Shells) -> Option<&Member> {
        let is_paused_for_it = self.host.phase == Phase::Paused && line.sender.kind == ParticipantKind::Person;
        if self.playout.hushed || is_paused_for_it {
            return None;
        }
        let usable = self.roster.connected().filter(|member| member.card.capabilities.shell && !member.muted);
        if let Some(own) = usable.clone().find(|member| member.id == line.sender.id) {
            return Some(own);
        }
        let lendable: Vec<_> = usable.filter(|shell| !shell.shell_in_doubt && self.grant_of(shell).can_speak).collect();
        let elsewhere = self.roster.iter().filter(|member| !member.is_local() || !member.card.capabilities.shell);
        let place = elsewhere.take_while(|member| member.id != line.sender.id).count();
        let mut in_order = lendable.iter().copied().cycle().skip(place).take(lendable.len());
        let usual = in_order.clone().next();
        in_order.find(|member| !shells.sounding.contains_key(&member.card.agent_id)).or(usual)
    }

    fn start(&mut self, step: &mut Step, line: ConversationEvent, shell: Option<AgentId>) {
        let text = self.text_to_play(&line);
        self.finish(step);
        self.bystanders.note_spoken(&text);
        let length = speech_time(&text);
        let latest_end = step.now + if shell.is_some() { length } else { length.min(LONGEST_CAPTION) };
        let mut slot = Slot { line: None, shell, play_id: None, latest_end };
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
        self.react_to(step, &line, slot.shell.as_ref());
        self.occupy(step, Slot { line: Some(line), ..slot });
    }

    fn occupy(&mut self, step: &mut Step, slot: Slot) {
        self.finish(step);
        if let Some(shell) = &slot.shell {
            step.shells.sounding.insert(shell.clone(), self.id().clone());
        }
        self.playout.current = Some(slot);
    }

    fn finish(&mut self, step: &mut Step) {
        let Some(slot) = self.playout.current.take() else { return };
        self.playout.quiet_until = step.now + self.charter.limits.pause_ms;
        self.bystanders.note_silence(step.now);
        if let Some(shell) = slot.shell {
            step.shells.sounding.remove(&shell);
            step.effects.push(Effect::ShellFreed(shell));
        }
    }
}
