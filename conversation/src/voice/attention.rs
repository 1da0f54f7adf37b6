//! A robot that has been asked something shows that it heard: it nods, and says a filler if its answer is late.

use stackchan_protocol::{
    AgentId, DecisionId, Emotion, GatewayFrame, HostDecision, Language, Play, Prepare, React, Reaction,
};
use stackchan_speech::fillers;

use super::{playout::Slot, sounding::PLAY_MARGIN, stage::Stage};
use crate::{Cue, Millis, scene::Scene, speech_time, step::Step};

/// From a person's line to the filler's sound.
const FILLER_AFTER: Millis = 700;

#[derive(Debug, Default)]
pub(super) struct Attention {
    filler: Option<Filler>,
    /// Picks the next filler, so that none comes twice in a row.
    fillers_said: usize,
}

#[derive(Debug)]
struct Filler {
    turn: DecisionId,
    shell: AgentId,
    play: Play,
    due_at: Millis,
    longest: Millis,
}

impl Attention {
    /// For a turn that has just been offered.
    pub(super) fn show(&mut self, scene: &Scene, step: &mut Step, stage: &Stage, agent: &AgentId, turn: &HostDecision) {
        let question = turn.answers.first().and_then(|id| scene.recent.line_of_person(id));
        let Some((question, member)) = question.zip(scene.roster.agent(agent)) else { return };
        let can = &member.card.capabilities;
        let conversation_id = scene.id().clone();
        stage.cue(step, || Some(Cue::React(member.id.clone(), Reaction::Nod)));
        if can.shell && scene.grant_of(member).can_perform_own_shell_reactions {
            let toward = question.event.sender.clone();
            let nod =
                React { conversation_id: conversation_id.clone(), reaction: Reaction::Nod, toward, yaw_degrees: 0 };
            step.send(agent, GatewayFrame::React(nod));
        }
        if !(can.shell && can.sentences && scene.charter().manners.fillers) {
            return;
        }
        let mut fillers = fillers(Language::of(question.event.text().unwrap_or_default()));
        let text = fillers.swap_remove(self.fillers_said % fillers.len());
        let speaker = member.to_ref();
        let emotion = Emotion::Neutral;
        if can.prepares {
            let prepare_id = step.new_play_id();
            let prepare = Prepare {
                conversation_id: conversation_id.clone(),
                prepare_id,
                text: text.clone(),
                emotion,
                speaker: speaker.clone(),
            };
            step.send(agent, GatewayFrame::Prepare(prepare));
        }
        self.filler = Some(Filler {
            turn: turn.decision_id.clone(),
            shell: agent.clone(),
            due_at: question.heard_at + FILLER_AFTER - Millis::from(can.lead_in_ms),
            longest: speech_time(&text) + PLAY_MARGIN + Millis::from(can.speech_delay_ms),
            play: Play {
                conversation_id,
                play_id: step.new_play_id(),
                text,
                emotion,
                speaker,
                already_sounding: false,
            },
        });
    }

    /// The shell whose filler is due. `silent_turn` is the turn that has not begun to sound, if there is one.
    pub(super) fn due(&mut self, step: &mut Step, silent_turn: Option<&DecisionId>) -> Option<AgentId> {
        self.filler.take_if(|filler| Some(&filler.turn) != silent_turn);
        self.filler.as_ref().filter(|filler| step.reached(filler.due_at)).map(|filler| filler.shell.clone())
    }

    /// It is no line, so it is in no record and on no screen but the shell's.
    pub(super) fn say_filler(&mut self, step: &mut Step) -> Option<Slot> {
        let Filler { shell, play, longest, .. } = self.filler.take()?;
        self.fillers_said += 1;
        let play_id = Some(play.play_id.clone());
        step.send(&shell, GatewayFrame::Play(play));
        Some(Slot { shell: Some(shell), play_id, latest_end: step.now + longest, is_filler: true, ..Slot::default() })
    }
}
