//! What a seat reads. Its inbox is the record from its cursor on, so nothing is copied and nothing deleted.

use sha2::{Digest, Sha256};
use stackchan_conversation::{Entry, Input};
use stackchan_protocol::{
    Act, ConversationId, DecisionId, Draft, ErrorCode, Phase, ProtocolError, RequestMove, RequestRef,
};
use tokio::sync::watch;

use super::{Desk, letters::new_event_id};
use crate::{
    api::{ApiError, Briefing, Mail, SeatReply, Until},
    engine::Engine,
};

/// A read stops at the end of the page of the record that brings it to this many.
const MOST_MESSAGES: usize = 200;

impl Engine {
    pub(super) fn read_mail(
        &mut self,
        id: &ConversationId,
        desk: &Desk,
        until: Option<Until>,
    ) -> Result<(SeatReply, Option<watch::Receiver<()>>), ApiError> {
        // What this command has done so far must be in the record that it reads.
        self.apply()?;
        let mut mail = self.mail_for(id, desk, u64::MAX)?;
        let talk = &self.talk(id).conversation;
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
                        return Err(ProtocolError::new(
                            ErrorCode::UnknownTarget,
                            format!("nobody here is called {name:?}"),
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
            self.pass_turn(id, &desk.agent);
            let mut news = self.talk(id).news.subscribe();
            news.mark_changed();
            return Ok((SeatReply::Mail(Box::new(mail)), Some(news)));
        }
        Ok((SeatReply::Mail(Box::new(mail)), Some(self.talk(id).news.subscribe())))
    }

    /// A request that the seat must act on is marked as received too, so that its asker can tell.
    pub(super) fn mark_received(
        &mut self,
        id: &ConversationId,
        desk: Desk,
        through: u64,
        turn: Option<DecisionId>,
        briefing_mark: Option<String>,
    ) -> Result<(), ApiError> {
        let mail = self.mail_for(id, &desk, through)?;
        let (talk, own_id) = (&self.talk(id).conversation, (&desk.agent).into());
        let was_read = |request: &_| {
            mail.messages.iter().any(|event| event.request.iter().any(|read| read.id.as_ref() == Some(request)))
        };
        let awaited = talk.requests(self.now()).filter(|request| {
            request.next_moves.contains(&RequestMove::Receive)
                && request.waits_for.as_ref().is_some_and(|party| party.id == own_id)
                && was_read(&request.id)
        });
        for request_id in awaited.map(|request| request.id).collect::<Vec<_>>() {
            let (mut draft, mut request) =
                (Draft::new(id.clone(), new_event_id(), Act::Inform, "".into()), RequestRef::default());
            (request.id, request.action) = (Some(request_id), Some(RequestMove::Receive));
            draft.request = Some(request);
            self.feed(id, Input::Draft { agent: desk.agent.clone(), draft: Box::new(draft) });
        }
        let is_news = !mail.messages.is_empty() || (turn.is_some() && turn != desk.turn_received);
        let desk = Desk {
            cursor: mail.through,
            turn_received: turn.or(desk.turn_received),
            briefing_received: briefing_mark.or(desk.briefing_received),
            last_letter: desk.last_letter.filter(|_| !is_news),
            ..desk
        };
        self.put_desk(id, desk);
        Ok(())
    }

    pub(super) fn briefing(&self, id: &ConversationId, desk: &Desk) -> Briefing {
        let talk = &self.talk(id).conversation;
        let (charter, brief) =
            (talk.charter().public(), talk.charter().seat(&desk.name).and_then(|seat| seat.brief.clone()));
        let mark = hex::encode(&Sha256::digest(serde_json::json!([charter, brief]).to_string())[..8]);
        Briefing {
            conversation: id.clone(),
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
    fn mail_for(&self, id: &ConversationId, desk: &Desk, last: u64) -> Result<Mail, ApiError> {
        let (transcript, talk) = (&self.talk(id).transcript, &self.talk(id).conversation);
        let last = last.min(transcript.last());
        let (mut messages, mut through) = (Vec::new(), desk.cursor);
        while through < last && messages.len() < MOST_MESSAGES {
            let records = transcript.page(through)?.records;
            through = records.last().map_or(last, |record| record.number.min(last));
            for record in records.into_iter().filter(|record| record.number <= last && desk.may_see(talk, record)) {
                if let Entry::Event { event, .. } = record.entry
                    && event.sender.id.as_str() != desk.agent.as_str()
                    && event.is_a_message()
                    && !event.late
                {
                    messages.push(*event);
                }
            }
        }
        let turn = talk.turn_of(&desk.agent).filter(|_| through >= last);
        let briefing = self.briefing(id, desk);
        Ok(Mail {
            conversation: id.clone(),
            phase: if talk.is_over() { Phase::Ended } else { talk.phase() },
            language: briefing.language,
            messages,
            through,
            more: through < last,
            turn_ends_in_ms: turn.as_ref().map(|turn| turn.deadline.saturating_sub(self.now())),
            turn: turn.map(|turn| turn.decision_id),
            empty_seats: briefing.empty_seats.clone(),
            briefing: Some(briefing).filter(|briefing| desk.briefing_received.as_ref() != Some(&briefing.mark)),
            is_due: false,
        })
    }
}
