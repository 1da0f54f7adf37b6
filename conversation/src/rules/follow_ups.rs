//! What a venue owes when a request has moved, or has not.

use stackchan_protocol::{Act, ConversationEvent, EventId, Intent, RequestMove, RequestRef, Text, shorten, text};

use super::{moves, tools};
use crate::{Request, requests::quote::id_of_quote, scene::Scene, step::Step};

/// Rejects, in the owner's name, a request from elsewhere for a tool that is not granted here.
pub(crate) fn refusal_of_withheld_tool(
    scene: &Scene,
    step: &mut Step,
    event: &ConversationEvent,
) -> Option<ConversationEvent> {
    let standing = scene.requests.standing_of(event)?;
    if standing.to.id.local_agent().is_none() || !standing.allows(standing.to, RequestMove::Reject) {
        return None;
    }
    let why = tools::tool_refusal(scene, &standing)?.in_language(scene.language());
    let mut request = RequestRef::default();
    request.id = event.request.as_ref().and_then(|stated| stated.id.clone());
    let mut refusal = step.new_event(standing.to.clone(), Act::Refuse, why.message.into());
    refusal.request = Some(request);
    moves::fill_in_move(scene, &mut refusal).ok()?;
    Some(refusal)
}

/// The home's word to the people, if this move has made the request wait for one of them.
pub(crate) fn call_for_approval(
    scene: &Scene,
    step: &mut Step,
    event: &ConversationEvent,
) -> Option<ConversationEvent> {
    let id = event.request.as_ref()?.id.as_ref()?;
    let standing = scene.requests.standing(id)?;
    let last = standing.story.last()?;
    let is_new =
        last.sender == event.sender.id && last.event_id == event.event_id && last.action != RequestMove::Receive;
    if !is_new || standing.opening.private || !standing.waits_for_a_person() || !scene.venues.is_home() {
        return None;
    }
    let kind = standing.opening.kind.as_deref().unwrap_or("request");
    let what = format!("{id} ({kind}) {}", shorten(event.text().unwrap_or_default(), 200));
    let text = text!("host-needs-approval", what, id, from = standing.opening.by.name);
    let mut notice = scene.new_notice(step, &text);
    notice.event_id = id_of_quote(&event.key());
    notice.quotes = Some(EventId::of_request(id));
    notice.intent = Some(Intent::Question);
    Some(notice)
}

/// Says who must move in a request that is overdue, if that is for this venue to say.
pub(crate) fn overdue_notice(scene: &Scene, request: &Request) -> Option<Text> {
    let standing = request.standing().filter(|standing| !standing.opening.private && scene.venues.is_home())?;
    let who = standing.waits_for().map_or_else(|| text!("host-a-person"), |next| Text::verbatim(&next.name));
    Some(text!("host-overdue", who, id = request.id))
}
