//! A shell and a ghost that lives elsewhere, made one agent with the shell's name.

use std::collections::HashMap;

use stackchan_protocol::{AgentId, ErrorCode, GatewayFrame, StackChanAgentCard};

use super::pending::Pending;
use crate::{connection::ConnectionId, outlet::Outlet};

#[derive(Default)]
pub(super) struct Ghosts {
    by_shell: HashMap<AgentId, Ghost>,
    shell_of: HashMap<ConnectionId, AgentId>,
}

pub(super) struct Ghost {
    pub(super) connection: ConnectionId,
    pub(super) outlet: Outlet,
    pub(super) card: StackChanAgentCard,
}

impl Ghosts {
    pub(super) fn shell_of(&self, connection: ConnectionId) -> Option<&AgentId> {
        self.shell_of.get(&connection)
    }

    pub(super) fn name_of(&self, shell: &AgentId) -> Option<&String> {
        Some(&self.by_shell.get(shell)?.card.display_name)
    }

    /// The shell need not be there yet.
    pub(super) fn attach(&mut self, shell: AgentId, ghost: Ghost) {
        self.shell_of.insert(ghost.connection, shell.clone());
        if let Some(replaced) = self.by_shell.insert(shell, ghost) {
            self.shell_of.remove(&replaced.connection);
        }
    }

    /// Returns the shell that has lost its ghost, if the connection was one.
    pub(super) fn detach(&mut self, connection: ConnectionId) -> Option<AgentId> {
        let shell = self.shell_of.remove(&connection)?;
        self.by_shell.remove(&shell);
        Some(shell)
    }

    /// Adds to a shell's card what its ghost can do.
    pub(super) fn lend_mind(&self, card: &mut StackChanAgentCard) {
        let Some(ghost) = self.by_shell.get(&card.agent_id).map(|ghost| &ghost.card) else { return };
        if let Some(job) = &ghost.job {
            card.job.get_or_insert_default().tools.extend(job.tools.iter().cloned());
        }
        let ghost = &ghost.capabilities;
        let can = &mut card.capabilities;
        can.ghost = Some(true);
        can.speaks_as_it_answers = false;
        can.bids = ghost.bids;
        can.slow = ghost.slow;
        can.sees = ghost.sees;
        can.skills.extend(ghost.skills.iter().cloned());
        while card.validate().is_err() && card.capabilities.skills.pop().is_some() {}
    }

    /// Returns whether the frame is for the device too. With no ghost attached, all are.
    pub(super) fn send(&self, pending: &mut Pending, agent: &AgentId, frame: &GatewayFrame) -> bool {
        let Some(ghost) = self.by_shell.get(agent) else { return true };
        let (is_for_ghost, is_for_shell) = match frame {
            GatewayFrame::Turn(_) | GatewayFrame::Call { .. } | GatewayFrame::Ack { .. } => (true, false),
            GatewayFrame::Cancel(cancel) => (cancel.play_id.is_none(), cancel.play_id.is_some()),
            GatewayFrame::Error(error) => (error.event_id.is_some() || error.code == ErrorCode::Removed, true),
            GatewayFrame::Invite(_)
            | GatewayFrame::Prepare(_)
            | GatewayFrame::Play(_)
            | GatewayFrame::React(_)
            | GatewayFrame::Met { .. }
            | GatewayFrame::NotMet { .. }
            | GatewayFrame::Sounding { .. } => (false, true),
            _ => (true, true),
        };
        if is_for_ghost {
            pending.send(&ghost.outlet, frame.clone());
        }
        is_for_shell
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::card;

    #[test]
    fn the_end_of_a_replaced_ghost_leaves_its_successor_attached() {
        let mut ghosts = Ghosts::default();
        let shell = card("shell").agent_id;
        let [old, new] = ["old", "new"].map(|name| {
            let connection = ConnectionId::next();
            let outlet = crate::outlet::channel("localhost", stackchan_protocol::Language::En).0;
            ghosts.attach(shell.clone(), Ghost { connection, outlet, card: card(name) });
            connection
        });
        assert_eq!((ghosts.detach(old), ghosts.name_of(&shell).unwrap().as_str()), (None, "new"));
        assert_eq!(ghosts.detach(new), Some(shell));
    }
}
