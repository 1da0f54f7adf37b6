//! What a seat reads. Its inbox is the record from its cursor on, so nothing is copied and nothing deleted.

use sha2::{Digest, Sha256};
use stackchan_conversation::{Conversation, Entry, Input};
use stackchan_protocol::{
    Act, ConversationId, DecisionId, Draft, ErrorCode, Phase, ProtocolError, RequestMove, RequestRef, text,
};
use tokio::sync::watch;

use super::letters::{new_event_id, pass_turn};
use crate::{
    api::{Briefing, Mail, SeatReply, Until},
    denial::Denial,
    engine::{desk::Desk, venue::Venue},
};
/// A read stops at the end of the page of the record that brings it to this many.
const MOST_MESSAGES: usize = 200;

pub(super) fn read(
    venue: &mut Venue,
    id: &ConversationId,
    desk: &Desk,
    until: Option<Until>,
) -> Result<(SeatReply, Option<watch::Receiver<()>>), Denial> {
    // What this command has done so far must be in the record that it reads.
    venue.apply()?;
    let mut mail = mail_for(venue, id, desk, u64::MAX)?;
    let talk = venue.talks.found(id).conversation();
    let is_judge = talk.needs_no_turn(&desk.agent);
    let is_a_new_turn = mail.turn.is_some() && mail.turn != desk.turn_received;
    let mut messages = mail.messages.iter().filter(|event| !event.notice);
    mail.is_due = mail.phase == Phase::Ended
        || mail.more
        || match &until {
            None => true,
            // A judge's turn is no news, but for the first: the move that brought it is.
            Some(Until::News) => {
                messages.next().is_some()
                    || mail.briefing.is_some()
                    || (is_a_new_turn && !(is_judge && talk.has_lines()))
            }
            Some(Until::MyTurn) => mail.turn.is_some() && (is_a_new_turn || !is_judge),
            Some(Until::From(name)) => {
                let sender = talk.find_participant(name).map(|found| found.id);
                if sender.is_none() && talk.charter().seat(name).is_none() && !talk.charter().members.is_empty() {
                    return Err(ProtocolError::because(
                        ErrorCode::UnknownTarget,
                        text!("refusal-nobody-here", name = format!("{name:?}")),
                    )
                    .into());
                }
                messages.any(|event| Some(&event.sender.id) == sender.as_ref() || event.sender.name == *name)
            }
        };
    if mail.is_due {
        return Ok((SeatReply::Mail(Box::new(mail)), None));
    }
    if is_judge && mail.turn.take().is_some() {
        // It has seen all there is and waits for more, so it has nothing to say.
        pass_turn(venue, id, &desk.agent);
        let mut news = venue.talks.found(id).watch();
        news.mark_changed();
        return Ok((SeatReply::Mail(Box::new(mail)), Some(news)));
    }
    Ok((SeatReply::Mail(Box::new(mail)), Some(venue.talks.found(id).watch())))
}

/// A request that the seat must act on is marked as received too, so that its asker can tell.
pub(super) fn mark_received(
    venue: &mut Venue,
    id: &ConversationId,
    mut desk: Desk,
    through: u64,
    turn: Option<DecisionId>,
    briefing_mark: Option<String>,
) -> Result<(), Denial> {
    let mail = mail_for(venue, id, &desk, through)?;
    let talk = venue.talks.found(id).conversation();
    let own_id = (&desk.agent).into();
    let was_read = |request: &_| {
        mail.messages.iter().any(|event| event.request.iter().any(|read| read.id.as_ref() == Some(request)))
    };
    let awaited = talk.requests(venue.now()).filter(|request| {
        request.next_moves.contains(&RequestMove::Receive)
            && request.waits_for.as_ref().is_some_and(|party| party.id == own_id)
            && was_read(&request.id)
    });
    for request_id in awaited.map(|request| request.id).collect::<Vec<_>>() {
        let mut request = RequestRef::default();
        request.id = Some(request_id);
        request.action = Some(RequestMove::Receive);
        let mut draft = Draft::new(id.clone(), new_event_id(), Act::Inform, "".into());
        draft.request = Some(request);
        venue.feed(id, Input::Draft { agent: desk.agent.clone(), draft: Box::new(draft) });
    }
    let is_news = !mail.messages.is_empty() || (turn.is_some() && turn != desk.turn_received);
    desk.cursor = mail.through;
    desk.turn_received = turn.or(desk.turn_received);
    desk.briefing_received = briefing_mark.or(desk.briefing_received);
    if is_news {
        desk.last_letter = None;
    }
    venue.seats.put(venue.pending.batch(), id, desk);
    Ok(())
}

pub(super) fn briefing(talk: &Conversation, desk: &Desk) -> Briefing {
    let charter = talk.charter().public();
    let brief = talk.charter().seat(&desk.name).and_then(|seat| seat.brief.clone());
    let mark = hex::encode(&Sha256::digest(serde_json::json!([charter, brief]).to_string())[..8]);
    Briefing {
        conversation: talk.id().clone(),
        seat: desk.name.clone(),
        language: talk.language(),
        charter,
        brief,
        needs_no_turn: talk.needs_no_turn(&desk.agent),
        empty_seats: talk.free_seats().map(|seat| seat.name.clone()).collect(),
        mark,
    }
}

/// From the cursor up to the entry `last`.
fn mail_for(venue: &Venue, id: &ConversationId, desk: &Desk, last: u64) -> Result<Mail, Denial> {
    let transcript = venue.talks.found(id).transcript();
    let talk = venue.talks.found(id).conversation();
    let last = last.min(transcript.last());
    let mut messages = Vec::new();
    let mut through = desk.cursor;
    let mut follows_an_end = false;
    while through < last && messages.len() < MOST_MESSAGES {
        let records = transcript.page(through)?.records;
        through = records.last().map_or(last, |record| record.number.min(last));
        for record in records.into_iter().filter(|record| record.number <= last && desk.may_see(talk, record)) {
            // The notice of an end that has been taken back would stand beside "your turn".
            let is_an_end = matches!(&record.entry, Entry::Decision { decision } if decision.phase == Phase::Ended);
            let is_outdated = std::mem::replace(&mut follows_an_end, is_an_end) && !talk.is_over();
            if let Entry::Event { event, .. } = record.entry
                && !(is_outdated && event.notice)
                && event.sender.id.as_str() != desk.agent.as_str()
                && event.is_a_message()
                && !event.late
            {
                messages.push(*event);
            }
        }
    }
    let turn = if through >= last { talk.turn_of(&desk.agent) } else { None };
    let briefing = briefing(talk, desk);
    Ok(Mail {
        conversation: id.clone(),
        phase: if talk.is_over() { Phase::Ended } else { talk.phase() },
        language: briefing.language,
        messages,
        through,
        more: through < last,
        turn_ends_in_ms: turn.as_ref().map(|turn| turn.deadline.saturating_sub(venue.now())),
        turn: turn.map(|turn| turn.decision_id),
        empty_seats: briefing.empty_seats.clone(),
        briefing: Some(briefing).filter(|briefing| desk.briefing_received.as_ref() != Some(&briefing.mark)),
        is_due: false,
    })
}
