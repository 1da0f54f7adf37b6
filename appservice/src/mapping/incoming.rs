//! What a room's events mean to a venue. Only the Matrix sender is believed; the content says the rest.

use ruma::{RoomId, UserId};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::{
    Act, Alive, Aside, ContentType, ConversationEvent, ConversationId, Envelope, EventId, EventKey, FromRoom,
    HostDecision, MessageKind, NamesParticipants, ParticipantId, ParticipantKind, ParticipantRef, RequestId,
    check_topic, limits, shorten,
};

use super::{
    ALIVE, DECISION, DELETED, EVENT, MESSAGE, Part, Relation, RoomEvent, RoomState, SOUND_OF, loudness, numbers,
    person, relay, view::tidy_name,
};
use crate::names::{self, Names};

/// The longest topic or host's remark that is passed on.
const REMARK_CHARS: usize = 500;

#[derive(Debug)]
pub(crate) struct Heard {
    pub(crate) news: FromRoom,
    /// How long the sender held it before it reached Matrix.
    pub(crate) held_ms: Option<u64>,
    /// Who said it, in the room's terms, and under which id. A later reply or redaction needs them.
    pub(crate) origin: Option<(ParticipantRef, EventId)>,
}

/// Whether the venue itself sent it. What an account's owner types is no echo.
pub(crate) fn is_echo(names: &Names, event: &RoomEvent) -> bool {
    let is_typed = !is_ours(&event.kind) && person::is_of_a_person(event);
    names.owns(&event.sender) && !(names.is_account() && is_typed)
}

fn is_ours(kind: &str) -> bool {
    kind.starts_with("dev.stackchan-bridge.")
}

/// `replied_to` is the speaker of the event that this one replies to.
pub(crate) fn hear(
    names: &Names,
    state: &RoomState,
    conversation: &ConversationId,
    event: &RoomEvent,
    replied_to: Option<ParticipantRef>,
) -> Option<Heard> {
    let content = &event.content;
    let to_venue = |id: &ParticipantId| names.speaker_to_venue(id);
    let sender_id = names::room_id(&event.sender, None);
    let (mut said, venue, held_ms) = match event.kind.as_str() {
        _ if event.state_key.is_some() => return None,
        DECISION if state.host() == Some(&event.sender) => {
            let mut decision = tidy_decision(HostDecision::deserialize(content).ok()?);
            decision.rename(&to_venue);
            let news = FromRoom::Decision { decision: Box::new(decision) };
            return Some(Heard { news, held_ms: numbers::stated_age(content), origin: None });
        }
        ALIVE => {
            let mut alive = Alive::deserialize(content).ok()?;
            alive.rename(&|id| names.to_venue(id));
            let news = FromRoom::Alive { venue: sender_id, alive };
            return Some(Heard { news, held_ms: numbers::stated_age(content), origin: None });
        }
        EVENT => {
            // Clients hide this type, and nothing is said aloud that people cannot see.
            let (said, venue) = structured(state, event, content, None).filter(|(said, _)| !said.is_line())?;
            (said, Some(venue), numbers::stated_age(content))
        }
        MESSAGE if Relation::is_an_edit(content) || content.get(SOUND_OF).is_some() => return None,
        MESSAGE => match structured(state, event, &content[EVENT], content["body"].as_str()) {
            Some((said, venue)) => (said, Some(venue), numbers::stated_age(&content[EVENT])),
            // A venue's words that cannot be believed, such as a former host's, are still not a person's.
            None if names::is_bridged(&event.sender) => return None,
            None => {
                let mut line = person::line(state, conversation, event, replied_to)?;
                if let Some(text) = person::command(&line).map(str::to_owned)
                    && !relay::has_a_name_in_front(event)
                {
                    let origin = Some((line.sender.clone(), line.event_id.clone()));
                    line.rename(&to_venue);
                    let mentioned = line.targets.into_iter().map(|target| target.id).collect();
                    let news = FromRoom::Command {
                        by: line.sender,
                        is_moderator: state.is_moderator(&event.sender),
                        is_admin: false,
                        text,
                        mentioned,
                        event_id: Some(line.event_id),
                    };
                    return Some(Heard { news, held_ms: Some(0), origin });
                }
                (line, None, Some(0))
            }
        },
        _ => return None,
    };
    let origin = Some((said.sender.clone(), said.event_id.clone()));
    said.rename(&to_venue);
    Some(Heard { news: FromRoom::Event { venue, event: Box::new(said) }, held_ms, origin })
}

