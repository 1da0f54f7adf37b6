//! Traceable requests: their numbers, their moves as they are recorded, and their deadlines.

mod check;
mod heard;
mod rules;
mod status;
mod tools;

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};
use stackchan_protocol::{
    Act, ConversationEvent, EventId, EventKey, HostType, ParticipantId, ParticipantKind, ParticipantRef, Phase,
    ReasonCode, RequestId, RequestMove, RequestRef,
};

use self::rules::{Move, Standing};
pub use self::{
    rules::Request,
    status::{MoveStatus, RequestStatus},
};
use crate::{Conversation, Effect, Refusal, host::Cause, language::Folded, step::Step, wording};

const MOST_REQUESTS: usize = 10_000;
const MOST_MOVES: usize = 200;
/// Of those, so that strangers cannot use up the room that its parties need.
const MOST_VOID_MOVES: usize = 50;
const QUOTE: &str = "~quote-";

#[derive(Debug, Default)]
pub(crate) struct Requests {
    by_id: BTreeMap<RequestId, Request>,
    /// Of open requests, by the wall clock, unless the host has already said that it has passed.
    deadlines: BTreeSet<(u64, RequestId)>,
}

impl Requests {
    /// Whether the host's quote of this event would have the id of its quote of someone else's. Anyone can copy the ids
    /// that it is made from.
    pub(crate) fn has_its_quote_already(&self, key: &EventKey) -> bool {
        let moves = self.by_id.values().flat_map(|request| &request.moves);
        moves.filter(|it| it.needs_person && it.event_id == key.event_id && it.sender != key.sender).any(|it| {
            id_of_quote(&EventKey { sender: it.sender.clone(), event_id: it.event_id.clone() }) == id_of_quote(key)
        })
    }

    pub(crate) fn insert(&mut self, request: Request) {
        self.deadlines.retain(|(_, id)| *id != request.id);
        let due = request.standing().filter(|standing| !standing.is_closed()).and_then(|standing| standing.due_unix_ms);
        self.deadlines
            .extend(due.filter(|due| request.told_overdue != Some(*due)).map(|due| (due, request.id.clone())));
        self.by_id.insert(request.id.clone(), request);
    }

    /// How many there are of this series, or of all the others.
    fn count(&self, series: Option<u32>, is_of_it: bool) -> usize {
        self.by_id.keys().filter(|id| (Some(series_of(id.number())) == series) == is_of_it).count()
    }

    fn standing(&self, id: &RequestId) -> Option<Standing<'_>> {
        self.by_id.get(id)?.standing()
    }

    fn standing_of(&self, event: &ConversationEvent) -> Option<Standing<'_>> {
        self.standing(event.request.as_ref()?.id.as_ref()?)
    }
}

impl Conversation {
    /// Adds an event's move to its request. This is a lasting effect, so it applies however late the event is.
    pub(crate) fn note_move(&mut self, step: &mut Step, event: &ConversationEvent) {
        let Some(stated @ RequestRef { id: Some(id), action: Some(action), .. }) = &event.request else { return };
        // Only the host speaks for people, having checked their right to approve.
        let by = match event.sender.kind {
            ParticipantKind::Agent => Some(event.sender.clone()),
            ParticipantKind::Host => stated.by.clone(),
            ParticipantKind::Person => None,
        };
        let known = self.requests.by_id.get(id);
        let has_room = known.is_none_or(|known| known.moves.len() < MOST_MOVES);
        let Some(by) = by.filter(|_| has_room && stated.validate().is_ok()) else { return };
        let sent_at = self.unix_ms(step.now).saturating_sub(event.age_ms.unwrap_or(0));
        let mut request =
            known.cloned().unwrap_or_else(|| Request { id: id.clone(), moves: Vec::new(), told_overdue: None });
        request.moves.push(Move {
            sender: event.sender.id.clone(),
            event_id: event.event_id.clone(),
            by,
            action: *action,
            step: stated.step,
            to: event.targets.first().cloned(),
            kind: stated.kind.clone(),
            tool: stated.tool.clone(),
            due_unix_ms: stated.deadline_ms.map(|deadline| sent_at + deadline),
            needs_person: stated.needs_person || self.needs_person(stated),
            private: event.private,
        });
        if request.void_moves() <= MOST_VOID_MOVES {
            self.store_request(step, request);
        }
    }

