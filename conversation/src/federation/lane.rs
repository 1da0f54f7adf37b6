//! The lane, as a conversation knows it: which venues it reaches, how soon, and what waits to go to one of them.

use std::collections::BTreeMap;

use stackchan_protocol::{Aside, ParticipantId};

use crate::Millis;

/// A line is also stored at each end, which the lane's own delay leaves out.
const HANDLING: Millis = 50;
/// A line that is out can no longer be held back for a person, so a far venue gains no more than this.
const LONGEST_LEAD: Millis = 1_000;

#[derive(Debug, Default)]
pub(crate) struct Lane {
    venues: Vec<ParticipantId>,
    delay: Option<Millis>,
    outgoing: Vec<(ParticipantId, Aside)>,
    /// By seat: the venue that was last sent its brief, and that brief.
    briefed: BTreeMap<String, (ParticipantId, Option<String>)>,
}

impl Lane {
    pub(crate) fn set(&mut self, venues: Vec<ParticipantId>, delay: Option<Millis>) {
        self.briefed.retain(|_, (venue, _)| venues.contains(venue));
        self.venues = venues;
        self.delay = delay;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.venues.is_empty()
    }

    pub(crate) fn reaches(&self, venue: &ParticipantId) -> bool {
        self.venues.contains(venue)
    }

    /// How long before the end of a line the next must leave, to be at every venue when the pause is over.
    pub(crate) fn lead(&self, pause: Millis) -> Option<Millis> {
        let lead = self.delay?.saturating_add(HANDLING).saturating_sub(pause);
        (lead > 0).then_some(lead.min(LONGEST_LEAD))
    }

    pub(crate) fn send(&mut self, venue: &ParticipantId, aside: Aside) {
        if self.reaches(venue) {
            self.outgoing.push((venue.clone(), aside));
        }
    }

    /// Sends it unless that venue has had it.
    pub(crate) fn brief(&mut self, venue: &ParticipantId, seat: &str, brief: &Option<String>) {
        let is_known = self.briefed.get(seat).is_some_and(|(told, words)| told == venue && words == brief);
        if self.reaches(venue) && !is_known {
            self.briefed.insert(seat.to_owned(), (venue.clone(), brief.clone()));
            self.send(venue, Aside::Brief { seat: seat.to_owned(), brief: brief.clone() });
        }
    }

    /// Its next holder is sent the brief, wherever that is.
    pub(crate) fn note_vacant(&mut self, seat: &str) {
        self.briefed.remove(seat);
    }

    pub(crate) fn take_outgoing(&mut self) -> Vec<(ParticipantId, Aside)> {
        std::mem::take(&mut self.outgoing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::id;

    #[test]
    fn a_line_leaves_early_only_by_what_the_pause_does_not_hide() {
        let lead = |delay| Lane { delay, ..Lane::default() }.lead(200);
        assert_eq!([None, Some(150), Some(500), Some(u64::MAX)].map(lead), [None, None, Some(350), Some(1000)]);
    }

    #[test]
    fn a_brief_goes_once_to_a_venue_on_the_lane_and_again_when_it_changes() {
        let mut lane = Lane::default();
        lane.set(vec![id("@osaka")], None);
        for (venue, brief) in [("@nara", "one"), ("@osaka", "one"), ("@osaka", "one"), ("@osaka", "two")] {
            lane.brief(&id(venue), "baker", &Some(brief.into()));
        }
        let sent = |brief: &str| (id("@osaka"), Aside::Brief { seat: "baker".into(), brief: Some(brief.into()) });
        assert_eq!(lane.take_outgoing(), [sent("one"), sent("two")]);
    }
}
