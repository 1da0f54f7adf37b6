//! How a portal is getting on, and telling the operators at both ends of that, once.

use std::time::Instant;

use stackchan_link::RoomInfo;
use stackchan_protocol::Alive;

#[derive(Default)]
pub(in crate::portal) struct Standing {
    info: RoomInfo,
    is_serving: bool,
    /// Of a problem, since it last set out to enter its room.
    has_reported: bool,
    /// Since when the sender has been at its present job.
    busy_since: Option<Instant>,
    /// The venue's newest sign of life, and whether it is still to be sent.
    alive: Alive,
    is_alive_due: bool,
}

impl Standing {
    pub(super) fn info(&self) -> &RoomInfo {
        &self.info
    }

    pub(in crate::portal) fn is_serving(&self) -> bool {
        self.is_serving
    }

    pub(super) fn busy_since(&self) -> Option<Instant> {
        self.busy_since
    }

    pub(in crate::portal) fn set_out(&mut self) {
        self.has_reported = false;
    }

    /// Returns whether the way in was free of problems. What could not be done on it is still so.
    pub(in crate::portal) fn begin_serving(&mut self) -> bool {
        self.is_serving = true;
        !self.has_reported
    }

    pub(in crate::portal) fn stop_serving(&mut self) {
        self.is_serving = false;
        self.busy_since = None;
    }

    pub(in crate::portal) fn set_busy(&mut self, is_busy: bool) {
        self.busy_since = is_busy.then(Instant::now);
    }

    /// Returns whether it is news.
    pub(super) fn report(&mut self, info: &RoomInfo) -> bool {
        self.has_reported |= info.problem.is_some();
        std::mem::replace(&mut self.info, info.clone()) != *info
    }

    pub(in crate::portal) fn alive(&self) -> &Alive {
        &self.alive
    }

    pub(in crate::portal) fn is_alive_due(&self) -> bool {
        self.is_alive_due
    }

    pub(in crate::portal) fn set_alive(&mut self, alive: Alive, is_for_the_room: bool) {
        self.alive = alive;
        self.is_alive_due = is_for_the_room;
    }

    pub(super) fn repeat_alive(&mut self) {
        self.is_alive_due = true;
    }

    pub(in crate::portal) fn note_sent(&mut self, sent: &Alive) {
        self.is_alive_due &= self.alive != *sent;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_of_life_that_changes_while_it_is_sent_is_still_due() {
        let mut standing = Standing::default();
        let newer = Alive { has_stage: true, ..Alive::default() };
        standing.set_alive(newer.clone(), true);
        standing.note_sent(&Alive::default());
        assert!(standing.is_alive_due());
        standing.note_sent(&newer);
        assert!(!standing.is_alive_due());
    }

    #[test]
    fn a_problem_on_the_way_in_is_told_once_and_is_not_cleared_by_arriving() {
        let mut standing = Standing::default();
        let info = RoomInfo { problem: Some("no power".into()), ..RoomInfo::default() };
        assert_eq!([standing.report(&info), standing.report(&info), standing.begin_serving()], [true, false, false]);
        standing.set_out();
        assert!(standing.begin_serving());
    }
}