    /// What a venue owes after a move has been delivered: a refusal of a tool, or a word to the people.
    pub(crate) fn follow_up_move(&mut self, step: &mut Step, event: &ConversationEvent) {
        self.refuse_withheld_tool(step, event);
        let Some(standing) = self.requests.standing_of(event).filter(|standing| !standing.opening.private) else {
            return;
        };
        let is_new = standing.story.last().is_some_and(|last| {
            (&last.sender, &last.event_id) == (&event.sender.id, &event.event_id) && last.action != RequestMove::Receive
        });
        if let Some(id) = event
            .request
            .as_ref()
            .and_then(|request| request.id.as_ref())
            .filter(|_| is_new && standing.waits_for_a_person() && self.venues.is_home())
        {
            let text = wording::needs_approval(
                self.language(),
                id,
                &standing.opening.by.name,
                standing.opening.kind.as_deref(),
                event.text(),
            );
            let mut notice = self.new_event(self.host_ref(), Act::HostPrompt, text.into());
            notice.event_id = id_of_quote(&event.key());
            notice.notice = true;
            self.commit(step, notice);
        }
    }

    /// Whether `event` has put a request to the people, who have not yet answered.
    pub(crate) fn awaits_approval(&self, event: &ConversationEvent) -> bool {
        let is_a_move = event.request.as_ref().is_some_and(|request| request.action.is_some());
        is_a_move && self.requests.standing_of(event).is_some_and(|standing| standing.waits_for_a_person())
    }

    /// A person's move, which the home checks and passes on in its own name.
    pub(crate) fn move_as_person(
        &mut self,
        step: &mut Step,
        by: ParticipantRef,
        is_moderator: bool,
        id: RequestId,
        action: RequestMove,
        text: String,
    ) -> Result<(), Refusal> {
        let standing = self.requests.standing(&id);
        if !self.venues.is_home() {
            return Err(Refusal::NotHome);
        }
        let is_their_own = |standing: Standing| {
            standing.to.id == by.id && !standing.waits_for_a_person() && action != RequestMove::Withdraw
        };
        if !is_moderator && !standing.is_none_or(is_their_own) {
            return Err(Refusal::Invalid(format!("only the operator or a moderator of the room can answer {id}")));
        }
        let act = match action {
            RequestMove::Approve => Act::Agree,
            RequestMove::Reject => Act::Refuse,
            _ => Act::Inform,
        };
        let mut event = self.new_event(self.host_ref(), act, text.into());
        let mut request = RequestRef::default();
        (request.id, request.action, request.by) = (Some(id), Some(action), Some(by));
        event.request = Some(request);
        self.fill_in_move(&mut event)
            .and_then(|()| crate::submit::check_size(&event))
            .map_err(|error| Refusal::Invalid(error.message))?;
        self.commit(step, event.clone());

        // Like a person's line, it gets an answer: from whoever must move next.
        let next =
            self.requests.standing_of(&event).and_then(|standing| standing.waits_for()).map(|next| next.id.clone());
        if let Some(next) = next.filter(|_| {
            self.host.phase != Phase::Paused && self.charter.host.kind != HostType::Operator && !event.private
        }) {
            self.host.wake();
            (self.host.nominee, self.host.due) = (Some((next, ReasonCode::ExplicitAddress)), Some(Cause::Operator));
        }
        Ok(())
    }

