//! Requests for tools. The asker's gateway checks the grant, and the owner's checks it again.

use stackchan_protocol::{
    Act, ConversationEvent, ErrorCode, ParticipantId, ParticipantRef, ProtocolError, RequestMove, RequestRef,
};

use super::rules::Standing;
use crate::{Conversation, roster::Member, step::Step};

impl Conversation {
    pub(super) fn owner_of_host_tool(&self, tool: &str) -> Option<ParticipantRef> {
        let owner = self.charter.tools.iter().find(|listed| listed.name == tool)?.owner.as_deref()?;
        if self.charter.seat(owner).is_some() {
            return self.roster.in_seat(owner).map(Member::to_ref);
        }
        // Anyone can take a name, so at the home it counts only for an agent here, or one that has had a yes.
        let found = self.roster.find(owner)?;
        (!self.venues.is_home() || self.seating.believes_the_name_of(found)).then(|| found.to_ref())
    }

    /// A tool in the charter is the host's, and the asker needs the grant. Any other is its owner's, who does.
    pub(super) fn check_tool(
        &self,
        tool: Option<&str>,
        asker: &ParticipantRef,
        owner: &ParticipantRef,
    ) -> Result<(), ProtocolError> {
        let Some(tool) = tool else { return Ok(()) };
        let refuse = |message: String| Err(ProtocolError::new(ErrorCode::NotGranted, message));
        if let Some(listed) = self.charter.tools.iter().find(|listed| listed.name == tool) {
            if let Some(name) =
                listed.owner.as_ref().filter(|_| self.owner_of_host_tool(tool).is_none_or(|real| real.id != owner.id))
            {
                return refuse(format!("a request for {tool} goes to its owner, {name}"));
            }
            let is_granted =
                self.roster.get(&asker.id).is_some_and(|member| self.grant_of(member).can_access_host_tools);
            return if is_granted {
                Ok(())
            } else {
                refuse(format!("{tool} is the host's tool, and {} lacks canAccessHostTools", asker.name))
            };
        }
        // What an agent elsewhere may use is for its own gateway to say.
        let Some(member) = self.roster.get(&owner.id).filter(|member| member.is_local()) else { return Ok(()) };
        let has_it = member.card.job.iter().flat_map(|job| &job.tools).any(|own| own == tool);
        if has_it && self.grant_of(member).can_use_own_business_tools {
            return Ok(());
        }
        // One answer for both causes, so that nobody can find out what tools a job has.
        refuse(format!("{} has no tool {tool} that canUseOwnBusinessTools allows here", owner.name))
    }

    /// Whether `event` belongs to a request for a tool that `owner` must never hear of.
    pub(crate) fn is_about_a_withheld_tool(&self, event: &ConversationEvent, owner: &ParticipantId) -> bool {
        let Some(stated) = &event.request else { return false };
        match self.requests.standing_of(event) {
            Some(standing) => {
                // An owner that took the work on while it was granted must still be told to stop.
                let took_it_on =
                    standing.story.iter().any(|made| matches!(made.action, RequestMove::Approve | RequestMove::Start));
                let stops_it = took_it_on && matches!(stated.action, Some(RequestMove::Revert | RequestMove::Withdraw));
                standing.to.id == *owner && !stops_it && self.tool_refusal(&standing).is_some()
            }
            // Its opening has not come, or was not taken in, so nothing shows that it is allowed.
            None => stated.tool.is_some(),
        }
    }

    /// Rejects, in the owner's name, a request from elsewhere for a tool that is not granted here.
    pub(super) fn refuse_withheld_tool(&mut self, step: &mut Step, event: &ConversationEvent) {
        let Some(standing) = self.requests.standing_of(event) else { return };
        let is_ours_to_answer =
            standing.to.id.local_agent().is_some() && standing.allows(standing.to, RequestMove::Reject);
        let Some(why) = self.tool_refusal(&standing).filter(|_| is_ours_to_answer) else { return };
        let mut request = RequestRef::default();
        request.id = event.request.as_ref().and_then(|stated| stated.id.clone());
        let mut refusal = self.new_event(standing.to.clone(), Act::Refuse, why.message.into());
        refusal.request = Some(request);
        if self.fill_in_move(&mut refusal).is_ok() {
            self.commit(step, refusal);
        }
    }

    fn tool_refusal(&self, standing: &Standing) -> Option<ProtocolError> {
        self.check_tool(standing.opening.tool.as_deref(), &standing.opening.by, standing.to).err()
    }
}
