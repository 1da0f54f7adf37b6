//! Seats that are held through the API. The gateway stands in for their socket, so they stay between commands.

use std::collections::{BTreeMap, HashMap};

use stackchan_protocol::{
    AgentId, CancelReason, ConversationId, ErrorCode, EventId, GatewayFrame, ProtocolError, text, wire_name,
};
use stackchan_store::{Batch, Store};
use tokio::sync::{oneshot, watch};

use super::{
    desk::{self, Desk},
    pending::Pending,
    talks::Talk,
};
use crate::{
    api::{SeatReply, Sent},
    denial::Denial,
    transcript::Transcript,
};

/// With a read that is not yet due comes what tells when to ask again.
pub(crate) type Reply = oneshot::Sender<Result<(SeatReply, Option<watch::Receiver<()>>), Denial>>;

pub(super) struct Seats {
    store: Store,
    desks: HashMap<AgentId, BTreeMap<ConversationId, Desk>>,
    /// Sends that wait for their answer.
    sending: HashMap<(ConversationId, AgentId), Vec<(EventId, Reply)>>,
    /// Those whose turn has just run out.
    lapsed: Vec<(ConversationId, AgentId)>,
}

impl Seats {
    pub(super) fn new(store: Store) -> Self {
        Self { store, desks: HashMap::new(), sending: HashMap::new(), lapsed: Vec::new() }
    }

    /// Returns those that are held.
    pub(super) fn open(&mut self, transcript: &Transcript) -> stackchan_store::Result<Vec<Desk>> {
        let mut stored = desk::stored(&self.store, transcript)?;
        for desk in &stored {
            self.desks.entry(desk.agent.clone()).or_default().insert(transcript.id().clone(), desk.clone());
        }
        stored.retain(|desk| desk.is_held);
        Ok(stored)
    }

    pub(super) fn close(&mut self, id: &ConversationId) {
        self.desks.retain(|_, desks| {
            desks.remove(id);
            !desks.is_empty()
        });
        self.sending.retain(|(conversation, _), _| conversation != id);
    }

    /// Also of one that has left.
    pub(super) fn desk(&self, id: &ConversationId, agent: &AgentId) -> Option<&Desk> {
        self.desks.get(agent)?.get(id)
    }

    pub(super) fn holds(&self, id: &ConversationId, agent: &AgentId) -> bool {
        self.desk(id, agent).is_some_and(|desk| desk.is_held)
    }

    /// The conversations in which it has had a desk, whether or not it has left.
    pub(super) fn known_in(&self, agent: &AgentId) -> impl Iterator<Item = &ConversationId> {
        self.desks.get(agent).into_iter().flat_map(BTreeMap::keys)
    }

    pub(super) fn held_in(&self, agent: &AgentId) -> impl Iterator<Item = &ConversationId> {
        self.known_in(agent).filter(move |id| self.holds(id, agent))
    }

    pub(super) fn is_a_seat(&self, agent: &AgentId) -> bool {
        self.held_in(agent).next().is_some()
    }

    pub(super) fn put(&mut self, batch: &mut Batch, id: &ConversationId, desk: Desk) {
        if self.desk(id, &desk.agent) != Some(&desk) {
            desk::table(&self.store, id).put(batch, desk.agent.as_str(), &desk);
            self.desks.entry(desk.agent.clone()).or_default().insert(id.clone(), desk);
        }
    }

    pub(super) fn change(
        &mut self,
        batch: &mut Batch,
        id: &ConversationId,
        agent: &AgentId,
        change: impl FnOnce(&mut Desk),
    ) {
        if let Some(mut desk) = self.desk(id, agent).cloned() {
            change(&mut desk);
            self.put(batch, id, desk);
        }
    }

    pub(super) fn note_rights(&mut self, batch: &mut Batch, talk: &Talk, agent: &AgentId) {
        if let Some(reader) = talk.conversation().reader(agent) {
            self.change(batch, talk.id(), agent, |desk| desk.reader = Some(reader));
        }
    }

    pub(super) fn end_stay(&mut self, batch: &mut Batch, talk: &Talk, agent: &AgentId) {
        self.change(batch, talk.id(), agent, |desk| desk.leave(talk.transcript().last()));
    }

    pub(super) fn is_sending(&self, id: &ConversationId, agent: &AgentId, letter: &EventId) -> bool {
        self.sending.get(&(id.clone(), agent.clone())).is_some_and(|sends| sends.iter().any(|(sent, _)| sent == letter))
    }

    /// `reply` is answered once the conversation has taken or refused the letter.
    pub(super) fn await_answer(&mut self, id: &ConversationId, agent: &AgentId, letter: EventId, reply: Reply) {
        let sends = self.sending.entry((id.clone(), agent.clone())).or_default();
        // Of those who gave up waiting, one entry is enough to know that the letter is still held.
        sends.retain(|(other, reply)| !(reply.is_closed() && *other == letter));
        sends.push((letter, reply));
    }

