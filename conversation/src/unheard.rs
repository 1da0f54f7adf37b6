//! Telling the room, once, that what people say reaches no robot.

use stackchan_protocol::{ConversationEvent, ParticipantKind};

use crate::{Conversation, Millis, step::Step, wording};

/// A robot that is just joining or reconnecting gets this long.
const GRACE: Millis = 5_000;

#[derive(Debug, Default)]
pub(crate) struct Unheard {
    has_told: bool,
    spoke_after_end: bool,
}

impl Conversation {
    pub(crate) fn note_late(&mut self, event: &ConversationEvent) {
        self.unheard.spoke_after_end |= event.sender.kind == ParticipantKind::Person && !event.history;
    }

    pub(crate) fn tell_unheard(&mut self, step: &mut Step) -> bool {
        let spoke_after_end = std::mem::take(&mut self.unheard.spoke_after_end);
        if !self.has_ended() && self.roster.iter().any(|member| self.is_reachable(member)) {
            self.unheard.has_told = false;
            return false;
        }
        let from_the_room = self.people.waiting().find(|line| !line.event.sender.id.is_local_person());
        if self.unheard.has_told
            || !self.venues.is_home()
            || !(spoke_after_end || from_the_room.is_some_and(|line| step.reached(line.heard_at + GRACE)))
        {
            return false;
        }
        self.unheard.has_told = true;
        self.commit_notice(step, wording::unheard(self.language(), self.has_ended()));
        true
    }
}
