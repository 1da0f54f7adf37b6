//! Seats that are held through the API. The gateway stands in for their socket, so they stay between commands.

mod desk;
mod letters;
mod log;
mod mail;

pub(super) use desk::Desks;
pub(crate) use log::StoredSeat;
use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, CancelReason, ConversationId, ErrorCode, GatewayFrame, ProtocolError, check_name};
use tokio::sync::{oneshot, watch};

use self::desk::Desk;
use super::{Engine, talks::Talk};
use crate::{
    api::{ApiError, ApiErrorCode, SeatAction, SeatCommand, SeatReply, agent_in},
    data::Origin,
    pairing::token_hash,
};

const MOST_TOKENS: usize = 4096;

/// With a read that is not yet due comes what tells when to ask again.
pub(crate) type Reply = oneshot::Sender<Result<(SeatReply, Option<watch::Receiver<()>>), ApiError>>;

impl Engine {
    pub(super) fn for_seat(&mut self, command: SeatCommand, reply: Reply) {
        let SeatCommand { conversation, seat, action } = command;
        let id = match self.talk_of_seat(conversation, &seat) {
            Ok(id) => id,
            Err(error) => return self.answer(reply, Err(error)),
        };
        let outcome = match action {
            SeatAction::Join => self.join_seat(&id, seat).map(|briefing| (briefing, None)),
            SeatAction::Token => self.issue_token(&id, seat).map(|token| (SeatReply::Token(token), None)),
            SeatAction::Leave => {
                self.leave_seat(&id, &agent_in(&seat));
                Ok((SeatReply::Done {}, None))
            }
            SeatAction::Send(letter) => match self.attend(&id, &seat) {
                Ok(desk) => return self.send_letter(&id, desk, letter, reply),
                Err(error) => Err(error),
            },
            SeatAction::Read { until, .. } => {
                self.attend(&id, &seat).and_then(|desk| self.read_mail(&id, &desk, until))
            }
            SeatAction::Received { through, turn, briefing_mark } => {
                let desk = self.attend(&id, &seat);
                desk.and_then(|desk| self.mark_received(&id, desk, through, turn, briefing_mark))
                    .map(|()| (SeatReply::Done {}, None))
            }
        };
        self.after_commit(move || drop(reply.send(outcome)));
    }

    pub(super) fn is_a_seat(&self, agent: &AgentId) -> bool {
        self.talks.iter().any(|talk| talk.desks.has(agent))
    }

    pub(super) fn resume_seats(&mut self, id: &ConversationId) {
        for card in self.talk(id).desks.held().map(Desk::card).collect::<Vec<_>>() {
            self.feed(id, Input::Connected { card, has_rebooted: true });
        }
    }

    /// All that a seat needs of its frames: the rest it reads from the record.
    pub(super) fn send_to_seat(&mut self, id: &ConversationId, agent: &AgentId, frame: GatewayFrame) {
        if matches!(&frame, GatewayFrame::Cancel(cancel) if cancel.reason == CancelReason::Timeout) {
            self.talks.lapsed_seats.push((id.clone(), agent.clone()));
        }
        match &frame {
            GatewayFrame::Error(error)
                if error.event_id.is_none() && matches!(error.code, ErrorCode::Removed | ErrorCode::SeatTaken) =>
            {
                self.end_stay(id, agent);
            }
            GatewayFrame::Grant { .. } | GatewayFrame::Joined(_) => self.note_rights(id, agent),
            _ => {}
        }
        self.settle_letter(id, agent, frame);
    }

    /// One that has let minutes pass is away until its next command, or it would hold up every round.
    pub(super) fn excuse_lapsed_seats(&mut self) {
        for (id, agent) in std::mem::take(&mut self.talks.lapsed_seats) {
            self.feed(&id, Input::Disconnected { agent });
        }
    }

    /// Returns whether the agent held a seat or a token.
    pub(super) fn revoke_seat(&mut self, agent: &AgentId) -> Result<bool, ApiError> {
        let tokens = self.data.seat_tokens.all()?.into_iter().filter(|(_, (_, seat))| agent_in(seat) == *agent);
        let hashes: Vec<_> = tokens.map(|(hash, _)| hash).collect();
        hashes.iter().for_each(|hash| self.data.seat_tokens.remove(&mut self.batch, hash));
        let was_known = self.is_a_seat(agent) || !hashes.is_empty();
        for id in self.talks.ids() {
            self.leave_seat(&id, agent);
            self.change_desk(&id, agent, Desk::forget_stays);
        }
        Ok(was_known)
    }

    fn talk_of_seat(&self, asked: Option<ConversationId>, seat: &str) -> Result<ConversationId, ApiError> {
        let agent = agent_in(seat);
        let held = || self.talks.iter().find(|talk| talk.desks.has(&agent));
        let offered = || self.talks.iter().find(|talk| talk.conversation.charter().seat(seat).is_some());
        let found = asked.or_else(|| held().or_else(offered).map(id_of));
        if let Some((room, why)) =
            self.link.iter().flat_map(|link| &link.status.awaited_rooms).next().filter(|_| found.is_none())
        {
            let why = format!("the venue is not yet in {room}: {}", why.as_deref().unwrap_or("trying"));
            return Err(ApiError::new(ApiErrorCode::Unavailable, why));
        }
        self.running(found)
    }

