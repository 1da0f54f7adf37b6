//! How the venue knows its agents, and the ids that are kept for visitors' phones.

use stackchan_protocol::{AgentId, ParticipantKind, ParticipantRef, StackChanAgentCard};
/// The ids are used again, so that a day at a fair makes no more puppets than this.
const PLACES: u8 = 12;

pub(super) fn is_visitor(agent: &AgentId) -> bool {
    agent.as_str().starts_with("visitor-") && visitor_ids().any(|id| id == *agent)
}

pub(super) fn visitor_ids() -> impl Iterator<Item = AgentId> {
    (1..=PLACES).map(|number| format!("visitor-{number}").parse().expect("it is a valid id"))
}

pub(super) fn you(card: &StackChanAgentCard) -> ParticipantRef {
    ParticipantRef { id: (&card.agent_id).into(), name: card.display_name.clone(), kind: ParticipantKind::Agent }
}
