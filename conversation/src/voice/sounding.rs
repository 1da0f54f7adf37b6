//! Handing one piece of a line to the shell or the stage that voices it.

use stackchan_protocol::{AgentId, CapabilityManifest, ConversationEvent, GatewayFrame, Play, PlayId, Prepare};

use super::{
    playout::Slot,
    reactions,
    stage::{Stage, caption_saying},
    tempo::Piece,
};
use crate::{Caption, Cue, Millis, rules::saying, scene::Scene, speech_time, step::Step};

/// How long a line holds up a venue that has neither a voice nor a screen for it.
pub(super) const LONGEST_CAPTION: Millis = 10_000;
/// What a shell gets beyond one and a half times a piece's estimated length.
pub(super) const PLAY_MARGIN: Millis = 3_000;

/// Starts the next piece of the slot's line. Returns whether it had one.
pub(super) fn sound_next(scene: &Scene, step: &mut Step, stage: &Stage, slot: &mut Slot) -> bool {
    let before = slot.script.said();
    slot.play_id = None;
    let Some((line, text)) = slot.line.as_ref().zip(slot.script.advance()) else { return false };
    let length = speech_time(&text);
    slot.piece = Piece { began_at: step.now, estimate: length };
    let is_heard_or_read = slot.shell.is_some() || stage.has_a_screen();
    let expected_ms = if is_heard_or_read { length } else { length.min(LONGEST_CAPTION) };
    slot.latest_end = step.now + expected_ms;
    if slot.is_voiced_by_stage {
        slot.latest_end += length / 2 + PLAY_MARGIN + stage.delay().unwrap_or(0);
    }
    if let Some(shell) = &slot.shell
        && let Some(can) = capabilities(scene, shell).filter(|can| can.shell)
    {
        let play_id = step.new_play_id();
        let play = Play {
            conversation_id: scene.id().clone(),
            play_id: play_id.clone(),
            text: text.clone(),
            emotion: saying::face_of(line).unwrap_or_default(),
            speaker: line.sender.clone(),
            already_sounding: line.unscreened && line.sender.id.as_str() == shell.as_str(),
        };
        step.send(shell, GatewayFrame::Play(play));
        slot.play_id = Some(play_id);
        slot.latest_end += length / 2 + PLAY_MARGIN + Millis::from(can.speech_delay_ms);
    }
    if stage.is_watched() {
        let play_id = slot.shown_as.insert(step.new_play_id()).clone();
        let reactions = if before.is_empty() { reactions::reactions_on_stage(scene, line) } else { Vec::new() };
        let is_voiced = slot.is_voiced_by_stage;
        stage.cue(step, || {
            let line = Caption { before, ..caption_saying(scene, line, text)? };
            Some(Cue::Begin { line, play_id, is_voiced, expected_ms, reactions })
        });
    }
    prepare_upcoming(scene, step, stage, slot);
    true
}

/// Its sound is then made while the piece before it is said.
pub(super) fn prepare_upcoming(scene: &Scene, step: &mut Step, stage: &Stage, slot: &Slot) {
    let Some((line, text)) = slot.line.as_ref().zip(slot.script.upcoming()) else { return };
    if slot.is_voiced_by_stage {
        prepare_stage(scene, step, stage, line, text);
    } else if let Some(shell) = &slot.shell {
        prepare_shell(scene, step, shell, line, text);
    }
}

pub(super) fn prepare_stage(scene: &Scene, step: &mut Step, stage: &Stage, line: &ConversationEvent, text: &str) {
    stage.cue(step, || caption_saying(scene, line, text.to_owned()).map(Cue::Prepare));
}

/// Returns what the shell's answer will name, if one is to come.
pub(super) fn prepare_shell(
    scene: &Scene,
    step: &mut Step,
    shell: &AgentId,
    line: &ConversationEvent,
    text: &str,
) -> Option<PlayId> {
    capabilities(scene, shell).filter(|can| can.prepares)?;
    let prepare_id = step.new_play_id();
    let prepare = Prepare {
        conversation_id: scene.id().clone(),
        prepare_id: prepare_id.clone(),
        text: text.to_owned(),
        emotion: saying::face_of(line).unwrap_or_default(),
        speaker: line.sender.clone(),
    };
    step.send(shell, GatewayFrame::Prepare(prepare));
    Some(prepare_id)
}

pub(super) fn capabilities<'a>(scene: &'a Scene, agent: &AgentId) -> Option<&'a CapabilityManifest> {
    scene.roster.agent(agent).map(|member| &member.card.capabilities)
}