    fn join_seat(&mut self, id: &ConversationId, name: String) -> Result<SeatReply, ApiError> {
        check_name("a seat's name", &name).map_err(|why| ProtocolError::new(ErrorCode::UnknownSeat, why))?;
        let (agent, talk) = (agent_in(&name), self.talk(id));
        if !matches!(talk.origin, Origin::Hosted { .. }) && !talk.conversation.knows_its_home() {
            return Err(ApiError::new(
                ApiErrorCode::Unavailable,
                format!("the venue has not yet seen the room of {id}"),
            ));
        }
        if self.is_a_device(&agent)? {
            let why = format!("a device of this venue is called {agent}; `robots revoke {agent}` frees the name");
            return Err(ProtocolError::new(ErrorCode::SeatTaken, why).into());
        }
        // A seat is there from the start of its talk. A guest of an open one is not owed all its past.
        let start = if talk.conversation.charter().members.is_empty() { talk.transcript.last() } else { 0 };
        let known = talk.desks.get(&agent).cloned();
        let mut desk = known.unwrap_or_else(|| Desk::new(agent, name, start));
        desk.enter(talk.transcript.last());
        desk.card().validate().map_err(|why| ProtocolError::new(ErrorCode::UnknownSeat, why))?;
        self.take_place(id, &desk)?;
        let briefing = self.briefing(id, &desk);
        desk.briefing_received = Some(briefing.mark.clone());
        desk.reader = self.talk(id).conversation.reader(&desk.agent);
        self.put_desk(id, desk);
        Ok(SeatReply::Briefing(Box::new(briefing)))
    }

    /// The desk of a seat that has joined. A command shows that it is there, however long it has been away.
    fn attend(&mut self, id: &ConversationId, name: &str) -> Result<Desk, ApiError> {
        let not_joined =
            || ProtocolError::new(ErrorCode::NotJoined, format!("{name} has not joined {id}; run `join` first"));
        let desk =
            self.talk(id).desks.get(&agent_in(name)).filter(|desk| desk.is_held).cloned().ok_or_else(not_joined)?;
        if !self.talk(id).conversation.is_over() {
            self.take_place(id, &desk)?;
        }
        Ok(desk)
    }

    fn take_place(&mut self, id: &ConversationId, desk: &Desk) -> Result<(), ProtocolError> {
        let talk = &self.talk(id).conversation;
        if talk.is_present(&desk.agent) && !talk.is_over() {
            return Ok(());
        }
        let (card, seat) = (desk.card(), (!talk.charter().members.is_empty()).then(|| desk.name.clone()));
        if talk.has_member(&desk.agent) && !talk.is_over() {
            self.feed(id, Input::Connected { card, has_rebooted: false });
        } else {
            talk.admit(&card, seat.clone())?;
            self.feed(id, Input::Join { card, seat });
        }
        Ok(())
    }

    fn leave_seat(&mut self, id: &ConversationId, agent: &AgentId) {
        if self.talk(id).desks.has(agent) {
            self.note_rights(id, agent);
            self.feed(id, Input::Removed { agent: agent.clone() });
            self.end_stay(id, agent);
        }
    }

    fn end_stay(&mut self, id: &ConversationId, agent: &AgentId) {
        let last = self.talk(id).transcript.last();
        self.change_desk(id, agent, |desk| desk.leave(last));
    }

    fn note_rights(&mut self, id: &ConversationId, agent: &AgentId) {
        if let Some(reader) = self.talk(id).conversation.reader(agent) {
            self.change_desk(id, agent, |desk| desk.reader = Some(reader));
        }
    }

    fn change_desk(&mut self, id: &ConversationId, agent: &AgentId, change: impl FnOnce(&mut Desk)) {
        if let Some(mut desk) = self.talk(id).desks.get(agent).cloned() {
            change(&mut desk);
            self.put_desk(id, desk);
        }
    }

    fn issue_token(&mut self, id: &ConversationId, seat: String) -> Result<String, ApiError> {
        let charter = self.talk(id).conversation.charter();
        if !charter.members.is_empty() && charter.seat(&seat).is_none() {
            return Err(ProtocolError::new(ErrorCode::UnknownSeat, format!("{id} has no seat {seat:?}")).into());
        }
        let (holder, token) = ((id.clone(), seat), hex::encode(rand::random::<[u8; 24]>()));
        let (earlier, others): (Vec<_>, Vec<_>) =
            self.data.seat_tokens.all()?.into_iter().partition(|(_, other)| *other == holder);
        if others.len() >= MOST_TOKENS {
            let why = format!("a venue has at most {MOST_TOKENS} seat tokens; `robots revoke SEAT` frees a seat's");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        earlier.iter().for_each(|(hash, _)| self.data.seat_tokens.remove(&mut self.batch, hash));
        self.data.seat_tokens.put(&mut self.batch, &token_hash(&token), &holder);
        Ok(token)
    }

    fn put_desk(&mut self, id: &ConversationId, desk: Desk) {
        self.talks.get_mut(id).expect("it was found running").desks.put(&mut self.batch, desk);
    }

    fn answer(&mut self, reply: Reply, outcome: Result<SeatReply, ApiError>) {
        self.after_commit(move || drop(reply.send(outcome.map(|reply| (reply, None)))));
    }

    fn talk(&self, id: &ConversationId) -> &Talk {
        self.talks.get(id).expect("it was found running")
    }
}

fn id_of(talk: &Talk) -> ConversationId {
    talk.conversation.id().clone()
}
