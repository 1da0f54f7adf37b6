//! Requests for tools. The asker's gateway checks the grant, and the owner's checks it again.

use stackchan_protocol::{
    ConversationEvent, ErrorCode, ParticipantId, ParticipantRef, ProtocolError, RequestMove, text,
};

use crate::{requests::story::Standing, roster::member::Member, scene::Scene};

pub(super) fn owner_of_host_tool(scene: &Scene, tool: &str) -> Option<ParticipantRef> {
    let owner = scene.charter().tools.iter().find(|listed| listed.name == tool)?.owner.as_deref()?;
    if scene.charter().seat(owner).is_some() {
        return scene.roster.in_seat(owner).map(Member::to_ref);
    }
    // Anyone can take a name, so at the home it counts only for an agent here, or one that has had a yes.
    let found = scene.roster.find(owner)?;
    (!scene.venues.is_home() || scene.seating.believes_the_name_of(found)).then(|| found.to_ref())
}

/// A tool in the charter is the host's, and the asker needs the grant. Any other is its owner's, who does.
pub(super) fn check_tool(
    scene: &Scene,
    tool: Option<&str>,
    asker: &ParticipantRef,
    owner: &ParticipantRef,
) -> Result<(), ProtocolError> {
    let Some(tool) = tool else { return Ok(()) };
    let refuse = |why| Err(ProtocolError::because(ErrorCode::NotGranted, why));
    if let Some(listed) = scene.charter().tools.iter().find(|listed| listed.name == tool) {
        if let Some(name) = &listed.owner
            && owner_of_host_tool(scene, tool).is_none_or(|real| real.id != owner.id)
        {
            return refuse(text!("refusal-tool-owner", tool, name));
        }
        let is_granted = scene.roster.get(&asker.id).is_some_and(|member| scene.grant_of(member).can_access_host_tools);
        return if is_granted { Ok(()) } else { refuse(text!("refusal-host-tool", tool, name = asker.name)) };
    }
    // What an agent elsewhere may use is for its own gateway to say.
    let Some(member) = scene.roster.get(&owner.id).filter(|member| member.is_local()) else { return Ok(()) };
    let has_it = member.card.job.iter().flat_map(|job| &job.tools).any(|own| own == tool);
    if has_it && scene.grant_of(member).can_use_own_business_tools {
        return Ok(());
    }
    // One answer for both causes, so that nobody can find out what tools a job has.
    refuse(text!("refusal-no-tool", tool, name = owner.name))
}

/// Whether `event` belongs to a request for a tool that `owner` must never hear of.
pub(super) fn is_about_a_withheld_tool(scene: &Scene, event: &ConversationEvent, owner: &ParticipantId) -> bool {
    let Some(stated) = &event.request else { return false };
    match scene.requests.standing_of(event) {
        Some(standing) => {
            // An owner that took the work on while it was granted must still be told to stop.
            let took_it_on =
                standing.story.iter().any(|made| matches!(made.action, RequestMove::Approve | RequestMove::Start));
            let stops_it = took_it_on && matches!(stated.action, Some(RequestMove::Revert | RequestMove::Withdraw));
            standing.to.id == *owner && !stops_it && tool_refusal(scene, &standing).is_some()
        }
        // Its opening has not come, or was not taken in, so nothing shows that it is allowed.
        None => stated.tool.is_some(),
    }
}

pub(super) fn tool_refusal(scene: &Scene, standing: &Standing) -> Option<ProtocolError> {
    check_tool(scene, standing.opening.tool.as_deref(), &standing.opening.by, standing.to).err()
}
