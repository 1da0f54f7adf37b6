//! Moves that come from the room. Their senders say what they like; agents are told what this venue has worked out.

use stackchan_protocol::{
    Act, ConversationEvent, MessageKind, ParticipantId, ParticipantKind, RequestId, RequestMove, RequestRef,
};

use super::{MOST_REQUESTS, rules::Move, series_of};
use crate::{Conversation, step::Step};

impl Conversation {
    /// Adds the event's move to its request, if it may be made, and puts this venue's own account of it in the event.
    pub(crate) fn weigh_move(&mut self, step: &mut Step, event: &mut ConversationEvent, venue: Option<&ParticipantId>) {
        let Some(stated) = event.request.clone() else {
            if matches!(event.message_kind, Some(MessageKind::Request | MessageKind::Response)) {
                event.message_kind = Some(MessageKind::Report);
            }
            return;
        };
        let opens = stated.action == Some(RequestMove::Open);
        if !event.late && stated.id.as_ref().is_some_and(|id| self.takes_moves_for(id, opens, venue)) {
            self.note_move(step, event);
        }
        let standing = self.requests.standing_of(event).filter(|standing| !standing.opening.private);
        let mut told = RequestRef::default();
        told.id = stated.id;
        // It keeps what is not known to be allowed from a tool's owner.
        told.tool = stated.tool;
        if let Some(standing) = standing {
            told.kind.clone_from(&standing.opening.kind);
            told.tool.clone_from(&standing.opening.tool);
            told.state = Some(standing.state);
            told.step = standing.step;
            told.needs_person = standing.opening.needs_person;
            let is_this_one = |made: &&&Move| (&made.sender, &made.event_id) == (&event.sender.id, &event.event_id);
            if let Some(made) = standing.story.iter().find(is_this_one) {
                told.action = Some(made.action);
                told.deadline_ms = stated.deadline_ms;
                told.by = (event.sender.kind == ParticipantKind::Host).then(|| made.by.clone());
            }
        }
        // With no move named, these acts stand for one.
        let stands_for_a_move =
            matches!(event.act, Act::Agree | Act::Refuse | Act::Failure | Act::Request | Act::Handoff);
        if told.action.is_none() && stands_for_a_move {
            event.act = Act::Inform;
        }
        let is_asking = matches!(told.action, Some(RequestMove::Open | RequestMove::Resubmit));
        event.message_kind = Some(if is_asking { MessageKind::Request } else { MessageKind::Response });
        event.request = Some(told);
    }

    /// A venue opens requests only in its own series, and nobody elsewhere knows of one that was opened here in private.
    fn takes_moves_for(&self, id: &RequestId, opens: bool, venue: Option<&ParticipantId>) -> bool {
        let series = series_of(id.number());
        let is_its_series = match self.venues.series.get(series as usize) {
            Some(owner) => Some(owner) == venue,
            // A follower may hear of a request before it hears of the series.
            None => !self.venues.is_home(),
        };
        if opens && !is_its_series {
            return false;
        }
        match self.requests.by_id.get(id) {
            Some(known) => known.standing().is_none_or(|standing| !standing.opening.private),
            None => Some(series) != self.own_series() && self.requests.count(self.own_series(), false) < MOST_REQUESTS,
        }
    }
}
