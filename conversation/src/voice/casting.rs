//! What says a line at this venue: its speaker's own shell, or else the stage, or else a shell that is lent.

use std::collections::BTreeSet;

use stackchan_protocol::{AgentId, ConversationEvent, ParticipantKind, Phase};

use crate::{Shells, roster::member::Member, rules::saying, scene::Scene};

pub(super) struct Casting<'a> {
    pub(super) scene: &'a Scene,
    pub(super) phase: Phase,
    pub(super) stage_has_sound: bool,
    pub(super) shells_in_doubt: &'a BTreeSet<AgentId>,
}

impl<'a> Casting<'a> {
    /// A shell that is lent is the same one each time, where that can be.
    pub(super) fn shell_for(&self, line: &ConversationEvent, shells: &Shells) -> Option<&'a Member> {
        if self.stays_a_caption(line) || self.is_for_stage(line) {
            return None;
        }
        if let Some(own) = self.own_shell(line) {
            return Some(own);
        }
        let may_be_lent = |shell: &&Member| {
            !self.shells_in_doubt.contains(&shell.card.agent_id)
                && !shell.card.capabilities.own_lines_only
                && self.scene.grant_of(shell).can_speak
        };
        let lendable: Vec<_> = self.usable_shells().filter(may_be_lent).collect();
        let elsewhere = self.scene.roster.iter().filter(|member| !member.is_local() || !member.card.capabilities.shell);
        let place = elsewhere.take_while(|member| member.id != line.sender.id).count();
        let mut in_order = lendable.iter().copied().cycle().skip(place).take(lendable.len());
        let usual = in_order.clone().next();
        in_order.find(|member| !shells.is_sounding(&member.card.agent_id)).or(usual)
    }

    pub(super) fn is_for_stage(&self, line: &ConversationEvent) -> bool {
        self.stage_has_sound && !self.stays_a_caption(line) && self.own_shell(line).is_none()
    }

    /// Whether the line goes to its voice a sentence at a time.
    pub(super) fn goes_by_sentence(&self, line: &ConversationEvent, shells: &Shells) -> bool {
        let shell = self.shell_for(line, shells);
        !line.unscreened && shell.map_or_else(|| self.is_for_stage(line), |shell| shell.card.capabilities.sentences)
    }

    /// The pieces in which it goes there.
    pub(super) fn pieces_of(&self, line: &ConversationEvent, shells: &Shells) -> Vec<String> {
        if self.goes_by_sentence(line, shells) {
            saying::sentences_to_play(self.scene, line, line.spoken_text().unwrap_or_default())
        } else {
            vec![saying::text_to_play(self.scene, line)]
        }
    }

    fn stays_a_caption(&self, line: &ConversationEvent) -> bool {
        self.scene.hush.is_on()
            || self.scene.hush.is_private()
            || (self.phase == Phase::Paused && line.sender.kind == ParticipantKind::Person)
    }

    fn own_shell(&self, line: &ConversationEvent) -> Option<&'a Member> {
        self.usable_shells().find(|member| member.id == line.sender.id)
    }

    fn usable_shells(&self) -> impl Iterator<Item = &'a Member> + use<'a> {
        self.scene.roster.connected().filter(|member| member.card.capabilities.shell && !member.muted)
    }
}
