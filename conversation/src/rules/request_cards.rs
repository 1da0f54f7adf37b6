//! What the home shows the room of a request: a card with its present state, and under that a word on each move.
//! Neither has any of the request's words, so neither is recorded or deleted with those.

use stackchan_protocol::{
    ConversationEvent, EventId, Intent, ParticipantKind, ParticipantRef, RequestId, RequestMove, RequestState, Text,
    text,
};

use crate::{
    requests::story::{Move, Standing},
    scene::Scene,
    step::Step,
    text::wording,
};

/// None unless the event has made a move that counts, in a request that the whole room may know of.
pub(crate) fn after_move(scene: &Scene, step: &mut Step, event: &ConversationEvent) -> Vec<ConversationEvent> {
    let id = event.request.as_ref().and_then(|request| request.id.as_ref());
    let Some((id, standing)) = id.zip(scene.requests.standing_of(event)) else { return Vec::new() };
    let is_this_one = |made: &&&Move| made.sender == event.sender.id && made.event_id == event.event_id;
    let made = standing.story.iter().find(is_this_one).filter(|made| made.action != RequestMove::Receive);
    let Some(made) = made else { return Vec::new() };
    if !scene.venues.is_home() || standing.opening.private {
        return Vec::new();
    }

    let mut card = scene.new_notice(step, &card_words(id, &standing));
    let is_a_person_s_turn =
        standing.waits_for_a_person() || (standing.state == RequestState::Pending && is_a_person(standing.to));
    card.intent = is_a_person_s_turn.then_some(Intent::Question);
    let news = news_of(scene, step, id, &standing, made, event);
    if made.action != RequestMove::Open {
        card.event_id = EventId::about_request(id, &card.event_id);
        card.replaces = Some(EventId::of_request(id));
        // News in a thread has Element fetch its root, which goes blank if that brings an edit it has not decrypted yet.
        return [card].into_iter().chain(news).collect();
    }
    card.event_id = EventId::of_request(id);
    card.quotes = event.text().map(|_| event.event_id.clone());
    card.targets.extend((event.sender.kind == ParticipantKind::Agent).then(|| event.sender.clone()));
    [card].into_iter().chain(news).collect()
}

fn card_words(id: &RequestId, standing: &Standing) -> Text {
    let mark = match standing.state {
        RequestState::Pending => "⏳",
        RequestState::Approved | RequestState::Running => "▶️",
        RequestState::Completed => "✅",
        RequestState::Rejected | RequestState::Reverted | RequestState::Withdrawn => "🚫",
    };
    let kind = standing.opening.kind.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
    let parties = format!("{mark} {id}{kind} {} → {}", standing.opening.by.name, standing.to.name);
    let state = wording::request_state(standing.state);
    let next = match standing.waits_for() {
        _ if standing.is_closed() => return text!("host-card-closed", parties, state),
        Some(party) if is_a_person(party) && standing.state == RequestState::Pending => {
            text!("host-card-waits-for-person", name = party.name)
        }
        Some(party) => text!("answer-waits-for", name = party.name),
        None => text!("host-card-waits-for-moderator"),
    };
    text!("answer-request", parties, state, next)
}

/// It calls the person who must know. With nobody to call, a move that has written words speaks for itself.
fn news_of(
    scene: &Scene,
    step: &mut Step,
    id: &RequestId,
    standing: &Standing,
    made: &Move,
    event: &ConversationEvent,
) -> Option<ConversationEvent> {
    let name = &made.by.name;
    let to = &standing.to.name;
    let asker = Some(&standing.opening.by);
    let (words, concerns) = match made.action {
        RequestMove::Open | RequestMove::Resubmit => (text!("host-move-asks", id, name, to), Some(standing.to)),
        RequestMove::Approve => (text!("host-move-approved", id, name), asker),
        RequestMove::Reject => (text!("host-move-rejected", id, name), asker),
        RequestMove::Start => (text!("host-move-started", id, name), None),
        RequestMove::Complete => (text!("host-move-completed", id, name), asker),
        RequestMove::Revert => (text!("host-move-reverted", id, name), Some(standing.to)),
        RequestMove::Fail => (text!("host-move-failed", id, name), asker),
        RequestMove::Withdraw => (text!("host-move-withdrawn", id, name), asker),
        RequestMove::Handoff => (text!("host-move-passed", id, name, to), Some(standing.to)),
        RequestMove::Receive => return None,
    };
    // A spoken line calls its targets itself.
    let called = concerns.filter(|party| is_a_person(party) && party.id != made.by.id && !event.is_line());
    let has_written_words = event.text().is_some() && !event.is_line() && !is_a_person(&made.by);
    if called.is_none() && (has_written_words || made.action == RequestMove::Open) {
        return None;
    }
    let mut news = scene.new_notice(step, &words);
    news.event_id = EventId::about_request(id, &news.event_id);
    news.quotes = Some(EventId::of_request(id));
    news.targets.extend(called.cloned());
    Some(news)
}

fn is_a_person(party: &ParticipantRef) -> bool {
    party.kind == ParticipantKind::Person
}
