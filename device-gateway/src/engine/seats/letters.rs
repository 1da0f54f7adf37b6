//! What a seat sends. It is answered once the conversation has taken or refused it.

use serde_json::Value;
use sha2::{Digest, Sha256};
use stackchan_conversation::Input;
use stackchan_protocol::{
    Act, AgentId, CancelReason, ConversationId, Draft, ErrorCode, EventId, GatewayFrame, ProtocolError, Target,
    wire_name,
};

use super::{Desk, Reply};
use crate::{
    api::{ApiError, ApiErrorCode, Letter, SeatReply, Sent},
    engine::Engine,
};

enum Course {
    Send(Box<Draft>),
    AwaitAnswer(EventId),
    Repeat(Sent),
}

impl Engine {
    pub(super) fn send_letter(&mut self, id: &ConversationId, desk: Desk, letter: Letter, reply: Reply) {
        let agent = desk.agent.clone();
        let (event_id, draft) = match self.plan_letter(id, desk, letter) {
            Ok(Course::Send(draft)) => (draft.event_id.clone(), Some(draft)),
            Ok(Course::AwaitAnswer(event_id)) => (event_id, None),
            Ok(Course::Repeat(sent)) => return self.answer(reply, Ok(SeatReply::Sent(sent))),
            Err(error) => return self.answer(reply, Err(error)),
        };
        let sending = &mut self.talks.get_mut(id).expect("it was found running").desks.sending;
        sending.push((agent.clone(), event_id.clone(), reply));
        // Of those who gave up waiting, one entry is enough to know that the letter is still held.
        sending.retain(|(_, other, reply)| !(reply.is_closed() && *other == event_id));
        draft.into_iter().for_each(|draft| self.feed(id, Input::Draft { agent: agent.clone(), draft }));
    }

    pub(super) fn settle_letter(&mut self, id: &ConversationId, agent: &AgentId, frame: GatewayFrame) {
        let Some(talk) = self.talks.get_mut(id) else { return };
        let (event_id, outcome) = match frame {
            GatewayFrame::Ack { event_id, request_id, request_state, .. } => {
                let language = talk.conversation.language();
                let sent = Sent { event_id: event_id.clone(), repeated: false, request_id, request_state, language };
                (Some(event_id), Ok(SeatReply::Sent(sent)))
            }
            GatewayFrame::Error(error) => (error.event_id.clone(), Err(error.into())),
            GatewayFrame::Cancel(cancel) => (cancel.event_id, Err(cancelled(cancel.reason).into())),
            _ => return,
        };
        let is_it =
            |(sender, sent, _): &mut (AgentId, EventId, Reply)| sender == agent && Some(&*sent) == event_id.as_ref();
        for (_, _, reply) in talk.desks.sending.extract_if(.., is_it).collect::<Vec<_>>() {
            self.answer(reply, outcome.clone());
        }
    }

    /// Lets the seat's turn go, if it has one.
    pub(super) fn pass_turn(&mut self, id: &ConversationId, agent: &AgentId) {
        if let Some(turn) = self.talk(id).conversation.turn_of(agent) {
            let mut draft = Box::new(Draft::new(id.clone(), new_event_id(), Act::Refuse, Value::Null));
            draft.decision_id = Some(turn.decision_id);
            self.feed(id, Input::Draft { agent: agent.clone(), draft });
        }
    }

    fn plan_letter(&mut self, id: &ConversationId, mut desk: Desk, letter: Letter) -> Result<Course, ApiError> {
        let (talk, agent) = (self.talk(id), desk.agent.clone());
        let hash = hex::encode(Sha256::digest(format!("{letter:?}")));
        let like_the_last = desk.last_letter.clone().filter(|(last, _)| *last == hash).map(|(_, event_id)| event_id);
        if let Some(event_id) = letter.id.clone().or(like_the_last) {
            if let Some(sent) = talk.transcript.event(&(&agent).into(), &event_id)? {
                if !sent.redacted && sent.text().unwrap_or_default() != letter.text.trim() {
                    return Err(ProtocolError::event_id_reused().into());
                }
                let (request_id, request_state) =
                    sent.request.map_or((None, None), |request| (request.id, request.state));
                let language = talk.conversation.language();
                return Ok(Course::Repeat(Sent { event_id, repeated: true, request_id, request_state, language }));
            }
            if talk.desks.sending.iter().any(|(sender, sent, _)| *sender == agent && *sent == event_id) {
                return Ok(Course::AwaitAnswer(event_id));
            }
        }
        if talk.conversation.is_over() {
            return Err(cancelled(CancelReason::Ended).into());
        }
        let needs_the_floor = letter.to.is_none() && letter.request.is_none();
        let turn = talk.conversation.turn_of(&agent).filter(|_| needs_the_floor);
        if needs_the_floor && turn.is_none() && (letter.pass || !talk.conversation.needs_no_turn(&agent)) {
            let why = "it is not your turn, and nothing was sent; wait for it with --my-turn, or write to one member with --to";
            return Err(ProtocolError::new(ErrorCode::NotYourTurn, why).into());
        }
        let mut draft = draft_of(id, letter).map_err(|why| ApiError::new(ApiErrorCode::BadRequest, why))?;
        draft.decision_id = turn.map(|turn| turn.decision_id);
        if draft.decision_id.is_none() {
            self.spend_act(&agent)?;
        }
        desk.last_letter = Some((hash, draft.event_id.clone()));
        self.put_desk(id, desk);
        Ok(Course::Send(Box::new(draft)))
    }
}

pub(super) fn new_event_id() -> EventId {
    format!("s-{}", hex::encode(rand::random::<[u8; 8]>())).parse().expect("it is a valid id")
}

fn draft_of(conversation: &ConversationId, letter: Letter) -> Result<Draft, String> {
    let text = letter.text.trim();
    let act = match &letter.request {
        _ if letter.pass => Act::Refuse,
        Some(request) if request.id.is_none() => Act::Request,
        _ => Act::Inform,
    };
    if text.is_empty() && !letter.pass && letter.request.as_ref().is_none_or(|request| request.id.is_none()) {
        return Err("the text is empty; to let a turn go, pass".to_owned());
    }
    let mut draft = Draft::new(conversation.clone(), letter.id.unwrap_or_else(new_event_id), act, text.into());
    (draft.private, draft.intent, draft.request) = (letter.to.is_some(), letter.intent, letter.request);
    draft.targets = letter.to.into_iter().chain(letter.mention).map(Target::NameOrId).collect();
    draft.validate().map(|()| draft)
}

fn cancelled(reason: CancelReason) -> ProtocolError {
    match reason {
        CancelReason::Ended => {
            ProtocolError::new(ErrorCode::ConversationEnded, "the conversation has ended, and nothing was sent")
        }
        CancelReason::Safety => ProtocolError::new(ErrorCode::Unsafe, "a safety rule of the charter stopped it"),
        other => {
            let why = format!("your turn was withdrawn ({}), and nothing was sent", wire_name(&other));
            ProtocolError::new(ErrorCode::NotYourTurn, why)
        }
    }
}