/// A person's new words for their line `original`. `None` if they have none for robots.
pub(crate) fn hear_edit(
    names: &Names,
    state: &RoomState,
    conversation: &ConversationId,
    edit: &RoomEvent,
    original: EventId,
) -> Option<Heard> {
    let mut new = edit.clone();
    new.content = edit.content["m.new_content"].clone();
    let mut line = person::line(state, conversation, &new, None)?;
    if person::command(&line).is_some() || line.content_type != ContentType::Text {
        return None;
    }
    // Deleting the edit then deletes the line, rather than leaving its words in the record.
    let origin = Some((line.sender.clone(), original.clone()));
    line.replaces = Some(original);
    // A gateway that knows no edits then does not say it a second time.
    line.message_kind = Some(MessageKind::Broadcast);
    line.rename(&|id| names.speaker_to_venue(id));
    Some(Heard { news: FromRoom::Event { venue: None, event: Box::new(line) }, held_ms: Some(0), origin })
}

/// A person's emoji on a line of `robot`.
pub(crate) fn hear_reaction(
    names: &Names,
    state: &RoomState,
    conversation: &ConversationId,
    event: &RoomEvent,
    robot: ParticipantRef,
) -> Option<Heard> {
    let emoji = shorten(event.reaction()?.1, limits::NAME_CHARS).into();
    let mut reaction = ConversationEvent::new(
        conversation.clone(),
        event.event_id.parse().ok()?,
        state.person(&event.sender),
        Act::Reaction,
        emoji,
    );
    reaction.targets.push(robot);
    reaction.rename(&|id| names.speaker_to_venue(id));
    Some(Heard { news: FromRoom::Event { venue: None, event: Box::new(reaction) }, held_ms: Some(0), origin: None })
}

/// What a message of the host has to do with a request.
pub(crate) struct Card {
    pub(crate) request: RequestId,
    /// Whether a person's yes or no is awaited, if the message is the request's card or an edit of that.
    pub(crate) awaits_verdict: Option<bool>,
}

pub(crate) fn card_in(state: &RoomState, event: &RoomEvent) -> Option<Card> {
    let structured = &event.content[EVENT];
    if event.kind != MESSAGE || state.host() != Some(&event.sender) || structured["sender"]["kind"] != "host" {
        return None;
    }
    let request_in = |key: &str| structured[key].as_str()?.parse::<EventId>().ok()?.request();
    Some(match request_in("quotes") {
        Some(request) => Card { request, awaits_verdict: None },
        None => Card { request: request_in("eventId")?, awaits_verdict: Some(structured["intent"] == "question") },
    })
}

/// The same for an event inside a bundle or a parcel. Only what a venue writes counts there, never a person's words.
pub(crate) fn hear_part(
    names: &Names,
    state: &RoomState,
    conversation: &ConversationId,
    room: &RoomId,
    Part { sender, kind, content }: Part,
) -> Option<Heard> {
    let heard = hear(names, state, conversation, &RoomEvent::inner(room, sender, kind, content), None)?;
    let is_a_venue_s = matches!(
        heard.news,
        FromRoom::Event { venue: Some(_), .. } | FromRoom::Decision { .. } | FromRoom::Alive { .. }
    );
    is_a_venue_s.then_some(heard)
}

/// In the venue's terms. A private event is believed as far as the same in the room would be.
pub(crate) fn hear_envelope(
    names: &Names,
    state: &RoomState,
    room: &RoomId,
    from: &UserId,
    mut envelope: Envelope,
) -> Option<Envelope> {
    if let Some(Aside::Private { event }) = &mut envelope.aside {
        let (author, _) = names::split(&event.sender.id)?;
        if !names::speaks_for(from, author) || !state.may_send(author, MESSAGE) {
            return None;
        }
        let mut object = json!(event);
        numbers::pack(&mut object);
        let outer = RoomEvent::inner(room, author.to_owned(), EVENT.to_owned(), Value::Null);
        let (believed, _) = structured(state, &outer, &object, None)?;
        **event = believed;
        event.private = true;
    }
    envelope.rename(&|id| names.speaker_to_venue(id));
    Some(envelope)
}