    /// All that a seat needs of its frames: the rest it reads from the record.
    pub(super) fn take_frame(&mut self, pending: &mut Pending, talk: &Talk, agent: &AgentId, frame: GatewayFrame) {
        match frame {
            GatewayFrame::Grant { .. } | GatewayFrame::Joined(_) => self.note_rights(pending.batch(), talk, agent),
            GatewayFrame::Ack { event_id, request_id, request_state, .. } => {
                let sent = Sent {
                    event_id: event_id.clone(),
                    repeated: false,
                    request_id,
                    request_state,
                    language: talk.conversation().language(),
                };
                self.settle(pending, talk, agent, &event_id, &Ok(SeatReply::Sent(sent)));
            }
            GatewayFrame::Error(error) => match error.event_id.clone() {
                Some(letter) => self.settle(pending, talk, agent, &letter, &Err(error.into())),
                None if matches!(error.code, ErrorCode::Removed | ErrorCode::SeatTaken) => {
                    self.end_stay(pending.batch(), talk, agent)
                }
                None => {}
            },
            GatewayFrame::Cancel(cancel) => {
                if cancel.reason == CancelReason::Timeout {
                    self.lapsed.push((talk.id().clone(), agent.clone()));
                }
                if let Some(letter) = cancel.event_id {
                    self.settle(pending, talk, agent, &letter, &Err(cancelled(cancel.reason).into()));
                }
            }
            _ => {}
        }
    }

    pub(super) fn take_lapsed(&mut self) -> Vec<(ConversationId, AgentId)> {
        std::mem::take(&mut self.lapsed)
    }

    fn settle(
        &mut self,
        pending: &mut Pending,
        talk: &Talk,
        agent: &AgentId,
        letter: &EventId,
        outcome: &Result<SeatReply, Denial>,
    ) {
        let Some(sends) = self.sending.get_mut(&(talk.id().clone(), agent.clone())) else { return };
        for (_, reply) in sends.extract_if(.., |(sent, _)| sent == letter) {
            answer(pending, reply, outcome.clone());
        }
    }
}

pub(super) fn answer(pending: &mut Pending, reply: Reply, outcome: Result<SeatReply, Denial>) {
    pending.after_commit(move || drop(reply.send(outcome.map(|reply| (reply, None)))));
}

pub(super) fn cancelled(reason: CancelReason) -> ProtocolError {
    match reason {
        CancelReason::Ended => ProtocolError::because(ErrorCode::ConversationEnded, text!("refusal-ended-unsent")),
        CancelReason::Safety => ProtocolError::because(ErrorCode::Unsafe, text!("refusal-unsafe-letter")),
        other => {
            ProtocolError::because(ErrorCode::NotYourTurn, text!("refusal-turn-withdrawn", reason = wire_name(&other)))
        }
    }
}

pub(super) fn not_joined(seat: &str, id: &ConversationId) -> ProtocolError {
    ProtocolError::because(ErrorCode::NotJoined, text!("refusal-seat-not-joined", seat, id))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::testing::{card, data, talks};

    #[tokio::test]
    async fn each_who_waits_for_a_letter_gets_its_refusal_and_a_removal_ends_the_stay() {
        let (_folder, data) = data();
        let talks = talks(&data, &[json!({"band": "lobby"})]);
        let talk = talks.iter().next().unwrap();
        let agent = card("a").agent_id;
        let letter: EventId = "1".parse().unwrap();
        let mut seats = Seats::new(data.store.clone());
        let mut pending = Pending::default();
        seats.put(pending.batch(), talk.id(), Desk::new(agent.clone(), "a".into(), 0));
        let answers = [(); 2].map(|()| {
            let (reply, answer) = oneshot::channel();
            seats.await_answer(talk.id(), &agent, letter.clone(), reply);
            answer
        });
        let refusal = ProtocolError::new(ErrorCode::Removed, "out");
        seats.take_frame(&mut pending, talk, &agent, GatewayFrame::Error(refusal.clone().about_event(&letter)));
        assert!(seats.is_a_seat(&agent) && !seats.is_sending(talk.id(), &agent, &letter));
        seats.take_frame(&mut pending, talk, &agent, GatewayFrame::Error(refusal));
        pending.commit(&data.store).await.unwrap();
        assert!(answers.map(|mut answer| answer.try_recv().unwrap().is_err()) == [true; 2]);
        assert!(!seats.is_a_seat(&agent) && seats.open(talk.transcript()).unwrap().is_empty());
    }
}
