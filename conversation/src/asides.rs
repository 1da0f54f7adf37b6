//! What goes to one other venue alone: private events, a seat's brief, and a raised hand.

use std::collections::BTreeSet;

use stackchan_protocol::{AgentId, Aside, ConversationEvent, ParticipantId, ParticipantKind};

use crate::{
    roster::member::Member,
    rules::{reading, vetting},
    scene::Scene,
    step::Step,
};

pub(crate) fn send_private(scene: &mut Scene, event: &ConversationEvent) {
    let targets = event.targets.iter().filter_map(|target| scene.roster.get(&target.id));
    for venue in BTreeSet::from_iter(targets.filter_map(Member::venue_host)) {
        scene.lane.send(venue, Aside::Private { event: Box::new(event.clone()) });
    }
}

/// It is recorded and passed on, and does nothing else: whatever moves the talk must be there for all to see.
pub(crate) fn hear_private(scene: &mut Scene, step: &mut Step, venue: &ParticipantId, mut event: ConversationEvent) {
    let is_here = |id: &ParticipantId| scene.roster.get(id).is_some_and(Member::is_local);
    let is_for_here = event.targets.iter().any(|target| is_here(&target.id));
    let is_kept_quiet =
        scene.roster.get(&event.sender.id).is_some_and(|it| scene.lacks_a_seat(it) || !scene.grant_of(it).can_speak);
    if event.sender.kind != ParticipantKind::Agent || !is_for_here || (scene.venues.is_home() && is_kept_quiet) {
        return;
    }
    event.conversation_id = scene.id().clone();
    event.private = true;
    event.decision_id = None;
    event.call_id = None;
    event.request = None;
    event.topic = None;
    event.steer = None;
    vetting::vet(scene, &mut event, Some(venue));
    scene.record(step, &event, scene.names.of_venue(venue));
    reading::deliver(scene, step, &event, step.now);
}

/// Only the venue whose charter it is has briefs to give.
pub(crate) fn send_briefs(scene: &mut Scene) {
    let Scene { terms, roster, lane, venues, .. } = scene;
    if lane.is_empty() || !venues.is_home() || !terms.has_own_charter() {
        return;
    }
    for seat in &terms.charter().members {
        match roster.in_seat(&seat.name).and_then(Member::venue_host) {
            Some(venue) => lane.brief(venue, &seat.name, &seat.brief),
            None => lane.note_vacant(&seat.name),
        }
    }
}

pub(crate) fn pass_hand_on(scene: &mut Scene, agent: &AgentId) {
    if let Some(home) = scene.venues.home()
        && scene.roster.has_agent(agent)
    {
        scene.lane.send(home, Aside::Hand { agent: agent.into() });
    }
}
