//! Keeps this venue's agents told of their grants and of where the talk stands.

use std::collections::BTreeMap;

use stackchan_protocol::{
    AgentId, CapabilityGrant, ConversationStateSummary, GatewayFrame, Joined, ParticipantId, ParticipantRef, Phase,
    shorten, text,
};

use crate::{host::Host, roster::member::Member, rules::reading, scene::Scene, step::Step, text::wording};
/// Keeps a summary within a routine frame.
const MOST_LISTED: usize = 12;
const QUESTION_CHARS: usize = 120;

/// What they were last told.
#[derive(Debug, Default)]
pub(crate) struct Announcer {
    summary: Gist,
    grants: BTreeMap<AgentId, CapabilityGrant>,
    /// Whether each page is muted, and whether the venue is silenced.
    hushes: BTreeMap<AgentId, (bool, bool)>,
}

/// A change in any of this is worth a new summary.
#[derive(Debug, Default, PartialEq)]
struct Gist {
    phase: Phase,
    topic: Option<String>,
    active: Vec<ParticipantId>,
    last_stopped: Option<ParticipantRef>,
}

impl Announcer {
    pub(crate) fn announce(&mut self, scene: &Scene, host: &Host, step: &mut Step) {
        self.announce_grants(scene, step);
        self.announce_hushes(scene, step);
        let gist = Gist {
            phase: host.course.phase(),
            topic: host.topics.current().cloned(),
            active: active(scene).map(|member| member.id.clone()).collect(),
            last_stopped: host.course.last_stopped().cloned(),
        };
        if gist == self.summary {
            return;
        }
        self.summary = gist;
        for member in scene.roster.connected() {
            if !step.has_sent_joined(&member.card.agent_id) {
                let frame = GatewayFrame::Summary {
                    conversation_id: scene.id().clone(),
                    phase: host.course.phase(),
                    summary: summary_for(scene, host, member),
                };
                step.send(&member.card.agent_id, frame);
            }
        }
    }

    /// Each agent then gets a new one.
    pub(crate) fn forget_summary(&mut self) {
        self.summary = Gist::default();
    }

    /// For one that has left, or learns its grant from `joined`.
    pub(crate) fn forget_grant(&mut self, agent: &AgentId) {
        self.grants.remove(agent);
        self.hushes.remove(agent);
    }

    fn announce_hushes(&mut self, scene: &Scene, step: &mut Step) {
        for member in scene.roster.connected().filter(|member| member.is_a_page()) {
            let agent = &member.card.agent_id;
            let muted = member.muted || member.muted_there;
            let silenced = scene.hush.is_on();
            let told = self.hushes.insert(agent.clone(), (muted, silenced));
            // A `joined` makes the page start afresh.
            let known = if step.has_sent_joined(agent) { None } else { told };
            if known.unwrap_or_default() != (muted, silenced) {
                step.send(agent, GatewayFrame::Hush { conversation_id: scene.id().clone(), muted, silenced });
            }
        }
    }

    fn announce_grants(&mut self, scene: &Scene, step: &mut Step) {
        for member in scene.roster.connected() {
            let agent = &member.card.agent_id;
            let capability_grant = scene.grant_of(member);
            if self.grants.insert(agent.clone(), capability_grant).is_some_and(|told| told != capability_grant) {
                step.send(agent, GatewayFrame::Grant { conversation_id: scene.id().clone(), capability_grant });
            }
        }
    }
}

pub(crate) fn send_joined(scene: &Scene, host: &Host, step: &mut Step, agent: &AgentId) {
    let Some(member) = scene.roster.agent(agent) else { return };
    let joined = Joined {
        conversation_id: scene.id().clone(),
        seat: member.seat.clone(),
        capability_grant: scene.grant_of(member),
        briefing: briefing_of(scene, member),
        phase: host.course.phase(),
        summary: summary_for(scene, host, member),
    };
    step.send(agent, GatewayFrame::Joined(joined));
}

pub(crate) fn briefing_of(scene: &Scene, member: &Member) -> String {
    wording::briefing(scene.language(), scene.charter(), &member.card, scene.seat_of(member))
}

fn summary_for(scene: &Scene, host: &Host, member: &Member) -> ConversationStateSummary {
    let last_question = scene.recent.last_said().filter(|line| line.address.is_question);
    let open_line = host.people().waiting().last().or(last_question).map(|line| &line.event);
    // The one line that a newcomer may learn from before it came, since it may be asked to answer it.
    let open_line = open_line.filter(|line| reading::may_know(scene, &member.id, line, u64::MAX));
    // Which rule stopped it is not told.
    let incident = host
        .course
        .last_stopped()
        .map(|speaker| text!("host-stopped-by-safety", name = speaker.name).in_language(scene.language()));
    ConversationStateSummary {
        current_topic: host.topics.current().cloned(),
        last_speaker: scene.recent.last_said().map(|line| line.event.sender.clone()),
        unresolved_question: open_line.and_then(|line| line.text()).map(|text| shorten(text, QUESTION_CHARS).into()),
        active_participants: active(scene).take(MOST_LISTED).map(Member::to_ref).collect(),
        safety_notes: scene.charter().safety.notes.iter().cloned().chain(incident).collect(),
    }
}

fn active(scene: &Scene) -> impl Iterator<Item = &Member> {
    scene.roster.iter().filter(|member| scene.is_reachable(member))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use stackchan_protocol::GrantChange;

    use super::*;
    use crate::testing::{at, frames, id, scene};

    #[test]
    fn agents_are_told_of_a_change_once_and_of_a_grant_only_if_it_is_theirs() {
        let mut scene = scene(json!({}), &["a", "b"]);
        let host = Host::new(0, Default::default(), Default::default(), Default::default());
        let mut announcer = Announcer::default();
        let mut told = |scene: &Scene| frames(&at(0, |step| announcer.announce(scene, &host, step)));
        assert_eq!(told(&scene), ["a: summary", "b: summary"]);
        assert!(told(&scene).is_empty());
        scene.roster.change_grant(&id("b"), &GrantChange { can_speak: Some(false), ..Default::default() });
        assert_eq!(told(&scene), ["b: grant"]);
    }
}
