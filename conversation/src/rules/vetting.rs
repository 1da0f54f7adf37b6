//! Weighing what an event from the room says of its sender, before anything acts on it or passes it on.

use stackchan_protocol::{Act, ConversationEvent, MessageKind, ParticipantId, ParticipantKind, ParticipantRef, limits};

use crate::{roster::member::Member, scene::Scene};

/// Takes out of an event from the room what its sender has no right to say.
pub(crate) fn vet(scene: &Scene, event: &mut ConversationEvent, venue: Option<&ParticipantId>) {
    if event.sender.kind == ParticipantKind::Host && scene.venues.home() != Some(&event.sender.id) {
        event.sender.kind = ParticipantKind::Person;
        event.history = true;
    }
    if event.sender.kind != ParticipantKind::Host {
        event.sender = as_known(scene, &event.sender, venue);
        strip_powers(scene, event);
        event.answers = scene.recent.answered_by(event);
        if event.request.is_some() && scene.requests.has_its_quote_already(&event.key()) {
            event.request = None;
        }
    } else {
        event.sender.name = scene.names.shown(&event.sender, venue);
    }
    // Each venue says its own lines, and so knows best how far they got.
    event.interruption = None;
    event.deed = None;
    event.visitor.take_if(|tag| tag.len() > limits::NAME_CHARS);
    event.targets = event.targets.iter().map(|target| as_target(scene, target)).collect();
}

/// Someone of the room under the name that this venue shows for them.
pub(crate) fn as_known(scene: &Scene, named: &ParticipantRef, venue: Option<&ParticipantId>) -> ParticipantRef {
    let stated = || ParticipantRef { name: scene.names.shown(named, venue), ..named.clone() };
    scene.roster.get(&named.id).map_or_else(stated, Member::to_ref)
}

fn as_target(scene: &Scene, target: &ParticipantRef) -> ParticipantRef {
    // What the sender calls a person or an agent of this venue is no claim about itself.
    let person = scene.roster.people().iter().find(|person| person.id == target.id);
    if target.id.is_local_person() { target.clone() } else { as_known(scene, person.unwrap_or(target), None) }
}

fn strip_powers(scene: &Scene, event: &mut ConversationEvent) {
    if std::mem::take(&mut event.notice) {
        // Only the host gives notices. It stays unspoken, under its sender's name.
        event.decision_id = None;
        event.message_kind = Some(MessageKind::Broadcast);
    }
    if scene.roster.get(&event.sender.id).is_some_and(|member| scene.may_steer(member)) {
        return;
    }
    event.steer = None;
    if event.act == Act::HostPrompt {
        event.act = Act::Inform;
    }
    if !scene.hands_off_topic(event) {
        event.topic = None;
    }
}
