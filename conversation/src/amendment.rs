//! A charter that changes while the talk runs.

use stackchan_protocol::{Charter, Phase};

use crate::{Conversation, step::Step, topics::Topics, wording};

impl Conversation {
    /// What the agent is told as it joins, and again when that changes.
    pub fn briefing_of(&self, agent: &stackchan_protocol::AgentId) -> Option<String> {
        let member = self.roster.agent(agent)?;
        Some(wording::briefing(self.language(), &self.charter, &member.card, self.seat_of(member)))
    }

    /// The venue's own charter has been edited.
    pub(crate) fn amend(&mut self, step: &mut Step, charter: Charter) {
        let is_public_news = charter.public() != self.charter.public();
        if charter.topics != self.charter.topics && self.topics.current.is_none() {
            self.topics = Topics::new(&charter);
        }
        self.setup.charter = Some(charter.clone());
        self.adopt_charter(step, charter);
        if is_public_news && self.host.phase != Phase::Ended {
            self.commit_notice(step, wording::amended(self.language()));
        }
    }

    /// An agent whose seat has gone leaves. One whose briefing has changed gets it anew.
    pub(crate) fn adopt_charter(&mut self, step: &mut Step, charter: Charter) {
        if charter == self.charter {
            return;
        }
        let agents = self.roster.local().map(|member| member.card.agent_id.clone());
        let briefed: Vec<_> = agents.map(|agent| (self.briefing_of(&agent), agent)).collect();
        self.charter = charter;
        self.roster.note_change();
        for (briefing, agent) in briefed {
            let Some(member) = self.roster.agent(&agent) else { continue };
            if member.seat.is_some() && self.seat_of(member).is_none() {
                self.remove(step, &agent);
                step.send(&agent, self.removal());
            } else if member.online && briefing != self.briefing_of(&agent) {
                self.send_joined(step, &agent);
            }
        }
    }
}
