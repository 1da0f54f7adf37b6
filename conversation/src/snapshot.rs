//! What a conversation keeps across a restart. It holds no line's text, so that the record alone decides what is kept.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{ConversationEvent, ParticipantId, Phase, PublicCharter};

use crate::{
    Conversation, Effect, Millis, Request, Setup, Shells,
    floor::Cancelled,
    host::Cause,
    roster::{Member, Roster},
    step::Step,
    topics::Topics,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Snapshot {
    roster: Roster,
    /// A follower's copy, so that it knows the rules with no room in reach.
    charter: Option<PublicCharter>,
    home: Option<ParticipantId>,
    phase: Phase,
    started: bool,
    hushed: bool,
    closing: bool,
    topics: Topics,
    series: Vec<ParticipantId>,
    /// The agents that joined after the last line, and so must not be told of it.
    newcomers: Vec<ParticipantId>,
    last_number: u64,
    last_of_home: Option<(u64, u32)>,
    robot_lines: u64,
    cancelled: Vec<Cancelled>,
    interrupted: Option<Cancelled>,
}

impl Snapshot {
    /// For a new conversation that goes on in this one's record, where no number may be given twice.
    pub fn afresh(self) -> Self {
        Self { phase: Phase::Waiting, last_number: self.last_number, series: self.series, ..Self::default() }
    }
}

impl Conversation {
    pub fn snapshot(&self) -> Snapshot {
        let last_line_at = self.recent.lines().next().map(|line| line.heard_at);
        let is_newcomer = |member: &&Member| last_line_at.is_some_and(|said_at| member.joined_at > said_at);
        Snapshot {
            roster: self.roster.clone(),
            charter: self.setup.charter.is_none().then(|| self.charter.public()),
            home: self.venues.home.clone(),
            phase: self.host.phase,
            started: self.host.started,
            hushed: self.playout.hushed,
            closing: self.host.is_closing,
            topics: self.topics.clone(),
            series: self.venues.series.clone(),
            newcomers: self.roster.local().filter(is_newcomer).map(|member| member.id.clone()).collect(),
            last_number: self.host.last_number,
            last_of_home: self.host.last_of_home,
            robot_lines: self.host.robot_lines,
            cancelled: self.floor.cancelled.iter().cloned().collect(),
            interrupted: self.floor.as_interrupted(),
        }
    }

    /// Picks up after a restart. `last_events` is the end of the record, oldest first; none of it is played again.
    pub fn restore(
        setup: Setup,
        now: Millis,
        snapshot: Snapshot,
        last_events: &[ConversationEvent],
        requests: Vec<Request>,
    ) -> (Self, Vec<Effect>) {
        let mut this = Self::new(setup, now);
        if let Some(charter) = snapshot.charter.filter(|_| this.setup.charter.is_none()) {
            this.charter = charter.charter().clone();
        }
        this.roster = snapshot.roster;
        for member in this.roster.iter_mut() {
            member.seat.take_if(|seat| this.charter.seat(seat).is_none());
            if member.is_local() {
                (member.online, member.dropped_out_at) = (false, now);
                // What is restored was said at time 0.
                member.joined_at = snapshot.newcomers.contains(&member.id).into();
            }
        }
        this.venues.home = snapshot.home.or(this.venues.home.take());
        this.playout.hushed = snapshot.hushed;
        this.host.phase = snapshot.phase;
        this.host.started = snapshot.started;
        this.host.is_closing = snapshot.closing;
        if snapshot.topics.current.is_some() {
            this.topics = snapshot.topics;
        }
        if !snapshot.series.is_empty() {
            this.venues.series = snapshot.series;
        }
        requests.into_iter().for_each(|request| this.requests.insert(request));
        this.host.last_number = snapshot.last_number;
        this.host.last_of_home = snapshot.last_of_home;
        this.host.robot_lines = snapshot.robot_lines;
        this.host.resting_since = now;
        this.floor.cancelled = snapshot.cancelled.into();
        for event in last_events {
            this.recent.note_event(event);
            if event.is_line() && !event.history && !event.late {
                this.note_line(event, 0);
                let turn_number = this.next_number();
                this.roster.get_mut(&event.sender.id).into_iter().for_each(|m| m.record.last_turn = turn_number);
            }
        }

        if let Some(line) = this.recent.last_line().filter(|_| this.host.phase == Phase::Talking) {
            this.playout.outlast(now, line);
        }

        let mut shells = Shells::default();
        let mut step = Step::new(now, &mut shells);
        if let Some(turn) = snapshot.interrupted {
            this.report_failure(&mut step, &turn.agent, turn.decision_id.clone(), turn.reason);
            this.floor.remember(turn);
        }
        if this.host.phase == Phase::Talking {
            this.host.due = Some(Cause::Reminder);
        }
        (this, step.effects)
    }
}
