//! What a seat sends. It is answered once the conversation has taken or refused it.

use serde_json::Value;
use sha2::{Digest, Sha256};
use stackchan_conversation::Input;
use stackchan_protocol::{
    Act, AgentId, CancelReason, ConversationId, Draft, ErrorCode, EventId, ProtocolError, Target, Text, text,
};

use crate::{
    api::{Letter, SeatReply, Sent},
    denial::Denial,
    engine::{
        desk::Desk,
        seats::{Reply, answer, cancelled},
        venue::Venue,
    },
};

enum Course {
    Send(Box<Draft>),
    AwaitAnswer(EventId),
    Repeat(Sent),
}

pub(super) fn send(venue: &mut Venue, id: &ConversationId, desk: Desk, letter: Letter, reply: Reply) {
    let agent = desk.agent.clone();
    match plan_letter(venue, id, desk, letter) {
        Ok(Course::Send(draft)) => {
            venue.seats.await_answer(id, &agent, draft.event_id.clone(), reply);
            venue.feed(id, Input::Draft { agent, draft });
        }
        Ok(Course::AwaitAnswer(event_id)) => venue.seats.await_answer(id, &agent, event_id, reply),
        Ok(Course::Repeat(sent)) => answer(&mut venue.pending, reply, Ok(SeatReply::Sent(sent))),
        Err(denial) => answer(&mut venue.pending, reply, Err(denial)),
    }
}

/// Lets the seat's turn go, if it has one.
pub(super) fn pass_turn(venue: &mut Venue, id: &ConversationId, agent: &AgentId) {
    if let Some(turn) = venue.talks.found(id).conversation().turn_of(agent) {
        let mut draft = Box::new(Draft::new(id.clone(), new_event_id(), Act::Refuse, Value::Null));
        draft.decision_id = Some(turn.decision_id);
        venue.feed(id, Input::Draft { agent: agent.clone(), draft });
    }
}

fn plan_letter(venue: &mut Venue, id: &ConversationId, mut desk: Desk, letter: Letter) -> Result<Course, Denial> {
    let talk = venue.talks.found(id);
    let agent = desk.agent.clone();
    let hash = hex::encode(Sha256::digest(format!("{letter:?}")));
    let like_the_last = desk.last_letter.clone().filter(|(last, _)| *last == hash).map(|(_, event_id)| event_id);
    if let Some(event_id) = letter.id.clone().or(like_the_last) {
        if let Some(sent) = talk.transcript().event(&(&agent).into(), &event_id)? {
            if !sent.redacted && sent.text().unwrap_or_default() != letter.text.trim() {
                return Err(ProtocolError::event_id_reused().into());
            }
            let (request_id, request_state) = sent.request.map_or((None, None), |request| (request.id, request.state));
            let language = talk.conversation().language();
            return Ok(Course::Repeat(Sent { event_id, repeated: true, request_id, request_state, language }));
        }
        if venue.seats.is_sending(id, &agent, &event_id) {
            return Ok(Course::AwaitAnswer(event_id));
        }
    }
    if talk.conversation().is_over() {
        return Err(cancelled(CancelReason::Ended).into());
    }
    let needs_the_floor = letter.to.is_none() && letter.request.is_none();
    let turn = if needs_the_floor { talk.conversation().turn_of(&agent) } else { None };
    if needs_the_floor && turn.is_none() && (letter.pass || !talk.conversation().needs_no_turn(&agent)) {
        let why = text!("refusal-not-your-turn");
        return Err(ProtocolError::because(ErrorCode::NotYourTurn, why).into());
    }
    let mut draft = draft_of(id, letter).map_err(Denial::bad_request)?;
    draft.decision_id = turn.map(|turn| turn.decision_id);
    if draft.decision_id.is_none() {
        venue.devices.count_act(&agent)?;
    }
    desk.last_letter = Some((hash, draft.event_id.clone()));
    venue.seats.put(venue.pending.batch(), id, desk);
    Ok(Course::Send(Box::new(draft)))
}

pub(super) fn new_event_id() -> EventId {
    format!("s-{}", hex::encode(rand::random::<[u8; 8]>())).parse().expect("it is a valid id")
}

fn draft_of(conversation: &ConversationId, letter: Letter) -> Result<Draft, Text> {
    let text = letter.text.trim();
    let act = match &letter.request {
        _ if letter.pass => Act::Refuse,
        Some(request) if request.id.is_none() => Act::Request,
        _ => Act::Inform,
    };
    if text.is_empty() && !letter.pass && letter.request.as_ref().is_none_or(|request| request.id.is_none()) {
        return Err(text!("refusal-empty-letter"));
    }
    let mut draft = Draft::new(conversation.clone(), letter.id.unwrap_or_else(new_event_id), act, text.into());
    draft.private = letter.to.is_some();
    draft.intent = letter.intent;
    draft.request = letter.request;
    draft.targets = letter.to.into_iter().chain(letter.mention).map(Target::NameOrId).collect();
    draft.validate().map_err(Text::verbatim)?;
    Ok(draft)
}
