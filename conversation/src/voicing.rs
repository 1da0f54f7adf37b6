//! What says a line at this venue: its speaker's own shell, or else the stage, or else a shell that is lent.

use stackchan_protocol::{ConversationEvent, ParticipantKind, Phase};

use crate::{Conversation, Shells, roster::Member};

impl Conversation {
    /// With no shell and no stage anywhere, the talk goes at the pace of text.
    pub(crate) fn has_voices(&self) -> bool {
        let has_a_voice =
            |member: &Member| member.card.capabilities.shell || member.card.capabilities.speaks_as_it_answers;
        self.roster.iter().any(has_a_voice) || self.has_stage_anywhere()
    }

    /// A shell that is lent is the same one each time, where that can be.
    pub(crate) fn shell_for(&self, line: &ConversationEvent, shells: &Shells) -> Option<&Member> {
        if self.stays_a_caption(line) || self.is_for_stage(line) {
            return None;
        }
        if let Some(own) = self.own_shell(line) {
            return Some(own);
        }
        let may_be_lent = |shell: &&Member| {
            !shell.shell_in_doubt && !shell.card.capabilities.own_lines_only && self.grant_of(shell).can_speak
        };
        let lendable: Vec<_> = self.usable_shells().filter(may_be_lent).collect();
        let elsewhere = self.roster.iter().filter(|member| !member.is_local() || !member.card.capabilities.shell);
        let place = elsewhere.take_while(|member| member.id != line.sender.id).count();
        let mut in_order = lendable.iter().copied().cycle().skip(place).take(lendable.len());
        let usual = in_order.clone().next();
        in_order.find(|member| !shells.sounding.contains_key(&member.card.agent_id)).or(usual)
    }

    pub(crate) fn is_for_stage(&self, line: &ConversationEvent) -> bool {
        self.stage_delay().is_some() && !self.stays_a_caption(line) && self.own_shell(line).is_none()
    }

    fn stays_a_caption(&self, line: &ConversationEvent) -> bool {
        self.playout.is_hushed() || (self.host.phase == Phase::Paused && line.sender.kind == ParticipantKind::Person)
    }

    fn own_shell(&self, line: &ConversationEvent) -> Option<&Member> {
        self.usable_shells().find(|member| member.id == line.sender.id)
    }

    fn usable_shells(&self) -> impl Iterator<Item = &Member> {
        self.roster.connected().filter(|member| member.card.capabilities.shell && !member.muted)
    }
}