/// The line that a venue takes back, if it is that venue's own.
pub(crate) fn deleted_line(event: &RoomEvent) -> Option<EventKey> {
    if event.kind != DELETED || event.state_key.is_some() {
        return None;
    }
    let sender: ParticipantId = event.content["sender"].as_str()?.parse().ok()?;
    let event_id = event.content["eventId"].as_str()?.parse().ok()?;
    names::speaks_for(&event.sender, names::split(&sender)?.0).then_some(EventKey { sender, event_id })
}

/// The event that another venue wrote, and that venue. `body` overrides the text in it.
fn structured(
    state: &RoomState,
    event: &RoomEvent,
    object: &Value,
    body: Option<&str>,
) -> Option<(ConversationEvent, ParticipantId)> {
    let mut object = Value::Object(object.as_object()?.clone());
    numbers::unpack(&mut object)?;
    let mut said = ConversationEvent::deserialize(&object).ok()?;
    // An account puts the speaker's name in front, which is for the eye.
    let named = format!("{}: ", said.sender.name);
    let body = body.map(|body| match body.strip_prefix(&named) {
        Some(words) if said.text() != Some(body) => words,
        _ => body,
    });
    match (body, said.content_type) {
        (Some(body), ContentType::Text) => said.content = body.into(),
        (Some(body), ContentType::AudioRef) => *said.content.get_mut("transcript")? = body.into(),
        _ => {}
    }
    said.content_type.check(&said.content).ok()?;
    said.topic.take_if(|topic| check_topic(topic).is_err());
    said.notice = event.kind == MESSAGE && loudness::is_a_notice(&event.content, &object);
    said.has_picture = false;
    said.replaces = None;
    if said.sender.kind != ParticipantKind::Host {
        said.transcribes = None;
    }
    said.private = false;
    said.history = false;
    said.late = false;
    said.truncated = false;
    said.redacted = false;
    said.targets.truncate(limits::TARGETS);
    said.targets.iter_mut().chain([&mut said.sender]).for_each(|named| named.name = tidy_name(&named.name));

    let (_, inner) = names::split(&said.sender.id).filter(|(user, _)| *user == event.sender)?;
    let inner = inner.map(str::parse::<ParticipantId>).transpose().ok()?;
    let agent = state.agents_of(&event.sender).into_iter().find(|agent| agent.id == said.sender.id);
    // A venue's line may be read after its agent has left. Anyone else needs a card.
    let is_a_venue = names::is_bridged(&event.sender) || state.venue_of(&event.sender).is_some();
    // An id with a $ is a person's line's, which only the host has a reason to repeat.
    let has_its_own_id = !said.event_id.as_str().starts_with('$')
        && said.event_id.request().is_none()
        && !said.event_id.is_of_a_summary();
    let is_believable = match (said.sender.kind, inner) {
        (ParticipantKind::Host, None) => state.host() == Some(&event.sender),
        (ParticipantKind::Agent, Some(id)) => {
            id.local_agent().is_some() && has_its_own_id && (is_a_venue || agent.is_some())
        }
        (ParticipantKind::Person, Some(id)) => id.is_local_person() && has_its_own_id && is_a_venue,
        _ => false,
    };
    let venue = agent.map_or_else(|| names::room_id(&event.sender, None), |agent| agent.venue.host);
    is_believable.then_some((said, venue))
}

fn tidy_decision(mut decision: HostDecision) -> HostDecision {
    decision.stand_in = false;
    decision.target_participants.truncate(limits::TARGETS);
    if let Some(holders) = &mut decision.seat_holders {
        *holders = std::mem::take(holders).into_iter().take(limits::AGENTS_PER_CONVERSATION).collect();
    }
    let named = decision.selected_speaker.iter_mut().chain(&mut decision.target_participants);
    named.for_each(|named| named.name = tidy_name(&named.name));
    for remark in decision.topic.iter_mut().chain(&mut decision.visible_utterance) {
        *remark = shorten(remark, REMARK_CHARS).into_owned();
    }
    decision
}