    /// Opens a request in the name of the person who said `line`, to its first target.
    pub(crate) fn open_as_person(&mut self, step: &mut Step, line: &ConversationEvent) -> Result<RequestId, Refusal> {
        let mut event = self.new_event(self.host_ref(), Act::Request, line.content.clone());
        let mut request = RequestRef::default();
        request.by = Some(line.sender.clone());
        (event.event_id, event.targets, event.request) = (line.event_id.clone(), line.targets.clone(), Some(request));
        self.fill_in_move(&mut event)
            .and_then(|()| crate::submit::check_size(&event))
            .map_err(|error| Refusal::Invalid(error.message))?;
        let id = event.request.as_ref().and_then(|request| request.id.clone()).expect("it has just been filled in");
        self.commit(step, event);
        Ok(id)
    }

    /// The open requests that the whole room may know of.
    pub(crate) fn public_requests(&self, now: crate::Millis) -> impl Iterator<Item = RequestStatus> {
        let is_public = |id| self.requests.standing(&id).is_some_and(|standing| !standing.opening.private);
        self.requests(now).filter(move |request| !request.closed && is_public(request.id.clone()))
    }

    /// Says once that a request is overdue, and who must move.
    pub(crate) fn watch_deadlines(&mut self, step: &mut Step) -> bool {
        let Some((due, id)) =
            self.requests.deadlines.first().filter(|(due, _)| step.reached(self.on_own_clock(*due))).cloned()
        else {
            return false;
        };
        let request = Request { told_overdue: Some(due), ..self.requests.by_id[&id].clone() };
        let is_public = |standing: &Standing| !standing.opening.private && self.venues.is_home() && !self.has_ended();
        let who =
            request.standing().filter(is_public).map(|standing| standing.waits_for().map(|next| next.name.clone()));
        self.store_request(step, request);
        if let Some(who) = who {
            self.commit_notice(step, &wording::overdue(self.language(), &id, who.as_deref()));
        }
        true
    }

    /// Each venue counts in a series of its own, so that numbers are unique with no venue waiting for another.
    fn next_request_id(&self) -> Option<RequestId> {
        let own_series = self.own_series()?;
        let in_series = |number: &u32| series_of(*number) == own_series && *number < 100_000_000;
        let last = self.requests.by_id.keys().map(RequestId::number).filter(in_series).max();
        let next = last
            .map_or(own_series * 1000 + 1, |last| if last % 1000 == 999 { last - 998 + 1_000_000 } else { last + 1 });
        Some(RequestId::new(next))
    }

    fn own_series(&self) -> Option<u32> {
        self.venues.series.iter().position(|venue| *venue == ParticipantId::host()).map(|place| place as u32)
    }

    fn needs_person(&self, request: &RequestRef) -> bool {
        let folded = |name: &str| Folded::new(name.trim()).into_text();
        let is_marked = |name: &String| self.charter.approvals.iter().any(|kind| folded(kind) == folded(name));
        request.kind.iter().chain(&request.tool).any(is_marked)
    }

    fn store_request(&mut self, step: &mut Step, request: Request) {
        step.effects.push(Effect::StoreRequest(request.clone()));
        self.requests.insert(request);
    }
}

/// The id of the notice that quotes this event. Every venue can work it out, and so delete the two together.
pub(crate) fn id_of_quote(key: &EventKey) -> EventId {
    // Venues know a sender by different ids, which all end alike. A person's message has an id of its own.
    let sender = key.sender.as_str().rsplit('/').next().unwrap_or_default();
    let sender = if key.sender.local_agent().is_some() || key.sender.as_str().contains('/') { sender } else { "" };
    let hash = Sha256::digest(format!("{sender} {}", key.event_id));
    format!("{QUOTE}{}", hex::encode(&hash[..12])).parse().expect("it is a valid id")
}

pub(crate) fn is_a_quote(id: &EventId) -> bool {
    id.as_str().starts_with(QUOTE)
}

fn series_of(number: u32) -> u32 {
    number / 1000 % 1000
}
