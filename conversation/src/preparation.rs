//! Having a shell make a line's sound ahead, so that making it adds no gap.

use stackchan_protocol::{AgentId, ConversationEvent, GatewayFrame, PlayId, Prepare};

use crate::{Conversation, Cue, step::Step};

impl Conversation {
    pub(crate) fn prepares(&self, agent: &AgentId) -> bool {
        self.roster.agent(agent).is_some_and(|member| member.card.capabilities.prepares)
    }

    /// Tells the shell that will most likely say the line. Returns what its answer will name, if one is to come.
    pub(crate) fn prepare(&mut self, step: &mut Step, line: &ConversationEvent) -> Option<PlayId> {
        if self.is_for_stage(line) {
            self.cue(step, || self.caption(line).map(Cue::Prepare));
        }
        let shell = self.shell_for(line, &Default::default()).filter(|shell| shell.card.capabilities.prepares)?;
        let shell = shell.card.agent_id.clone();
        let text = Some(self.text_to_play(line)).filter(|text| !text.is_empty())?;
        let prepare_id = PlayId::new(self.setup.boot_mark, self.next_number());
        let prepare = Prepare {
            conversation_id: self.id().clone(),
            prepare_id: prepare_id.clone(),
            text,
            emotion: line.emotion.unwrap_or_default(),
            speaker: line.sender.clone(),
        };
        step.send(&shell, GatewayFrame::Prepare(prepare));
        Some(prepare_id)
    }

    /// A draft is seen by nobody, so only what will voice it for its speaker is told of it, and only once it has been screened.
    pub(crate) fn prepare_draft(
        &mut self,
        step: &mut Step,
        agent: &AgentId,
        draft: &ConversationEvent,
    ) -> Option<PlayId> {
        let is_its_own = self.shell_for(draft, step.shells).is_some_and(|shell| shell.card.agent_id == *agent);
        if !(is_its_own || self.is_for_stage(draft)) || !draft.is_line() || draft.unscreened || self.is_unsafe(draft) {
            return None;
        }
        self.prepare(step, draft)
    }
}
