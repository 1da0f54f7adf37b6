//! What listeners do while another speaks.

use stackchan_protocol::{
    AgentId, ConversationEvent, GatewayFrame, HostDecision, NonSpeakingReaction, ParticipantId, React, Reaction,
};

use crate::{roster::member::Member, rules::saying, scene::Scene, step::Step};
/// Keeps a decision small. Listeners beyond it just look.
const MOST_PLANNED: usize = 8;
/// How far a robot turns its head to a neighbour in the row.
const NEIGHBOUR_YAW: i16 = 40;

/// Those who are being answered nod, and the rest look at the speaker.
pub(crate) fn plan_reactions(scene: &Scene, decision: &HostDecision) -> Vec<NonSpeakingReaction> {
    let Some(speaker) = &decision.selected_speaker else { return Vec::new() };
    let listeners = scene
        .roster
        .iter()
        .filter(|member| member.id != speaker.id && member.card.capabilities.shell && scene.is_reachable(member));
    let plan = |member: &Member| {
        let is_answered = decision.target_participants.iter().any(|target| target.id == member.id);
        let reaction = if is_answered { Reaction::Nod } else { Reaction::Look };
        NonSpeakingReaction { participant: member.to_ref(), reaction }
    };
    let mut reactions: Vec<_> = listeners.map(plan).collect();
    reactions.sort_by_key(|planned| planned.reaction == Reaction::Look);
    reactions.truncate(MOST_PLANNED);
    reactions
}

/// Cues the listeners here as `line` begins to sound, from the shell `voice` if any.
pub(super) fn react_to(scene: &Scene, step: &mut Step, line: &ConversationEvent, voice: Option<&AgentId>) {
    if scene.hush.is_on() {
        return;
    }
    let source = voice.and_then(|voice| scene.roster.agent(voice));
    if let Some(own) =
        source.filter(|source| source.id == line.sender.id && scene.grant_of(source).can_perform_own_shell_reactions)
        && let Some(reaction) = saying::gesture_of(line)
    {
        let react =
            React { conversation_id: scene.id().clone(), reaction, toward: line.sender.clone(), yaw_degrees: 0 };
        step.send(&own.card.agent_id, GatewayFrame::React(react));
    }
    let listeners = scene.roster.connected().filter(|member| {
        member.card.capabilities.shell
            && member.id != line.sender.id
            && Some(&member.card.agent_id) != voice
            && scene.grant_of(member).can_perform_own_shell_reactions
    });
    for listener in listeners {
        let react = React {
            conversation_id: scene.id().clone(),
            reaction: reaction_of(scene, listener, line),
            toward: line.sender.clone(),
            yaw_degrees: source.map_or(0, |source| yaw(listener, source)),
        };
        step.send(&listener.card.agent_id, GatewayFrame::React(react));
    }
}

/// On the stage everyone has a face, with or without a shell.
pub(super) fn reactions_on_stage(scene: &Scene, line: &ConversationEvent) -> Vec<(ParticipantId, Reaction)> {
    let listeners = scene.roster.iter().filter(|member| member.id != line.sender.id && scene.is_reachable(member));
    let reaction = |member: &Member| {
        if line.is_for(&member.id) { Reaction::Nod } else { reaction_of(scene, member, line) }
    };
    let own = saying::gesture_of(line).map(|gesture| (line.sender.id.clone(), gesture));
    listeners.map(|member| (member.id.clone(), reaction(member))).chain(own).collect()
}

fn reaction_of(scene: &Scene, listener: &Member, line: &ConversationEvent) -> Reaction {
    let mut planned = scene.recent.decision_behind(line).into_iter().flat_map(|it| &it.non_speaking_reactions);
    planned.find(|planned| planned.participant.id == listener.id).map_or(Reaction::Look, |planned| planned.reaction)
}

/// Robots face the audience, so a higher position is on a robot's own left.
fn yaw(listener: &Member, source: &Member) -> i16 {
    match (listener.card.position, source.card.position) {
        (Some(own), Some(other)) => NEIGHBOUR_YAW * other.cmp(&own) as i16,
        _ => 0,
    }
}
