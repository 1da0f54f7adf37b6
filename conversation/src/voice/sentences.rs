//! A line that begins before it is whole, or stops before its end.

use stackchan_protocol::{ConversationEvent, Phase};

use super::{Voice, sounding};
use crate::{rules::saying, scene::Scene, step::Step};

impl Voice {
    /// Whether the start of this line could sound at once, and the rest follow as it comes.
    pub(crate) fn can_begin(&self, scene: &Scene, step: &mut Step, phase: Phase, start: &ConversationEvent) -> bool {
        let casting = self.casting(scene, phase);
        let shell = casting.shell_for(start, step.shells).map(|member| &member.card.agent_id);
        self.playout.is_idle()
            && casting.goes_by_sentence(start, step.shells)
            && !casting.pieces_of(start, step.shells).is_empty()
            && !shell.is_some_and(|shell| step.shells.is_sounding(shell))
            && self.has_paused_for(scene, step, shell)
            && step.may_sound()
    }

    pub(crate) fn begin(&mut self, scene: &Scene, step: &mut Step, phase: Phase, start: &ConversationEvent) {
        let shell = self.casting(scene, phase).shell_for(start, step.shells).map(|member| member.card.agent_id.clone());
        self.begun_early = Some(start.key());
        self.start(scene, step, phase, start.clone(), shell, true);
    }

    /// `more` is what `line` has gained. It has been screened.
    pub(crate) fn extend(&mut self, scene: &Scene, step: &mut Step, line: &ConversationEvent, more: &str) {
        let Some(slot) = self.playout.current_mut().filter(|slot| slot.script.is_open()) else { return };
        let had_none_ahead = slot.script.upcoming().is_none();
        slot.script.add(saying::sentences_to_play(scene, line, more));
        slot.line = Some(line.clone());
        if slot.script.is_waiting() {
            sounding::sound_next(scene, step, &self.stage, slot);
        } else if had_none_ahead {
            sounding::prepare_upcoming(scene, step, &self.stage, slot);
        }
        self.bystanders.note_spoken(&saying::text_to_play(scene, line));
    }

    /// Whether the line that was begun has been cut off.
    pub(crate) fn has_broken_off(&self) -> bool {
        self.broken_off.is_some()
    }

    /// No more comes of the line that was begun. If it has been cut off, returns what had been said.
    pub(crate) fn close(&mut self, scene: &Scene, step: &mut Step) -> Option<String> {
        if let Some(slot) = self.playout.current_mut().filter(|slot| slot.script.is_open()) {
            slot.script.close();
            if slot.script.is_waiting() {
                self.finish(scene, step);
            }
        }
        self.broken_off.take()
    }

    /// The sentence that is being said becomes its line's last. If that leaves any out, returns those that it keeps.
    pub(crate) fn stop_after_sentence(&mut self) -> Option<String> {
        let script = &mut self.playout.current_mut()?.script;
        script.drop_the_rest().then(|| script.said())
    }
}
