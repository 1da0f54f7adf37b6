//! The host's wait for a turn at another venue, and giving up on it.

use stackchan_protocol::{ConversationEvent, ParticipantId};

use crate::{
    Conversation, Millis,
    host::{Cause, OpenTurn},
    roster::Member,
    step::Step,
    venues::OFFLINE_AFTER,
};

/// What a turn elsewhere gets beyond its timeout, once this venue is silent: a draft there may be held for a person.
const TURN_MARGIN: Millis = 12_000;
/// One that was waited for only because it took a free seat needs a yes, once it has kept a turn so long for nothing.
const LONGEST_AWAITED: Millis = 60_000;
/// Of the time that a venue's stated pace would add to a turn, this is believed without a yes.
const MOST_UNVOUCHED_SLACK: Millis = 15_000;

/// Why a turn elsewhere is given up.
enum Lapse {
    Unheard,
    /// It shows life but reports no timeout, so none of its agents can be relied on.
    Stalled,
    TrialOver,
}

impl Conversation {
    /// Gives up on a turn at another venue that will not be answered.
    pub(crate) fn watch_speaker(&mut self, step: &mut Step) -> bool {
        let Some(open) = self.host.open.as_ref().filter(|open| open.speaker.local_agent().is_none()) else {
            return false;
        };
        let speaker = self.roster.get(&open.speaker).filter(|speaker| !speaker.muted && !self.lacks_a_seat(speaker));
        let cause = match speaker.and_then(|speaker| Some((speaker, speaker.venue_host()?.clone()))) {
            None => Cause::TurnEnded,
            Some((speaker, venue)) => {
                match self.lapse_of(step, open, speaker, &venue) {
                    None => return false,
                    Some(Lapse::Unheard) => self.venues.lose(venue),
                    Some(Lapse::Stalled) => {
                        self.patience.distrust(&venue);
                        let its_agents = self.roster.iter_mut().filter(|member| member.venue_host() == Some(&venue));
                        its_agents.for_each(|member| member.record.bench(step.now));
                    }
                    Some(Lapse::TrialOver) => {}
                }
                Cause::Timeout
            }
        };
        if let Some(open) = self.host.open.take() {
            self.note_empty_turn(step.now, &open);
        }
        self.host.due.get_or_insert(cause);
        true
    }

    /// A line counts for its venue even if it comes after the host has moved on.
    pub(crate) fn note_answer(&mut self, event: &ConversationEvent) {
        let venue = self.roster.get(&event.sender.id).and_then(Member::venue_host);
        let is_a_repeat = self
            .recent
            .lines()
            .any(|line| line.event.decision_id == event.decision_id && line.event.key() != event.key());
        let is_an_answer = event.is_line() && !is_a_repeat && self.recent.decision_behind(event).is_some();
        if is_an_answer && let Some(venue) = venue {
            self.patience.note_answer(venue);
        }
    }

    /// It counts against the speaker's venue only if others were kept waiting.
    pub(crate) fn note_empty_turn(&mut self, now: Millis, turn: &OpenTurn) {
        if now.saturating_sub(turn.since) >= LONGEST_AWAITED {
            self.seating.stop_awaiting(&turn.speaker);
        }
        let speaker = self.roster.get(&turn.speaker);
        if !self.venues.is_home() || speaker.is_some_and(|speaker| !self.holds_up_others(speaker, turn)) {
            return;
        }
        let silent_since = self.playout.idle_since().zip(self.pace.sent_by()).map(|(idle, sent)| idle.max(sent));
        if let Some((venue, silent_since)) = turn.venue.as_ref().zip(silent_since) {
            self.patience.note_empty_turn(venue, now, now.saturating_sub(silent_since.max(turn.since)));
        }
    }

    /// From when the member may be picked, as far as its venue's conduct goes.
    pub(crate) fn back_at(&self, member: &Member) -> Millis {
        match member.venue_host() {
            Some(venue) if !self.seating.vouches_for(member) => self.patience.back_at(venue),
            _ => 0,
        }
    }

    /// Whether so many agents could take turns that are not at the member's venue.
    pub(crate) fn could_go_on_without(&self, member: &Member, needed: usize) -> bool {
        let is_reliable = |other: &Member| other.venue_host().is_none_or(|it| self.patience.is_in_good_standing(it));
        let others = self.roster.iter().filter(|other| other.venue_host() != member.venue_host());
        others.filter(|other| self.can_take_turn(other) && is_reliable(other)).nth(needed - 1).is_some()
    }

    fn holds_up_others(&self, speaker: &Member, turn: &OpenTurn) -> bool {
        let needed = if turn.answers_person { 1 } else { 2 };
        !turn.was_named && !self.seating.vouches_for(speaker) && self.could_go_on_without(speaker, needed)
    }

    fn lapse_of(&self, step: &mut Step, open: &OpenTurn, speaker: &Member, venue: &ParticipantId) -> Option<Lapse> {
        let since = self.pace.sent_by()?.max(open.since);
        let slack = self.pace.slack_of(Some(venue));
        if step.reached(since.max(self.venues.heard_at(venue)) + OFFLINE_AFTER + slack) {
            return Some(Lapse::Unheard);
        }
        let silent_since = since.max(self.playout.idle_since()?);
        let slack = if self.holds_up_others(speaker, open) { slack.min(MOST_UNVOUCHED_SLACK) } else { slack };
        if step.reached(silent_since + self.turn_timeout_of(speaker) + TURN_MARGIN + slack) {
            return Some(Lapse::Stalled);
        }
        let trial = self.patience.trial_of(venue, self.pace.of(venue))?;
        (self.holds_up_others(speaker, open) && step.reached(silent_since + trial)).then_some(Lapse::TrialOver)
    }
}
