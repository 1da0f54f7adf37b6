//! One voice at a time. This rule is local, so it holds whatever the network does.

use std::collections::VecDeque;

use stackchan_protocol::{AgentId, ConversationEvent, EventKey, HostDecision, ParticipantKind, PlayId};

use super::{script::Script, tempo::Piece};
use crate::{Cue, Effect, Millis, step::Step};

const MOST_WAITING: usize = 2;
/// People's lines that a robot is to answer wait on top of those.
const MOST_QUESTIONS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Playout {
    current: Option<Slot>,
    waiting: VecDeque<ConversationEvent>,
    /// When the pause after the last line is over.
    quiet_until: Millis,
}

/// What has the venue's ear.
#[derive(Debug, Default)]
pub(super) struct Slot {
    /// `None` while it is kept for a ghost that speaks as it answers.
    pub(super) line: Option<ConversationEvent>,
    /// `None` for a caption, and for a line that the stage voices.
    pub(super) shell: Option<AgentId>,
    pub(super) play_id: Option<PlayId>,
    /// What the stage knows the line by, until it has been told of its end.
    pub(super) shown_as: Option<PlayId>,
    pub(super) is_voiced_by_stage: bool,
    pub(super) latest_end: Millis,
    pub(super) script: Script,
    pub(super) piece: Piece,
    /// The answer follows it with no pause.
    pub(super) is_filler: bool,
}

impl Playout {
    pub(super) fn current(&self) -> Option<&Slot> {
        self.current.as_ref()
    }

    pub(super) fn current_mut(&mut self) -> Option<&mut Slot> {
        self.current.as_mut()
    }

    /// The slot, if this shell has it.
    pub(super) fn slot_of(&self, shell: &AgentId) -> Option<&Slot> {
        self.current().filter(|slot| slot.shell.as_ref() == Some(shell))
    }

    pub(super) fn sounding(&self) -> Option<&ConversationEvent> {
        self.current.as_ref()?.line.as_ref()
    }

    /// Whether the line that `decision` follows is over, and another would push none out.
    pub(super) fn is_ready_for(&self, decision: &HostDecision) -> bool {
        let mut unfinished = self.sounding().into_iter().chain(&self.waiting);
        self.waiting.len() < MOST_WAITING && !unfinished.any(|line| decision.follows(&line.key()))
    }

    /// The slot, if what sounds in it now is all that is left to say.
    pub(super) fn last_piece(&self) -> Option<&Slot> {
        let is_last = |slot: &&Slot| slot.line.is_some() && !slot.script.is_open() && slot.script.upcoming().is_none();
        if self.waiting.is_empty() { self.current().filter(is_last) } else { None }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }

    /// Since when it has been silent, if it is.
    pub(super) fn idle_since(&self) -> Option<Millis> {
        self.is_idle().then_some(self.quiet_until)
    }

    pub(super) fn next(&self) -> Option<&ConversationEvent> {
        self.waiting.front()
    }

    /// Whether the pause is over, for a shell that is silent for `lead_in` of it anyway.
    pub(super) fn has_paused(&self, step: &mut Step, lead_in: Millis) -> bool {
        step.reached(self.quiet_until.saturating_sub(lead_in))
    }

    pub(super) fn take_next(&mut self) -> Option<ConversationEvent> {
        self.waiting.pop_front()
    }

    /// Returns the line that it has pushed out: the oldest of its kind, and a person's before a robot's.
    pub(super) fn queue(&mut self, line: ConversationEvent) -> Option<ConversationEvent> {
        let adds_a_question = is_a_question(&line);
        self.waiting.push_back(line);
        let of_its_kind = self.waiting.iter().enumerate().filter(|(_, line)| is_a_question(line) == adds_a_question);
        if of_its_kind.clone().count() <= if adds_a_question { MOST_QUESTIONS } else { MOST_WAITING } {
            return None;
        }
        let (place, _) = of_its_kind.min_by_key(|(_, line)| line.sender.kind != ParticipantKind::Person)?;
        self.waiting.remove(place)
    }

    pub(super) fn drop_waiting(&mut self) {
        self.waiting.clear();
    }

    pub(super) fn drop_line(&mut self, key: &EventKey) {
        self.waiting.retain(|line| line.key() != *key);
    }

    pub(super) fn keep_quiet_until(&mut self, time: Millis) {
        self.quiet_until = time;
    }

    pub(super) fn end_no_later_than(&mut self, time: Millis) {
        if let Some(slot) = &mut self.current {
            slot.latest_end = slot.latest_end.min(time);
        }
    }

    /// For a shell that cannot stop: it keeps the venue's ear, though its line no longer counts.
    pub(super) fn disown_line(&mut self) {
        if let Some(slot) = &mut self.current {
            slot.line = None;
            slot.script = Script::default();
        }
    }

    /// The slot before it must have been finished.
    pub(super) fn occupy(&mut self, step: &mut Step, slot: Slot) {
        let conversation = step.conversation_id();
        if let Some(shell) = &slot.shell {
            step.shells.occupy(shell, conversation.clone());
        }
        step.shells.set_waiting(&conversation, false);
        if slot.is_voiced_by_stage {
            step.shells.set_on_stage(Some(conversation));
        }
        self.current = Some(slot);
    }

    pub(super) fn end_on_stage(&mut self, step: &mut Step, is_cut: bool) {
        if let Some(play_id) = self.current.as_mut().and_then(|slot| slot.shown_as.take()) {
            step.push(Effect::Stage(Box::new(Cue::Done { play_id, is_cut })));
        }
    }

    /// Returns whether anything had the venue's ear.
    pub(super) fn finish(&mut self, step: &mut Step, pause: Millis) -> bool {
        self.end_on_stage(step, false);
        let Some(slot) = self.current.take() else { return false };
        if slot.is_voiced_by_stage {
            step.shells.set_on_stage(None);
        }
        self.quiet_until = if slot.is_filler { step.now } else { step.now + pause };
        if let Some(shell) = slot.shell {
            step.shells.free(&shell);
            step.push(Effect::ShellFreed(shell));
        }
        true
    }
}

fn is_a_question(line: &ConversationEvent) -> bool {
    line.sender.kind == ParticipantKind::Person && !line.is_between_people()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{agent, at, line};

    #[test]
    fn questions_have_room_of_their_own_and_push_out_no_robot_s_line() {
        let mut playout = Playout::default();
        let mut queue = |sender, text: &str| playout.queue(line(sender, text)).map(|line| line.event_id.to_string());
        assert_eq!([queue("a", "one"), queue("b", "two")], [None, None]);
        assert!((0..MOST_QUESTIONS).all(|number| queue("@p", &number.to_string()).is_none()));
        assert_eq!([queue("@p", "more"), queue("a", "three")], [Some("0".into()), Some("one".into())]);
    }

    #[test]
    fn the_next_line_waits_out_the_pause_and_the_shell_is_freed() {
        let mut playout = Playout::default();
        playout.queue(line("b", "next"));
        let effects = at(1000, |step| {
            playout.occupy(step, Slot { shell: Some(agent("a")), ..Slot::default() });
            assert!(step.shells.is_sounding(&agent("a")));
            assert!(playout.finish(step, 200) && !step.shells.is_sounding(&agent("a")));
            assert_eq!((playout.has_paused(step, 0), step.take_wake()), (false, Some(1200)));
        });
        assert_eq!(effects, [Effect::ShellFreed(agent("a"))]);
        at(1100, |step| assert!(playout.has_paused(step, 100)));
    }
}
