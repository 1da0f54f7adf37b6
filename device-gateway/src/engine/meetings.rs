//! Shakes that wait for a partner, and the meeting that the stage tells of.

use stackchan_conversation::{Meeting, Millis, Shakes};
use stackchan_protocol::{AgentId, NotMet, ParticipantRef, Shake};

const SHOWN_FOR: Millis = 8000;

#[derive(Default)]
pub(super) struct Meetings {
    shakes: Shakes,
    admits_strangers: bool,
    /// Until when, and who.
    shown: Option<(Millis, Vec<ParticipantRef>)>,
}

impl Meetings {
    pub(super) fn admits_strangers(&self) -> bool {
        self.admits_strangers
    }

    pub(super) fn set_admits_strangers(&mut self, on: bool) {
        self.admits_strangers = on;
    }

    /// A stranger who could not get in is no rival either, so it cannot spoil the others' shakes.
    pub(super) fn feel(
        &mut self,
        now: Millis,
        agent: AgentId,
        is_a_stranger: bool,
        shake: Shake,
    ) -> Result<(), NotMet> {
        if is_a_stranger && !self.admits_strangers {
            return Err(NotMet::Stranger);
        }
        self.shakes.add(now, agent, shake)
    }

    pub(super) fn forget(&mut self, agent: &AgentId) {
        self.shakes.forget(agent);
    }

    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.shakes.wake_at().into_iter().chain(self.shown.as_ref().map(|(until, _)| *until)).min()
    }

    pub(super) fn take_due(&mut self, now: Millis) -> Vec<Meeting> {
        self.shown.take_if(|(until, _)| *until <= now);
        self.shakes.take_due(now)
    }

    pub(super) fn show(&mut self, now: Millis, who: Vec<ParticipantRef>) {
        self.shown = Some((now + SHOWN_FOR, who));
    }

    pub(super) fn shown(&self) -> &[ParticipantRef] {
        self.shown.as_ref().map_or(&[], |(_, who)| who)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{ids::you, testing::card};

    #[test]
    fn a_meeting_leaves_the_stage_by_itself() {
        let mut meetings = Meetings::default();
        meetings.show(1000, vec![you(&card("a"))]);
        let until = meetings.wake_at().unwrap();
        meetings.take_due(until - 1);
        assert_eq!(meetings.shown().len(), 1);
        meetings.take_due(until);
        assert!(meetings.shown().is_empty() && meetings.wake_at().is_none());
    }
}
