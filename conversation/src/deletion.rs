//! Taking a deleted line out of the record, and out of what the agents know.

use stackchan_protocol::{ConversationId, EventKey, GatewayFrame, ParticipantId};

use crate::{Effect, requests::quote::id_of_quote, scene::Scene, step::Step};

/// The events in which the host may have repeated this one's words. They go when it is deleted.
pub fn copies_of(key: &EventKey, home: &ParticipantId) -> Vec<EventKey> {
    let of_home = |event_id| EventKey { sender: home.clone(), event_id };
    // The request that `!sc ask` opened has the id of the person's message.
    let request = key.event_id.as_str().starts_with('$').then(|| of_home(key.event_id.clone()));
    request.into_iter().chain([of_home(id_of_quote(key))]).collect()
}

pub(crate) fn take_out_of_record(scene: &Scene, step: &mut Step, key: &EventKey) {
    step.push(Effect::Redact(key.clone()));
    // A person's line shares its id, and so its quote, with the request that the host opened for it.
    let owns_its_copies = key.event_id.as_str().starts_with('$') || !scene.requests.has_its_quote_already(key);
    if owns_its_copies && let Some(home) = scene.venues.home() {
        copies_of(key, home).into_iter().for_each(|copy| step.push(Effect::Redact(copy)));
    }
}

pub(crate) fn have_all_forget(scene: &mut Scene, step: &mut Step, key: &EventKey) {
    scene.recent.redact(key);
    scene.digest.forget_line(key);
    // A ghost that the gateway runs is there even while its shell is away.
    scene.roster.local().for_each(|member| step.send(&member.card.agent_id, forget_frame(scene.id(), key)));
    scene.roster.owe_a_deletion(key);
}

pub(crate) fn forget_frame(conversation: &ConversationId, key: &EventKey) -> GatewayFrame {
    GatewayFrame::Redact {
        conversation_id: conversation.clone(),
        event_id: key.event_id.clone(),
        sender_id: key.sender.clone(),
    }
}
