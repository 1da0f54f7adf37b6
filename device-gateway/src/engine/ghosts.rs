//! A shell and a ghost that lives elsewhere, made one agent with the shell's name.

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ErrorCode, GatewayFrame, StackChanAgentCard};

use super::{ConnectionId, Engine, devices::Devices, greeting::you};
use crate::outlet::Outlet;

pub(super) struct Ghost {
    pub(super) connection: ConnectionId,
    pub(super) outlet: Outlet,
    pub(super) card: StackChanAgentCard,
}

impl Devices {
    pub(super) fn shell_of(&self, connection: ConnectionId) -> Option<&AgentId> {
        self.ghosts.iter().find(|(_, ghost)| ghost.connection == connection).map(|(shell, _)| shell)
    }
}

impl Engine {
    /// The card of a connected device, with what the operator has changed and what its ghost can do.
    pub(super) fn card_of(&self, agent: &AgentId) -> Box<StackChanAgentCard> {
        let (mut card, settings) = (self.devices.by_agent[agent].card.clone(), self.robots.get(agent));
        card.display_name = settings.name.unwrap_or(card.display_name);
        card.position = settings.position.or(card.position);
        if let Some(ghost) = self.devices.ghosts.get(agent).map(|ghost| &ghost.card.capabilities) {
            let can = &mut card.capabilities;
            (can.ghost, can.speaks_as_it_answers, can.bids, can.slow) = (Some(true), false, ghost.bids, ghost.slow);
            can.skills.extend(ghost.skills.iter().cloned());
            while card.validate().is_err() && card.capabilities.skills.pop().is_some() {}
        }
        Box::new(card)
    }

    /// The shell need not be there yet.
    pub(super) fn attach_ghost(&mut self, shell: AgentId, ghost: Ghost) {
        tracing::info!("{} thinks for the device {shell}", ghost.card.display_name);
        self.devices.ghosts.insert(shell.clone(), ghost);
        self.show_new_card(&shell);
    }

    pub(super) fn detach_ghost(&mut self, connection: ConnectionId) {
        if let Some(shell) = self.devices.shell_of(connection).cloned() {
            self.devices.ghosts.remove(&shell);
            self.show_new_card(&shell);
        }
    }

    /// Returns whether the frame is for the device too. With no ghost attached, all are.
    pub(super) fn send_to_ghost(&mut self, agent: &AgentId, frame: &GatewayFrame) -> bool {
        let Some(outlet) = self.devices.ghosts.get(agent).map(|ghost| ghost.outlet.clone()) else { return true };
        let (is_for_ghost, is_for_shell) = match frame {
            GatewayFrame::Turn(_) | GatewayFrame::Call { .. } | GatewayFrame::Ack { .. } => (true, false),
            GatewayFrame::Cancel(cancel) => (cancel.play_id.is_none(), cancel.play_id.is_some()),
            GatewayFrame::Error(error) => (error.event_id.is_some() || error.code == ErrorCode::Removed, true),
            GatewayFrame::Invite(_)
            | GatewayFrame::Prepare(_)
            | GatewayFrame::Play(_)
            | GatewayFrame::React(_)
            | GatewayFrame::Sounding { .. } => (false, true),
            _ => (true, true),
        };
        if is_for_ghost {
            self.send(&outlet, frame.clone());
        }
        is_for_shell
    }

    pub(super) fn show_new_card(&mut self, shell: &AgentId) {
        if self.devices.paired(shell).is_none() {
            return;
        }
        let card = self.card_of(shell);
        // This is how a ghost learns whose mind it is.
        self.send_to_ghost(shell, &GatewayFrame::Welcome { session_nonce: String::new(), you: you(&card) });
        self.feed_talks_of(shell, &Input::Connected { card, has_rebooted: false });
    }
}
