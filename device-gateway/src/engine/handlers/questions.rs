//! Finding a visitor's question again, and its answer.

use serde::Serialize;
use stackchan_conversation::{Asker, Caption, Question};
use stackchan_protocol::{ConversationEvent, EventId, ParticipantId, ProtocolError};
use stackchan_store::Result;

use crate::{
    denial::Denial,
    engine::{talks::Talk, venue::Venue},
};

#[derive(Debug, Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub(crate) enum Exchange {
    /// The question has never come.
    Unknown,
    /// It, or its answer.
    Deleted,
    Waiting {
        question: Asked,
    },
    Unanswered {
        question: Asked,
    },
    Answered {
        question: Asked,
        answer: Box<Caption>,
    },
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Asked {
    event_id: EventId,
    text: String,
}

pub(in crate::engine) fn exchange(venue: &Venue, asker: Asker) -> Result<Exchange> {
    let Some((talk, asked)) = find(venue, asker)? else { return Ok(Exchange::Unknown) };
    let conversation = talk.conversation();
    let answer = talk.transcript().answer_to(&asked)?;
    if asked.redacted || answer.as_ref().is_some_and(|answer| answer.redacted) {
        return Ok(Exchange::Deleted);
    }
    let question = Asked { event_id: asked.event_id.clone(), text: asked.text().unwrap_or_default().to_owned() };
    Ok(match answer.and_then(|answer| conversation.caption_of(&answer)) {
        Some(answer) => Exchange::Answered { question, answer: Box::new(answer) },
        None if conversation.owes_an_answer(venue.now(), &asked.event_id) => Exchange::Waiting { question },
        None => Exchange::Unanswered { question },
    })
}

/// Its id, if it is in a record already.
pub(in crate::engine) fn asked_before(
    venue: &Venue,
    asker: Asker,
    question: &Question,
) -> std::result::Result<Option<EventId>, Denial> {
    let Some((_, asked)) = find(venue, asker)? else { return Ok(None) };
    if !asked.redacted && asked.text() != Some(&question.words()) {
        return Err(ProtocolError::event_id_reused().into());
    }
    Ok(Some(asked.event_id))
}

/// Another conversation may have come on stage since.
fn find<'a>(venue: &'a Venue, asker: Asker) -> Result<Option<(&'a Talk, ConversationEvent)>> {
    let Some(id) = asker.event_id() else { return Ok(None) };
    for talk in venue.talks.iter() {
        if let Some(asked) = talk.transcript().event(&ParticipantId::visitor(), &id)? {
            return Ok(Some((talk, asked)));
        }
    }
    Ok(None)
}
